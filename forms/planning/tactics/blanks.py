"""A blank menu or range may stand for a default, such as this year. Where only words list records, no total shows it.

So a word whose whole list is known is asked with the blank filled. If it then has other records, the menu becomes a
mode, or the range's widest window goes with every query.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from ...model import Input, Outcome, Verdict, with_values
from ...model.purposes import FREQUENT, OMISSION, WIDEN
from ..behaviour.axes import far_ends
from ..behaviour.caps import State
from ..behaviour.ranges import RangeInput
from ..coverage.proof import SMALLEST_CAP
from ..facts import URGENT, Listing, Move, Slice, Tactic
from ..facts.listing import SUSPECT_SHARE
from ..site_model import SiteModel
from ..splitting.menus import absent_from, showing_column
from ..splitting.tree import LEAST_GAIN

WORDS_COMPARED = 15
WORDS_FOR_NARROW_WINDOWS = 3  # since one may well have no record there
FEWEST_ROWS = 4
EVERY_OPTION, SOME_OPTIONS = 6, 3  # of a menu that has no more, and of a longer one
MOST_OPTIONS = 18  # of all menus
FOREIGN = 0.2  # of a trial's records, and at least two: fewer may have come since the word was asked
ROWS_SAMPLED = 200

Setting = dict[str, str]
BlankTrial = tuple[Slice, Setting, str]  # a word, what fills the blank, and the purpose


class Blanks(Tactic):
    def __init__(self, model: SiteModel) -> None:
        self._model = model
        self._planned: tuple[list[Slice], list[Setting]] | None = None  # the words, the best first, and the options
        self._outdated: list[Slice] = []  # words that were asked while a range was blank
        self._strangers: defaultdict[str, set[str]] = defaultdict(set)  # by menu: records that its blank left out

    def preview(self, outcome: Outcome) -> None:
        """Comes before the model sees the page, whose records would pass for a sign that the word's list was cut."""
        model, filters = self._model, outcome.step.query.filters
        is_trial = outcome.step.purpose in (OMISSION, WIDEN)
        for name in model.ledger.template(filters) if outcome.step.page == 1 and len(filters) > 1 else ():
            if not (word := model.ledger.slices.get(model.ledger.without(filters, name))):
                continue
            if name in model.menus and name not in model.modes and self._is_beside(outcome, word):
                self._strangers[name].update(record.id for record in outcome.records)
                model.ledger.modes.update([name] * (len(self._strangers[name]) > 1))
            if not (is_trial and self._is_telling(word)):
                continue
            if name in model.ranges:
                self._judge_window(model.ranges[name], outcome, word)
            elif name in model.menus and outcome.step.purpose == OMISSION and _has_others(outcome, word):
                model.ledger.modes.add(name)

    def _is_beside(self, outcome: Outcome, word: Slice) -> bool:
        """Whether an option, whatever it was asked for, lists only records that the word's short list lacks."""
        is_worded = any(name in self._model.boxes for name, _ in word.filters)
        return is_worded and _is_short(word) and not any(record.id in word.own_ids for record in outcome.records)

    def _judge_window(self, item: RangeInput, outcome: Outcome, word: Slice) -> None:
        model, window = self._model, dict(set(outcome.step.query.filters) - set(word.filters))
        if outcome.step.purpose == OMISSION:
            is_hiding = any(record.id not in word.ids for record in outcome.records)
            model.presets.implicit.update([item.inputs[0].label] * is_hiding)
        elif _has_others(outcome, word) and (widest := _widest_windows(item)):
            window = window if window in widest else widest[-1]  # it ended on the day of an earlier run
            self._outdated = [one for one in self._asked() if one.ids]
            model.views.learned.update(window)
            model.views.presets.update(window)

    def observe(self, outcome: Outcome, listing: Listing, new: int) -> None:
        if not self._planned and (words := self._telling()):
            self._planned = self._plan(words) if len(words) == WORDS_COMPARED else None
            for search in self._model.spellings.values():
                search.try_with_words()

    def moves(self) -> Iterator[Move]:
        """A crawl that asks too few words to choose among makes do with those at its end."""
        model, gain = self._model, URGENT / 5 if self._planned else LEAST_GAIN
        for word, setting, purpose in self._trials():
            if filters := model.narrowed(word, setting):
                yield model.propose(filters, purpose, gain, needed=True)
                break
        outdated = (word for word in self._outdated if not model.views.current(word))
        yield from (model.propose(word.filters, FREQUENT, model.page_rows / 2) for word in islice(outdated, 1))

    def _asked(self) -> list[Slice]:
        """On a form without a box, the options that it wants chosen take the place of words."""
        model, root = self._model, self._model.base or self._model.ledger.root
        if not (model.menus or model.ranges) or model.state(root) is not State.UNLISTED:
            return []
        names = [model.main_box.name] if model.main_box else model.menus
        return [part for name in names for part in model.ledger.parts(root, name)[: 10 * WORDS_COMPARED]]

    def _telling(self) -> list[Slice]:
        return list(islice(filter(self._is_telling, self._asked()), WORDS_COMPARED))

    def _short(self) -> list[Slice]:
        """They have to do where the blank hides so much that no word finds more."""
        return list(islice(filter(_is_short, self._asked()), WORDS_COMPARED))

    def _is_telling(self, word: Slice) -> bool:
        """Whether its list is too short to have been cut."""
        model = self._model
        longest = SUSPECT_SHARE * model.caps.longest if model.boxes else model.caps.longest
        return FEWEST_ROWS <= len(word.ids) < longest and model.state(word) is State.WHOLE

    def _plan(self, words: list[Slice]) -> tuple[list[Slice], list[Setting]]:
        """The best word has the longest list that leaves room on its page for further records."""
        model, room = self._model, SUSPECT_SHARE * self._model.page_rows
        ranked = sorted(words, key=lambda word: (len(word.ids) > room, -len(word.ids)))
        if not (words and model.boxes):
            return ranked, []
        under_blanks = {key: None for word in self._asked() for key in word.own_ids}
        rows = model.ledger.sample(under_blanks, ROWS_SAMPLED)
        menus = (item for name, item in model.menus.items() if name not in model.modes | model.templates.rearranging)
        options = ({item.name: value} for item in menus for value in unshown_options(item, rows))
        return ranked, list(islice(options, MOST_OPTIONS))

    def _trials(self) -> Iterator[BlankTrial]:
        model, (words, options) = self._model, self._planned or self._plan(self._telling() or self._short())
        for name, item in model.ranges.items() if words else ():
            is_blank = model.views.learned.keys().isdisjoint(one.name for one in item.inputs)
            if item.spelling and is_blank and name not in model.priors.held_ranges:
                yield from self._windows(item, words)
        doubted = {name for name in set().union(*options) - model.modes if not self._is_split(name)}
        yield from ((words[0], one, OMISSION) for one in options if one.keys() <= doubted)

    def _is_split(self, menu: str) -> bool:
        """Whether each option has been asked by itself, and that lists records. Then the blank hides nothing."""
        model = self._model
        parts = model.ledger.parts(model.base or model.ledger.root, menu)
        return len(parts) >= len(model.menus[menu].options) and any(part.own_ids for part in parts)

    def _windows(self, item: RangeInput, words: list[Slice]) -> Iterator[BlankTrial]:
        """Where no wide one is taken, those just beyond a word's records."""
        for window in _widest_windows(item):
            yield words[0], window, WIDEN
            part = self._model.ledger.slices.get(with_values(words[0].filters, window))
            if not part or any(own.verdict in (None, Verdict.RESULTS) for own in part.listings.values()):
                return
        for word in words[:WORDS_FOR_NARROW_WINDOWS] if not self._model.presets.implicit else ():
            yield from ((word, window, OMISSION) for window in item.outer_windows(word.own_ids))


