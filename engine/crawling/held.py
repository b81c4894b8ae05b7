"""Tells `--set` values that match nothing from a site that lists nothing until a keyword is guessed."""

from ...forms.model import FAULTS, Coverage, Query, Step, Verdict
from ...forms.model.purposes import CONTROL
from ...forms.reading import reader_for
from ..base.errors import FetchFailed
from ..base.wording import held_words
from ..fetch.adaptive.fetcher import AdaptiveFetcher
from ..fetch.robots import Disallowed
from .finder import FormPage
from .harvest import Harvest

EMPTY_PAGES = 5  # enough for the widest query, its repeats and a seed


def may_match_nothing(harvest: Harvest) -> bool:
    return bool(harvest.job.held) and not harvest.records and harvest.search.pages >= EMPTY_PAGES


async def matches_nothing(harvest: Harvest, fetcher: AdaptiveFetcher, found: FormPage) -> bool:
    """Whether the widest query finds nothing, and does find records without the held values. Those are not kept."""
    if harvest.records or not harvest.job.held:
        return False
    outcomes = list(harvest.search.outcomes())
    widest = [one for one in outcomes if not one.step.query.filters and one.verdict not in FAULTS]
    if not widest or widest[0].verdict is not Verdict.EMPTY or any(one.has_matches for one in outcomes):
        return False
    step, reader = Step(Query(), purpose=CONTROL), reader_for(harvest.job.recipe, {})
    reader.meet(found.form, found.document)
    try:
        return reader.learn(step, await fetcher.fetch(harvest.form, step)).has_matches
    except (FetchFailed, Disallowed):
        return False


def note_no_match(harvest: Harvest) -> None:
    reason = f"no record matches {held_words(harvest.job.held)}; without that, the same search lists records"
    harvest.search.describe(coverage=Coverage.unknown(reason))
