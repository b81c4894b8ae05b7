"""Names that a page gives to values without showing them: in attributes, or by the icon before each."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice

from lxml.html import HtmlElement

from ...html.text import Visibility, fold, text_of, visibility
from ...words import fields
from ..markup.elements import is_ligature, name_words, shows_only
from ..markup.runs import TextRun
from ..markup.tables import grid, header_of, rows_of, table_of
from ..markup.values import Layout, Value, values_of
from ..texts.kinds import has_words, is_action, is_label
from .naming import lead_name

_NAMING = ("data-label", "data-title", "data-th", "aria-label", "title", "alt", "data-field")
_ICON_TAGS = ("i", "svg", "img", "span", "mat-icon")
_REACH = 3  # elements around a value that may hold nothing else


def hints_of(records: Sequence[list[TextRun]], layout: Layout) -> dict[str, str]:
    """By path, where the records agree on it while the values differ."""
    seen: dict[str, list[Value]] = defaultdict(list)
    for runs in records:
        for value in values_of(runs, layout.parts):
            if has_words(value.text):
                seen[value.place.path].append(value)
    found = {}
    for path, values in seen.items():
        hint, count = Counter(map(_hint, values)).most_common(1)[0]
        if hint and count >= max(2, 0.9 * len(values)) and len({value.text for value in values}) > 1:
            found[path] = hint
    return found


def header_hints(row: HtmlElement) -> dict[str, str]:
    """For the columns over this row whose header is only a picture, an icon or a button."""
    table = table_of(row)
    header = None if table is None else header_of(table, rows_of(table))
    found = {}
    for number, cell in enumerate(next(grid(header.rows[-1:]), []) if header else (), 1):
        inner = () if cell is None else (one for one in cell.iter("*") if one.get("type") != "checkbox")
        said = (one.get(name, "") for one in inner for name in ("alt", "aria-label", "title", "value"))
        names = (re.sub(r"(?i)^(?:sort|order)(?:ed)? by ", "", fold(text)) for text in said)
        if name := next((name for name in names if is_label(name) and not is_action(name)), ""):
            found[f"[column {number}]"] = name
    return found


def _hint(value: Value) -> str:
    element = value.place.element
    around = [] if element is None else [element, *islice(element.iterancestors(), _REACH - 1)]
    own = [one for one in around if shows_only(one, value.text)]
    labels = (label for one in own for label in (*one[:1], one.getprevious()) if label is not None)
    spoken = (text_of(label) for label in labels if visibility(label) is Visibility.SPOKEN)
    if name := next((name for text in spoken if (name := lead_name(text))), ""):
        return name
    icons = [icon for one in own for icon in _icons_before(one)]
    for one in (*own, *icons):
        if "author" in one.get("rel", "").split():
            return "author"
        names = (fold(one.get(attribute, "")).rstrip(":： ") for attribute in _NAMING)
        if name := next((name for name in names if _is_name(name, one)), ""):
            return name
    words = (word for icon in icons for word in name_words(f"{icon.get('class', '')} {icon.text or ''}"))
    return next((fields.ICONS[word] for word in words if word in fields.ICONS), "")


def _is_name(text: str, element: HtmlElement) -> bool:
    """A link's tooltip says what a click does."""
    if not is_label(text) or text.count(" ") > 2 or element.tag in ("a", "button"):
        return False
    return not is_action(text.split()[0]) and not any(map(str.isdigit, text))


def _icons_before(element: HtmlElement) -> list[HtmlElement]:
    first = element[0] if len(element) and not (element.text or "").strip() else None
    near = (one for one in (first, element.getprevious()) if one is not None and one.tag in _ICON_TAGS)
    bare = (one for one in near if one is first or not (one.tail or "").strip())
    return [one for one in bare if one.tag == "svg" or is_ligature(one) or not one.text_content().strip()]
