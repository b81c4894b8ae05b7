"""A request and the page that answers it, whichever way they travelled."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, TypedDict

Headers = tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True)
class Request:
    url: str  # already percent-encoded: it is sent as it stands
    method: str = "GET"
    body: bytes | None = None
    headers: Headers = ()

    def __str__(self) -> str:
        return f"{self.method} {self.url}"

    def to_data(self) -> dict[str, Any]:
        body = None if self.body is None else self.body.decode("latin-1")
        return {"url": self.url, "method": self.method, "body": body, "headers": [list(pair) for pair in self.headers]}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Request:
        body = None if data["body"] is None else data["body"].encode("latin-1")
        return cls(data["url"], data["method"], body, tuple((name, value) for name, value in data["headers"]))


class Hints(TypedDict, total=False):
    """What the fetcher knows and the body does not show. It is JSON as it stands, so that a capture can keep it."""

    more: bool  # whether a further page exists, where the fetcher pages by its own means
    next: dict[str, Any] | None  # that page's request
    cumulative: bool  # the page still shows the rows of the pages before it
    menus: dict[str, list[list[str]]]  # the values and labels that a script gave to dependent menus
    layout: dict[str, Any]  # how to read a JSON body
    encoding: str  # in which the forms of a rendered page are sent
    end: list[Any]  # how the source of a rendered page's rows ended, unless with a page's end tags (SourceEnd)
    data: list[str]  # the JSON behind a rendered page, where a recipe may take columns from it
    cut: bool  # the body is the whole part of a reply that kept breaking off
    folded: bool  # some groups of its rows are still shut
    undecodable: str  # the charset in which some bytes behind a rendered page did not decode
    concealed: list[list[str]]  # what the site's style sheet hides among the records (Concealed)
    robots: str  # the X-Robots-Tag header
    unsaved: bool  # a HAR file has the request without its answer


@dataclass(frozen=True, slots=True)
class Page:
    request: Request
    url: str  # after redirects
    status: int
    content_type: str
    body: bytes
    rendered: bool = False  # the body is a snapshot of a browser's document, in UTF-8
    hints: Hints = field(default_factory=lambda: Hints())
    condition: Headers = ()  # with which a GET of its address asks whether it has changed
