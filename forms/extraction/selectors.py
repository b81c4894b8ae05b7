"""Writes the CSS selectors that may find a list again on the site's other pages."""

from __future__ import annotations

import re

from lxml.html import HtmlElement

from .markup import steady_names


def tag_name(element: HtmlElement) -> str:
    return str(element.tag) if re.fullmatch(r"[a-z][a-z0-9-]*", str(element.tag)) else "*"


def _named(element: HtmlElement) -> str:
    """The element by class, which its like share, or else by id; "" if it has neither."""
    if names := steady_names(element.get("class", "")):
        return f"{tag_name(element)}.{names[0]}"
    return _identified(element)


def _identified(element: HtmlElement) -> str:
    name = element.get("id", "")
    steady = re.fullmatch(r"[A-Za-z_][\w-]*", name, re.ASCII) and not re.search(r"\d{3}|[-_]\d+$|\d[a-f]\d", name)
    return f"{tag_name(element)}#{name}" if steady else ""


def contexts(parent: HtmlElement) -> list[str]:
    """Selectors for a list's parent, each ending in a combinator, from the most general to the most exact."""
    chain = [item for item in (parent, *parent.iterancestors()) if item.tag not in ("tbody", "thead", "html")]
    found: list[str] = []
    general = exact = ""
    for depth, element in enumerate(chain):
        # A parser may or may not put a tbody between a table and its rows.
        joint = " " if element.tag == "table" else " > "
        name = _named(element) if element.tag != "body" else ""
        if depth < 8 and (identified := _identified(element)) and element.tag != "body" and len(found) < 3:
            found.append(identified + joint + general)
        general = (name or tag_name(element)) + joint + general
        if (name and len(found) < 3) or (element.tag == "body" and not found):
            found.insert(
                len(found) - (found[-1:] == [_identified(element) + joint + general[len(name + joint) :]]), general
            )
        position = 1 + len(list(element.itersiblings(str(element.tag), preceding=True)))
        exact = ("*" if tag_name(element) == "*" else f"{tag_name(element)}:nth-of-type({position})") + joint + exact
    return list(dict.fromkeys([*found, exact]))
