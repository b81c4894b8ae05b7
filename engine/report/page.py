"""The report's page: what it has room for, and a policy that lets in its own style and script and nothing else."""

from base64 import b64encode
from collections.abc import Iterator
from functools import partial
from hashlib import sha256
from typing import Any

from markupsafe import Markup

from ..base.clock import now
from ..base.product import software
from ..results.explaining.assessment import assess, heading_of, share_of, tone_of
from ..results.explaining.checks import check_words
from ..results.explaining.gaps import SearchWords, ToldGap
from ..results.explaining.language import Language
from ..results.explaining.request import (
    asked_words,
    conditions,
    effort_words,
    has_unlike_scopes,
    scope_words,
    seed_words,
)
from ..results.spending import USES
from ..store import Store
from ..store.store import SearchFacts
from .facts import Facts, site_summaries
from .methods import methods
from .records import shown_columns, within
from .rendering import TEMPLATES, render
from .sites import ALONE, AMONG_MANY, looked_up_by, name_of, read_site

DESCRIBED_SITES, LISTED_GAPS, LISTED_MISSING = 30, 500, 50
LISTED_BYTES, DESCRIBED_BYTES = 2_500_000, 1_500_000  # of the table of sites, and of the sections on single ones
ROW_MARKUP = 190  # bytes


def page(store: Store, facts: Facts, language: Language) -> str:
    style, script = ((TEMPLATES / name).read_text(encoding="utf-8") for name in ("report.css", "report.js"))
    site = read_site(store, facts.searches[0], ALONE, language) if len(facts.searches) == 1 else None
    varied = [site.words.input(name) for name in site.workings.varied] if site else []
    seeds = (seed for run in facts.runs for seed in run.settings.get("seeds", ()))
    missing_columns = shown_columns(name for row in facts.still_missing for name in row)
    return render(
        "report.html",
        language,
        **vars(facts),
        title=title_of(facts.searches, facts.summary, language),
        assessment=assess(facts.summary, language),
        asked=asked_words(facts.summary, language, looked_up_by(facts.searches)),
        seeds=seed_words(list(dict.fromkeys(seeds)), language),
        effort=effort_words(facts.summary, facts.extent.searches, language),
        period=language.period(*_period(facts)),
        uses=USES,
        site=site,
        sites=[] if site else list(_sites(facts, language)),
        described=[] if site else list(_described(store, facts.searches, language)),
        parts=[(conditions(one["set"], language), share_of(one, language)) for one in facts.summary["scope"]],
        gaps=told_gaps(facts.searches, language),
        gap_count=sum(len(search.coverage.gaps) for search in facts.searches),
        missing_columns=missing_columns,
        missing_rows=within(AMONG_MANY.row_bytes, facts.still_missing[:LISTED_MISSING], missing_columns),
        check_words=partial(check_words, language=language),
        methods=methods(facts, varied, language),
        made={"by": software().replace("/", " "), "at": language.moment(now())},
        style=Markup(style),
        script=Markup(script),
        policy=f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}",
    )


def title_of(searches: list[SearchFacts], summary: dict[str, Any], language: Language) -> str:
    if "discovery" in summary:
        topic = summary["discovery"]["topic"]
        return language.say("On the topic of “{topic}”", topic=topic) if topic else language.say("Pages on a topic")
    return name_of(searches[0]) if len(searches) == 1 else language.say("Records from {n:site}", n=len(searches))


def _period(facts: Facts) -> tuple[str, str]:
    """That of the pages, which a replay keeps as they were, or else that of the runs."""
    times = [moment for run in facts.runs for moment in (run.started_at, run.ended_at) if moment] or [now()]
    return facts.extent.first or times[0], facts.extent.last or times[-1]


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _sites(facts: Facts, language: Language) -> Iterator[dict[str, Any]]:
    """Those that need a look come first, for as long as there is room."""
    pairs, room = zip(facts.searches, site_summaries(facts.summary, facts.searches), strict=True), LISTED_BYTES
    for search, summary in sorted(pairs, key=lambda pair: (tone_of(pair[1]) == "whole", -pair[0].records)):
        tone = tone_of(summary)
        words = {
            "name": name_of(search),
            "scope": scope_words(summary, language) if has_unlike_scopes(facts.summary) else "",
            "share": share_of(summary, language),
            "heading": heading_of(summary, language),
            "reason": "" if tone == "whole" else language.sentence(language.retell(summary["reason"])),
        }
        room -= _size("".join(words.values())) + 2 * len(search.url) + ROW_MARKUP
        if room < 0:
            return
        yield words | {"search": search, "tone": tone}


def _described(
    store: Store, searches: list[SearchFacts], language: Language
) -> Iterator[tuple[str, SearchFacts, Markup]]:
    """The largest, for as long as there is room."""
    room = DESCRIBED_BYTES
    for search in sorted(searches, key=lambda search: -search.records)[:DESCRIBED_SITES]:
        if room < 0 or not search.form:
            continue
        section = render("site.html", language, site=read_site(store, search, AMONG_MANY, language))
        room -= _size(section)
        yield name_of(search), search, Markup(section)


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


def told_gaps(searches: list[SearchFacts], language: Language) -> list[tuple[str, ToldGap]]:
    """The largest, each with its site's name."""
    gaps = [(search, gap) for search in searches for gap in search.coverage.gaps]
    gaps.sort(key=lambda pair: pair[1].found - (pair[1].stated or 2 * pair[1].found))
    return [(name_of(search), SearchWords(search.form, language).gap(gap)) for search, gap in gaps[:LISTED_GAPS]]
