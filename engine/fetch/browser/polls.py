"""Requests that a page repeats on a timer of its own. They are sent ever more seldom, and else get the last answer."""

import time
from dataclasses import dataclass
from typing import Any

from ....forms.model import Request
from ..wire import HttpReply
from .traffic import without_cookies, without_stamps

MARK = "#formdiver-poll"  # activity.js puts it on their addresses
FIRST_GAP = 2.0  # seconds; it doubles, so the end of a job that a page waits for is noticed in twice its time at most
MOST_KEPT = 20


@dataclass
class _PollAnswer:
    url: str
    reply: HttpReply
    was_timed: bool
    gap: float
    due_at: float


def is_timed(event: dict[str, Any]) -> bool:
    return bool(event["request"].get("urlFragment") == MARK)


class Polls:
    def __init__(self) -> None:
        self._answers: dict[tuple[str, bytes | None], _PollAnswer] = {}
        self._first_gaps: dict[str, float | None] = {}  # by endpoint; None once repeating a request has brought news

    def stand_in(self, request: Request, is_resting: bool) -> HttpReply | None:
        """None where it has to be sent."""
        answer = self._answers.get(_key(request))
        if answer is None or not (answer.was_timed or answer.url == request.url):  # what differs may be no stamp
            return None
        if is_resting or time.monotonic() < answer.due_at:
            return answer.reply
        answer.gap *= 2
        answer.due_at = time.monotonic() + answer.gap
        return None

    def note(self, request: Request, reply: HttpReply, was_timed: bool) -> None:
        """An answer to something that we did begins a new series, as where a page keeps refreshing each result."""
        earlier, endpoint = self._answers.pop(_key(request), None), request.url.partition("?")[0]
        first_gap = self._first_gaps.get(endpoint, FIRST_GAP)
        if earlier and was_timed:
            self._first_gaps[endpoint] = first_gap and 2 * first_gap if reply.body == earlier.reply.body else None
        gap = earlier.gap if earlier and was_timed else first_gap or FIRST_GAP
        self._answers[_key(request)] = _PollAnswer(
            request.url, without_cookies(reply), was_timed, gap, time.monotonic() + gap
        )
        if len(self._answers) > MOST_KEPT:
            del self._answers[next(iter(self._answers))]


def _key(request: Request) -> tuple[str, bytes | None]:
    return without_stamps(request.url), request.body
