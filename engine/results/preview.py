"""What a few requests have shown of a crawl: its first rows, its plan, and what the whole is likely to cost."""

from collections.abc import Sequence
from datetime import datetime
from itertools import islice
from math import ceil
from typing import Any

from ...forms.model import Outcome
from ..base.wording import counted
from ..jobs.job import CrawlJob
from ..store import Store
from ..store.history import History, PageFacts
from ..store.store import SearchFacts
from .summary import summarise

MOST_MESSAGES = 6
PROBES = (5, 100)  # requests that learn the form and bear out the count: least and most
PLAIN, SPLIT = (1.0, 1.3), (1.2, 4.0)  # requests for each page of records, without a cap in the way and with one


def preview_of(job: CrawlJob, rows: int) -> dict[str, Any]:
    with Store(job.db) as store:
        summary = summarise(store)
        sites = [_site(job, search, History(store, search.id), summary) for search in store.searches()]
        with store.table() as table:
            first = list(islice(table.select(None, {}, provenance=False).rows(), rows))
    facts = {name: summary[name] for name in ("status", "reason", "records", "requests")}
    return facts | {"rows": first, "sites": sites}


def _site(job: CrawlJob, search: SearchFacts, history: History, summary: dict[str, Any]) -> dict[str, Any]:
    answers = [outcome for outcome, _ in history.answers()]
    plan = {name: search.plan.get(name) for name in ("stated_total", "rows_per_page", "cap", "boxes", "templates")}
    if summary["status"] == "finished":
        least, most, basis = summary["requests"], summary["requests"], "the preview was the whole crawl"
    else:
        least, most, basis = _requests(job, search, answers)
    pace = max(job.politeness.delay, _slowest_pace(list(history.visits())))
    seconds = [least and round(least * job.politeness.delay), most and ceil(most * pace)]
    forecast = {"requests": [least, most], "seconds": seconds, "basis": basis}
    return {"url": search.url, "form": search.form, "plan": plan, "messages": _messages(answers), "forecast": forecast}


def _messages(answers: Sequence[Outcome]) -> list[dict[str, str]]:
    """One of each kind, since most differ only in a count or in the word that was typed."""
    first: dict[object, Outcome] = {}
    for outcome in answers:
        if message := outcome.response.message:
            wording = "".join(filter(str.isalpha, message))[:20]
            first.setdefault((outcome.verdict, wording), outcome)
    return [
        {"query": str(outcome.step.query), "verdict": str(outcome.verdict), "message": outcome.response.message}
        for outcome in islice(first.values(), MOST_MESSAGES)
    ]


def _requests(job: CrawlJob, search: SearchFacts, answers: Sequence[Outcome]) -> tuple[int | None, int | None, str]:
    """The least, the most, and what they rest on."""
    if not search.records:
        return None, None, "no record has been found yet"
    total, rows, cap = search.plan.get("stated_total"), search.plan.get("rows_per_page"), search.plan.get("cap")
    counting = () if job.held else answers  # a control query counts records beyond the scope
    size = total or max([search.records, *(outcome.response.total or 0 for outcome in counting)])
    pages, own_pages = ceil(size / (rows or 1)), size * bool(job.details or job.attachments)
    detailed = "; each record's own page is one more request" * job.details + "; files aside" * bool(job.attachments)
    if not total:
        return (
            pages + own_pages,
            None,
            f"the site states no overall total, and holds {size:,} records or more{detailed}",
        )
    is_capped = bool(cap and cap < total) or any(outcome.response.truncated for outcome in answers)
    is_listed = any(outcome.response.total == total for outcome in answers)
    factors = PLAIN if is_listed and not is_capped else SPLIT
    least, most = (ceil(pages * factor) + probes + own_pages for factor, probes in zip(factors, PROBES, strict=True))
    listing = "if no cap turns up" if factors is PLAIN else "reached through narrower queries"
    return least, most, f"{counted(total, 'stated record')} at {rows} a page, {listing}{detailed}"


def _slowest_pace(visits: Sequence[PageFacts]) -> float:
    """Seconds a request. Times are stored in whole seconds, hence the one added."""
    if len(visits) < 2:
        return 0.0
    span = datetime.fromisoformat(visits[-1].at) - datetime.fromisoformat(visits[0].at)
    return (span.total_seconds() + 1) / max(sum(visit.requests for visit in visits[1:]), 1)
