"""The table itself: how full its columns are, and a sample of its rows."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate

from ..base.wording import counted, percent
from .facts import Site
from .markup import Html, bar, joined, link, note, table, tag

MOST_ROWS, MOST_CHARACTERS = 2000, 600_000  # of the sample, which keeps the file small enough to send
LONGEST_CELL = 300


def columns(site: Site) -> Html | None:
    rows = site.sample
    if not rows:
        return None
    filled = Counter(name for row in rows for name, value in row.items() if value.strip("-–—"))

    def line(name: str) -> tuple[object, ...]:
        share, example = filled[name] / len(rows), next((row[name] for row in rows if row.get(name)), "")
        return name, joined(percent(share), bar(share)), tag("span", _clipped(example, 90), class_="example")

    among = "" if len(rows) == site.search.records else f", in a random sample of {len(rows):,}"
    listed = table(("Column", "Filled", "Example"), map(line, site.columns), figures=(1,))
    return joined(note(f"The share of records that have a value other than a dash{among}."), listed)


def sample(site: Site) -> Html | None:
    if not site.sample:
        return None
    sizes = (sum(min(len(value), LONGEST_CELL) for value in row.values()) for row in site.sample[:MOST_ROWS])
    count = max(sum(size <= MOST_CHARACTERS for size in accumulate(sizes)), 1)
    rows = [site.sample[at * len(site.sample) // count] for at in range(count)]
    names = shown_columns(site.columns)

    def cells(row: Mapping[str, str]) -> list[object]:
        provenance = site.labels.query(row["_query"]), tag("time", row["_first_seen"]), link(row["_source"], "page")
        return [*(cell(row, name) for name in names), *provenance]

    whole = counted(site.search.records, "record")
    words = f"All {whole}." if count == site.search.records else f"{count:,} of the {whole}, from all over the table."
    box = tag("input", type="search", placeholder="Search these rows", aria_label="Search these rows")
    return tag(
        "div",
        note(words, " Each shows the query that first found it, when, and on which page."),
        tag("p", box, " ", tag("output"), class_="search", hidden=""),
        table([*names, "Query", "First seen", "Source"], map(cells, rows)),
        tag("p", "Only the first rows are printed.", class_="note printed"),
        class_="rows sample",
    )


def shown_columns(names: Sequence[str]) -> list[str]:
    """A link's address goes with its text."""
    return [name for name in names if not (name.endswith("_url") and name.removesuffix("_url") in names)]


def cell(row: Mapping[str, str], name: str) -> Html:
    text, address = row.get(name, ""), row.get(name if name.endswith("_url") else f"{name}_url", "")
    shown = _clipped(text or address, LONGEST_CELL)
    content = link(address, shown) if address.lower().startswith(("http://", "https://")) else joined(shown)
    return tag("div", content, class_="long") if len(shown) > 24 else content


def _clipped(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}…"
