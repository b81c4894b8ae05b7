"""What a refresh starts from: how the form behaves, and the latest full plan of the site."""

from __future__ import annotations

from copy import deepcopy

from ..planning.planner import Planner
from .covering import covering_of


def teach(pupil: Planner, teacher: Planner) -> None:
    """Passes on how the form behaves, and nothing of what it held."""
    new, old = pupil.survey, teacher.survey
    new.views.size, new.views.rows_per_page = deepcopy(old.views.size), old.views.rows_per_page
    new.views.learned, new.views.withdrawn = dict(old.views.learned), set(old.views.withdrawn)
    new.ledger.modes &= old.ledger.modes
    new.require(old.required)
    for name, item in new.ranges.items():
        known = old.ranges[name]
        item.axis, item.span = known.axis, known.span
        item.includes_low, item.includes_high = known.includes_low, known.includes_high
    for name, box in new.boxes.items():
        box.match, box.min_length = old.boxes[name].match, old.boxes[name].min_length
    new.refresh()


class Basis:
    """A planner that has been shown that plan's outcomes, with the form as it is today."""

    def __init__(self, planner: Planner, *, is_finished: bool, stated_size: int | None) -> None:
        survey = planner.survey
        self.planner, self.caps, self.known = planner, survey.caps, survey.ledger.known
        self.is_finished = is_finished  # what a crawl has yet to find is the crawl's to find, and was not "added"
        self.stated_size = stated_size
        self.covering = covering_of(planner)
        self.coverage = planner.coverage()
        is_covered = not self.known.difference(*(reading.ids for reading in self.covering.readings))
        has_new_options = planner.roots.is_busy or planner.roots.has_untried
        self.is_outdated = not self.known or not is_covered or has_new_options
