"""When one host may next be asked. Arithmetic only: every time is passed in."""

import math
from dataclasses import dataclass, field
from datetime import UTC
from email.utils import parsedate_to_datetime

from ...forms.responses.throttles import Throttle
from ..base import limits

FIRST_PAUSE = 0.25  # doubles with each refusal in a row
MAX_REFUSALS = 9  # by then we have paused for over a minute, the usual window of a rate limit
FORBIDDEN_RUN = 10  # this many 403s in a row are about us, not about the pages
MAX_SLOWDOWN = 30.0


@dataclass(slots=True)
class Pace:
    delay: float
    crawl_delay: float = 0.0
    latency: float = 0.0  # a moving average
    slowest: float = 0.0  # of the good answers
    strain: float = 1.0  # multiplies the delay after signs of overload
    last_contact: float = -math.inf
    paused_until: float = -math.inf
    refused_at: float = -math.inf
    refusals: int = 0  # in a row
    forbidden: int = 0  # in a row
    pages: int = 0
    standing: set[str] = field(default_factory=set)  # notices that are part of a page, and no refusal

    @property
    def gap(self) -> float:
        """The server gets at least as long to rest as it takes to answer."""
        if not self.delay:
            return self.crawl_delay
        return max(self.delay, self.crawl_delay, min(max(self.delay, self.latency) * self.strain, MAX_SLOWDOWN))

    def wait(self, now: float, *, hop: bool = False) -> float:
        """A hop completes the request that was redirected, so it waits only as long as the site itself asks."""
        return max(0.0, self.paused_until - now, self.last_contact + (self.crawl_delay if hop else self.gap) - now)

    def pause(self, until: float) -> None:
        self.paused_until = max(self.paused_until, until)

    def patience(self, stalls: int) -> float:
        """The silence that counts as a stall. It grows with each, as the query may only be a slow one."""
        return min(max(limits.MIN_SILENCE_SECONDS, 4 * self.slowest) * 3.0**stalls, limits.MAX_SILENCE_SECONDS)

    def answered(self, now: float, status: int, seconds: float, retry_after: float | None) -> bool:
        """Whether the answer was a refusal: one that asks us to come back later."""
        self.last_contact = now
        self.latency += (seconds - self.latency) * (0.5 if seconds > self.latency else 0.2)
        self.forbidden = self.forbidden + 1 if status == 403 else 0
        if status == 429 or (status == 403 and (retry_after is not None or self.forbidden >= FORBIDDEN_RUN)):
            self._refused(now, now - seconds, retry_after or 0.0)
            return True
        if status >= 500 and retry_after:
            self.pause(now + retry_after)
        if status in (0, 502, 503, 504):
            self._strain(1.5)
        elif status < 500:
            self._strain(0.9)
            self.slowest = max(self.slowest, seconds)
        if 200 <= status < 300 or status == 404:
            self.refusals = 0
        return False

    def is_refused_by(self, throttle: Throttle | None) -> bool:
        """Takes each page in turn. Words amid others are no refusal on the first page, or after all the pauses."""
        self.pages += 1
        if throttle is None or throttle.is_alone:
            return throttle is not None
        if self.pages == 1 or self.refusals + 1 >= MAX_REFUSALS:
            self.standing.add(throttle.message)
        return throttle.message not in self.standing

    def reason_to_stop(self, now: float) -> str | None:
        if self.refusals >= MAX_REFUSALS:
            return f"refused {self.refusals} requests in a row, despite pauses; try later, with a longer --delay"
        if (rest := self.wait(now, hop=True)) > limits.MAX_PAUSE_SECONDS:
            return f"asks us to wait {rest / 60:,.0f} minutes; run the same command after that"
        return None

    def _refused(self, now: float, sent: float, retry_after: float) -> None:
        if sent >= self.refused_at:  # requests that were in flight together count once
            self.refusals += 1
            self.refused_at = now
            self._strain(2)
        self.pause(now + max(retry_after, FIRST_PAUSE * 2 ** (self.refusals - 1)))

    def _strain(self, factor: float) -> None:
        self.strain = min(max(1.0, self.strain * factor), 8.0)


def seconds_asked(retry_after: str | None, now: float) -> float | None:
    """Reads a Retry-After header, which holds seconds or a date. `now` is Unix time."""
    if not retry_after:
        return None
    try:
        seconds = float(retry_after)
    except ValueError:
        try:
            date = parsedate_to_datetime(retry_after)
            seconds = date.replace(tzinfo=date.tzinfo or UTC).timestamp() - now
        except (ValueError, OverflowError):
            return None
    return max(0.0, seconds) if math.isfinite(seconds) else None
