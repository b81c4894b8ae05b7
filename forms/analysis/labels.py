"""The words that a person reads as the name of a control."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice, takewhile

from lxml.html import HtmlElement

from ..html.text import BLOCK_TAGS, LABEL_MARK, fold, is_hidden, text_of

LONGEST_LABEL = 60
_CONTROL_TAGS = ("input", "select", "textarea", "button")
_HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5", "h6", "legend", "caption")
_LIMIT_TAGS = ("form", "fieldset", "body")
_DEEPEST = 200  # pieces read inside one label or row
_REACH = 60  # pieces of the page that a walk from a control passes before it gives up

Piece = HtmlElement | str | None  # a control, some text, or the edge of a block


class Labels:
    """The labels of one page."""

    def __init__(self, root: HtmlElement) -> None:
        self._root = root

    def of(self, control: HtmlElement) -> str:
        """Untrimmed, since an asterisk or a hint in it says more about the input."""
        return self._declared(control) or control.get(LABEL_MARK) or _above(control) or text_before(control)

    def _declared(self, control: HtmlElement) -> str:
        references = (self._by_id.get(name) for name in control.get("aria-labelledby", "").split())
        referenced = " ".join(text_of(element) for element in references if element is not None)
        labels = (*self._by_target.get(control.get("id") or "", ()), *control.iterancestors("label"))
        written = (_own_text(label, control) for label in labels)
        return fold(referenced) or fold(control.get("aria-label", "")) or next(filter(None, written), "")

    def of_choice(self, control: HtmlElement) -> str:
        """The label of one radio button or checkbox, which usually follows it."""
        return self._declared(control) or text_after(control) or control.get("title") or text_before(control)

    def of_group(self, controls: Sequence[HtmlElement]) -> str:
        first = controls[0]
        group = common_ancestor(controls)
        for element in islice((group, *group.iterancestors()), 3):
            if element.get("role") in ("radiogroup", "group") and (name := self._declared(element)):
                return name
        if heading := _column_heading(controls):
            return heading
        own = self._declared(first)
        nearest = next((text for text in islice(_runs(first, forward=False), 2) if text != own), "")
        return nearest or legend_of(first)

    @cached_property
    def _by_id(self) -> dict[str, HtmlElement]:
        return {element.get("id"): element for element in self._root.xpath("//*[@id]")}

    @cached_property
    def _by_target(self) -> dict[str, list[HtmlElement]]:
        labels: dict[str, list[HtmlElement]] = {}
        for label in self._root.iter("label"):
            if target := label.get("for"):
                labels.setdefault(target, []).append(label)
        return labels


def trimmed(label: str) -> str:
    return fold(label).strip(" :：*＊|")


def legend_of(control: HtmlElement) -> str:
    legends = (fieldset.find("legend") for fieldset in islice(control.iterancestors("fieldset"), 1))
    return next((text_of(legend) for legend in legends if legend is not None), "")


def text_before(control: HtmlElement) -> str:
    text = next(_runs(control, forward=False), "")
    return text if len(text) <= LONGEST_LABEL else ""


def text_after(control: HtmlElement) -> str:
    return next(_runs(control, forward=True), "")[: 2 * LONGEST_LABEL]


def is_starred_after(control: HtmlElement) -> bool:
    pieces = takewhile(lambda piece: isinstance(piece, str), islice(_beside(control, forward=True), _REACH))
    return fold("".join(map(str, pieces))) in ("*", "＊", "(*)")


def heading_over(element: HtmlElement) -> str:
    """The nearest heading before an element, unless another form stands between them."""
    for node in islice((element, *element.iterancestors()), 4):
        for sibling in islice(node.itersiblings("*", preceding=True), 4):
            if found := list(sibling.iter("form", *_HEADING_TAGS)):
                return text_of(found[-1]) if found[-1].tag != "form" and len(found) == 1 else ""
    return ""


def headings_in(element: HtmlElement) -> list[str]:
    return [text_of(heading) for heading in islice(element.iter(*_HEADING_TAGS), 2)]


def common_ancestor(elements: Sequence[HtmlElement]) -> HtmlElement:
    shared = set(elements[-1].iterancestors())
    return next((ancestor for ancestor in elements[0].iterancestors() if ancestor in shared), elements[0])


def _own_text(label: HtmlElement, control: HtmlElement) -> str:
    held = [element for element in label.iter(*_CONTROL_TAGS) if element.get("type") != "hidden"]
    if not held:
        return text_of(label)
    if control in held[1:]:
        return ""  # a label names only its first control
    pieces = list(islice(_inside(label, forward=True), _DEEPEST))
    before = pieces[: pieces.index(held[0])] if held[0] in pieces else []
    texts = (fold("".join(piece for piece in part if isinstance(piece, str))) for part in (before, pieces))
    return next(filter(trimmed, texts), "")


def _above(control: HtmlElement) -> str:
    """The heading of the control's column, where its own row has no words."""
    cell = next(control.iterancestors("td"), None)
    row = None if cell is None else cell.getparent()
    if cell is None or row is None:
        return ""
    if any(isinstance(piece, str) and piece.strip() for piece in islice(_inside(row, forward=True), _DEEPEST)):
        return ""
    rows = row.xpath("preceding-sibling::tr[1] | ../preceding-sibling::thead/tr[last()]")
    if not rows or len(rows[-1]) != len(row) or next(rows[-1].iter(*_CONTROL_TAGS), None) is not None:
        return ""
    return text_of(rows[-1][row.index(cell)])[:LONGEST_LABEL]


