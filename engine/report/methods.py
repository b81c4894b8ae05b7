"""A paragraph to paste into an article or a paper. It says only what the store bears out."""

from collections.abc import Iterator, Sequence

from ..base.wording import coverage_of, is_of_own_pages
from ..results.explaining.checks import check_words
from ..results.explaining.language import Language
from ..results.explaining.request import has_unlike_scopes, scope_words
from .facts import Facts

NAMED_SITES = 5


def methods(facts: Facts, varied: Sequence[str], language: Language) -> str:
    """`varied` are the labels of the inputs that the searches filled."""
    if not facts.extent.first:
        return ""
    parts = _collection(facts, varied, language), _conduct(facts, language), _completeness(facts, language)
    return language.space.join(language.sentence(remark) for part in parts for remark in part)


def _collection(facts: Facts, varied: Sequence[str], language: Language) -> Iterator[str]:
    say, summary, extent = language.say, facts.summary, facts.extent
    first, last = (language.day(moment or "") for moment in (extent.first, extent.last))
    when = say("on {day}", day=first) if first == last else say("between {first} and {last}", first=first, last=last)
    urls = [search.url for search in facts.searches if search.records or len(facts.searches) == 1]
    where = language.comma.join(urls) if 0 < len(urls) <= NAMED_SITES else say("{n:site}", n=len(urls))
    yield say(
        "We collected {records:distinct record} by searching {where} {when}, using formdiver",
        records=summary["records"],
        where=where,
        when=when,
    )
    counts = {"searches": extent.searches, "requests": summary["requests"]}
    yield say("It made {searches:different search/different searches} in {requests:request}", **counts)
    if "lookups" in summary:
        yield say(
            "Of our list’s entries, {found} were found, {none} had no match, {failed} failed, {pending} were not asked",
            **summary["lookups"],
        )
    if varied:
        yield say("The searches varied {inputs}", inputs=language.listed(f"“{label}”" for label in varied))
    if has_unlike_scopes(summary):
        yield say("Of some sites only a part was searched")
    elif scope := scope_words(summary, language):
        yield say("Every search was limited to the records with {scope}", scope=scope)


def _conduct(facts: Facts, language: Language) -> Iterator[str]:
    say, live = language.say, [run.settings for run in facts.runs if not run.settings["replay"]]
    if len(live) < len(facts.runs):
        yield say("The pages were read from a recording of the collection")
    if facts.summary["robots_ignored"]:
        yield say("The site's rules for programs (robots.txt) were not consulted")
    elif live:
        yield say("The site's rules for programs (robots.txt) were obeyed")
    if delay := min((settings["delay"] for settings in live), default=0):
        yield say("Requests were at least {delay} s apart", delay=f"{delay:g}")
    if pages := facts.summary["terms_accepted"]:
        yield say("We accepted the terms at {pages}", pages=language.some(pages, NAMED_SITES))


def _completeness(facts: Facts, language: Language) -> Iterator[str]:
    say, summary = language.say, facts.summary
    if summary["status"] != "finished":
        yield say("The collection did not run to its end: {reason}", reason=language.retell(summary["reason"]))
    if "lookups" in summary:
        yield language.retell(facts.searches[0].coverage.reason)
    elif summary["coverage_basis"] != "proved":
        yield say(
            "The table is not proved complete. Its coverage is {share}", share=language.retell(coverage_of(summary))
        )
    elif not facts.still_missing:
        grounds = dict.fromkeys(language.retell(search.coverage.reason) for search in facts.searches)
        yield say("The table holds every record that could be searched for: {ground}", ground=say("; ").join(grounds))
    if lacking := sum(gap["stated"] or 0 for gap in summary["gaps"] if is_of_own_pages(gap)):
        yield say("The details or files of {n:record} are missing", n=lacking)
    if facts.checks and (latest := facts.checks[-1])["hits"] and latest["records"] == summary["records"]:
        yield check_words(latest, language)
    if facts.still_missing:
        yield say("Some records are known to be missing")
