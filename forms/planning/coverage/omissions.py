"""A search may keep a filter of its own, such as open cases only, until a word, a number or an option lifts it.

No query made of the known records would show that, since they all pass the filter. What they lack is the only sign, so
a query is made for each kind of absence, and none where there is none.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from math import inf

from ....lvs.labels import label_match
from ....lvs.terms import is_cjk
from ...model import Input, Step
from ...model.purposes import OMISSION
from ...words.states import LIVE_STATES, SHELVED_STATES, STATE_LABEL, is_shelved
from ..behaviour.boxes import Box
from ..behaviour.caps import State
from ..facts import Slice
from ..site_model import SiteModel
from ..splitting.menus import absent_from, showing_column
from .absences import FEWEST_ROWS, MOST_STATES, Row, Serials, live_state, serials_in, unlisted_links
from .estimates import Missing, few

WORDS = 5  # of the user's seeds, and of the states that the form's page names
TRIES = 3  # of one menu's options, of the missing numbers, and of the links
TRIES_A_FIND = 10  # more for each that has found a record
TELLING_SHARE = 0.05  # of the records: fewer missing numbers than this may well have been deleted
ROWS_SAMPLED = 200

Doubt = tuple[str, Missing, Step | None]  # why records may be left out, how many, and what would tell


@dataclass(frozen=True)
class _Signs:
    options: dict[str, list[str]]  # by menu: those that no record is known to have
    state: str | None
    serials: Serials | None
    links: list[str]


class Omissions:
    def __init__(self, model: SiteModel) -> None:
        self._model = model
        self._kept: tuple[object, _Signs] | None = None

    def doubts(self, *, has_ground: bool, is_read: bool) -> Iterator[Doubt]:
        """`is_read` once no list is left to read or to guess into. Until then an absence may only be a delay."""
        model = self._model
        if has_ground:
            yield from self._words([*model.priors.seeds[:WORDS], *self._named_states()[:WORDS]])
        if model.priors.held or len(model.ledger.known) < (1 if is_read else FEWEST_ROWS):
            return
        lifted = [part for part in self._asked() if _has_found(part)]
        signs = self._signs(is_read or bool(lifted))
        yield from chain.from_iterable(map(self._unread, self._asked()))
        for name, values in signs.options.items():
            cause = "no record is known under some options of the form, which have yet to be asked for"
            yield from self._first(cause, name, values[:TRIES])
        skipped = signs.serials.skipped if signs.serials else 0
        is_telling = skipped > TELLING_SHARE * len(model.ledger.known)
        yield from self._words(self._other_states(signs.state) if signs.state or is_telling else ())
        if signs.serials:
            yield from self._numbers(signs.serials)
        if signs.links:
            yield self._links(signs.links)
        elif is_telling and (signs.state or lifted):
            cause = f"the records skip {skipped:,} serial numbers, and the search seems to leave some states out"
            yield cause, Missing(0, 0, skipped) + few(len(model.ledger.known)), None

    @property
    def _base(self) -> Slice:
        return self._model.base or self._model.ledger.root

    def _asked(self, *names: str) -> list[Slice]:
        model = self._model
        parts = (
            part for name in names or (*model.menus, *model.boxes) for part in model.ledger.parts(self._base, name)
        )
        return [part for part in parts if part.purpose == OMISSION]

    def _step(self, name: str, values: Iterable[str]) -> Step | None:
        filters = next(filter(None, (self._model.narrowed(self._base, {name: value}) for value in values)), None)
        return Step(self._model.views.query(filters), purpose=OMISSION) if filters else None

    def _first(self, cause: str, name: str, values: Iterable[str]) -> Iterator[Doubt]:
        if step := self._step(name, values):
            yield cause, few(len(self._model.ledger.known)), step

    def _unread(self, part: Slice) -> Iterator[Doubt]:
        """Of a list that holds what the others left out, or that counts more than they held."""
        model, cause = self._model, "a query has found records that the site leaves out by default, but not all of them"
        listings = model.views.current(part)
        if _has_found(part) or any((own.total or 0) > len(model.ledger.known) for own in listings):
            step = next((own.next_step() for own in listings if own.is_open and not own.busy), None)
            if unmet := model.caps.unmet(part):
                yield cause, Missing(0, unmet, unmet, is_counted=False), step
            elif model.state(part) in (State.READING, State.OVERFLOW) and unmet is None:
                yield cause, Missing(0, len(part.ids), inf, is_counted=False), step

    def _box(self, column: str = "") -> Box | None:
        """The one that is named like the column, or else the main one."""
        model = self._model
        named = (box for box in model.boxes.values() if column and label_match(box.label, column))
        box = max(named, key=lambda box: label_match(box.label, column), default=model.main_box)
        return box if box and box.answers.may_narrow and box.name not in model.templates.rearranging else None

    def _words(self, words: Iterable[str]) -> Iterator[Doubt]:
        if box := self._box():
            fitting = (word for word in words if len(word) >= box.min_length)
            doubts = (self._first(f"“{word}” has yet to be searched for", box.name, [word]) for word in fitting)
            yield from islice(chain.from_iterable(doubts), 1)

    def _named_states(self) -> list[str]:
        text = self._model.priors.page_text.lower()
        return self._unoffered(word for word in SHELVED_STATES if word in text)

    def _other_states(self, live: str | None) -> list[str]:
        """Where no column shows a state, one word of each kind."""
        is_chinese = is_cjk(self._model.priors.page_text)
        likeliest = dict.fromkeys(words[0] for words in LIVE_STATES.values() if is_cjk(words[0]) == is_chinese)
        return self._unoffered(LIVE_STATES[live] if live else islice(likeliest, TRIES))

    def _unoffered(self, words: Iterable[str]) -> list[str]:
        """A form that has a menu for the state does not want it typed."""
        labels = (option.label for menu in self._model.menus.values() for option in menu.options)
        return [] if any(map(is_shelved, labels)) else list(words)

    def _numbers(self, serials: Serials) -> Iterator[Doubt]:
        """A few from end to end; and once one has been found, all of them while that pays."""
        if not (box := self._box(serials.column)):
            return
        found, missed = self._tally(box)
        if found:
            numbers, likely = (
                chain(serials.missing(), serials.earlier, serials.later),
                serials.skipped * found / (found + missed),
            )
        else:
            stride = serials.skipped // TRIES + 1
            numbers, likely = chain(serials.earlier[:1], islice(serials.missing(), stride // 2, None, stride)), 0.5
        if missed < TRIES + TRIES_A_FIND * found and (step := self._step(box.name, numbers)):
            cause = "serial numbers that the records skip have yet to be searched for"
            yield cause, Missing(0, likely, serials.skipped + 1, is_counted=False), step

    def _links(self, captions: list[str]) -> Doubt:
        count, box = len(captions), self._box()
        cause = f"the records link to {count:,} others of their kind, which no search has listed"
        found, _ = self._tally(box) if box else (0, 0)
        step = self._step(box.name, filter(None, captions if found else captions[:TRIES])) if box else None
        return cause, Missing(0, count, count + len(self._model.ledger.known), is_counted=False), step

    def _tally(self, box: Box) -> tuple[int, int]:
        """How many of its queries for one record have found a new one, and how many have not."""
        single = [part for part in self._asked(box.name) if not dict(part.filters)[box.name].isalpha()]
        found = sum(map(_has_found, single))
        return found, len(single) - found

    def _signs(self, is_read: bool) -> _Signs:
        ledger = self._model.ledger
        stamp = len(ledger.known), self._model.epoch, is_read
        if not self._kept or self._kept[0] != stamp:
            sample = ledger.sample(ledger.rows, ROWS_SAMPLED)
            rows = [row.fields for row in ledger.rows.values()] if is_read else []
            whole = rows if len(rows) == len(ledger.known) else []
            options = {name: self._unshown(item, sample, rows) for name, item in self._model.menus.items()}
            signs = _Signs(options, live_state(sample), serials_in(whole), unlisted_links(whole))
            self._kept = stamp, signs
        return self._kept[1]

    def _unshown(self, menu: Input, sample: list[Row], rows: list[Row]) -> list[str]:
        """States that may be shelved come first. Where no column shows the menu, any of its states may be absent."""
        model = self._model
        if menu.name in model.ledger.modes or menu.name in model.templates.rearranging:
            return []
        options = model.options(self._base, menu)
        if shown := showing_column(options, sample):
            unseen = absent_from(shown[0], options, rows or sample)
            absent = [one for one in unseen if rows or is_shelved(one.label)]
        else:
            is_state = len(options) <= MOST_STATES and STATE_LABEL.search(f"{menu.name} {menu.label}")
            ends = (*options[:1], *options[-1:]) if self._may_fall_back(menu) else ()
            absent = [one for one in options if rows and (is_state or is_shelved(one.label) or one in ends)]
        return [one.value for one in sorted(absent, key=lambda one: not is_shelved(one.label))]

    def _may_fall_back(self, menu: Input) -> bool:
        """A site may take a blank menu for its first or its latest option, until two have shown known records."""
        model = self._model
        prompted = (one.name for one in model.menus.values() if one.is_prompted)
        asked = (part for part in model.ledger.parts(self._base, menu.name) if part.own_ids)
        return menu.name in islice(prompted, TRIES) and len(list(islice(asked, 2))) < 2


def _has_found(part: Slice) -> bool:
    return any(own.new for own in part.listings.values())
