"""The verdict on a table: how many records, how complete, and why. It is made from the summary alone."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ...base.wording import (
    Data,
    coverage_figure,
    coverage_of,
    has_failed_sites,
    is_complete,
    is_links_only,
    is_of_own_pages,
    standing,
)
from ..summary import BELIED
from .language import Language
from .request import has_unlike_scopes, scope_words

LONGEST_LABEL = 120  # characters under a figure

Tone = Literal["whole", "partial", "stopped", "neutral"]


class Figure(NamedTuple):
    value: str
    label: str


@dataclass(frozen=True)
class Assessment:
    tone: Tone
    heading: str
    figures: list[Figure]
    explanation: str


def assess(summary: Data, language: Language) -> Assessment:
    if "lookups" in summary:
        figures = _looked_up(summary["lookups"], language)
    else:
        figures = _found(summary["discovery"], language) if is_links_only(summary) else _held(summary, language)
    explanation = language.space.join(map(language.sentence, _remarks(summary, language)))
    return Assessment(tone_of(summary), heading_of(summary, language), figures, explanation)


def tone_of(summary: Data) -> Tone:
    if is_complete(summary):
        return "whole"
    if _is_belied(summary) or (summary["status"] in ("blocked", "failed") and not _goes_by_its_sites(summary)):
        return "stopped"
    return "neutral" if is_links_only(summary) or summary["status"] == "running" else "partial"


def heading_of(summary: Data, language: Language) -> str:
    if _is_belied(summary):
        return language.say("Contradicted by a spot check")
    if _goes_by_its_sites(summary):
        return language.say("Incomplete")
    return language.retell("Failed" if summary["status"] == "failed" else standing(summary), "standing")


def share_of(summary: Data, language: Language) -> str:
    return language.retell(coverage_figure(summary["coverage"], summary["coverage_basis"]))


def _goes_by_its_sites(summary: Data) -> bool:
    """The status of a run that went to its end is that of the first site in trouble, which says little of the rest."""
    is_trouble = summary["status"] == "blocked" or has_failed_sites(summary)
    return is_trouble and len(summary["sites"]) > 1 and bool(summary["records"])


def _is_belied(summary: Data) -> bool:
    return any(gap["cause"] == BELIED for gap in summary["gaps"])


def _held(summary: Data, language: Language) -> list[Figure]:
    say, basis = language.say, summary["coverage_basis"]
    records = Figure(f"{summary['records']:,}", say("record") if summary["records"] == 1 else say("records"))
    if not summary["records"]:
        return [records]
    if basis == "unknown":
        return [records, Figure(say("Unknown"), say("how many are missing"))]
    scope = scope_words(summary, language)
    if has_unlike_scopes(summary) or len(scope) > LONGEST_LABEL:
        whole = say("of what was asked for")
    elif scope:
        whole = say("of those with {scope}", scope=scope)
    else:
        whole = say("of the total that the site states") if basis == "total" else say("of all that can be searched for")
    return [records, Figure(share_of(summary, language), whole)]


def _looked_up(counts: Data, language: Language) -> list[Figure]:
    return [Figure(f"{count:,}", language.retell(match, "lookup")) for match, count in counts.items()]


def _found(found: Data, language: Language) -> list[Figure]:
    say = language.say
    return [
        Figure(f"{found['relevant']:,}", say("on the topic, among {pages:page} read", pages=found["pages"])),
        Figure(f"{found['relevant_forms']:,}", say("on the topic, among {forms:search form}", forms=found["forms"])),
    ]


def _remarks(summary: Data, language: Language) -> Iterator[str]:
    sites = summary["sites"]
    if len(sites) > 1:
        yield from _tally(sites, language)
    if len(sites) < 2 or not (summary["status"] == "finished" or _goes_by_its_sites(summary)):
        yield language.retell(summary["reason"])
    if "lookups" in summary:
        yield from _meaning_of_lookups(summary, language)
    elif not is_links_only(summary):
        yield from _meaning(summary, language)
    if "discovery" in summary and summary["records"]:
        yield language.say("This speaks only of the search forms that were found")
    if lacking := sum(gap["stated"] or 0 for gap in summary["gaps"] if is_of_own_pages(gap)):
        yield language.say("The details or files of {n:record} are missing", n=lacking)


def _tally(sites: list[Data], language: Language) -> Iterator[str]:
    say, statuses = language.say, Counter(site["status"] for site in sites)
    proved = sum(site["coverage_basis"] == "proved" for site in sites)
    yield say("The records of {n} of the {all} sites are proved complete", n=proved, all=len(sites))
    if statuses["blocked"]:
        yield say("{n:site} blocked the collection", n=statuses["blocked"])
    if statuses["failed"]:
        yield say("{n:site} could not be read", n=statuses["failed"])


def _meaning(summary: Data, language: Language) -> Iterator[str]:
    """What a reader may and may not conclude."""
    say, basis = language.say, summary["coverage_basis"]
    if not summary["records"]:
        yield say("This does not show that the site has no such records")
    elif _is_belied(summary):
        yield say("Do not take this table for all of the records")
    elif basis == "proved" and has_unlike_scopes(summary):
        yield say("The table holds every record that was asked for")
    elif basis == "proved" and scope_words(summary, language):
        yield say("The table holds every record of that part, and says nothing of the rest of the site")
    elif basis == "proved":
        yield say("The table holds every record that the site's search gave access to at the time")
    elif basis == "total":
        yield say("The share goes by the site's own count, which may itself be wrong")
    elif basis == "estimated":
        yield say("The share collected is {share}", share=language.retell(coverage_of(summary)))
        yield say("This is no proof, and more may be missing")
    else:
        yield say("Nothing shows how many are missing, so do not take this table for all of the records")


def _meaning_of_lookups(summary: Data, language: Language) -> Iterator[str]:
    say, counts = language.say, summary["lookups"]
    yield say("The entries that were found match {n:record}", n=summary["records"])
    if counts["none"]:
        yield say("“No match” means that the site answered, and listed nothing")
    if counts["failed"] or counts["pending"]:
        yield say("Of an entry that failed or is yet to be asked, nothing is known either way")
