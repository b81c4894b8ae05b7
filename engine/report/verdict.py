"""What the reader came for: how many records, how complete, and what bears that out."""

from ..base.wording import (
    check_verdict,
    counted,
    coverage_figure,
    coverage_of,
    is_complete,
    is_links_only,
    sentence,
    standing,
    terms_words,
)
from ..results.summary import BELIED
from .facts import Facts, Site
from .markup import Html, joined, link, note, table, tag
from .records import cell, shown_columns

SHOWN_MISSING = 50

_BASES = {
    "proved": ("proved", "The table holds every record that the search form gave access to at the time."),
    "total": ("of the stated total", "This compares the table with the site's own count, which may itself be wrong."),
    "estimated": ("estimated", "This is not a proof, and the true share may lie outside that range."),
    "unknown": ("no basis for a figure", "Do not take this table for the whole of the site."),
}


def verdict(facts: Facts) -> Html:
    summary, basis = facts.summary, facts.summary["coverage_basis"]
    terms = tag("p", terms_words(summary)) if summary["terms_accepted"] else None
    if is_links_only(summary):
        heading = tag("p", standing(summary), class_="standing")
        return tag("div", heading, tag("p", sentence(summary["reason"])), terms, class_="verdict")
    label, meaning = _BASES[basis]
    is_belied = any(gap["cause"] == BELIED for gap in summary["gaps"])
    figures = (
        _figure(f"{summary['records']:,}", "records"),
        _figure(coverage_figure(summary["coverage"], basis), f"coverage, {'now in doubt' if is_belied else label}"),
        _figure(f"{summary['requests']:,}", "requests"),
    )
    if is_belied:
        meaning = "A spot check contradicts the proof: either the site has changed since, or it was wrong."
    remarks = [sentence(summary["reason"]), *[f"Coverage is {coverage_of(summary)}."] * (basis != "proved"), meaning]
    if gaps := sum(len(site.search.coverage.gaps) for site in facts.sites):
        remarks.append(f"{counted(gaps, 'known gap is', 'known gaps are')} listed below.")
    if facts.still_missing:
        remarks.append("Spot checks found records that the table lacks.")
    elif facts.checks and not facts.checks[-1]["missing"]:
        remarks.append(f"Spot check: {check_verdict(facts.checks[-1])}")
    return tag(
        "div",
        tag("p", "Contradicted by a spot check" if is_belied else standing(summary), class_="standing"),
        tag("div", *figures, class_="figures"),
        tag("p", " ".join(remarks)),
        terms,
        *map(_restriction, facts.sites),
        class_="verdict whole" if is_complete(summary) and not is_belied else "verdict",
    )


def _figure(value: str, label: str) -> Html:
    return tag("p", tag("strong", value), " ", label)


def _restriction(site: Site) -> Html | None:
    held = ", ".join(f"{label} = {value}" for label, value in site.search.asked["set"].items())
    return tag("p", f"All figures are for the records with {held}, and not for the whole site.") if held else None


def spot_checks(facts: Facts) -> Html:
    if not facts.checks:
        return note("None has been made. ", tag("code", "formdiver verify"), " makes some, and they then appear here.")
    latest, has_sites = facts.checks[-1], len(facts.sites) > 1
    rows = (
        (
            check["kind"],
            joined(f"{check['site']} " * has_sites, check["label"]),
            check["hits"] if check["verdict"] in ("results", "empty") else check["verdict"],
            check["missing"],
        )
        for check in latest["checks"]
    )
    return joined(
        note("Queries that the crawl never made. They look for missing records, so they are not a random sample."),
        *(
            tag(
                "p",
                f"At {one['checked_at']}, with {counted(one['records'], 'record')} in the table: {check_verdict(one)}",
            )
            for one in facts.checks
        ),
        table(("Latest checks", "Query", "Hits", "Missing"), rows, figures=(2, 3)) if latest["checks"] else None,
        _missing(facts),
    )


def _missing(facts: Facts) -> Html | None:
    rows = facts.still_missing[:SHOWN_MISSING]
    if not rows:
        is_mended = any(one["missing"] for one in facts.checks)
        return tag("p", "The crawl has since found every missing record that was noted.") if is_mended else None
    names = shown_columns(list(dict.fromkeys(name for row in rows for name in row if not name.startswith("_"))))
    cells = ([*(cell(row, name) for name in names), link(row["_source"], "page")] for row in rows)
    lead = "Some of the records" if len(facts.still_missing) > len(rows) else "The records"
    return tag("div", tag("p", f"{lead} that the table still lacks:"), table([*names, "Source"], cells), class_="rows")
