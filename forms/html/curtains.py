"""A table of results that comes hidden, for the page's own script to show once it has dressed it."""

from lxml.etree import XPath
from lxml.html import HtmlElement

from .text import is_hidden, reveal

_IS_COVERED = XPath("boolean(ancestor-or-self::*[@id][@hidden or contains(@style, 'none')])")
_DATA_TABLES = "//table[(tr|*/tr)[th[2]]][(tr|*/tr)[td[2]]]"  # with a header and a row
_CONTROLS = (
    "boolean(//*[@href=concat('#', $id) or @aria-controls=$id or @data-target=concat('#', $id)"
    " or @data-bs-target=concat('#', $id) or contains(@onclick, $id)])"
)


def lift_curtains(root: HtmlElement) -> None:
    """For a page whose scripts have not run. A hidden table beside a shown one is its twin, or another view."""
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
