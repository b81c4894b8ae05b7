"""All that is known of one form and its answers, which every tactic consults."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from datetime import date

from ...lvs.manager import LvsManager
from ...lvs.table import Origin
from ..html.controls import Option
from ..model import UNCHECKED, Form, Input, Listed, Outcome, Range, Role, Step, Values, with_values
from ..model.purposes import MODE, NONSENSE, RANGE_PROBE
from .behaviour.boxes import Box
from .behaviour.caps import Caps, State
from .behaviour.facets import Facets
from .behaviour.groups import Groups
from .behaviour.presets import Presets
from .behaviour.ranges import HeldRange, RangeInput
from .behaviour.spelling_search import SpellingSearch
from .behaviour.templates import Templates
from .behaviour.terms import TermIndex
from .behaviour.views import Views
from .facts import Ledger, Listing, Move, Slice


@dataclass(frozen=True)
class Priors:
    """What is known before the first query: from the user, and from the form's page."""

    seeds: Sequence[str] = ()
    held: Mapping[str, str] = field(default_factory=dict)  # by input name
    held_ranges: Mapping[str, HeldRange] = field(default_factory=dict)  # their windows are among the held values
    scouted: Range | None = None  # one whose spelling is wanted, whether or not it can split
    max_inputs: int = 4
    page_text: str = ""
    today: int = date(2025, 1, 1).toordinal()
    size: int | None = None  # of the whole collection
    cap: int | None = None
    min_length: int | None = None
    listed: Listed | None = None  # a list that the form's page shows by itself
    teaser: Listed | None = None  # in its place, one so short that it may be a sample or news
    links: Mapping[str, str] = field(default_factory=dict)  # the captions of the page's links, by address


