"""What a workbook says of itself: where its records come from, when, of which part of the site, and how complete."""

from collections.abc import Iterator

from ..base.wording import (
    coverage_of,
    discovery_words,
    is_links_only,
    lookups_words,
    scope_words,
    sentence,
    site_words,
    standing,
)
from ..store import Store
from .summary import summarise

MOST_LISTED = 50  # sites or gaps


class About:
    """Asks the store once, however many files are written."""

    def __init__(self, store: Store) -> None:
        self._summary, self._times = summarise(store), store.fetch_times()
        self._run_times = [run.ended_at or run.started_at for run in store.runs()]

    def facts(self, site: str | None) -> list[tuple[str, str]]:
        return [(label, text) for label, text in self._facts(site) if text]

    def _facts(self, site: str | None) -> Iterator[tuple[str, str]]:
        sites = [one for one in self._summary["sites"] if site in (None, one["url"])]
        gaps = [gap for gap in self._summary["gaps"] if site in (None, gap["site"])]
        summary = self._summary | (sites[0] | {"sites": sites, "gaps": gaps} if site else {})
        for one in sites[:MOST_LISTED]:
            yield "Source", one["url"] + f" ({site_words(one)})" * (len(sites) > 1)
        yield "Source", f"and {len(sites) - MOST_LISTED:,} more sites" * (len(sites) > MOST_LISTED)
        if times := [time for one in sites for time in self._times.get(one["url"], ())] or self._run_times:
            yield "Date", f"Collected {' to '.join(dict.fromkeys(map(_in_words, (min(times), max(times)))))} UTC"
        if is_links_only(summary):
            yield "Scope", f"Pages on the topic {summary['discovery']['topic']}"
            yield "Coverage", discovery_words(summary["discovery"])
        else:
            is_lookup = "lookups" in summary
            yield "Scope", "The rows of a list" if is_lookup else scope_words(summary) or "All that the form gives"
            yield "Records", f"{summary['records']:,}"
            yield "Coverage", lookups_words(summary) if is_lookup else sentence(coverage_of(summary))
        yield "Status", f"{standing(summary)}: {summary['reason']}"
        for gap in gaps[:MOST_LISTED]:
            yield "Gap", f"{gap['query']}: {gap['cause']}"
        yield "Gap", "and more, which the crawl's report lists" * (len(gaps) > MOST_LISTED)


def _in_words(moment: str) -> str:
    return moment[:16].replace("T", " ")
