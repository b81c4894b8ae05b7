"""What tells like elements apart, so that a value keeps its path when an optional one before it is missing."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Set
from functools import lru_cache
from itertools import islice
from zlib import crc32

from lxml.html import HtmlElement

from ...html.text import Visibility, text_of, visibility
from ...words.fields import FIELD_NOUNS
from ..texts.kinds import has_words, is_label
from .elements import is_icon, name_words, steady_names, step

MOST_FIELDS = 20
_NAMING = ("data-label", "data-th", "data-title", "data-field", "data-testid", "data-test", "data-qa", "title")
_LEAD = re.compile(r"\s*((?:[A-Za-z]+ ){1,3}?|[\u4e00-\u9fff]{2,6} ?)(?:[(（#$£€]?\d|[A-Z][a-z]+\.? \d|\s*$)")

Family = list[list[HtmlElement]]  # the like siblings in each record
Marker = Callable[[HtmlElement], str]


def _given_name(element: HtmlElement) -> str:
    """In an attribute, or in a label before it that only screen readers say."""
    name = next(filter(None, map(element.get, _NAMING)), "")
    if not name and (label := element.getprevious()) is not None and label.get("class"):
        name = text_of(label) if visibility(label) is Visibility.SPOKEN else ""
    return name if len(name) < 40 else ""


def _caption(tile: HtmlElement) -> str:
    """The words after a tile's one value, as "bed" in "<b>2</b> beds", less a plural's ending."""
    has_two = len(tile) == 2 or (len(tile) == 1 and bool((tile[0].tail or "").strip()))
    if not has_two or tile.find("a") is not None or (tile.text or "").strip():
        return ""
    texts = [text for piece in islice(tile.itertext(), 7) if (text := piece.strip())]
    is_caption = len(texts) == 2 and len(texts[1]) < 25 and is_label(texts[1]) and not re.search(r"\d", texts[1])
    caption = texts[1] if is_caption else ""
    return caption if caption.endswith(("us", "ss")) else caption.removesuffix("s")


def _icon(element: HtmlElement) -> str:
    icon = element[0] if len(element) and not (element.text or "").strip() else None
    if icon is None or not is_icon(icon):
        return ""
    named = (name for name in icon.get("class", "").split() if "-" in name and not re.search(r"\d|-fw$", name))
    return (icon.text or "").strip() or max(named, key=len, default="").partition("-")[2]


def _lead(element: HtmlElement) -> str:
    """The words before a figure or a date."""
    found = _LEAD.match(element.text or "")
    return found[1] if found and (len(element) or found[0].strip() != found[1].strip()) else ""


def _destination(element: HtmlElement) -> str:
    """The first folder or the script of a link."""
    found = re.match(r"(?:\w*:?//[^/]*)?[./]*([A-Za-z_-]+)(?:/|(?:\.\w+)?\?)", element.get("href", ""))
    return found[1] if found else ""


def _look(element: HtmlElement) -> str:
    """Stands for all of its classes, which may say nothing but how it is drawn."""
    names = element.get("class", "")
    return names and f"{step(element).partition('.')[2]} {crc32(names.encode(errors='replace')) % 100_000:05}"


# By the prefix that a mark has in a path. A bare mark is one of the element's own classes.
_MARKERS: dict[str, Marker] = {
    "as": _given_name,
    "of": _caption,
    "by": _icon,
    "on": _lead,
    "to": _destination,
    "in": _look,
}


def _mark(element: HtmlElement, prefix: str) -> str:
    words = re.findall(r"[^\W_]+", _MARKERS[prefix](element))
    return f"{element.tag!s}.{prefix}-{'-'.join(words)}" if words else ""


@lru_cache(maxsize=64)
def stepper(marks: frozenset[str]) -> Marker:
    """Gives an element's step in a path. Only the kinds of mark that its tag has are looked for."""
    prefixes: dict[object, set[str]] = defaultdict(set)
    for tag, _, name in (mark.partition(".") for mark in marks):
        prefixes[tag] |= _MARKERS.keys() & {name.partition("-")[0]}
    ordered = {tag: sorted(own) for tag, own in prefixes.items()}

    def marked_step(element: HtmlElement) -> str:
        if element.tag not in ordered:
            return step(element)
        own = [_mark(element, prefix) for prefix in ordered[element.tag]]
        own += (f"{element.tag!s}.{name}" for name in element.get("class", "").split())
        return next(filter(marks.__contains__, own), "") or step(element)

    return marked_step if marks else step


def is_captioned(tile: HtmlElement, marks: Set[str]) -> bool:
    return bool(marks) and _mark(tile, "of") in marks


def learn_marks(records: Iterable[HtmlElement]) -> set[str]:
    families: dict[tuple[str, str], Family] = defaultdict(list)
    for parent in (one for record in records for one in record.iter("*") if len(one) and one.tag != "tr"):
        siblings: dict[str, list[HtmlElement]] = defaultdict(list)
        for child in parent.iterchildren("*"):
            if (child.text or len(child)) and not has_words(child.tail or ""):
                siblings[step(child)].append(child)
        for name, members in siblings.items():
            families[step(parent), name].append(members)
    several = (family for family in families.values() if max(map(len, family)) > 1)
    return {mark for family in several for mark in next(filter(None, _rival_marks(family)), ())}


def _rival_marks(family: Family) -> Iterator[set[str]]:
    """Positions do while no record lacks a member, and they outlast a new style sheet or a new wording."""

    def by(prefix: str) -> set[str]:
        return _borne_out(family, [[_mark(one, prefix) for one in members] for members in family])

    yield from map(by, ("as", "of"))
    shared = set.intersection(*(set(one.classes) for members in family for one in members))
    classes = _borne_out(family, [[_further_class(one, shared) for one in members] for members in family])
    if 2 * sum(not FIELD_NOUNS.isdisjoint(name_words(name.partition(".")[2])) for name in classes) >= len(classes):
        yield classes
    if len(set(map(len, family))) > 1:
        yield classes
        yield from map(by, ("by", "on", "to", "in"))


def _further_class(element: HtmlElement, shared: set[str]) -> str:
    names = (name for name in steady_names(element.get("class", "")) if name not in shared)
    return next((f"{element.tag!s}.{name}" for name in names), "")


def _borne_out(family: Family, marks: list[list[str]]) -> set[str]:
    """A mark may instead stand for a position in a list, or for its element's value, as a state's colour does."""
    if any(len(set(own)) < len(own) for own in marks) or all(map(_count_up, marks)):
        return set()
    texts: dict[str, list[str]] = defaultdict(list)
    company: dict[str, set[str]] = defaultdict(set)
    for members, own in zip(family, marks, strict=True):
        for member, mark in zip(members, own, strict=True):
            texts[mark].append(text_of(member))
            company[mark].update(own)
    varied = {mark for mark, own in texts.items() if len(set(own)) > 1 and len(own) >= len(family) / 4}
    fields = {mark for mark, own in texts.items() if varied <= company[mark] and len(set(own)) > 1}
    fields -= {  # two that take turns in one place
        mark
        for mark in fields
        for other in texts.keys() - company[mark]
        if len(texts[mark]) + len(texts[other]) == len(family)
    }
    return fields - {""} if len(varied & fields) > 1 and len(texts) <= MOST_FIELDS else set()


def _count_up(marks: list[str]) -> bool:
    numbers = [int(found[0]) if (found := re.search(r"\d{1,5}$", mark)) else -9 for mark in marks]
    return numbers[0] in (0, 1) and numbers == list(range(numbers[0], numbers[0] + len(marks)))