class SiteModel:
    def __init__(self, form: Form, priors: Priors, lvs: LvsManager) -> None:
        self.form, self.priors, self.lvs = form, priors, lvs
        bounding = (name for pair in form.ranges if pair.names[0] in priors.held_ranges for name in pair.names)
        fixed = (item.name for item in form.inputs if item.role is Role.FIXED)
        self.untouched = untouched = {*priors.held, *bounding, *fixed}
        filters = [item for item in form.inputs if item.role is Role.FILTER and item.name not in untouched]
        pairs = {pair.names[0]: pair for pair in form.ranges if _is_ours(pair, untouched, priors, lvs)}
        paired = {name: low for low, pair in pairs.items() for name in pair.names}
        self.menus = {item.name: item for item in filters if item.is_menu and item.name not in paired}
        self.ledger = Ledger(paired, (name for name, item in self.menus.items() if _may_hide(item)))
        self.ranges = {name: RangeInput(pair, form, self.ledger, priors.today) for name, pair in pairs.items()}
        typed = [item for item in filters if not item.is_menu and item.name not in paired and item.type != "hidden"]
        typed.sort(key=lambda item: (item.holds != "text", not item.required))
        self.boxes = {item.name: Box(item, self.ledger, priors.min_length) for item in typed}
        self.indexes = {name: TermIndex(self.ledger, box) for name, box in self.boxes.items()}
        self.spellings = {
            name: SpellingSearch(pairs[name], form, one, self.ledger, has_boxes=bool(typed))
            for name, one in self.ranges.items()
            if name not in priors.held_ranges
        }
        self.sorts = [item for item in form.inputs if item.role is Role.SORT and item.name not in untouched]
        self.views = Views(form, priors.held, untouched)
        # Beside a box for words, a single day that the form comes set to may be what lets those be asked at all.
        swept = [name for name, pair in pairs.items() if pair.low != pair.high or pair.holds == "year" or not typed]
        self.presets = Presets(form, untouched, swept, self.ledger, self.views)
        self.groups = Groups(form, untouched, self.ledger, self.views)
        self.facets = Facets(self.ledger, self.views)
        self.caps = Caps(self.views, self.facets, priors.cap)
        rearranging = {item.name for item in form.inputs if item.role in (Role.SORT, Role.PAGE_SIZE)}
        self.templates = Templates(self.ledger, self.caps, rearranging, priors.max_inputs)
        for name in self.ranges.keys() & priors.held_ranges:
            self.ranges[name].hold(priors.held_ranges[name])
            self.templates.note_spelling(name, is_settled=True)
        self.required: set[str] = set()
        self.epoch = 0  # rises when something is learned that bears on every slice
        self._key: object = None
        self._states: dict[Values, tuple[int, State]] = {}
        for item in form.inputs:
            lvs.learn_menu(item.label or item.name, (option.label for option in item.options))

    @property
    def dimensions(self) -> list[str]:
        return [*self.menus, *self.ranges, *self.boxes, *self.facets.names]

    @property
    def modes(self) -> set[str]:
        """The menus whose other settings may show records that their usual one hides."""
        return self.ledger.modes & self.menus.keys()

    @property
    def main_box(self) -> Box | None:
        """The first, unless it lists records for a nonsense word and another may do better."""
        return max(self.boxes.values(), key=lambda box: box.answers.may_narrow, default=None)

    @property
    def page_rows(self) -> int:
        return self.views.rows_per_page

    def observe(self, outcome: Outcome) -> tuple[Listing, int]:
        if outcome.step.purpose == MODE:
            self.require(
                name for name, _ in outcome.step.query.filters if name in self.menus and not _may_hide(self.menus[name])
            )
        trust = self.facets.trust, self.ledger.fixed_total.figure
        listing, new = self.ledger.observe(outcome)
        filters = listing.query.filters
        self.views.observe(outcome)
        self.presets.observe(outcome)
        self.groups.review()
        self.menus = self.groups.with_choices(self.menus)
        for group in self.required & self.views.learned.keys():  # it wanted some box ticked, and now has them all
            self.required.remove(group)
            self.ledger.release(group)
        self.facets.observe(outcome, listing)
        swayed = self.ledger.slices.values() if (self.facets.trust, self.ledger.fixed_total.figure) != trust else ()
        self.caps.observe(outcome, listing, [*self.ledger.enclosing(filters), *swayed])
        self.templates.observe(outcome, listing, new)
        for dimension in self.ledger.template(filters):
            if dimension in self.ranges:
                self._observe_window(dimension, outcome, listing)
            elif dimension in self.boxes:
                self.boxes[dimension].observe(outcome)
            elif dimension in self.menus and dimension not in self.ledger.modes:
                self.templates.observe_option(outcome, self.menus[dimension])
        return listing, new

    def _observe_window(self, name: str, outcome: Outcome, listing: Listing) -> None:
        if not (search := self.spellings.get(name)):
            self.ranges[name].observe(outcome, listing)
            return
        search.observe(outcome, listing)
        self.templates.note_spelling(name, is_settled=bool(self.ranges[name].spelling))
        self.views.learned.update(search.standing_window)
        self.views.presets.update(dict(search.standing_window))

    def adopt_behaviour(self, earlier: SiteModel) -> None:
        """Takes over how the form behaves, and nothing of what it held."""
        self.views.size, self.views.rows_per_page = deepcopy(earlier.views.size), earlier.views.rows_per_page
        self.views.learned, self.views.withdrawn = dict(earlier.views.learned), set(earlier.views.withdrawn)
        self.ledger.modes = earlier.ledger.modes & (self.ledger.modes | self.menus.keys())
        self.groups.adopt(earlier.groups)
        self.menus = self.groups.with_choices(self.menus)
        self.require(earlier.required)
        for name, item in self.ranges.items():
            item.adopt(earlier.ranges[name])
        for name, box in self.boxes.items():
            known = earlier.boxes[name]
            box.match, box.min_length, box.fragments = known.match, known.min_length, known.fragments
        self.refresh()

    def require(self, menus: Iterable[str]) -> None:
        """The site wants these chosen whatever else is asked, so each of their options becomes a root."""
        if new := set(menus) - self.required - self.views.learned.keys():
            self.required |= new
            self.ledger.modes |= new
            for search in self.spellings.values():
                search.start_again()
            self.refresh()

    @property
    def base(self) -> Slice | None:
        """Where an input is tried out: the empty query, with an option for each menu that must have one."""
        return self.ledger.slices.get(
            with_values((), {name: self.menus[name].options[0].value for name in self.required})
        )

    def refresh(self) -> None:
        inputs = [item.key for item in self.ranges.values()], [box.key for box in self.boxes.values()]
        menus = len(self.ledger.modes), list(self.menus)
        key = menus, self.views.key, self.caps.key, self.templates.key, self.facets.key, inputs
        if key != self._key:
            self._key, self.epoch = key, self.epoch + 1
            self._states.clear()

    @property
    def is_guessed_at(self) -> bool:
        """Whether the empty query lists nothing, and words have found records."""
        root = self.ledger.root
        return bool(self.boxes and root.ids) and self.state(root) is State.UNLISTED

    def state(self, part: Slice) -> State:
        version, state = self._states.get(part.filters, (-1, State.UNASKED))
        if version != part.version:
            state = self.caps.state(part)
            self._states[part.filters] = part.version, state
        return state

    def is_moot(self, part: Slice) -> bool:
        """Whether it lies within a slice that is already whole."""
        return any(self.state(wider) is State.WHOLE for wider in self.ledger.enclosing(part.filters))

    def propose(self, filters: Values, purpose: str, gain: float, *, needed: bool = False) -> Move:
        return Move(Step(self.views.query(filters), purpose=purpose), gain, needed)

    def propose_first(self, part: Slice, name: str, values: Iterable[str], purpose: str, gain: float) -> Iterator[Move]:
        """The needed move that narrows the slice by the first of these values not yet asked, if there is one."""
        if filters := next(filter(None, (self.narrowed(part, {name: value}) for value in values)), None):
            yield self.propose(filters, purpose, gain, needed=True)

    def format_probes(self, part: Slice, gain: float) -> Iterator[Move]:
        for name, search in self.spellings.items():
            place = self._word_for_range() if search.needs_company else self._listed_within(part, name)
            if place and (values := search.probe()) and (filters := self.narrowed(place, values)):
                yield self.propose(filters, RANGE_PROBE, gain, needed=True)

    def _listed_within(self, part: Slice, bounded: str) -> Slice:
        """Where too many are refused, a window is refused as well whether it was obeyed or not."""
        if part.own_ids or self.state(part) is not State.OVERFLOW or self.ranges[bounded].spelling:
            return part
        narrower = (child for name in (*self.menus, *self.boxes) for child in self.ledger.parts(part, name)[:20])
        return max((child for child in narrower if child.own_ids), key=lambda child: len(child.ids), default=part)

    def _word_for_range(self) -> Slice | None:
        """One that overflows; or any, while the site lists nothing without both; or else the one with most records."""
        whole, names = self.base or self.ledger.root, self.boxes or self.menus
        words = [part for name in names for part in self.ledger.parts(whole, name)[:200]]
        overflowing = (part for part in words if self.state(part) in (State.OVERFLOW, State.SUSPECT))
        if not any(part.own_ids for part in words):
            return next(overflowing, None) or next((one for one in words if one.purpose != NONSENSE), None)
        return next(overflowing, None) or max(words, key=lambda part: len(part.own_ids))

    def narrowed(self, part: Slice, values: Mapping[str, str]) -> Values | None:
        """None if that has been asked already."""
        filters = with_values(part.filters, values)
        return None if filters in self.ledger.slices else filters

    def options(self, part: Slice, item: Input) -> tuple[Option, ...]:
        """A dependent menu's options are those that came with its parent's value."""
        brought = (wider.menus.get(item.name) for wider in self.ledger.enclosing(part.filters))
        options = next(filter(None, brought), item.options)
        return tuple(one for one in options if not self._is_usual(item, one)) if _may_hide(item) else options

    def alternatives(self, item: Input) -> list[Option]:
        is_apart = item.name in self.ledger.modes and len(item.widest or ()) > 1  # together they show less
        return [option for option in item.options if is_apart or not self._is_usual(item, option)]

    def _is_usual(self, item: Input, option: Option) -> bool:
        if (is_ticked := self.groups.is_ticked(item.name)) is not None:
            return is_ticked == (option.value != UNCHECKED)
        return option.value in ((item.default if item.widest is None else item.widest) or (UNCHECKED,))


def _is_ours(pair: Range, untouched: set[str], priors: Priors, lvs: LvsManager) -> bool:
    """Whether its windows are ours to choose. A lone box for which the user has given values is asked for those."""
    if held := priors.held_ranges.get(pair.names[0]):
        return held.can_be_split
    is_given = any(entry.origin is Origin.USER for entry in lvs.values_for(pair.label))
    is_seeded = bool(priors.seeds) and all(seed[:1].isdecimal() for seed in priors.seeds)
    is_users = len(pair.names) == 1 and (is_given or is_seeded)
    return pair == priors.scouted or (
        bool(pair.low and pair.high) and untouched.isdisjoint(pair.names) and not is_users
    )


def _may_hide(item: Input) -> bool:
    """Whether another setting could show more. Only its wording suggests which way a lone checkbox works."""
    return item.widest is None or (item.type == "checkbox" and any(one.value == UNCHECKED for one in item.options))
