"""The rates of a running crawl. Arithmetic only: every time is passed in."""

from __future__ import annotations

from collections import deque
from typing import TYPE_CHECKING

from ..base.wording import counted, coverage_figure, duration
from .progress import Progress

if TYPE_CHECKING:
    from ..jobs.job import CrawlJob

WINDOW = 40  # pages: the yield falls as a crawl goes on, so only the latest count
ENOUGH = 5
ALMOST = 0.999


class Meter:
    def __init__(self, job: CrawlJob, started: float) -> None:
        self._job, self._started = job, started
        self._recent: deque[tuple[float, Progress]] = deque(maxlen=WINDOW)
        self._size: float | None = None  # of the site, as the coverage last implied

    def note(self, now: float, progress: Progress) -> None:
        if self._recent and progress.records < self._recent[-1][1].records:  # another site's turn
            self._recent.clear()
        if not self._recent or progress.coverage != self._recent[-1][1].coverage:
            self._size = progress.records / progress.coverage if progress.coverage else None
        self._recent.append((now, progress))

    @property
    def coverage(self) -> float | None:
        """The coverage is worked out less often than the records are counted, so a stated total is followed here."""
        last = self._recent[-1][1]
        return min(last.records / self._size, ALMOST) if self._size and last.basis == "total" else last.coverage

    @property
    def seconds_left(self) -> float | None:
        """Whatever the budget."""
        pace, needed = self._pace(), self._requests_left()
        return None if pace is None or needed is None else needed * pace

    def _pace(self) -> float | None:
        (then, first), (now, last) = self._recent[0], self._recent[-1]
        return (now - then) / requests if (requests := last.requests - first.requests) >= ENOUGH else None

    def figures(self) -> list[str]:
        first, (now, last) = self._recent[0][1], self._recent[-1]
        requests = last.requests - first.requests
        figures = [
            counted(last.records, "record" if last.to_do is None else "new record"),
            counted(last.requests, "request"),
        ]
        if last.details_left is not None:
            figures.append(f"{last.details_left:,} to read in detail")
        elif requests:
            figures.append(f"{(last.records - first.records) / requests:.1f} new per request")
        figures.append(
            f"coverage {coverage_figure(self.coverage, last.basis)}" if last.to_do is None else f"{last.to_do:,} to do"
        )
        if last.queries_left is not None and last.details_left is None:
            figures[2:] = [f"{counted(last.queries_left, 'query', 'queries')} to go"]
        if last.pages:
            figures = [counted(last.pages[0], "page"), figures[1], f"{last.pages[1]:,} on the topic"]
        return [*figures, "time left unknown" if (pace := self._pace()) is None else self._time_left(now, pace)]

    def _time_left(self, now: float, pace: float) -> str:
        job, last = self._job, self._recent[-1][1]
        limits = [self._started + job.max_seconds - now] if job.max_seconds else []
        limits += [(job.max_requests - last.requests) * pace] if job.max_requests else []
        if (needed := self.seconds_left) is not None:
            return f"about {duration(min([needed, *limits]))} left"
        return f"at most {duration(min(limits))} left" if limits else "time left unknown"

    def _requests_left(self) -> float | None:
        first, last = self._recent[0][1], self._recent[-1][1]
        if last.details_left is not None:
            return last.details_left
        if last.queries_left is not None:
            return last.queries_left
        if not self._size or last.records == first.records:
            return None
        size = max(self._size, last.records)
        searches = (size - last.records) * (last.requests - first.requests) / (last.records - first.records)
        return searches + size * bool(self._job.details or self._job.attachments)
