"""Spot checks that keep to a store's scopes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, zip_longest

from ..model import Outcome, Step, with_values
from ..model.purposes import TRIAL
from ..spot_checks import Row, SpotChecks
from .part_planner import PartPlanner
from .planner import ScopedPlanner
from .sieve import as_listed


def checks_within(
    crawl: ScopedPlanner, answers: Iterable[tuple[Outcome, int]], words: Sequence[str], seed: int
) -> Iterator[Step]:
    """Of each part in turn. `crawl` has been shown the pages that `answers` count the rows of."""
    by_tag: dict[str, list[tuple[Outcome, int]]] = {tag: [] for tag, part in crawl.planners.items() if part.known}
    for outcome, rows in answers:
        if outcome.step.purpose != TRIAL:
            by_tag.get(outcome.step.part, []).append((as_listed(outcome), rows))
    turns = zip_longest(*(_checks_of(tag, crawl.planners[tag], own, words, seed) for tag, own in by_tag.items()))
    return filter(None, chain.from_iterable(turns))


def _checks_of(
    tag: str, part: PartPlanner, answers: list[tuple[Outcome, int]], words: Sequence[str], seed: int
) -> Iterator[Step]:
    model, held = part.planner.model, part.planners.priors.held
    rows: list[Row] = list(model.ledger.sample(model.ledger.rows))
    for step in SpotChecks(model.form, held, answers, rows, seed).steps(words):
        unset = {name: value for name, value in held.items() if name not in step.query.values}
        within = replace(step, query=replace(step.query, view=with_values(step.query.view, unset)))
        yield part.planners.for_site(within, tag)
