"""The tables within a record's own page, such as its hearings or line items, as rows of their own."""

import re
from collections.abc import Collection, Iterator
from itertools import islice

from lxml.html import HtmlElement

from ...html.cells import own_cells
from ...html.lines import lines_of
from ...html.text import text_of
from ...model.children import ChildTable
from ..fields.naming import unused
from ..fields.sums import says_total
from ..markup.elements import HEADING_TAGS, is_shown
from ..markup.links import Resolver, without
from ..markup.tables import Cells, Header, grid, rows_of, stacked_records, under
from ..regions.blocks import is_heading
from ..texts.kinds import is_action, is_label, is_pager

_TITLE_TAGS = HEADING_TAGS - {"h1"} | {"legend", "summary", "dt", "th", "label", "b", "strong"}
_NUMBERED = re.compile(r"[（(]?(?:[一二三四五六七八九十]+|\d\d?)[、.）)] ?")
_TRIMMINGS = re.compile(rf"^{_NUMBERED.pattern}| ?[（(]\D{{0,2}}\d+\D{{0,10}}[）)]|[:： ]+$")  # a number, a count
_REACH = 4  # elements around a table within which its title may stand


def title_of(table: HtmlElement, caption: str, subjects: Collection[str]) -> str:
    """Its caption, or the heading, label or tab before it. None that names the record, as `subjects` do."""
    title = _TRIMMINGS.sub("", caption or next(_titles(table), ""))
    is_subject = any(one in title.casefold() for one in subjects)
    return title if is_label(title) and not is_subject and not any(map(str.isdigit, title)) else ""


def _titles(table: HtmlElement) -> Iterator[str]:
    for box in [table, *table.iterancestors()][:_REACH]:
        if label := box.get("aria-label"):
            yield label
        if (name := box.get("id")) and (box.get("role") == "tabpanel" or "tab-pane" in box.classes):
            tabs = "//*[@aria-controls=$id or @href=$at or @data-bs-target=$at]"
            yield from map(text_of, box.xpath(tabs, id=name, at=f"#{name}"))
        earlier = (one for one in box.itersiblings("*", preceding=True) if is_shown(one) and text_of(one))
        for before in islice(earlier, 2):
            text = text_of(before)
            is_marked = any(text_of(one) == text for one in before.iter(*_TITLE_TAGS))
            is_named = re.search("title|head", before.get("class", "")) and before.tag != "h1"
            if is_marked or is_named or text.endswith((":", "：")) or _NUMBERED.match(text):
                yield text
            elif before.tag != "p":  # which may say what the table below holds
                yield ""


def child_table(table: HtmlElement, header: Header, resolve: Resolver) -> ChildTable:
    """Without its totals, so that a column can be summed. A row that spans the table is a heading or a note."""
    body = [row for row in under(header, rows_of(table)) if is_shown(row)]
    lines: Iterator[tuple[HtmlElement, Cells]] = zip(body, grid(body), strict=True)
    if header.is_stacked:
        lines = ((own[0], [cell for row in own for cell in own_cells(row)]) for own in stacked_records(header, body))
    group, note = (unused(name, header.names) for name in ("group", "note"))
    items: ChildTable = []
    heading: dict[str, str] = {}
    for row, cells in lines:
        if _is_no_item(row, cells):
            continue
        if len(cells) - cells.count(None) > 1 or len(header.names) == 1 or not row[0].get("colspan"):
            if values := _values(header.names, cells, resolve):
                items.append(heading | values)
        elif is_heading(row) or not items or (heading and row.find("th") is not None):
            heading = {group: text_of(row)}
        else:
            items[-1][note] = "\n".join(filter(None, (items[-1].get(note), lines_of(row))))
    return items


def _is_no_item(row: HtmlElement, cells: Cells) -> bool:
    texts = [text for cell in own_cells(row) if (text := text_of(cell))]
    if not texts or row.xpath("boolean(parent::tfoot | parent::thead)"):
        return True
    return says_total(texts[0]) or (None in cells and is_pager(" ".join(texts)))


def _values(names: list[str], cells: Cells, resolve: Resolver) -> dict[str, str]:
    values = {}
    for at, cell in enumerate(cells):
        if cell is None or not is_shown(cell):
            continue
        name = "".join(names[at : at + 1]).lstrip("_") or f"column {at + 1}"
        text, link = lines_of(cell), next((resolve(one.get("href")) for one in cell.iter("a")), "")
        values[name] = "" if link and is_action(text) else text
        values[f"{name}_url"] = link and without(link)
    return {name: text for name, text in values.items() if text}
