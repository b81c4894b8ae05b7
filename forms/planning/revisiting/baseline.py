"""What a refresh starts from: how the form behaves, and the latest full plan of the site."""

from collections.abc import Iterable

from ...model import Outcome
from ...model.purposes import CONTROL
from ...refreshing.policies import Subject
from ..planner import Planner
from .covering import covering_of


class Baseline:
    """A planner that has been shown that plan's outcomes, with the form as it is today."""

    def __init__(self, planner: Planner, *, is_finished: bool, stated_size: int | None) -> None:
        model = planner.model
        self.planner, self.caps, self.known = planner, model.caps, model.ledger.known
        self.is_finished = is_finished  # what a crawl has yet to find is the crawl's to find, and was not "added"
        self.stated_size = stated_size
        self.covering = covering_of(planner)
        self.coverage = planner.coverage()
        is_covered = not self.known.difference(*(reading.ids for reading in self.covering.readings))
        has_new_options = planner.roots.is_busy or planner.roots.has_untried
        self.is_outdated = not self.known or not is_covered or has_new_options or planner.has_checks_left

    def subjects(self, at: float) -> Iterable[Subject]:
        subjects: dict[str, Subject] = {}
        for reading in self.covering.readings:
            kind = " ".join(self.planner.model.ledger.template(reading.query.filters))
            subject = subjects.setdefault(reading.subject, Subject(reading.subject, 0, kind, 1, at))
            subject.pages += reading.pages
            subject.importance += len(reading.ids)
        return subjects.values()


def replayed(planner: Planner, outcomes: Iterable[Outcome], earlier: Planner | None) -> Planner:
    """A new planner, shown stored outcomes. Those that set an input which the form has lost teach nothing of it."""
    model, plan = planner.model, [outcome for outcome in outcomes if outcome.step.purpose != CONTROL]
    if earlier:
        model.adopt_behaviour(earlier.model)
    if all(model.form.input(name) for outcome in plan for name, _ in outcome.step.query.form_filters):
        for outcome in plan:
            planner.observe(outcome)
    return planner
