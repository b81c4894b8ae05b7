"""Gives a part its planners, once scouts have found out how the site takes its ranges."""

from collections.abc import Collection, Iterator
from contextlib import suppress

from ..model import Outcome, Range, Step, Values, describe
from ..planning.behaviour.axes import DateAxis
from ..planning.behaviour.candidates import Candidates
from ..recipe import Mismatch
from .dependents import TAG, DependentMenus
from .makers import Planners
from .part_planner import PartPlanner, Siblings
from .parts import HeldPeriod, ScopePart
from .scouting import RangeScout
from .windows import Ruler, bounds_for, is_written_exactly, points_of

AGAIN = "+"  # ends the tag of a scout, once for each one before it that failed


class Outfitter:
    def __init__(self, planners: Planners, parts: Collection[ScopePart]) -> None:
        self._planners, self.siblings = planners, Siblings()
        self._parts, self.menus = parts, DependentMenus(planners.form)
        briefs = ((one.pair, held) for part in parts for one in part.stretches for held in ((), part.values))
        self._briefs = {_scout_name(*brief): brief for brief in briefs}
        self._scouts: dict[str, tuple[str, RangeScout]] = {}  # by name: the latest, with its tag

    def _scout(self, name: str, tag: str | None = None) -> RangeScout:
        if name not in self._scouts or tag not in (None, self._scouts[name][0]):
            pair, held = self._briefs[name]
            self._scouts[name] = tag or name, RangeScout(self._planners.holding(dict(held)), pair)
        return self._scouts[name][1]

    def is_scouting(self, tag: str) -> bool:
        return tag == TAG or tag.rstrip(AGAIN) in self._briefs

    def observe(self, page: Outcome) -> None:
        if page.step.part == TAG:
            self.menus.pages.answers[page.step.query] = page
            return
        scout = self._scout(page.step.part.rstrip(AGAIN), page.step.part)
        scout.observe(page)
        if page.records and not self.siblings.wordless and scout.is_wordless(page.step.query):
            self.siblings.wordless = page.step.query

    def _names(self, part: ScopePart, stretch: HeldPeriod) -> Iterator[str]:
        """The whole site has more records to aim at, but may list none without the part's values."""
        free = _scout_name(stretch.pair, ())
        if self._scout(free).lists_unasked is False and part.values:
            yield _scout_name(stretch.pair, part.values)
        yield free

    def scouting_step(self, part: ScopePart) -> Step | None:
        for stretch in part.stretches:
            for name in self._names(part, stretch):
                if step := self._scout(name).next_step(stretch):
                    return step.for_site(self._scouts[name][0], dict(self._briefs[name][1]))
                if self._scout(name).range.spelling and self._scout(name).rows:
                    break
        return None

    def resume(self, part: ScopePart) -> None:
        """Scouts that failed in an earlier run start again, since the site may have been out of order."""
        if self.menus.step_for([part]) or self.scouting_step(part):
            return
        with suppress(Mismatch):
            self.planners_for(part)
            return
        for name in [name for stretch in part.stretches for name in self._names(part, stretch)]:
            self._scout(name, self._scouts[name][0] + AGAIN)

    def _best_scout(self, part: ScopePart, stretch: HeldPeriod) -> RangeScout:
        scouts = [self._scout(name) for name in self._names(part, stretch)]
        return max(scouts, key=lambda scout: (bool(scout.rows), bool(scout.range.spelling)))

    def planners_for(self, part: ScopePart) -> list[PartPlanner]:
        """Several where a box takes one day or year at a time. Raises Mismatch where a range cannot be held."""
        parts = list(filter(None, [self.menus.resolved(part, self._parts)]))
        for stretch in part.stretches:
            scout = self._best_scout(part, stretch)
            if stretch.typed and not scout.rows:
                parts = [one.as_typed(stretch) for one in parts]
            elif not scout.range.axis or not scout.rows:
                raise Mismatch(_unheeded(stretch, scout))
            elif scout.range.takes_points:
                points = points_of(stretch, scout.range.axis, scout.range.today)
                parts = [one.narrowed(stretch, period) for one in parts for period in points]
        scouts = {stretch.pair: self._best_scout(part, stretch) for stretch in part.stretches}
        return [self.planner_for(one, scouts) for one in parts]

    def planner_for(self, part: ScopePart, scouts: dict[Range, RangeScout]) -> PartPlanner:
        held, rulers, doubts = {}, [], []
        for stretch in part.stretches:
            scout = scouts[stretch.pair]
            item, label, bounds = scout.range, stretch.pair.label, bounds_for(stretch, scout.range, scout.rows)
            assert item.axis
            held[item.name] = item.held_to(bounds)
            ruler = item.gauge and Ruler(stretch, item.gauge, item.axis, bounds)
            sent = describe(tuple(held[item.name].written.items()))
            if scout.is_denied(stretch):
                raise Mismatch(f"the site misreads {label!r}: it lists nothing for {sent}, though it has such records")
            if not ruler and (scout.shows_quantity or scout.was_borne_out):
                raise Mismatch(_unheeded(stretch, scout))
            if not (is_written_exactly(stretch.period, item.axis) or (ruler and ruler.is_fine_enough)):
                raise Mismatch(
                    f"the site cannot be asked for {stretch.period} exactly, and its lists do not show {label!r} finely"
                    f" enough to leave the rest out; the nearest that it takes is {sent}"
                )
            rulers += [ruler] if ruler else []
            if not ruler and self._may_be_misread(stretch, scout):
                doubts.append(f"no column shows {label!r}, so nothing bears out that the site read {sent} as meant")
        planners = self._planners.holding(dict(part.values), held)
        return PartPlanner(part, planners, rulers, doubts, self.siblings)

    def _may_be_misread(self, stretch: HeldPeriod, scout: RangeScout) -> bool:
        """A day can be taken for a month only where the year does not come first, and the form states no format."""
        axis = scout.range.axis
        if not isinstance(axis, DateAxis) or axis.format.startswith("%Y") or "%b" in axis.format:
            return False
        return Candidates(stretch.pair, self._planners.form, scout.range.gauges).hinted_formats != [axis.format]


def _scout_name(pair: Range, held: Values) -> str:
    return f"(scouting {pair.names[0]}{f' under {describe(held)}' * bool(held)})"


def _unheeded(stretch: HeldPeriod, scout: RangeScout) -> str:
    label = stretch.pair.label
    if not scout.rows:
        return (
            f"no query found a record, so it is not known how the site takes {label!r}; give a --seed that finds some"
        )
    return f"the site ignores or misreads {label!r}, in every format that was tried"
