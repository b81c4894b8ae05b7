"""Which failures are tried again, how often and how soon.

A request is given up when its run of failures is too unlikely to be chance. Chance is measured: for each cause, how
often a host has failed in that way and then answered the same request after all. So a query that always breaks a
sound server costs three or four requests, while a flaky server gets as many as it needs.
"""

import errno
import random
import socket
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

from ..base.accounts import RETRIES, charged_to

T = TypeVar("T")

TOO_UNLIKELY = 1.01e-6
MAX_ATTEMPTS = 12
PASSING_STATUSES = frozenset({408, *range(500, 600)}) - {501, 505}


class Fault(Exception):
    """A failure that may pass. Its cause is an HTTP status or a word for what went wrong."""

    def __init__(self, cause: int | str, message: str = "") -> None:
        super().__init__(message)
        self.cause = cause


def why_unreachable(error: BaseException) -> str:
    if isinstance(error, socket.gaierror):
        return "its name was not found"
    if isinstance(error, ConnectionError):
        return "connection refused" if isinstance(error, ConnectionRefusedError) else "connection reset"
    has_no_route = getattr(error, "errno", None) in (errno.ENETUNREACH, errno.EHOSTUNREACH)
    return "there is no route to it" if has_no_route else "no connection could be made"


class Refusal(Exception):
    """The host asks us to come back later. The gate does the waiting, and decides when to stop."""


class Flakiness:
    """One host's record of failures that passed."""

    def __init__(self) -> None:
        self._passed: Counter[int | str] = Counter()
        self._attempts = 0

    def succeeded_after(self, causes: Sequence[int | str]) -> None:
        self._attempts += len(causes) + 1
        for cause in causes:
            self._passed[cause] += 1

    def is_lasting(self, causes: Sequence[int | str]) -> bool:
        chance = sum(map(self._chance, set(causes)))  # of failing in any of these ways
        return len(causes) >= MAX_ATTEMPTS or chance ** len(causes) < TOO_UNLIKELY

    def _chance(self, cause: int | str) -> float:
        # A 500 is mostly the application's answer to that request; other failures are mostly the weather.
        least = 0.01 if cause == 500 else 0.03
        # Until a host is known, it is taken to fail about 3% of the time in each way.
        return max(least, (self._passed[cause] + 0.6) / (self._attempts + 20))


async def persist(
    attempt: Callable[[], Awaitable[T]], host: Flakiness, delay: float, sleep: Callable[[float], Awaitable[None]]
) -> T:
    """Raises the last Fault when the failure lasts."""
    causes: list[int | str] = []
    try:
        result = await attempt()
    except (Fault, Refusal) as failure:
        with charged_to(RETRIES):
            result = await _retry(attempt, failure, causes, host, 0.5 if delay else 0.02, sleep)
    host.succeeded_after(causes)
    return result


async def _retry(
    attempt: Callable[[], Awaitable[T]],
    failure: Fault | Refusal,
    causes: list[int | str],
    host: Flakiness,
    first_wait: float,
    sleep: Callable[[float], Awaitable[None]],
) -> T:
    """The first attempt is made outside tenacity, which would add a third to the cost of every good request."""
    from tenacity import AsyncRetrying, RetryCallState, retry_if_exception_type

    def note(error: BaseException | None) -> None:
        if isinstance(error, Fault):
            causes.append(error.cause)

    def backoff(_: RetryCallState | None = None) -> float:
        return first_wait * min(3.0 ** (len(causes) - 1), 60) * random.uniform(0.5, 1.5)

    note(failure)
    await sleep(backoff())
    retrying = AsyncRetrying(
        retry=retry_if_exception_type((Fault, Refusal)),
        after=lambda state: note(state.outcome.exception() if state.outcome else None),
        stop=lambda _: host.is_lasting(causes),
        wait=backoff,
        sleep=sleep,
        reraise=True,
    )
    return await retrying(attempt)
