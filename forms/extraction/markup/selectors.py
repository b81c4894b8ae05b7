"""Writes the CSS selectors that may find a list again on the site's other pages, and applies them or a user's."""

import re
from functools import lru_cache

from cssselect import SelectorError
from lxml import etree
from lxml.html import HtmlElement
from parsel import css2xpath

from .elements import steady_names

MOST_STEPS = 60  # of a selector, which is translated and applied by recursion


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


def shared_marks(elements: list[HtmlElement]) -> list[str]:
    """Endings for a selector that all the elements meet: a class of any kind, then the tags of their children."""
    names = set.intersection(*(set(element.get("class", "").split()) for element in elements))
    usable = sorted(name for name in names if re.fullmatch(r"[A-Za-z_][\w-]*", name, re.ASCII))
    children = ([tag_name(child) for child in element if isinstance(child.tag, str)] for element in elements)
    tags = sorted(set.intersection(*map(set, children)) - {"*"})
    marks = ["".join(f".{name}" for name in usable[:3]), "".join(f":has(> {tag})" for tag in tags[:3])]
    return list(filter(None, marks))


def contexts(parent: HtmlElement) -> list[str]:
    """Selectors for a list's parent, each ending in a combinator, from the most general to the most exact."""
    chain = [item for item in (parent, *parent.iterancestors()) if item.tag not in ("tbody", "thead", "html")]
    found: list[str] = []
    general = exact = ""
    for element in chain[:MOST_STEPS]:
        # A parser may or may not put a tbody between a table and its rows.
        joint = " " if element.tag == "table" else " > "
        anchors = [] if element.tag == "body" else list(filter(None, (_named(element), _identified(element))))
        found += [anchor + joint + general for anchor in anchors]
        general = (anchors[0] if anchors else tag_name(element)) + joint + general
        exact = _by_position(element) + joint + exact
    return [*(list(dict.fromkeys(found))[:3] or [general]), exact]


def without_inner_tables(context: str) -> str:
    """One of the `contexts`, in which each table stands for its own rows alone. Only a repaired page meets it."""
    return re.sub(r"(?<![\w.#-])(table[^ ]*) (?!>)", r"\1 > tbody > ", context)


def _by_position(element: HtmlElement) -> str:
    tag = tag_name(element)
    if tag in ("*", "body"):
        return tag
    return f"{tag}:nth-of-type({1 + len(list(element.itersiblings(tag, preceding=True)))})"


def select(root: HtmlElement, *selectors: str) -> list[HtmlElement]:
    """The elements that any of the selectors match, in page order."""
    found = compiled(*selectors)(root)
    return [item for item in found if isinstance(item, HtmlElement)] if isinstance(found, list) else []


def fellows(root: HtmlElement, selector: str) -> list[HtmlElement]:
    """The elements that the selector would match, if the class of its last step were any other."""
    found = re.fullmatch(r"([^/(,][^,]* )?([a-z][\w-]*)(?:\.[\w-]+)+", selector)
    return select(root, f"{found[1]}{'*' if found[1].endswith('> ') else found[2]}") if found and found[1] else []


@lru_cache(maxsize=512)
def compiled(*selectors: str) -> etree.XPath:
    """A selector is XPath if it starts with "/" or "(", and otherwise CSS."""
    try:
        path = etree.XPath(" | ".join(item if item.startswith(("/", "(")) else css2xpath(item) for item in selectors))
        path(etree.Element("html"))
    except (SelectorError, etree.XPathError, ValueError) as error:
        raise ValueError(f"{', '.join(selectors)!r} is not a valid selector: {error}") from None
    return path
