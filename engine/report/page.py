"""The report's frame: its order of sections, and a policy that lets in its own style and script and nothing else."""

from base64 import b64encode
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from urllib.parse import urlsplit

from ..base.clock import now
from ..base.product import software
from ..base.wording import counted, coverage_figure, coverage_words, is_links_only
from . import plan, records
from .changes import changes
from .curve import curve
from .discovery import discovery
from .facts import Facts, Site
from .markup import Html, joined, link, table, tag
from .methods import methods
from .verdict import spot_checks, verdict

# A section that has nothing to show gives None.
_OF_A_SITE: dict[str, Callable[[Site], Html | None]] = {
    "Records against requests": curve,
    "The form": plan.form,
    "Templates": plan.templates,
    "Slices": plan.slices,
    "Gaps": plan.gaps,
    "Keywords": plan.keywords,
    "Label-value sets": plan.label_values,
    "Columns": records.columns,
    "Sample of rows": records.sample,
}


def page(facts: Facts) -> str:
    hosts = list(dict.fromkeys(urlsplit(site.search.url).netloc or site.search.url for site in facts.sites))
    title = f"Records from {', '.join(hosts) if 0 < len(hosts) < 4 else counted(len(hosts), 'site')}"
    title = "Pages and forms on a topic" if is_links_only(facts.summary) else title
    style, script = (Path(__file__).with_name(name).read_text(encoding="utf-8") for name in ("report.css", "report.js"))
    policy = (
        f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; base-uri 'none'; form-action 'none'"
    )
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", http_equiv="x-dns-prefetch-control", content="off"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("style", Html(style)),
    )
    addresses = tag("p", link(facts.sites[0].search.url), class_="note") if len(facts.sites) == 1 else None
    header = tag("header", tag("p", "formdiver report", class_="eyebrow"), tag("h1", title), addresses, verdict(facts))
    footer = tag("footer", f"Made by {software()} at {now()}. All times are UTC.")
    return "<!doctype html>" + tag(
        "html", head, tag("body", header, _main(facts), footer, tag("script", Html(script))), lang="en"
    )


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _main(facts: Facts) -> Html:
    if len(facts.sites) == 1:
        own = {heading: section(facts.sites[0]) for heading, section in _OF_A_SITE.items()}
    else:
        own = {f"Site {number}": _site(site) for number, site in enumerate(facts.sites, 1)}
    sections = (
        {"Sites": _overview(facts), "Changes": changes(facts), "Discovery": discovery(facts)}
        | own
        | {"Spot checks": spot_checks(facts), "Methods": methods(facts)}
    )
    shown = [(heading.lower().replace(" ", "-"), heading, body) for heading, body in sections.items() if body]
    contents = tag("nav", *(tag("a", heading, href=f"#{name}") for name, heading, _ in shown), aria_label="Contents")
    return tag("main", contents, *(tag("section", tag("h2", heading), body, id=name) for name, heading, body in shown))


def _overview(facts: Facts) -> Html | None:
    rows = (
        (
            tag("a", f"Site {number}", href=f"#site-{number}"),
            link(site["url"]),
            site["records"],
            coverage_figure(site["coverage"], site["coverage_basis"]),
            f"{site['status']}: {site['reason']}",
        )
        for number, site in enumerate(facts.summary["sites"], 1)
    )
    return (
        table(("", "Address", "Records", "Coverage", "Status"), rows, figures=(2, 3)) if len(facts.sites) > 1 else None
    )


def _site(site: Site) -> Html:
    search, coverage = site.search, site.search.coverage
    words = coverage_words(coverage.share, coverage.basis, coverage.range)
    lead = tag("p", link(search.url), f": {counted(search.records, 'record')}. Coverage: {words}.")
    bodies = ((heading, section(site)) for heading, section in _OF_A_SITE.items())
    return joined(lead, *(tag("section", tag("h3", heading), body) for heading, body in bodies if body))
