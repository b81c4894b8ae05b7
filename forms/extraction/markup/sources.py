"""A record's values, each under its source, which says where in the record it stood.

A source is a table's "[Header]", a "Label:", or else a path such as "div.meta > span[2]".
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, islice, takewhile

from lxml.html import HtmlElement

from ...html.text import BLOCK_TAGS, fold, lies_in
from ..texts.kinds import has_words
from .date_blocks import with_dates
from .elements import EMPHASIS_TAGS
from .instants import instant_of
from .runs import BODY, TextRun, stem, with_bodies
from .values import COLONS, GLUE, Layout, Value, pieces_of, values_of

LINK = " @href"
IMAGE = " @src"
INSTANT = " {instant}"  # the full date behind one such as "3 days ago"
ASIDE = " {aside}"  # what is set off after a labelled value
OPENER = " > (opener)"  # a link such as "Details" after the value in a cell
HEADING = "(heading)"  # the source of the heading that a record stands under
SECTION = "(section)"  # and of the heading above several of those
HEADINGS = {HEADING: "group", SECTION: "section"}  # with the names of their columns

Sources = dict[str, str]  # a record's values by source, in page order


def texts_of(sources: Sources) -> Sources:
    return {source: text for source, text in sources.items() if not source.endswith((LINK, IMAGE))}


def site_name(source: str) -> str:
    """The header or label of a source, or "" if it has only a path."""
    if source.startswith("[") and source.endswith("]") and "] > " not in source and not source.startswith("[column "):
        return source[1:-1].lstrip("_")
    return source[:-1].lstrip("_") if source.endswith(":") else ""


@lru_cache(maxsize=4096)
def repeated_form(source: str) -> str:
    """The form in which a column lists a source that stands for any number of like elements."""
    path, at, attribute = source.partition(" @")
    return f"{stem(path)}[*]{at}{attribute}"


def outline(source: str) -> str:
    """The source with tags alone, which stays when a class name shows a record's kind or state."""
    path, at, attribute = source.partition(" @")
    if path.endswith(":") or path.startswith("["):
        return source
    tags = (name.partition(".")[0] for name in stem(path).split(" > "))
    return " > ".join(tag for tag in tags if tag not in EMPHASIS_TAGS) + at + attribute


def sources_of(runs: list[TextRun], layout: Layout) -> Sources:
    values = _pieces(runs, layout)
    sources: Sources = {}
    counts: dict[str, int] = {}
    position = 0
    while position < len(values):
        value = values[position]
        position += 1
        if value.place.path.endswith(BODY):
            sources[value.place.path] = f"{sources.get(value.place.path, '')} {value.text}".lstrip()
        elif value.is_label:
            named = _named_by(value, values, position)
            if named and not _is_one_text(value, named[0]) and _sequel(value, named[0]) in layout.sequels:
                continue  # its value is blank
            position += len(named)
            own = _without_asides(named)
            _add_labelled(sources, value.text, own)
            if asides := [one.text for one in named[len(own) :] if one.text]:
                sources[f"{value.text}:{ASIDE}"] = "; ".join(asides)
        elif value.image:
            sources[value.place.path + IMAGE] = value.image
        elif has_words(value.text) or value.link or (value.text and (value.is_part or value.text == value.raw.strip())):
            path = value.place.path
            counts[path] = count = counts.get(path, 0) + 1
            source = path if count == 1 else f"{path}:{count}"
            _add(sources, source, value.text, value.link)
            _add(sources, source + INSTANT, instant_of(value.place.element, value.text), "")
    return sources


def _pieces(runs: list[TextRun], layout: Layout) -> list[Value]:
    if layout.dates:
        runs = with_dates(runs, layout.dates)
    if layout.bodies:
        runs = with_bodies(runs, layout.bodies, layout.embeds)
    return [piece for value in values_of(runs, layout.parts) for piece in pieces_of(value, layout)]


def sequels_in(runs: list[TextRun], layout: Layout) -> set[str]:
    """The elements that come after a label and the value in its block, and so are fields of their own."""
    values = _pieces(runs, layout)
    return {
        _sequel(label, after)
        for label, value, after in zip(values, values[1:], values[2:], strict=False)
        if label.is_label and not value.is_label and not after.is_label and _is_apart(label, value, after)
        if label.line == value.line or _encloses(label, value, after)
    }


def _encloses(label: Value, value: Value, after: Value) -> bool:
    holder = [block for block in [_block_of(label.place.element)] if block is not None]
    return lies_in(value.place.element, holder) and not lies_in(after.place.element, holder)


def _is_one_text(label: Value, value: Value) -> bool:
    return label.place is value.place and label.line == value.line


