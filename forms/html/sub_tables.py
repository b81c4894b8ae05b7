"""Master and detail: each row of a table, or each card of a list, has a further table with a header of its own."""

import re
from collections import defaultdict
from collections.abc import Set
from copy import deepcopy
from itertools import islice

from lxml.etree import XPath
from lxml.html import HtmlElement
from lxml.html.builder import DD, DIV, DT, A

from .cells import first_address, headed_tables, own_cells
from .text import drop, text_of

MOST_GROUP_VALUES = 3  # a master that has more is a record, however wide its table
MOST_LINKS = 8  # under one header, since each takes a column
BLANK = "–"  # keeps the places of a column's other values
_ROWS = XPath("tr | *[not(self::tfoot)]/tr")
_IN_HEADED = XPath("ancestor::table[1][descendant::tr[1][th[2]]]")
_OWN_TEXTS = XPath(
    ".//text()[count(ancestor::table) = $depth][not(ancestor::*[self::button or self::select or self::script"
    " or self::dt or self::label or self::nav or self::a[../../*[3][self::li] or ../a[3]]])]"
)
_VALUE = re.compile(r"\w[^|·•]*")

Details = dict[HtmlElement, HtmlElement]  # each table by its master's row


def join_sub_tables(root: HtmlElement) -> bool:
    """Makes one list of the two levels. Says whether there were any."""
    masters: dict[HtmlElement, Details] = defaultdict(dict)
    within_records = []
    for table in headed_tables(root):
        if outer := _IN_HEADED(table):
            if (row := _master_of(table, next(outer[0].iter("tr")))) is not None and _is_regular(table):
                masters[outer[0]].setdefault(row, table)
        elif _is_a_cards(table) and _is_regular(table):
            within_records.append(table)
    for outer, details in masters.items():
        if _are_groups(outer, details):
            _flatten(outer, details)
        else:
            within_records += details.values()
    for table in within_records:
        _put_terms(table)
    return bool(masters or within_records)


def with_known_terms(part: HtmlElement | str, labels: Set[str]) -> HtmlElement | str:
    """A card with no neighbour is known by its table's headers, which were labels on other pages. Gives a copy."""

    def known(root: HtmlElement) -> list[HtmlElement]:
        return [one for one in root.iter("table") if _is_regular(one) and labels >= set(_labels(one))]

    if isinstance(part, str) or not known(part):
        return part
    holder = DIV(deepcopy(part))
    for table in known(holder):
        _put_terms(table)
    return holder[0]


def _header(table: HtmlElement) -> list[HtmlElement]:
    return own_cells(next(table.iter("tr")))


def _is_regular(table: HtmlElement) -> bool:
    """One row of headers, and under it rows with a cell for each."""
    body = _ROWS(table)[1:]
    if not body or table.find(".//table") is not None or len(header := _header(table)) < 2:
        return False
    is_data = all(len(own_cells(row)) == len(header) and row.find("td") is not None for row in body)
    return is_data and {cell.tag for cell in header if text_of(cell)} == {"th"}


def _master_of(table: HtmlElement, head: HtmlElement) -> HtmlElement | None:
    """The full row that holds it, or that stands above the wide one that does."""
    holder = next(table.iterancestors("tr"), head)
    for row in (holder, holder.getprevious()):
        if row is not None and row is not head and len(own_cells(row)) == len(own_cells(head)):
            return row if any(text_of(cell) for cell in own_cells(row) if cell.find(".//table") is None) else None
    return None


def _is_a_cards(table: HtmlElement) -> bool:
    """A card is made like its neighbour, and has more values than the table has columns. A section has few."""
    fewest = max(MOST_GROUP_VALUES, len(_header(table))) + 1
    for card in islice(table.iterancestors(), 3):
        near = (one for one in (card.getprevious(), card.getnext()) if one is not None and one.tag == card.tag)
        fellows = [one for one in near if one.get("class") == card.get("class")]
        make = _make_of(card)[:fewest] if fellows else []
        if len(make) == fewest and any(_make_of(one)[:fewest] == make for one in fellows):
            return True
    return False


def _make_of(card: HtmlElement) -> list[object]:
    """The tag at each of its values, less those of tables, pagers and controls."""
    texts = _OWN_TEXTS(card, depth=card.xpath("count(ancestor::table)"))
    values = (text for text in texts if not text.rstrip().endswith((":", "：")))
    return [text.getparent().tag for text in values for _ in _VALUE.findall(text)]


def _are_groups(outer: HtmlElement, details: Details) -> bool:
    """Judged by the headers alone, so that every page of a list is read in the same way."""
    headers = {tuple(map(text_of, _header(table))) for table in details.values()}
    named = sum(bool(text_of(cell)) for cell in _header(outer))
    return len(headers) == 1 and named <= MOST_GROUP_VALUES and named < len(min(headers))


def _flatten(outer: HtmlElement, details: Details) -> None:
    """Each record takes its master's cells before its own."""
    head, *body = _ROWS(outer)
    further = _header(next(iter(details.values())))
    for row in body:
        if row not in details and len(own_cells(row)) == len(own_cells(head)):
            row.extend(row.makeelement("td") for _ in further)
    head.extend(map(deepcopy, further))
    for master, table in details.items():
        holder, rows = next(table.iterancestors("tr")), _ROWS(table)[1:]
        drop(table)
        for row in rows:
            row[:0] = list(map(deepcopy, own_cells(master)))
            master.addprevious(row)
        for emptied in {master, holder}:
            drop(emptied)


def _labels(table: HtmlElement) -> list[str]:
    return [text_of(cell).rstrip(":： ") or f"column {place}" for place, cell in enumerate(_header(table), 1)]


def _put_terms(table: HtmlElement) -> None:
    """Each header becomes a label of the master's record, with all the values under it."""
    terms = table.makeelement("dl")
    for label, *cells in zip(_labels(table), *map(own_cells, _ROWS(table)[1:]), strict=True):
        texts = list(map(text_of, cells))
        addresses = list(filter(None, map(first_address, cells)))
        joined = "; ".join(text or BLANK for text in texts) if any(texts) else ""
        terms.extend(_term(label, joined, next(iter(addresses), "")))
        for number, address in enumerate(addresses[1:MOST_LINKS], 2):
            terms.extend(_term(f"{label} {number}", "", address))
    table.addprevious(terms)
    drop(table)


def _term(label: str, text: str, address: str) -> tuple[HtmlElement, HtmlElement]:
    return DT(f"{label}:"), DD(A(text, href=address) if address else text)
