"""Which setting of a group of checkboxes shows all, and whether its single boxes then divide the records.

Boxes may be alternatives, exclusions, conditions that must all hold, or extras. So one query is asked with every box
and with none. A box with a name of its own is then flipped alone, and stays a mode unless that is seen to show less.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import islice

from ...model import ALL_BUT, EVERY_BOX, UNCHECKED, Form, Input, Role, Values, Verdict, trial_name, with_values
from ...model.purposes import GROUP_PROBE, NONSENSE
from ..facts import Ledger, Listing, Slice
from .caps import is_round
from .comparing import fewest_matches, is_same, most_matches, shows_more
from .views import Views

TELLING = 8  # records: a shorter list may be the same under two settings by chance
WITNESSES = 2  # queries on which a setting is tried
MOST = 0.6  # of what no box shows, every box still shows, if they are alternatives that some records lack
MOST_CHOSEN = 300  # options of a list: more would not fit in an address
MOST_EXCLUSIONS = 20  # boxes of a group that are each tried, to see whether they exclude


class Groups:
    def __init__(self, form: Form, untouched: Collection[str], ledger: Ledger, views: Views) -> None:
        self._form, self._ledger, self._views = form, ledger, views
        filters = [item for item in form.inputs if item.role is Role.FILTER and item.name not in untouched]
        free = (group for group in form.groups if not any(one.value in untouched for one in group.options))
        self._unsettled = {group.name: group for group in (*filter(is_group, filters), *free)}
        self._group_of = {one.value: group.name for group in form.groups for one in group.options}
        self._is_alone = all(item.name in self._group_of or item.name in self._unsettled for item in filters)
        self._flips: dict[str, str] = {}  # by box of a settled group: its other value
        self._narrowing: dict[Input, Slice] = {}  # groups that show less with each tick, and the query that showed it
        self.choices: dict[str, Input] = {}  # groups that divide the records, otherwise than as the form has them
        views.presets.update(self._unsettled)
        ledger.modes.update(map(trial_name, self._unsettled))  # what a trial lists belongs to no other slice

    def adopt(self, earlier: Groups) -> None:
        self._unsettled, self.choices = dict(earlier._unsettled), dict(earlier.choices)

    def with_choices(self, menus: dict[str, Input]) -> dict[str, Input]:
        """A group takes the place of its boxes."""
        absorbed = (name for name in self._group_of if self._group_of[name] in self.choices)
        gone = set(absorbed) - self._ledger.modes
        return {name: item for name, item in menus.items() if name not in gone} | self.choices

    def is_ticked(self, box: str) -> bool | None:
        """None unless its group has been given a setting."""
        setting = self._views.learned.get(self._group_of.get(box, ""))
        return None if setting is None else setting == EVERY_BOX

    @property
    def awaits_witness(self) -> bool:
        """Whether some boxes are yet to be tried on a query that finds enough."""
        return bool(self._unsettled or self._undecided()) and not self._witnesses()

    def trials(self) -> Iterator[Values]:
        for group in self._unsettled.values():
            for witness in self._first_witnesses(group):
                part = self._ledger.slices.get(witness)
                asked = self._extremes(group, part).values() if part else [witness]
                yield from (filters for filters in asked if filters not in self._ledger.slices)
        yield from (filters for _, _, filters in self._flipped() if filters not in self._ledger.slices)
        for group, part in self._narrowing.items():
            singles = self._singles(group, part) if self._listing(part.filters) else ()
            yield from (filters for filters in singles if filters not in self._ledger.slices)

    def review(self) -> None:
        for group in list(self._unsettled.values()):
            for part in filter(None, map(self._ledger.slices.get, self._first_witnesses(group))):
                tried = {setting: self._listing(filters) for setting, filters in self._extremes(group, part).items()}
                answered = {setting: listing for setting, listing in tried.items() if listing}
                if group.name in self._unsettled and answered == tried and (usual := self._listing(part.filters)):
                    self._compare(group, part, usual, answered)
        for box, part, filters in list(self._flipped()):
            flipped, usual = self._listing(filters), self._listing(part.filters)
            if not (flipped and flipped.pages and usual):  # an empty answer may be a false one
                continue
            if _is_wider(usual, flipped) or (not part.filters and _is_idle(flipped, usual)):
                self._ledger.release(box)
        for group, part in list(self._narrowing.items()):
            singles = list(filter(None, map(self._listing, self._singles(group, part))))
            if len(singles) == len(group.options) and (usual := self._listing(part.filters)):
                del self._narrowing[group]
                if _are_exclusions(singles, usual):
                    options = tuple(replace(one, value=ALL_BUT + one.value) for one in group.options)
                    self.choices[group.name] = replace(group, options=options)

    def _singles(self, group: Input, witness: Slice) -> list[Values]:
        """The queries that tick one box each."""
        if group in self._form.groups:
            return [with_values(witness.filters, {box: self._flips[box]}) for box in _names(group)]
        return [with_values(witness.filters, {trial_name(group.name): value}) for value in _names(group)]

    def _undecided(self) -> list[str]:
        return [box for box in self._flips if box in self._ledger.modes]

    def _flipped(self) -> Iterator[tuple[str, Slice, Values]]:
        boxes = self._undecided()
        for part in self._witnesses() if boxes else ():
            yield from ((box, part, with_values(part.filters, {box: self._flips[box]})) for box in boxes)

    def _compare(self, group: Input, witness: Slice, usual: Listing, tried: dict[str, Listing]) -> None:
        # A longer list may have been cut, and so lack some of the shorter one's records.
        longer = (setting for setting, listing in tried.items() if fewest_matches(listing) > most_matches(usual))
        wider = [*longer, *(setting for setting, listing in tried.items() if _is_wider(listing, usual))]
        if not wider and not any(map(self._is_telling, (usual, *tried.values()))):
            return
        del self._unsettled[group.name]
        setting = max(wider, key=lambda setting: fewest_matches(tried[setting]), default=None)
        every = tried.get(EVERY_BOX)
        # A list that is sorted by the group's values begins alike, whatever else is ticked.
        if setting is None and group.widest and every and is_same(every, usual):
            setting = EVERY_BOX
        if setting is not None:
            self._views.learned[group.name] = setting
        ticked = (group.widest or ()) if setting is None else _names(group) if setting == EVERY_BOX else ()
        widest = usual if setting is None else tried[setting]
        if group in self._form.groups:
            self._take_boxes(group, ticked, widest, every or usual)
        if not ticked and not _holds_most(every or usual, widest) and len(group.options) <= MOST_EXCLUSIONS:
            self._narrowing[group] = witness

    def _take_boxes(self, group: Input, ticked: Collection[str], widest: Listing, every: Listing) -> None:
        if len(ticked) == len(group.options) or (not ticked and _holds_most(every, widest)):
            self.choices[group.name] = group
        for box in filter(None, map(self._form.input, _names(group))):
            self._flips[box.name] = UNCHECKED if box.name in ticked else box.options[0].value
            if group.name in self.choices and not (widest.pages or widest.total):  # only its single boxes can be read
                self._ledger.release(box.name)

    def _is_telling(self, listing: Listing) -> bool:
        """An answer of "too many" has to do, where nothing else could bring a list."""
        if listing.verdict is Verdict.TOO_MANY and not listing.total:
            return self._is_alone
        return fewest_matches(listing) >= TELLING

    def _witnesses(self) -> list[Slice]:
        """The first queries that found enough. The empty one speaks for all."""
        telling = [part for part, listing in self._answered().items() if self._is_telling(listing)]
        return telling[: 1 if self._ledger.root in telling else WITNESSES]

    def _first_witnesses(self, group: Input) -> list[Values]:
        """With the group set wrongly, no query may ever find enough. The last of these may be yet to be asked."""
        if telling := self._witnesses():
            return [telling[0].filters]
        short = (part.filters for part, listing in self._answered().items() if listing.verdict is not Verdict.TOO_MANY)
        return [*islice(short, WITNESSES), *self._fruitful(group)]

    def _fruitful(self, group: Input) -> list[Values]:
        """The first query that found records, if only under one of the group's options, with that left out."""
        found = (part for part in islice(self._ledger.slices.values(), 100) if part.own_ids and part.filters)
        guessed = (part.filters for part in found if part.purpose not in (NONSENSE, GROUP_PROBE))
        return [self._ledger.without(one, group.name) for one in islice(guessed, 1)]

    def _answered(self) -> dict[Slice, Listing]:
        earliest = islice(self._ledger.slices.values(), 100)
        plain = (part for part in earliest if part.purpose not in (NONSENSE, GROUP_PROBE) and self._sets_no_box(part))
        return {part: listing for part in plain if (listing := self._listing(part.filters))}

    def _sets_no_box(self, part: Slice) -> bool:
        groups = {*self._group_of, *self._unsettled, *self.choices}
        return not any(name in groups for name, _ in part.filters)

    def _extremes(self, group: Input, witness: Slice) -> dict[str, Values]:
        """The queries for every box and for none, unless the group is set so already."""
        counts = {EVERY_BOX: len(group.options), UNCHECKED: 0}
        others = (setting for setting, count in counts.items() if count != len(group.widest or ()))
        return {setting: with_values(witness.filters, {trial_name(group.name): setting}) for setting in others}

    def _listing(self, filters: Values) -> Listing | None:
        part = self._ledger.slices.get(filters)
        answered = (own for own in self._views.current(part) if own.verdict) if part else ()
        return max(answered, key=fewest_matches, default=None)


