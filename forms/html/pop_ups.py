"""The labelled fields that a record keeps in a dialog of its own, which may stand anywhere on the page."""

from collections import Counter
from contextlib import suppress
from itertools import islice, takewhile

from lxml.etree import XPath
from lxml.html import HtmlElement

from .cells import wide_row_under
from .panels import FELLOWS, LEAST_FIELDS, labels_within
from .text import drop, text_of

DEEPEST_OPENER = 5  # levels within its record
_POINTERS = ("data-target", "data-bs-target", "href", "aria-controls", "popovertarget")
_DIALOGS = XPath(
    "(//dialog[@id] | //div[@id][@role='dialog' or @popover or contains(concat(' ', @class, ' '), ' modal ')])"
    "[not(.//input[not(@type='hidden')] | .//select | .//textarea)]"
)
_FRAME = XPath(".//button | .//h1 | .//h2 | .//h3 | .//h4 | .//h5 | .//*[contains(@class, 'header')][not(.//td)]")


def place_pop_ups(root: HtmlElement) -> None:
    """Puts each at the end of its record, or in a wide row under it, less its title and buttons."""
    dialogs = {one.get("id"): one for one in _DIALOGS(root) if labels_within(one) >= LEAST_FIELDS}
    openers: dict[HtmlElement, HtmlElement] = {}
    for control in root.iter("a", "button", "tr", "div", "span") if dialogs else ():
        for name in {control.get(pointer, "").removeprefix("#") for pointer in _POINTERS} & dialogs.keys():
            openers.setdefault(dialogs[name], control)
    kinds = Counter(dialog.get("class") for dialog in openers)
    holders = Counter(part for opener in openers.values() for part in opener.iterancestors())
    for dialog, opener in openers.items():
        own = [opener, *takewhile(lambda part: holders[part] == 1, islice(opener.iterancestors(), DEEPEST_OPENER))]
        record = next((part for part in own if part.tag in ("tr", "li")), own[-1])
        # A page's own dialogs, such as "Contact", are few, and are opened by links that stand alone.
        fellows = 0 if record.tag == "tr" else FELLOWS if text_of(record) == text_of(opener) else 1
        if kinds[dialog.get("class")] > fellows and dialog not in own:
            _place(dialog, record)


def _place(dialog: HtmlElement, record: HtmlElement) -> None:
    for part in _FRAME(dialog):
        if not labels_within(part):
            drop(part)
    with suppress(ValueError):  # as in `drop`, which would empty it
        dialog.drop_tree()
    dialog.attrib.clear()
    dialog.tag, dialog.tail = "div", None
    (wide_row_under(record) if record.tag == "tr" else record).append(dialog)