def _column_heading(controls: Sequence[HtmlElement]) -> str:
    """For choices that stand one in each row of a table, beside other inputs."""
    cells = [cell for control in controls for cell in islice(control.iterancestors("td"), 1)]
    places = {(row, row.index(cell)) for cell in cells if (row := cell.getparent()) is not None}
    if len(places) < len(controls) or len({column for _, column in places}) > 1:
        return ""
    column = next(iter(places))[1]
    headings = cells[0].xpath("(ancestor::table[1]//tr)[1][not(td)]/th")
    return text_of(headings[column]) if 0 < column < len(headings) else ""


def _runs(control: HtmlElement, forward: bool) -> Iterator[str]:
    """The blocks of text on one side of a control, nearest first, as far as the next control."""
    run: list[str] = []
    for piece in (*islice(_beside(control, forward), _REACH), None):
        if isinstance(piece, str):
            run.append(piece)
            continue
        text = fold("".join(run if forward else reversed(run)))
        if trimmed(text):
            yield text
        if piece is not None:
            return
        run = []


def _beside(element: HtmlElement, forward: bool) -> Iterator[Piece]:
    while (parent := element.getparent()) is not None:
        if forward:
            yield element.tail or ""
        for sibling in element.itersiblings(preceding=not forward):
            yield from _with_tail(sibling, forward)
        if not forward:
            yield parent.text or ""
        if parent.tag in _LIMIT_TAGS:
            return
        if parent.tag in BLOCK_TAGS:
            yield None
        element = parent


def _with_tail(element: HtmlElement, forward: bool) -> Iterator[Piece]:
    if not forward:
        yield element.tail or ""
    if element.tag in _CONTROL_TAGS:
        if element.get("type", "").lower() != "hidden":
            yield element
    elif isinstance(element.tag, str) and not is_hidden(element):
        edge = (None,) if element.tag in BLOCK_TAGS or element.tag == "label" else ()
        yield from edge
        yield from _inside(element, forward)
        yield from edge
    if forward:
        yield element.tail or ""


def _inside(element: HtmlElement, forward: bool) -> Iterator[Piece]:
    if forward:
        yield element.text or ""
    for child in element if forward else reversed(element):
        yield from _with_tail(child, forward)
    if not forward:
        yield element.text or ""
