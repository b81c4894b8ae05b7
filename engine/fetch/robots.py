"""What an answer to /robots.txt means, by RFC 9309.

Paths are compared as octets, since a site's addresses need not be UTF-8.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from ..base import limits
from ..base.errors import Blocked
from ..base.product import PRODUCT
from ..base.urls import target_of

KEEP_SECONDS = 24 * 3600
HOW_TO_LIFT = "--ignore-robots lifts this for a site that you run or have permission for"
# A lost colon or a misspelt "disallow" leaves no doubt about what the author wants.
_LINE = re.compile(rb"\s*(user[- ]?agent|allow|di[as]+l+[oa]w|crawl[- ]delay)(?:\s*:|\s)([^#]*)", re.IGNORECASE)
_AGENT = re.compile(rb"\*(?!\S)|\*?([a-z_-]+)")
_DELIMITERS = b"/?&=%"  # these mean something else when they are escaped


class Disallowed(Blocked):
    """robots.txt forbids this address. Others on the site may still be allowed."""


class _Rule(NamedTuple):
    length: int
    allows: bool
    pieces: list[bytes]  # those between the wildcards; the last must end the address

    @classmethod
    def of(cls, pattern: bytes, allows: bool) -> Self:
        pattern = _with_plain_query(re.sub(rb"^https?://[^/]*", b"", pattern))
        whole = pattern[:-1] if pattern.endswith(b"$") else pattern + b"*"
        return cls(len(_octets(pattern)), allows, [_octets(piece) for piece in whole.split(b"*")])

    def matches(self, target: bytes) -> bool:
        """Not by a regular expression, which a pattern with many wildcards would keep busy for ever."""
        first, *others = self.pieces
        if not others or not target.startswith(first):
            return target == first
        at = len(first)
        for piece in others[:-1]:
            if (at := target.find(piece, at)) < 0:
                return False
            at += len(piece)
        return target.endswith(others[-1], at)


@dataclass
class _Wishes:
    """What all the groups that name one robot ask of it."""

    rules: list[_Rule] = field(default_factory=list)
    delay: float = 0.0


class Robots:
    def __init__(self, url: str, status: int, body: bytes) -> None:
        if status >= 500:
            raise Blocked(f"{url} answers {status}, which forbids the whole site for now; {HOW_TO_LIFT}")
        wishes = _wishes_in(body if 200 <= status < 300 else b"")
        self._rules, self.crawl_delay = sorted(wishes.rules, reverse=True), wishes.delay

    def check(self, url: str) -> None:
        """The longest rule that matches decides, and of two as long the one that allows."""
        if not self._rules or (target := target_of(url).encode()) == b"/robots.txt":
            return
        spellings = {_octets(target), _octets(_with_plain_query(target))}
        if not next((rule.allows for rule in self._rules if any(map(rule.matches, spellings))), True):
            raise Disallowed(f"robots.txt forbids {url}; {HOW_TO_LIFT}")


def _wishes_in(body: bytes) -> _Wishes:
    ours = PRODUCT.encode()
    wishes: dict[bytes, _Wishes] = {}
    group: set[bytes] = set()
    latest: set[bytes] = set()  # a delay is for the robots just named, though it does not end their group
    previous, has_rules = b"", False
    for key, value in _lines(body):
        if key.startswith(b"user"):
            found = _AGENT.match(value.lower())
            named = {found[1] or b"*"} & {ours, b"*"} if found else set()
            group = named if has_rules else group | named
            latest = latest | named if previous.startswith(b"user") else named
            has_rules = False
            wishes |= {name: _Wishes() for name in named - wishes.keys()}
        elif key.startswith(b"crawl"):
            for name in latest if (seconds := re.match(rb"\d{0,9}\.?\d+", value[:20])) else ():
                wishes[name].delay = float(seconds[0] if seconds else 0)
        else:
            has_rules, latest = True, group
            for name in group if value else ():
                wishes[name].rules.append(_Rule.of(value, key == b"allow"))
        previous = key
    return wishes.get(ours) or wishes.get(b"*") or _Wishes()


def _lines(body: bytes) -> Iterator[tuple[bytes, bytes]]:
    if len(body) > limits.MAX_ROBOTS_BYTES:  # half a rule would forbid or allow more than its author meant
        body = body[: max(body.rfind(end, 0, limits.MAX_ROBOTS_BYTES + 1) for end in (b"\n", b"\r")) + 1]
    for line in body.removeprefix(BOM_UTF8).splitlines():
        if found := _LINE.match(line):
            yield found[1].lower(), found[2].strip()


def _octets(text: bytes) -> bytes:
    def unescaped(escape: re.Match[bytes]) -> bytes:
        octet = bytes([int(escape[1], 16)])
        return escape[0].upper() if octet in _DELIMITERS else octet

    return re.sub(rb"%([0-9a-fA-F]{2})", unescaped, text)


def _with_plain_query(text: bytes) -> bytes:
    """Within a query, a slash is a slash however it is spelt."""
    path, mark, query = text.partition(b"?")
    return path + mark + re.sub(rb"%2[fF]", b"/", query)