def is_group(item: Input) -> bool:
    """Of boxes that share a name or a list that takes several options, none of which says "all"."""
    is_short = item.type == "checkbox" or len(item.options) <= MOST_CHOSEN
    return item.is_multiple and is_short and UNCHECKED not in _names(item) and item.widest in ((), _names(item))


def _names(group: Input) -> tuple[str, ...]:
    return tuple(option.value for option in group.options)


def _is_wider(listing: Listing, other: Listing) -> bool:
    return shows_more(listing, other) and not shows_more(other, listing)


def _holds_most(listing: Listing, other: Listing) -> bool:
    """Most of the other's records, and no further one."""
    if listing.total and other.total:
        return listing.total >= MOST * other.total and not shows_more(listing, other)
    shared = len(listing.first_page & other.first_page)
    return (
        listing.verdict is other.verdict and shared >= MOST * len(other.first_page) and not shows_more(listing, other)
    )


def _are_exclusions(singles: list[Listing], usual: Listing) -> bool:
    """Whether no record is dropped by two boxes. Then ticking all but one, for each in turn, shows every record."""
    drops = [sum(record_id not in single.ids for single in singles) for record_id in usual.first_page]
    return max(drops, default=0) == 1


def _is_idle(flipped: Listing, usual: Listing) -> bool:
    is_counted = bool(flipped.total) and flipped.total == usual.total and not is_round(usual.total or 0)
    return is_same(flipped, usual) and (is_counted or not flipped.is_open)
