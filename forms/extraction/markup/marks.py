"""What tells like elements apart, so that a value keeps its path when an optional one before it is missing."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from itertools import islice
from zlib import crc32

from lxml.html import HtmlElement

from ...html.text import Visibility, text_of, visibility
from ...words.fields import FIELD_NOUNS
from ..texts.kinds import has_words, is_label
from .elements import name_words, steady_names, step

MOST_FIELDS = 20
_NAMING = ("data-label", "data-th", "data-title", "data-field", "data-testid", "data-test", "data-qa", "data-cy")

Family = list[list[HtmlElement]]  # the like siblings in each record


def marked_step(element: HtmlElement, marks: Set[str]) -> str:
    own = (_given_name(element), caption_of(element), *element.get("class", "").split(), _look(element))
    return next(filter(marks.__contains__, (f"{element.tag!s}.{mark}" for mark in own)), "") or step(element)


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
    return {
        f"{family[0][0].tag!s}.{mark}" for family in several for mark in next(filter(None, _rival_marks(family)), ())
    }


def _rival_marks(family: Family) -> Iterator[set[str]]:
    yield _borne_out(family, [list(map(_given_name, members)) for members in family])
    yield _borne_out(family, [list(map(caption_of, members)) for members in family])
    shared = set.intersection(*(set(one.classes) for members in family for one in members))
    classes = _borne_out(family, [[_further_class(one, shared) for one in members] for members in family])
    if 2 * sum(not FIELD_NOUNS.isdisjoint(name_words(name)) for name in classes) >= len(classes):
        yield classes
    if len(set(map(len, family))) > 1:  # a new style sheet changes looks, so positions are better while they hold
        yield classes
        yield _borne_out(family, [list(map(_look, members)) for members in family])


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
    fields = {mark for mark in texts if varied <= company[mark] and (mark in varied or len(set(texts[mark])) > 1)}
    return fields - {""} if len(varied & fields) > 1 and len(texts) <= MOST_FIELDS else set()


def _count_up(marks: list[str]) -> bool:
    numbers = [int(found[0]) if (found := re.search(r"\d+$", mark)) else -9 for mark in marks]
    return numbers[0] in (0, 1) and numbers == list(range(numbers[0], numbers[0] + len(marks)))


def _given_name(element: HtmlElement) -> str:
    """In an attribute, or in a label before it that only screen readers say."""
    name = next(filter(None, map(element.get, _NAMING)), "")
    if not name and (label := element.getprevious()) is not None and label.get("class"):
        name = text_of(label) if visibility(label) is Visibility.SPOKEN else ""
    return "-".join(re.findall(r"[^\W_]+", name)) if 0 < len(name) < 40 else ""


def caption_of(tile: HtmlElement) -> str:
    """The words after a tile's one value, as "bed" in "<b>2</b> beds", less a plural's ending."""
    has_two = len(tile) == 2 or (len(tile) == 1 and bool((tile[0].tail or "").strip()))
    if not has_two or tile.find("a") is not None or (tile.text or "").strip():
        return ""
    texts = [text for piece in islice(tile.itertext(), 7) if (text := piece.strip())]
    is_caption = len(texts) == 2 and len(texts[1]) < 25 and is_label(texts[1]) and not re.search(r"\d", texts[1])
    return "-".join(["of", *re.findall(r"[^\W_]+", texts[1].removesuffix("s"))]) if is_caption else ""


def _further_class(element: HtmlElement, shared: set[str]) -> str:
    return next((name for name in steady_names(element.get("class", "")) if name not in shared), "")


def _look(element: HtmlElement) -> str:
    """Stands for all of its classes, which may say nothing but how it is drawn."""
    names = element.get("class", "")
    return names and f"{step(element).partition('.')[2]}-{crc32(names.encode(errors='replace')) % 100_000:05}".lstrip(
        "-"
    )
