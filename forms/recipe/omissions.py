"""Finds a record that the user's selector has left out. One is enough to void the proof."""

from collections.abc import Collection, Iterator, Sequence

from lxml.html import HtmlElement

from ..extraction.fields.sums import opens_as_no_record
from ..extraction.markup.elements import is_chrome, is_highlight, is_shown, own_words, step
from ..extraction.markup.tables import Header, header_of, rows_of, table_of
from ..extraction.regions.blocks import is_heading
from ..extraction.texts.kinds import is_pager
from ..html.text import squeezed, text_of
from ..words import vocabulary

SAMPLE = 20  # records with which a stray element is compared
ALIKE = 0.6

Shape = frozenset[tuple[str, ...]]


def left_out(heads: Sequence[HtmlElement], read: Collection[HtmlElement], frame: str) -> HtmlElement | None:
    """`heads` open the records, `read` are all the elements that gave values, and `frame` is the blank form's text."""
    taken = {*read, *heads}
    holders = {holder for element in taken for holder in element.iterancestors()}
    parents = {parent for head in heads if (parent := head.getparent()) is not None}
    shapes: set[Shape] = set()
    for element in _neighbours(parents):
        if element in taken or element in holders or not taken.isdisjoint(element.iterancestors()):
            continue
        is_sibling = element.getparent() in parents
        if _is_the_sites(element) or not (is_sibling or _is_in_like_list(element, heads[0], frame)):
            continue
        shapes = shapes or set(map(shape_of, heads[:SAMPLE]))
        if is_like(shape := shape_of(element), shapes) and (len(shape) > 1 or _is_listed(element, heads)):
            return element
    return None


def _neighbours(parents: set[HtmlElement]) -> Iterator[HtmlElement]:
    """The children of all the elements that lie in the page as the records' parents do."""
    root = next((parent.getroottree().getroot() for parent in parents), None)
    for tags in sorted({tuple(str(one.tag) for one in (parent, *parent.iterancestors())) for parent in parents}):
        level = [root] if root is not None else []
        for tag in reversed(tags[:-1]):
            level = [child for element in level for child in element if child.tag == tag and is_shown(child)]
        yield from (child for element in level for child in element if is_shown(child))


def _is_the_sites(element: HtmlElement) -> bool:
    text = text_of(element)
    if not text or is_pager(text) or is_chrome(element) or is_heading(element):
        return True
    if element.tag == "tr" and (header := _header_over(element)) and element in header.rows:
        return True
    return opens_as_no_record(text) or not vocabulary.ADVERT_WORDS.isdisjoint(own_words(element))


def _is_in_like_list(element: HtmlElement, head: HtmlElement, frame: str) -> bool:
    """A side list or another table has its own marks or its own header, or is on the form's page too."""
    if element.tag != head.tag or squeezed(element.text_content()) in frame:
        return False
    if element.tag == "tr" and (ours := _header_over(head)):
        return not (theirs := _header_over(element)) or theirs.names == ours.names
    pairs = list(zip(element.iterancestors(), head.iterancestors(), strict=False))
    if any(is_chrome(theirs) and not is_chrome(ours) for theirs, ours in pairs):
        return False
    return step(element) == step(head) != head.tag or all(step(theirs) == step(ours) for theirs, ours in pairs)


def _header_over(row: HtmlElement) -> Header | None:
    table = table_of(row)
    return None if table is None else header_of(table, rows_of(table))


def shape_of(element: HtmlElement) -> Shape:
    """Where its texts stand, and which of them have figures."""
    places = set()
    for piece in element.xpath(".//text()[normalize-space()]"):
        holder = piece.getparent().getparent() if piece.is_tail else piece.getparent()
        path = [one for one in (holder, *holder.iterancestors()) if element in one.iterancestors()]
        tags = (f"td{one.getparent().index(one)}" if one.tag == "td" else one.tag for one in path)
        kept = (tag for tag, one in zip(tags, path, strict=True) if not is_highlight(one))
        places.add((*kept, str(any(map(str.isdigit, piece)))))
    return frozenset(places)


def is_like(shape: Shape, shapes: set[Shape], least: float = ALIKE) -> bool:
    return any(len(shape & other) >= least * max(len(shape), len(other)) for other in shapes)


def _is_listed(element: HtmlElement, heads: Sequence[HtmlElement]) -> bool:
    """A lone text is like any other, so its place has to tell."""
    if element.tag != heads[0].tag:
        return False
    sides = (element.itersiblings(), element.itersiblings(preceding=True))
    is_between = not any(map(set(heads).isdisjoint, sides))
    return is_between or element.tag == "li" or step(element) == step(heads[0]) != element.tag
