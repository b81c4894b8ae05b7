"""Builds HTML in which everything is text unless it was made here."""

import re
from collections.abc import Iterable, Sequence
from html import escape

ROWS_IN_SIGHT = 10  # a longer table may scroll in its frame, which not every browser shows
_WEB_ADDRESS = re.compile(r"https?://[^\s\x00-\x1f]+", re.IGNORECASE)


class Html(str):
    """Markup that is safe to put in the page as it is."""


def joined(*children: object) -> Html:
    """None stands for nothing."""
    return Html("".join(one if isinstance(one, Html) else escape(str(one)) for one in children if one is not None))


def tag(name: str, /, *children: object, **attributes: object) -> Html:
    """`class_` and `aria_label` stand for class and aria-label. An attribute that is None is left out."""
    given = ((key.rstrip("_").replace("_", "-"), value) for key, value in attributes.items() if value is not None)
    written = "".join(f' {key}="{escape(str(value))}"' for key, value in given)
    return Html(f"<{name}{written}>" + ("" if name in ("meta", "input") else f"{joined(*children)}</{name}>"))


def link(address: str, text: str | None = None) -> Html:
    """Any address but a web one stays text."""
    if not _WEB_ADDRESS.fullmatch(address):
        return joined(address)
    return tag("a", text or address, href=address, rel="noreferrer")


def note(*children: object) -> Html:
    return tag("p", *children, class_="note")


def bar(share: float) -> Html:
    return tag("progress", value=f"{share:.3f}", aria_hidden="true")


def table(headings: Sequence[str], rows: Iterable[Sequence[object]], *, figures: Sequence[int] = ()) -> Html:
    """`figures` are the positions of the columns that hold numbers."""

    def row(name: str, cells: Sequence[object]) -> Html:
        texts = (f"{cell:,}" if isinstance(cell, int) else cell for cell in cells)
        return tag("tr", *(tag(name, text, class_="n" if at in figures else None) for at, text in enumerate(texts)))

    body = [row("td", cells) for cells in rows]
    content = tag("table", tag("thead", row("th", headings)), tag("tbody", *body))
    count = tag("p", f"{len(body):,} rows in all", class_="note count") if len(body) > ROWS_IN_SIGHT else None
    return joined(tag("div", content, class_="scroll", tabindex=0), count)
