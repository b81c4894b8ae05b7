"""A paragraph to paste into an article or a paper. It says only what the store bears out."""

from collections.abc import Iterator, Sequence

from ..base.wording import check_verdict, counted, coverage_of, is_of_own_pages
from .facts import Facts, Site
from .markup import Html, joined, note, tag


def methods(facts: Facts) -> Html | None:
    if not any(site.visits for site in facts.sites):
        return None
    words = " ".join([*_collection(facts), *_conduct(facts), *_completeness(facts)])
    return joined(note("To paste into an article or a paper."), tag("blockquote", words))


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))


def _collection(facts: Facts) -> Iterator[str]:
    sites = [site for site in facts.sites if site.visits]
    first, last = min(site.visits[0].at for site in sites)[:10], max(site.visits[-1].at for site in sites)[:10]
    when = f"on {first}" if first == last else f"between {first} and {last}"
    forms = f"the search {'form' if len(sites) == 1 else 'forms'} at {_listed([site.search.url for site in sites])}"
    yield f"We collected {counted(facts.summary['records'], 'distinct record')} from {forms} {when}, using formdiver."
    queries = sum(len({tuple(visit.filters.items()) for visit in site.visits}) for site in sites)
    varied = list(dict.fromkeys(label for site in sites for label in _varied(site)))
    varying = f", varying {_listed([f'“{label}”' for label in varied])}" if varied else ""
    requests = counted(facts.summary["requests"], "request")
    yield f"It made {counted(queries, 'different search', 'different searches')} in {requests}{varying}."
    if held := [f"“{label}” at “{value}”" for site in sites for label, value in site.search.asked["set"].items()]:
        yield f"Every search held {_listed(list(dict.fromkeys(held)))}."


def _varied(site: Site) -> list[str]:
    return [site.labels.input(name) for name in dict.fromkeys(name for one in site.visits for name in one.filters)]


def _conduct(facts: Facts) -> Iterator[str]:
    live = [run.settings for run in facts.runs if not run.settings["replay"]]
    if len(live) < len(facts.runs):
        yield "The pages were read from a capture of the crawl."
    if live:
        delay = min(settings["delay"] for settings in live)
        robots = "not consulted" if facts.summary["robots_ignored"] else "obeyed"
        yield f"The site's robots.txt was {robots}{f', and requests were at least {delay:g} s apart' if delay else ''}."
    if facts.summary["terms_accepted"]:
        yield f"We accepted the terms at {_listed(facts.summary['terms_accepted'])}."


def _completeness(facts: Facts) -> Iterator[str]:
    summary = facts.summary
    if summary["status"] != "finished":
        yield f"The crawl did not run to its end: {summary['reason'].rstrip('.')}."
    if summary["coverage_basis"] == "proved" and not facts.still_missing:
        proofs = dict.fromkeys(site.search.coverage.reason for site in facts.sites)
        yield f"The table holds every record that could be searched for: {'; '.join(proofs)}."
    elif summary["coverage_basis"] != "proved":
        yield f"The table is not proved complete. Its coverage is {coverage_of(summary)}."
    if lacking := sum(gap["stated"] for gap in summary["gaps"] if is_of_own_pages(gap)):
        yield f"The details or files of {counted(lacking, 'record')} are missing."
    if facts.checks and (latest := facts.checks[-1])["hits"] and latest["records"] == summary["records"]:
        yield f"As a spot check, {check_verdict(latest)}"
    if facts.still_missing:
        yield "Some records are known to be missing."
