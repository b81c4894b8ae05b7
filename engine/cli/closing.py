"""A summary in words. A table that may be partial never reads as finished."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ..base.terminal import quoted
from ..base.wording import (
    Data,
    changes_words,
    counted,
    coverage_figure,
    coverage_of,
    discovery_words,
    freshness_words,
    has_failed_sites,
    is_complete,
    is_links_only,
    is_of_own_pages,
    lacks_only_own_pages,
    lookups_words,
    scope_words,
    sentence,
    site_words,
    skipped_words,
    standing,
    terms_words,
)
from .advice import advice
from .tables import clipped

if TYPE_CHECKING:
    from ..jobs.job import CrawlJob

SHOWN_GAPS, SHOWN_SITES = 5, 20


def verdict_lines(summary: Data) -> list[str]:
    records, requests = counted(summary["records"], "record"), counted(summary["requests"], "request")
    found = [discovery_words(summary["discovery"])] if "discovery" in summary else []
    found += [changes_words(summary)] if "refresh" in summary else []
    if is_links_only(summary):
        return [f"{standing(summary)} after {requests}. {sentence(summary['reason'])}", *found]
    coverage = [f"Coverage: {coverage_of(summary)}."] * bool(summary["records"] or summary["gaps"])
    return [
        f"{standing(summary)}: {records} from {requests}. {sentence(summary['reason'])}",
        *([lookups_words(summary)] if "lookups" in summary else coverage),
        *_scope_lines(summary),
        *found,
    ]


def _scope_lines(summary: Data) -> Iterator[str]:
    scopes, words = summary["scope"], scope_words(summary)
    if len(scopes) == 1:
        yield f"Scope: only the records with {clipped(words, 400)}."
    elif scopes:
        yield "Scopes, and no other part of the site:" if words else "Scopes:"
        for one in scopes:
            yield f"  - {clipped(one['words'], 240)}: {coverage_figure(one['coverage'], one['coverage_basis'])}"


def closing_lines(summary: Data, job: CrawlJob | None = None) -> list[str]:
    """`job` is the crawl that has just ended, if there is one."""
    lines = [*verdict_lines(summary), *_site_lines(summary), *_gap_lines(summary)]
    if summary.get("discovery", {}).get("skipped"):
        lines.append(skipped_words(summary["discovery"]))
    if "refresh" in summary:
        lines.append(freshness_words(summary["refresh"]))
    if summary["robots_ignored"]:
        lines.append("robots.txt was ignored, as asked.")
    if summary["terms_accepted"]:
        lines.append(terms_words(summary))
    if job and job.out and _is_refresh(job):
        lines += [f"Changes: {job.out}"] * (str(job.out) != "-")
    elif job and job.out and _has_table(summary) and str(job.out) != "-" and (job.per_site or job.out.exists()):
        is_whole = summary["coverage_basis"] == "proved" and all(map(is_of_own_pages, summary["gaps"]))
        warning = " (lacks some details or files)" * bool(summary["gaps"]) if is_whole else " (may lack records)"
        lines.append(f"Table: {file_words(job.out, job.per_site)}{warning}")
    if summary["store"]:
        lines.append(f"Store: {summary['store']}")
    steps = [*_resuming(summary, job), *advice(summary, job), *_uses(summary, job)]
    return lines + ["Next:"] * bool(steps) + [f"  - {step}" for step in steps]


def _has_table(summary: Data) -> bool:
    return bool(summary["records"] or "lookups" in summary)


def _is_refresh(job: CrawlJob) -> bool:
    from ..jobs.job import RefreshJob

    return isinstance(job, RefreshJob)


def file_words(path: Path, per_site: bool) -> str:
    return str(path.with_stem(f"{path.stem}-*") if per_site else path)


def _site_lines(summary: Data) -> Iterator[str]:
    """Those that need a look come first."""
    sites = sorted(summary["sites"], key=lambda site: (site["status"] == "finished", site["coverage"] or 0))
    if len(sites) < 2:
        return
    yield "Sites:"
    for site in sites[:SHOWN_SITES]:
        yield f"  - {clipped(site['url'], 70)}: {clipped(site_words(site), 240)}"
    if len(sites) > SHOWN_SITES:
        yield f"  - and {len(sites) - SHOWN_SITES:,} more, which --json and the report list"


def _gap_lines(summary: Data) -> Iterator[str]:
    """The largest first."""
    gaps = sorted(summary["gaps"], key=lambda gap: gap["found"] - (gap["stated"] or 2 * gap["found"]))
    has_sites = len({gap["site"] for gap in gaps}) > 1
    if gaps:
        yield "Gaps:"
    for gap in gaps[:SHOWN_GAPS]:
        place = f"{gap['site']} " * has_sites + clipped(gap["query"], 70)
        count = f"{gap['found']:,} of {gap['stated']:,}" if gap["stated"] else f"{gap['found']:,} found"
        yield f"  - {place}: {f'{count}; ' * (not is_of_own_pages(gap))}{clipped(gap['cause'], 240)}"
    if len(gaps) > SHOWN_GAPS:
        yield f"  - and {len(gaps) - SHOWN_GAPS:,} more, which --json and the report list"


def _resuming(summary: Data, job: CrawlJob | None) -> Iterator[str]:
    if not summary["store"]:
        return
    again = (
        "Run the same command again"
        if job
        else "Run the last command again"
        if "refresh" in summary
        else "Run the crawl's command again"
    )
    if has_failed_sites(summary):
        yield f"{again} to try the failed sites once more; what was found is kept."
    elif summary["status"] == "interrupted":
        yield f"{again} to resume where it stopped."
    elif summary["status"] == "budget":
        yield f"{again} to resume with a fresh budget, or raise it, or drop it."
    elif summary["status"] == "blocked":
        yield f"{again} to resume once the site lets you in; what was found is kept."
    elif summary.get("lookups", {}).get("failed"):
        yield f"{again} to ask the failed rows once more; the column _note has each one's cause."
    elif any(map(is_of_own_pages, summary["gaps"])):
        yield f"{again} to ask once more for the missing details and files."


def _uses(summary: Data, job: CrawlJob | None) -> Iterator[str]:
    store = quoted(summary["store"] or "")
    has_changes_file = job and job.out and _is_refresh(job)
    if any(summary.get(change) for change in ("added", "changed", "removed")) and not has_changes_file:
        yield f"Get the changes:  formdiver export {store} --changes -o changes.csv"
    for table, count in (("pages", "relevant"), ("forms", "forms")):
        if summary.get("discovery", {}).get(count):
            yield f"Get the {table}:  formdiver export {store} --table {table} -o {table}.csv"
    if not summary["store"] or not _has_table(summary):
        return
    if has_changes_file or not (job and job.out):
        yield f"Get the table:  formdiver export {store} -o records.csv"
    is_unproved = not (is_complete(summary) or lacks_only_own_pages(summary))
    if summary["status"] == "finished" and is_unproved and "lookups" not in summary:
        yield f"Spot-check it:  formdiver verify {store}"
    yield f"Show the work:  formdiver report {store} -o report.html"
