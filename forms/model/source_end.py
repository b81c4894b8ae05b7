"""How a page's source ends. Its tree does not show that, since a parser closes whatever was left open."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from lxml.html import HtmlElement
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from .messages import Hints

_CLOSING = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_HALF_TAG = re.compile(r"<[^<>]*\Z")
_ROW = re.compile(r"\s*<t(?:r|body|head)\b", re.IGNORECASE)
_MARK = "formdiver-end"


@dataclass(frozen=True)
class SourceEnd:
    is_closed: bool | None = True  # it has the end tag of a page; None for a fragment, which needs none
    left_open: tuple[str, ...] = ()  # the labels of the elements within which it stops, from the outermost

    def to_hints(self) -> Hints:
        return {} if self.is_closed else {"end": [self.is_closed, list(self.left_open)]}

    @classmethod
    def from_hints(cls, hints: Mapping[str, Any]) -> SourceEnd:
        is_closed, left_open = hints.get("end", (True, ()))
        return cls(is_closed, tuple(left_open))

    def stops_within(self, element: HtmlElement) -> bool:
        label = _label_of(element)
        return self.left_open.count(label) > sum(_label_of(outer) == label for outer in element.iterancestors())


def page_end(html: str) -> SourceEnd:
    is_closed = "</html>" in html[-100:] or _CLOSING.search(html, len(html) // 2) or _CLOSING.search(html)
    return SourceEnd() if is_closed else SourceEnd(False, _left_open(html))


def fragment_end(html: str) -> SourceEnd:
    if _ROW.match(html):
        return SourceEnd(None, tuple(label for label in _left_open(f"<table>{html}")[1:] if label != "tbody"))
    return SourceEnd(None, _left_open(html))


def _left_open(html: str) -> tuple[str, ...]:
    """A parser puts a comment wherever it stands. One that is swallowed shows that the source stops in a script."""
    marked = f"{_HALF_TAG.sub('', html)}<!--{_MARK}-->"
    root = LexborHTMLParser(marked, options=LexborDocumentOptions.WO_EVENTS).root
    comments = (node for node in (root.traverse(include_text=True) if root else ()) if node.is_comment_node)
    node, labels = next((node for node in comments if node.comment_content == _MARK), None), []
    while node is not None and (node := node.parent) is not None and node.tag not in ("body", "head", "html"):
        labels.append(_label(node.tag or "", node.attributes.get("class")))
    return tuple(reversed(labels))


def _label_of(element: HtmlElement) -> str:
    return _label(str(element.tag), element.get("class"))


def _label(tag: str, classes: str | None) -> str:
    return ".".join([tag, *(classes or "").split()])
