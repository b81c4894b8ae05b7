"""Results that come hidden, for the page's own script to show: once it has dressed them, or on "Show all"."""

from itertools import islice

from lxml.etree import XPath
from lxml.html import HtmlElement

from .text import UNSEEN_TAGS, is_hidden, reveal, text_of

_IS_COVERED = XPath("boolean(ancestor-or-self::*[@id][@hidden or contains(@style, 'none')])")
_DATA_TABLES = "//table[(tr|*/tr)[th[2]]][(tr|*/tr)[td[2]]]"  # with a header and a row
_CONTROLS = (
    "boolean(//*[@href=concat('#', $id) or @aria-controls=$id or @data-target=concat('#', $id)"
    " or @data-bs-target=concat('#', $id) or contains(@onclick, $id)])"
)
_HIDDEN_PARTS = XPath(
    "//*[@hidden or contains(@style, 'none')][self::tr or self::li or self::tbody or self::ul or self::div][*]"
)
_HEADER = XPath("self::table/descendant::tr[1][th[2]]")


def lift_curtains(root: HtmlElement) -> None:
    """For a page whose scripts have not run."""
    _show_rest(root)
    _show_table(root)


def _show_rest(root: HtmlElement) -> None:
    holders = dict.fromkeys(next(part.iterancestors()) for part in _HIDDEN_PARTS(root) if is_hidden(part))
    for part in [part for holder in holders for part in _rest_in(holder)]:
        is_tab = part.get("role") == "tabpanel" or (part.get("id") and root.xpath(_CONTROLS, id=part.get("id", "")))
        if not is_tab:
            reveal(part)


def _rest_in(holder: HtmlElement) -> list[HtmlElement]:
    """What holds several further items, made like the shown ones and after them all. Decoys lie among them."""
    parts = list(holder.iterchildren("*"))
    hidden = [one for one in parts if is_hidden(one) and one.tag not in UNSEEN_TAGS]
    shown = [one for one in parts if not is_hidden(one)]
    shown += [item for one in shown if one.tag == hidden[0].tag for item in one.iterchildren("*")]
    makes = {*map(_make_of, shown), *(("tr", False, *["td"] * len(row)) for row in _HEADER(holder))} - {()}
    items = {part: own for part in hidden if (own := _items_in(part, makes))}
    texts = [text_of(item) for own in items.values() for item in own]
    if len(texts) < 2 or len(set(texts) - set(map(text_of, shown))) < len(texts) or "{" in "".join(texts):
        return []
    after = next(iter(items)).itersiblings("*")
    return [] if any(not is_hidden(one) and _items_in(one, makes) for one in after) else list(items)


def _items_in(part: HtmlElement, makes: set[tuple[object, ...]]) -> list[HtmlElement]:
    if part.tag in ("tr", "li") or (part.tag == "div" and _make_of(part) in makes):
        return [part] if _make_of(part) in makes else []
    items = list(part.iterchildren("*"))
    return items if all(_make_of(item) in makes for item in items) else []


def _make_of(item: HtmlElement) -> tuple[object, ...]:
    """Empty for what is no record: a menu's entry or a facet's value has one text, and at most a count."""
    values = (text for text in item.itertext() if (bare := text.strip().strip("()（）")) and not bare.isdecimal())
    if (item.tag == "div" and not item.get("class")) or not any(islice(values, 1, None)):
        return ()
    return item.tag, item.tag == "div" and item.get("class"), *(child.tag for child in item.iterchildren("*"))


def _show_table(root: HtmlElement) -> None:
    """A hidden table beside a shown one is its twin, or another view."""
    if not any(map(_IS_COVERED, root.iter("table"))):
        return
    covers = [[one for one in (table, *table.iterancestors()) if is_hidden(one)] for table in root.xpath(_DATA_TABLES)]
    if len(covers) == 1 and len(covers[0]) == 1 and _is_left_to_script(covers[0][0], root):
        reveal(covers[0][0])


def _is_left_to_script(cover: HtmlElement, root: HtmlElement) -> bool:
    """What a control opens is a tab or a dialog, and waits for the visitor."""
    name = cover.get("id")
    if not name or cover.get("role") in ("dialog", "tabpanel") or root.xpath(_CONTROLS, id=name):
        return False
    forms = (f"{before}{name}{quote}" for quote in "'\"" for before in (quote, "#"))
    scripts = " ".join(script.text or "" for script in root.iter("script"))
    return any(form in scripts for form in forms)
