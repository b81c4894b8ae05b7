"""Figures and queries in words, the same in the terminal and in the report."""

import re
from collections.abc import Mapping
from math import ceil, floor
from typing import Any

Data = Mapping[str, Any]

SHOWN_TERMS = 5
OWN_PAGES = "(the details or files of"  # opens a gap that is not one of records
_STOPS = {
    "budget": "Stopped at a budget",
    "blocked": "Blocked",
    "interrupted": "Interrupted",
    "running": "Still running",
}


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def percent(share: float) -> str:
    """Rounded down, so that only the whole is 100%."""
    if share >= 1:
        return "100%"
    tenths = min(floor(round(share * 1000, 6)), 999)
    return f"{tenths / 10:g}%" if tenths or not share else "under 0.1%"


def duration(seconds: float) -> str:
    for unit, size in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{max(seconds, 1):.0f} s"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + "." * (not text.endswith(tuple(".!?。！？")))


def is_complete(summary: Data) -> bool:
    return bool(summary["status"] == "finished" and summary["coverage_basis"] == "proved" and not summary["gaps"])


def is_of_own_pages(gap: Data) -> bool:
    return str(gap["query"]).startswith(OWN_PAGES)


def lacks_only_own_pages(summary: Data) -> bool:
    """Whether every record is there, and some are without the details or files that were asked for."""
    gaps = summary["gaps"]
    return bool(summary["coverage_basis"] == "proved" and gaps and all(map(is_of_own_pages, gaps)))


def scope_words(summary: Data) -> str:
    """What the coverage is of. Empty for the whole site."""
    scopes = summary["scope"]
    return "" if not all(one["set"] for one in scopes) else "; and ".join(one["words"] for one in scopes)


def has_failed_sites(summary: Data) -> bool:
    """Of a run of several sites that went to its end, but for those."""
    sites = summary["sites"]
    is_failure = any(site["status"] == "failed" and site["reason"] == summary["reason"] for site in sites)
    return len(sites) > 1 and is_failure and summary["status"] == "interrupted"


def site_words(site: Data) -> str:
    stop = f"; {site['status']}: {site['reason']}" if site["status"] not in ("finished", "running") else ""
    coverage = coverage_figure(site["coverage"], site["coverage_basis"])
    return f"{counted(site['records'], 'record')}, coverage {coverage}{stop}"


def standing(summary: Data) -> str:
    if has_failed_sites(summary):
        statuses = [site["status"] for site in summary["sites"]]
        return f"{statuses.count('failed'):,} of {len(statuses):,} sites failed"
    if summary["status"] != "finished":
        return _STOPS[summary["status"]]
    if is_complete(summary):
        return "Complete"
    if is_links_only(summary):
        return "Finished"
    if "lookups" in summary and not lacks_only_own_pages(summary):
        return "Incomplete"
    if not summary["records"]:
        return "Nothing found"
    if lacks_only_own_pages(summary):
        return "Details or files missing"
    return "Incomplete" if summary["coverage_basis"] == "total" else "Not proved complete"


def lookups_words(summary: Data) -> str:
    counts = summary["lookups"]
    results = ", ".join(f"{count:,} {result}" for result, count in counts.items())
    return f"Looked up {counted(sum(counts.values()), 'row')}: {results}."


def terms_words(summary: Data) -> str:
    pages = summary["terms_accepted"]
    others = f" and {counted(len(pages) - SHOWN_TERMS, 'other page')}" * (len(pages) > SHOWN_TERMS)
    return f"The terms at {', '.join(pages[:SHOWN_TERMS])}{others} were accepted, as asked with --accept-terms."


def changes_words(summary: Data) -> str:
    refresh = summary["refresh"]
    counts = ", ".join(f"{summary[change]:,} {change}" for change in ("added", "changed", "removed"))
    unseen = f" {summary['not_seen']:,} not seen, and kept: the site may still hold them." * bool(summary["not_seen"])
    return f"Refresh {refresh['number']}: {counts}, from {counted(refresh['requests'], 'request')}.{unseen}"


