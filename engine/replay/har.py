"""Reads the records out of a HAR file. It holds no log of queries, so nothing can be said of coverage."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from ...forms.extraction.identity.linkage import link_all
from ...forms.model import Coverage, Gap, Learned, Outcome, Page, Query, Step, with_values
from ...forms.reading import reader_for
from ...forms.recipe import Recipe
from ...forms.recipe.examples import Teacher
from ...forms.recipe.heading import Heading
from ..base.clock import now
from ..base.errors import FormdiverError
from ..capture import read_har
from ..runs.run import Run
from ..store.search import enrol

UNSAVED = "the browser saved this request without its answer"
REASON = "a HAR file holds only the pages that were visited"


async def replay_har(run: Run, path: Path) -> None:
    hosts = {urlsplit(url).netloc for url in run.job.urls}
    pages = [page for page in read_har(path) if not hosts or urlsplit(page.url).netloc in hosts]
    recipe = Teacher(run.job.recipe).shown(pages).taught() if run.job.recipe.examples else run.job.recipe
    reader, steps = reader_for(recipe, {}), [_step(page, recipe) for page in pages]
    for step, page in zip(steps, pages, strict=True):
        reader.learn(step, page)
        await asyncio.sleep(0)  # lets Ctrl-C in
    outcomes = _results([reader.read(step, page) for step, page in zip(steps, pages, strict=True)])
    reader.check_recipe()
    if not outcomes:
        raise FormdiverError(f"{path} holds no page with records")
    if not run.job.recipe.key:
        outcomes, _ = link_all(reader.extractor.wrapper, outcomes)
    search = enrol(run.store, run.job.urls[0] if run.job.urls else pages[0].url, run.job.asked)
    heading = Heading(reader.rules.table.columns)
    columns = heading.with_records(record for outcome in outcomes for record in outcome.records)
    learned: Learned = {"records": reader.extractor.wrapper.to_data()}
    learned |= heading.notes(recipe.types)
    seen: set[str] = set()
    for outcome in outcomes:
        new = {record.id for record in outcome.records} - seen
        seen |= new
        search.add(outcome, len(new), None, now(), columns, learned)
    gaps = (Gap(str(page.request), UNSAVED, 0, None) for page in pages if page.hints.get("unsaved"))
    search.describe(coverage=Coverage.unknown(REASON, *gaps))
    run.budget.requests = len(pages)


def _step(page: Page, recipe: Recipe) -> Step:
    """What was typed is not known, so every worded parameter is taken for it."""
    is_form = any("urlencoded" in value for _, value in page.request.headers)
    body = (page.request.body or b"").decode("latin-1") if is_form else ""
    pairs = parse_qsl(f"{urlsplit(page.url).query}&{body}", encoding=recipe.encoding or "utf-8")
    typed = {name: value for name, value in pairs if len(value) < 60 and not value.isdecimal()}
    return Step(Query(with_values((), typed)), purpose="har")


def _results(outcomes: Sequence[Outcome]) -> list[Outcome]:
    """A page also fetches lists that are not results, such as a menu's options. The commonest kind of reply wins."""
    found = [outcome for outcome in outcomes if outcome.records]
    weights: Counter[frozenset[str]] = Counter()
    for outcome in found:
        weights.update({_columns(outcome): sum(len(record.fields) for record in outcome.records)})
    usual = max(weights, key=weights.__getitem__, default=frozenset())
    return [outcome for outcome in found if 2 * len(_columns(outcome) & usual) > len(_columns(outcome) | usual)]


def _columns(outcome: Outcome) -> frozenset[str]:
    return frozenset(name for record in outcome.records for name in record.fields)
