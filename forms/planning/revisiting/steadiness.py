"""Whether a site held still while it was refreshed. One that is being indexed anew loses records, and regains them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ...model import Outcome, Query, Step
from ...model.purposes import CONTROL
from ..facts import Listing

LEAST_SWING, SWING_SHARE = 3, 0.05  # of a list's length; less is the site's ordinary coming and going


class Steadiness:
    def __init__(self) -> None:
        self._sizes: dict[tuple[Query, str], int] = {}  # by query and tab: its latest total, or its length
        self._controls: dict[Query, Listing] = {}
        self.swing: str | None = None  # in words, the first that was seen

    @property
    def is_busy(self) -> bool:
        return any(listing.busy for listing in self._controls.values())

    def observe(self, outcome: Outcome, listing: Listing) -> None:
        """Takes a page that the listing has been shown."""
        response, query = outcome.response, outcome.step.query
        has_ended = not (listing.is_open or listing.failed or listing.is_unstable)
        if outcome.records and response.total is not None and not response.approximate:
            size = response.total
        elif has_ended and listing.total is None and (listing.pages or outcome.step.purpose == CONTROL):
            size = listing.rows
        else:
            return
        before = self._sizes.get((query, outcome.step.tab), size)
        self._sizes[query, outcome.step.tab] = size
        if abs(size - before) >= max(LEAST_SWING, SWING_SHARE * before):
            self.swing = self.swing or f"{query} listed {before:,} records, and then {size:,}"

    def controls(self, queries: Iterable[Query]) -> Iterator[Step]:
        """Reads these lists once more. A total spares the rest of one."""
        for query in queries:
            listing = self._controls.get(query)
            if listing is None:
                yield Step(query, purpose=CONTROL)
            elif not listing.busy and listing.total is None and (listing.is_open or _is_doubted(listing)):
                yield replace(listing.next_step(), purpose=CONTROL)

    def start_again(self) -> None:
        """What is read from here on needs controls of its own."""
        self._controls.clear()

    def expect(self, step: Step) -> None:
        self._controls.setdefault(step.query, Listing(step)).busy = True

    def observe_control(self, outcome: Outcome) -> None:
        listing = self._controls.setdefault(outcome.step.query, Listing(outcome.step))
        listing.observe(outcome, 0)
        if not _is_doubted(listing):
            self.observe(outcome, listing)


def _is_doubted(listing: Listing) -> bool:
    """Some sites answer "nothing" now and then."""
    return not listing.pages and listing.doubts < 3