def freshness_words(refresh: Data) -> str:
    counts = ", ".join(f"{count:,} {state}" for state, count in refresh["pages"].items())
    is_idle = refresh["next_due"] and not (refresh["pages"]["stale"] or refresh["pages"]["waiting"])
    return f"Pages: {counts}." + f" Nothing is due until {refresh['next_due']}; --all revisits now." * bool(is_idle)


def coverage_figure(share: float | None, basis: str) -> str:
    return "unknown" if share is None else "about " * (basis == "estimated") + percent(share)


def coverage_words(share: float | None, basis: str, bounds: tuple[float, float] | None) -> str:
    if share is None or bounds is None:
        return "unknown; the site may hold many more records"
    if basis == "proved":
        return "100%, proved"
    if basis == "total":
        return f"{percent(share)} of the total that the site states"
    low, high = percent(floor(bounds[0] * 100) / 100), percent(min(ceil(bounds[1] * 100) / 100, 0.999))
    if bounds[0] < 0.01 and bounds[1] >= 1:
        return f"about {percent(share)}, a rough estimate"
    likely = (
        f"{low} or more" if bounds[1] >= 1 else f"between {low} and {high}" if bounds[0] >= 0.01 else f"at most {high}"
    )
    return f"about {percent(share)}, an estimate (probably {likely})"


def coverage_of(summary: Data) -> str:
    return coverage_words(summary["coverage"], summary["coverage_basis"], summary["coverage_range"])


def is_links_only(summary: Data) -> bool:
    """Of a discovery that has harvested no form."""
    return "discovery" in summary and not summary["records"] and not summary["gaps"]


def discovery_words(found: Data) -> str:
    pages = f"{found['relevant']:,} of {counted(found['pages'], 'page')}"
    forms = f"{found['relevant_forms']:,} of {counted(found['forms'], 'search form')}"
    failed = f" {counted(found['failed'], 'address', 'addresses')} could not be read." * bool(found["failed"])
    waiting = f" {counted(found['waiting'], 'address is', 'addresses are')} waiting." * bool(found["waiting"])
    return f"On the topic: {pages}, and {forms}.{failed}{waiting}"


def skipped_words(found: Data) -> str:
    return f"Links not followed: {', '.join(f'{count:,} ({cause})' for cause, count in found['skipped'].items())}."


class QueryWords:
    """Turns the names and values that a form sends back into the words that it shows."""

    def __init__(self, form: Data) -> None:
        inputs = form.get("inputs", ())
        shown = [item["label"].rstrip(":： ") for item in inputs]
        self._inputs = {
            item["name"]: (label if shown.count(label) == 1 else f"{label} [{item['name']}]") if label else item["name"]
            for item, label in zip(inputs, shown, strict=True)
        }
        self._options = {(item["name"], one["value"]): one["label"] for item in inputs for one in item["options"]}
        self._starts = re.compile(f"(?:^|, )({'|'.join(map(re.escape, self._inputs)) or '(?!)'})=")

    def input(self, name: str) -> str:
        return str(self._inputs.get(name, name))

    def value(self, name: str, value: str) -> str:
        return self._options.get((name, value)) or value or "(blank)"

    def pair(self, name: str, value: str) -> str:
        return f"{self.input(name)}: {self.value(name, value)}"

    def pairs(self, query: str) -> list[str]:
        """Of a query as `forms.query.describe` writes it."""
        head, *rest = self._starts.split(query)
        named = zip(rest[::2], rest[1::2], strict=True)
        return [head] * bool(head) + [self.pair(name, value) for name, value in named]

    def query(self, query: str) -> str:
        return ", ".join(self.pairs(query))


def check_verdict(result: Data) -> str:
    """Of a round of spot checks."""
    if not result["checks"]:
        return "Nothing was checked: no query was left that the crawl had not made."
    asked = counted(len(result["checks"]), "fresh query", "fresh queries")
    if not result["hits"]:
        return f"Nothing was checked: {asked} found no record."
    found = f"{asked} found {counted(result['hits'], 'record')}"
    if not result["missing"]:
        return f"{found}, all of them already in the table."
    return f"{found}: {result['in_table']:,} in the table and {result['missing']:,} missing from it."


NEEDS_A_NAME = "--per-site writes a file for each site, so it needs a name: give one with -o"
