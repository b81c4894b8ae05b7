"""Values that prove a session, and where the page got them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from ..model import Page, Request
from .data import Path, name_of, text_in
from .slots import Slots

_TOKEN = re.compile(r"(?:\w+ )?((?=\S*\d|\S{20})[\w+/=.:|~%-]{8,})")  # after a scheme such as "Bearer"
_TOKEN_NAME = re.compile(r"token|csrf|xsrf|nonce|session|auth|ticket|key$|^sid$")
_USUAL_HEADERS = frozenset("accept acceptlanguage contenttype origin referer useragent".split())
_LEAD = 24


@dataclass
class Token:
    prefix: str
    value: str
    cookie: str | None = None
    source: Request | None = None  # its reply holds the token after `lead`
    lead: str = ""

    def current(self, cookies: Mapping[str, str]) -> str:
        return self.prefix + (unquote(cookies.get(self.cookie, self.value)) if self.cookie else self.value)

    def read_from(self, reply: Page) -> None:
        if self.lead and (found := re.search(re.escape(self.lead) + r"([\w+/=.:|~%-]{8,})", _unescaped(reply))):
            self.value = found[1]


def _unescaped(page: Page) -> str:
    return text_in(page).replace("\\/", "/")


def find_tokens(
    request: Slots, typed: Sequence[str], cookies: Mapping[str, str], replies: Sequence[Page]
) -> Iterator[tuple[Path, Token]]:
    """`replies` are those that came before the request, the latest last."""
    for slot, value in request.values.items():
        found = isinstance(value, str) and name_of(slot) not in _USUAL_HEADERS and _TOKEN.fullmatch(value)
        if not found or slot[0] == "path" or any(found[1] in text for text in typed):
            continue
        token = Token(value[: found.start(1)], found[1])
        token.cookie = next((name for name, held in cookies.items() if unquote(held) == token.value), None)
        if not token.cookie and slot[0] != "headers" and not _TOKEN_NAME.search(name_of(slot)):
            continue
        for reply in reversed(replies):
            before, has_it, _ = _unescaped(reply).partition(token.value)
            if has_it or (token.cookie and reply is replies[0]):  # a cookie comes with the page, if not with data
                token.source, token.lead = reply.request, before[-_LEAD:] if has_it else ""
                break
        yield slot, token