def _is_short(word: Slice) -> bool:
    """Read to its end, and shorter than any cap."""
    lists = word.listings.values()
    has_ended = any(
        own.pages and not (own.is_open or own.failed or own.truncated or own.is_short_of_total) for own in lists
    )
    return has_ended and len(word.own_ids) < SMALLEST_CAP


def _has_others(outcome: Outcome, word: Slice) -> bool:
    foreign = sum(record.id not in word.ids for record in outcome.records)
    surplus = (outcome.response.total or 0) - len(word.ids) if not outcome.response.approximate else 0
    return max(foreign, surplus) >= max(FOREIGN * len(outcome.records), 2)


def _widest_windows(item: RangeInput) -> list[Setting]:
    if not item.spelling or item.takes_points:
        return []
    return [item.spelling.write(*ends) for ends in far_ends(item.spelling.axis, item.today)]


def unshown_options(menu: Input, rows: list[dict[str, str]]) -> list[str]:
    """Some of the options that no record shows. The first is the likeliest default, so the last go first."""
    column = showing_column(menu.options, rows) if rows else None
    options = absent_from(column[0], menu.options, rows) if column else menu.options
    values = [option.value for option in reversed(options)]
    return values if len(values) <= EVERY_OPTION else values[len(values) // 6 :: len(values) // SOME_OPTIONS + 1]
