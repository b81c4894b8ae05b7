"""Makes the planners of one form."""

from __future__ import annotations

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, replace

from ...lvs.manager import LvsManager
from ...lvs.table import LvsTable
from ..model import Form, Role, Step
from ..planning.behaviour.ranges import HeldRange
from ..planning.planner import Planner
from ..planning.site_model import Priors


@dataclass(frozen=True)
class Planners:
    """Each starts from the user's LVS table, and learns into a copy of its own."""

    form: Form
    priors: Priors
    lvs: LvsTable

    def __call__(self, cap: int | None) -> Planner:
        """Given a cap that is known already."""
        return Planner(self.form, replace(self.priors, cap=self.priors.cap or cap), LvsManager(deepcopy(self.lvs)))

    def for_site(self, step: Step, tag: str) -> Step:
        filters = {item.name for item in self.form.inputs if item.role is Role.FILTER}
        return step.for_site(tag, filters.intersection(self.priors.held))

    def holding(self, values: Mapping[str, str], ranges: Mapping[str, HeldRange] | None = None) -> Planners:
        held = {**values, **{name: text for one in (ranges or {}).values() for name, text in one.written.items()}}
        if not held and not ranges:
            return self
        return replace(self, priors=replace(self.priors, held=held, held_ranges=ranges or {}, size=None, listed=None))
