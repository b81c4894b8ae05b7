"""The value that a label names: the cell under a table's header, or what follows "Label:" in a record."""

import re
from functools import lru_cache

from lxml.html import HtmlElement

from ..extraction.markup.tables import grid, header_of, rows_of, table_of
from ..html.text import BLOCK_TAGS, fold, is_hidden, text_of

Cells = dict[str, HtmlElement]  # by the header's name

LONGEST_LABEL = 40
_COLONS = ":："


def plain_label(text: str) -> str:
    return "".join(text.split()).rstrip(_COLONS).casefold()


def labelled(record: HtmlElement, label: str) -> HtmlElement | str | None:
    wanted = plain_label(label)
    if record.tag == "tr" and (cells := headed_cells(record)) and (name := _namesake(tuple(cells), wanted)):
        return cells[name]
    if wanted not in plain_label(record.text_content()):
        return None
    spaced = r"\s*".join(map(re.escape, wanted))
    inline = re.compile(rf"(?<!\w){spaced}\s*[{_COLONS}]", re.IGNORECASE)
    for piece in record.xpath(".//text()[normalize-space()][not(parent::script or parent::style)]"):
        owner = piece.getparent()
        if not piece.is_tail and plain_label(piece) == wanted and not (len(owner) and text_of(owner) != fold(piece)):
            return _after(owner, record)
        if found := inline.search(piece):
            following = owner.itersiblings() if piece.is_tail else iter(owner)
            return _rest_of_line(piece[found.end() :], list(following))
    return None


@lru_cache(maxsize=256)
def _namesake(names: tuple[str, ...], wanted: str) -> str:
    return next((name for name in names if plain_label(name) == wanted), "")


def labels_of(record: HtmlElement) -> list[str]:
    """Those that the record may well have."""
    pieces = (fold(piece) for piece in record.itertext())
    worded = (found[1] for piece in pieces if (found := re.match(rf"(.{{1,{LONGEST_LABEL}}}?)\s*[{_COLONS}]", piece)))
    terms = (text_of(term).rstrip(_COLONS) for term in record.iter("dt", "th", "label"))
    names = [*(headed_cells(record) if record.tag == "tr" else ()), *terms, *worded]
    return [name for name in dict.fromkeys(names) if any(map(str.isalpha, name)) and len(name) <= LONGEST_LABEL]


def headed_cells(row: HtmlElement) -> Cells:
    table = table_of(row)
    return {} if table is None else _cells_by_row(table).get(row, {})


@lru_cache(maxsize=32)
def _cells_by_row(table: HtmlElement) -> dict[HtmlElement, Cells]:
    rows = rows_of(table)
    if not (header := header_of(table, rows)) or header.is_stacked:
        return {}
    return {
        row: {name: cell for name, cell in zip(header.names, cells, strict=False) if name and cell is not None}
        for row, cells in zip(rows, grid(rows), strict=True)
        if row not in header.rows and sum(cell is not None for cell in cells) > 1
    }


def _after(label: HtmlElement, record: HtmlElement) -> HtmlElement | str | None:
    """For a label that has an element to itself."""
    while (parent := label.getparent()) is not None and parent is not record and text_of(parent) == text_of(label):
        label = parent
    following = [one for one in label.itersiblings("*") if not is_hidden(one)]
    if label.tag in BLOCK_TAGS and not (label.tail or "").strip(f"{_COLONS} \n\t\xa0"):
        return following[0] if following and following[0].tag not in ("dt", "th") else None
    return _rest_of_line((label.tail or "").lstrip().lstrip(_COLONS), list(label.itersiblings()), label)


def _rest_of_line(text: str, following: list[HtmlElement], label: HtmlElement | None = None) -> HtmlElement | str:
    """Up to the next break or label. A value that is one element is given as that, with its link."""
    parts: list[HtmlElement | str] = [text]
    for element in following:
        is_seen = isinstance(element.tag, str) and not is_hidden(element)
        is_like_label = label is not None and element.tag == label.tag and element.tag in ("b", "strong", "label")
        if is_seen and (is_like_label or text_of(element).endswith(tuple(_COLONS))):
            break
        if element.tag in BLOCK_TAGS and any(_text(part).strip() for part in parts):
            break
        parts += [element] * is_seen + [element.tail or ""]
    filled = [part for part in parts if _text(part).strip(" \n\t\xa0|·,;，；")]
    if len(filled) == 1 and not isinstance(filled[0], str):
        return filled[0]
    line = re.split(
        rf"[|·,;，；\n]\s*[^\W\d][^\d|·,;，；{_COLONS}]{{0,20}}[{_COLONS}](?!//)", "".join(map(_text, parts))
    )[0]
    return fold(line).strip(" |·,;，；")


def _text(part: HtmlElement | str) -> str:
    return part if isinstance(part, str) else text_of(part)