def _is_apart(label: Value, value: Value, after: Value) -> bool:
    if _is_one_text(label, value):
        return not _is_one_text(label, after)
    if after.line == value.line:
        return after.is_part and stem(after.place.path) != stem(value.place.path)
    return _block_of(after.place.element) not in (None, _block_of(value.place.element))


def _sequel(label: Value, after: Value) -> str:
    return f"{label.text}: {'+ ' * (after.line == label.line)}{stem(after.place.path)}"


def _named_by(label: Value, values: list[Value], start: int) -> list[Value]:
    """The values that a label names: the rest of its line, else the element or the line after it."""
    end = next((index for index in range(start, len(values)) if values[index].is_label), len(values))
    following = values[start:end]
    if following and following[0].is_part and lies_in(label.place.element, both := _own(following[0])):
        return _first_field(list(takewhile(lambda value: lies_in(value.place.element, both), following)))
    if not following or following[0].line == label.line:
        return _first_field(following)
    holder = _block_of(label.place.element)
    if holder is not None and holder.tag in ("dt", "th", "td") and not lies_in(following[0].place.element, [holder]):
        cells = _described(holder)
        return list(takewhile(lambda value: lies_in(value.place.element, cells), following))
    beside = holder is not None and lies_in(following[0].place.element, [holder, *islice(_after(holder), 1)])
    first = following[0].place.path
    if beside and not (holder is not None and holder.tag == "li" and not lies_in(following[0].place.element, [holder])):
        box = None if holder is None else next(_after(holder), None)
        is_listed = " > li" in first or (box is not None and len(box) > 1 and box.getnext() is None)
        items = [value for value in following if is_listed and stem(value.place.path) == stem(first)]
        return items if items == following[: len(items)] and items else _first_field(following)
    return _first_field(following) if holder is None else []


def _own(value: Value) -> list[HtmlElement]:
    return [] if value.place.element is None else [value.place.element]


def _without_asides(named: list[Value]) -> list[Value]:
    """A badge after a value, or a line of small print under it, is no part of it."""

    def is_aside(value: Value) -> bool:
        is_small = value.place.element is not None and value.place.element.tag == "small"
        return value.place.is_badge or (is_small and value.line != named[0].line)

    own = list(takewhile(lambda value: not is_aside(value), named)) if len(named) > 1 else named
    is_last = all(is_aside(value) or not value.text for value in named[len(own) :])
    return own if is_last and any(value.text for value in own) else named


def _first_field(values: list[Value]) -> list[Value]:
    named: list[Value] = []
    for value in values:
        first = next((item for item in named if item.text), None)
        if value.line != values[0].line or value.image:
            break
        if first and value.text and stem(value.place.path) != stem(first.place.path):
            break
        if first and value.text and not value.is_part:
            break
        named.append(value)
    return named


def _block_of(element: HtmlElement | None) -> HtmlElement | None:
    while element is not None and element.tag not in BLOCK_TAGS:
        element = element.getparent()
    return element


def _after(label: HtmlElement, *tags: str) -> Iterator[HtmlElement]:
    """Its later siblings, less one that only holds its colon."""
    return (one for one in label.itersiblings(*tags or "*") if len(one) > 1 or one.text_content().strip() not in COLONS)


def _described(term: HtmlElement) -> list[HtmlElement]:
    cells: list[HtmlElement] = []
    for sibling in _after(term, "dt", "dd", "th", "td"):
        if sibling.tag in ("dt", "th") or (cells and sibling.tag == "td"):
            break
        cells.append(sibling)
    return cells


def _rejoined(first: Value, *others: Value) -> str:
    return first.raw + "".join(value.joint + value.raw for value in others)


def _add_labelled(sources: Sources, label: str, named: list[Value]) -> None:
    shown = [value for value in named if value.raw]
    if len(shown) == 1:
        text = shown[0].text.removesuffix(" :")
    else:
        lines = (_rejoined(*line) for _, line in groupby(shown, lambda value: value.line))
        text = fold(" ".join(lines)).strip(GLUE)
    source = f"{label}:"
    if text and sources.get(source, text) != text:
        text = sources[source] if f"; {text}; " in f"; {sources[source]}; " else f"{sources[source]}; {text}"
    links = (value.link for value in named if value.is_linked or (value.link and value.link not in sources.values()))
    _add(sources, source, text, next(links, ""))
    if len(shown) == 1:
        _add(sources, source + INSTANT, instant_of(shown[0].place.element, text), "")
    if image := next((value.image for value in named if value.image), ""):
        sources[source + IMAGE] = image


def _add(sources: Sources, source: str, text: str, link: str) -> None:
    if text:
        sources[source] = text
    if link:
        sources[source + LINK] = link
