"""Labelled fields that a record keeps in a tooltip, or in a template for its pop-up."""

import re
from copy import deepcopy
from itertools import islice

from lxml.etree import XPath
from lxml.html import HtmlElement
from lxml.html.builder import DIV, P

from .cells import wide_row_under
from .panels import LEAST_FIELDS, adds_fields, labels_within, opens_with_label
from .text import TOOLTIPS, fold

_HOLDERS = " | ".join(f"//@{name}" for name in (*TOOLTIPS, "data-title", "data-content", "data-bs-content"))
_TIPS = XPath(f"({_HOLDERS})[contains(., ':') or contains(., '：')]")
_LINE_END = re.compile(r"[\r\n]+|<br\s*/?>|</(?:p|div|li)>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


def place_tooltips(root: HtmlElement) -> None:
    """Puts each at the end of its record, or in a wide row under it."""
    for tip in _TIPS(root):
        lines = [line for part in _LINE_END.split(tip) if (line := fold(_TAG.sub("", part)))]
        if len(lines) >= LEAST_FIELDS and all(opens_with_label(f"{line} ") for line in lines):
            _place(DIV(*map(P, lines)), tip.getparent())
    for template in [one for one in root.iter("template") if labels_within(one) >= LEAST_FIELDS]:
        _place(DIV(*map(deepcopy, template)), template)


def _place(panel: HtmlElement, owner: HtmlElement) -> None:
    around = (owner, *islice(owner.iterancestors(), 4))
    row = next((one for one in around if one.tag == "tr" and len(one) > 1), None)
    item = next((one for one in around if one.tag in ("li", "div", "article", "dd")), None)
    record = item if row is None else row
    if record is not None and adds_fields(panel, record):
        (record if row is None else wide_row_under(row)).append(panel)
