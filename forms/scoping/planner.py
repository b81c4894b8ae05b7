"""The planner of a store that has scopes. It reads the parts of one scope in turn, and speaks for those of all.

Every step carries the tag of its part, so the stored outcomes are all its state too. Pages that were stored before the
store had scopes have none, and belong to the first.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce

from ..model import Coverage, Outcome, Plan, Step
from ..model.scope import Scope, scope_flags
from ..recipe import Mismatch
from .makers import Planners
from .outfitting import Outfitter
from .part_planner import PartPlanner, unbegun
from .parts import ScopePart, parts_of
from .pooling import PartCoverage, joint_plan, overall
from .sieve import Screening, as_listed, set_aside

POINT = " @ "  # in a tag, between a part and one of its days or years


class ScopedPlanner(Screening):
    def __init__(self, planners: Planners, scopes: Sequence[Scope], wanted: Scope | None) -> None:
        """`wanted` is the one of them to go on with."""
        self.scopes = [(scope, _parts(planners, scope, is_earlier=scope != wanted)) for scope in scopes]
        self._parts = {part.name: part for _, parts in self.scopes for part in parts}
        self._wanted = next((parts for scope, parts in self.scopes if scope == wanted), [])
        self._outfitter = Outfitter(planners, self._parts.values())
        self.siblings = self._outfitter.siblings
        self._tags: dict[str, list[str]] = {}  # by part, once it has its planners
        self.planners: dict[str, PartPlanner] = {}  # by tag
        self.known: set[str] = set()
        self._standings: dict[str, PartCoverage] = {}  # by tag, until its next page
        self._spent: set[str] = set()
        self._latest: str | None = None
        self._under_way = 0
        self._is_refused = False

    @property
    def trouble(self) -> str | None:
        planner = None if self._latest is None else self.planners.get(self._latest)
        return planner.planner.trouble if planner else None

    def next_step(self) -> Step | None:
        try:
            step = None if self.trouble else self._alongside() if self._under_way else self._first_due()
        except Mismatch:
            self._is_refused = True
            raise
        if step:
            self.expect(step)
        return step

    def _alongside(self) -> Step | None:
        planner = None if self._latest is None else self.planners.get(self._latest)
        return self._step_of(str(self._latest)) if planner and not planner.takes_turns else None

    def _first_due(self) -> Step | None:
        """A part that lists nothing waits for the others, since one that does list will show it to be empty."""
        awaiting = [part for part in self._wanted if part.awaiting and part.name not in self._tags]
        if step := self._outfitter.menus.step_for(awaiting):
            return step
        for part in awaiting:  # a wrong value is told of before anything is harvested
            self._outfitter.menus.resolved(part, self._wanted)
        for is_guessing in (False, True):
            for part in self._wanted:
                if part.name not in self._tags and (step := self._outfitter.scouting_step(part)):
                    return step
                for tag in self._tags_of(part):
                    if tag not in self._spent and (is_guessing or not self.planners[tag].is_stuck):
                        if step := self._step_of(tag):
                            return step
                        self._spent.add(tag)
        return None

    def _step_of(self, tag: str) -> Step | None:
        step = self.planners[tag].next_step()
        return step and self.planners[tag].planners.for_site(step, tag)

    def _tags_of(self, part: ScopePart) -> list[str]:
        if part.name not in self._tags:
            planners = self._outfitter.planners_for(part)
            tags = {part.name + f"{POINT}{one.part.name}" * (len(planners) > 1): one for one in planners}
            self._tags[part.name] = list(tags)
            self.planners |= tags
        return self._tags[part.name]

    def planner_of(self, tag: str) -> PartPlanner | None:
        if tag not in self.planners and not tag:
            first = self.scopes[0][1][0]
            self._tags[first.name] = [tag]
            first = replace(first, values=first.values + first.awaiting, awaiting=())
            self.planners[tag] = self._outfitter.planner_for(reduce(ScopePart.as_typed, first.stretches, first), {})
            self.planners[tag].trust()
        elif tag not in self.planners and (part := self._parts.get(tag) or self._parts.get(tag.rpartition(POINT)[0])):
            with suppress(Mismatch):
                self._tags_of(part)
        return self.planners.get(tag)

    def expect(self, step: Step) -> None:
        self._latest, self._under_way = step.part, self._under_way + 1
        if planner := self.planner_of(step.part):
            planner.expect(step)

    def screen(self, outcome: Outcome) -> Outcome:
        planner, page = self.planner_of(outcome.step.part), as_listed(outcome)
        return replace(planner.screen(page) if planner else set_aside(page), step=outcome.step)

    def observe(self, outcome: Outcome) -> int:
        tag, before, longest = outcome.step.part, len(self.known), self.siblings.longest
        self._under_way = max(self._under_way - 1, 0)
        self.known.update(record.id for record in outcome.records)
        self._standings.pop(tag, None)
        if self._outfitter.is_scouting(tag):
            self._outfitter.observe(as_listed(outcome))
        elif planner := self.planner_of(tag):
            planner.observe(outcome)
        self.siblings.longest = max(self.siblings.longest, len({row.id for row in as_listed(outcome).records}))
        if self.siblings.longest > longest:
            self._standings = {tag: one for tag, one in self._standings.items() if one.coverage.is_proved}
        return len(self.known) - before

    def resume(self) -> None:
        for part in self._wanted:
            if part.name not in self._tags:
                self._outfitter.resume(part)
            for tag in self._tags.get(part.name, ()):
                self.planners[tag].resume()
                self._standings.pop(tag, None)

    def standing(self, tag: str) -> PartCoverage:
        if tag not in self._standings:
            own = self.planners[tag]
            self._standings[tag] = PartCoverage(own.part.name, own.coverage(), own.known)
        return self._standings[tag]

    def coverage(self) -> Coverage:
        return self.coverage_with({}, len(self.known))

    def coverage_with(self, later: Mapping[str, PartCoverage], records: int) -> Coverage:
        """`later` are of the parts that have been read again."""
        return overall(self._spoken_of(later, records), records)

    def _spoken_of(self, later: Mapping[str, PartCoverage], records: int) -> list[tuple[Scope, list[PartCoverage]]]:
        """Not a scope that came to nothing, as when the site would not heed it."""
        scopes: dict[frozenset[str], tuple[Scope, list[PartCoverage]]] = {}
        for scope, parts in self.scopes:
            standings = [one for part in parts for one in self._standings_of(part, later)]
            has_begun = any(one.known or one.coverage.is_proved for one in standings)
            is_wanted = parts is self._wanted
            if has_begun or (is_wanted and not self._is_refused) or (not records and (is_wanted or not self._wanted)):
                scopes.setdefault(frozenset(part.name for part in parts), (scope, standings))
        return list(scopes.values())

    def _standings_of(self, part: ScopePart, later: Mapping[str, PartCoverage]) -> Iterator[PartCoverage]:
        if part.name not in self._tags:
            yield PartCoverage(part.name, unbegun(), set())
        yield from (later.get(tag) or self.standing(tag) for tag in self._tags.get(part.name, ()))

    @property
    def is_all_begun(self) -> bool:
        """Whether every part that the coverage speaks of has been asked for."""
        standings = (one for _, own in self._spoken_of({}, len(self.known)) for one in own)
        return all(one.coverage != unbegun() for one in standings)

    def scopes_of(self, tag: str) -> list[Scope]:
        return [scope for scope, parts in self.scopes if any(tag in self._tags.get(one.name, ()) for one in parts)]

    def describe(self) -> Plan:
        plan = joint_plan({one.part.name: one.planner.describe() for one in self.planners.values() if one.is_begun})
        return plan | Plan(stated_total=None) if plan and not self.is_all_begun else plan


def _parts(planners: Planners, scope: Scope, *, is_earlier: bool) -> list[ScopePart]:
    try:
        return parts_of(planners.form, scope)
    except Mismatch as error:
        if not is_earlier:
            raise
        raise Mismatch(f"the form no longer fits the store's {scope_flags(scope)}: {error}") from None
