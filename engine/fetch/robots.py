"""What an answer to /robots.txt means, by RFC 9309."""

from ..base import limits
from ..base.errors import Blocked
from ..base.product import PRODUCT

KEEP_SECONDS = 24 * 3600
HOW_TO_LIFT = "--ignore-robots lifts this for a site that you run or have permission for"


class Disallowed(Blocked):
    """robots.txt forbids this address. Others on the site may still be allowed."""


class Robots:
    def __init__(self, url: str, status: int, body: bytes) -> None:
        if status >= 500:
            raise Blocked(f"{url} answers {status}, which forbids the whole site for now; {HOW_TO_LIFT}")
        self._rules = None
        if 200 <= status < 300 and body.strip():
            from protego import Protego

            self._rules = Protego.parse(_whole_lines(body).decode("utf-8-sig", "replace"))

    @property
    def crawl_delay(self) -> float:
        return (self._rules and self._rules.crawl_delay(PRODUCT)) or 0.0

    def check(self, url: str) -> None:
        if self._rules and not self._rules.can_fetch(url, PRODUCT):
            raise Disallowed(f"robots.txt forbids {url}; {HOW_TO_LIFT}")


def _whole_lines(body: bytes) -> bytes:
    """Half a rule would forbid or allow more than its author meant."""
    if len(body) <= limits.MAX_ROBOTS_BYTES:
        return body
    return body[: max(body.rfind(end, 0, limits.MAX_ROBOTS_BYTES + 1) for end in (b"\n", b"\r")) + 1]
