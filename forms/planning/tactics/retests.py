"""Answers that are not believed at once: false empty pages, lost sessions, text sent in the wrong encoding."""

from collections.abc import Iterator

from ...model import ENCODING, FAULTS, Outcome, Query, Step, Verdict
from ...model.purposes import (
    BOX_PROBES,
    CANARY,
    CHECK,
    NONSENSE,
    OMISSION,
    OTHER_ENCODING,
    RANGE_PROBE,
    REREADINGS,
    TEMPLATE_PROBE,
    WILDCARD,
)
from ...state import has_tokens
from ..behaviour.spellings import Bounds
from ..facts import URGENT, Ending, Listing, Move, Tactic
from ..site_model import SiteModel

AUDITS = 3  # empty first pages that are asked again, to learn whether the site's can be believed
FIRST_STREAK = 8  # answers without rows, after which a query that is known to work is repeated
FORBIDDEN_STREAK = 2  # likewise, of forbidden ones
CANARY_ATTEMPTS = 4
LAST = 1e-9  # the gain of what is asked only when nothing else is left
_MEANT_TO_FAIL = frozenset({NONSENSE, WILDCARD, *BOX_PROBES, RANGE_PROBE, OTHER_ENCODING})


class Retests(Tactic):
    def __init__(self, model: SiteModel) -> None:
        self._model = model
        self._rowless: dict[Query, Listing] = {}
        self._doubted: dict[Query, Listing] = {}
        self._audited: set[Query] = set()
        self._was_empty: set[tuple[Query, int]] = set()
        self._false_empties = 0
        self._good: Query | None = None
        self._streak: dict[Query, Listing] = {}
        self._streak_limit, self._forbidden = FIRST_STREAK, 0
        self._canary_attempts = 0
        self._canary_is_out = False
        self._foreign_misses: list[Query] | None = []  # None once a value outside ASCII has found something
        self.trouble: str | None = None  # why the site cannot be crawled any further

    def observe(self, outcome: Outcome, listing: Listing, new: int) -> None:
        step = outcome.step
        if step.purpose in REREADINGS:
            return
        self._watch_encoding(outcome)
        self._forbidden = self._forbidden + 1 if outcome.verdict is Verdict.BLOCKED else 0
        if outcome.has_matches:
            self._note_answer(outcome)
            return
        if not listing.doubts and (outcome.unexplained or outcome.tabs or step.tab):  # the list goes on past it
            self._doubted.pop(step.query, None)
            return
        if outcome.verdict is Verdict.EMPTY:
            self._was_empty.add((step.query, step.page))
        if listing.ending is Ending.NO_ROWS:
            self._rowless[step.query] = self._doubted[step.query] = listing
        if step.purpose not in _MEANT_TO_FAIL:
            self._streak[step.query] = listing
            if step.page == 1 and len(self._audited) < AUDITS and self._is_worth_auditing(step):
                self._audited.add(step.query)

    def _is_worth_auditing(self, step: Step) -> bool:
        """Audits are kept for answers that could hide records. Of the probes, only a lone option's can."""
        names = [name for name, _ in step.query.filters]
        if self._windows(step.query) == [None]:  # it will be asked again, with its ends written otherwise
            return False
        if step.purpose == TEMPLATE_PROBE and self._model.ledger.known:
            return len(names) == 1 and names[0] in self._model.menus
        return bool(names) and step.purpose not in (CHECK, OMISSION)

    def _windows(self, query: Query) -> list[Bounds | None]:
        model = self._model
        items = (model.ranges[name] for name in model.ledger.template(query.filters) if name in model.ranges)
        return [item.bounds(query.filters) for item in items if item.spelling]

    def _lacking_beside(self, listing: Listing) -> int | None:
        """For the empty end of a sweep under a true total, which will show whether it hid anything: what that lacks."""
        model, root = self._model, self._model.ledger.root
        is_end = any(bounds and None in bounds for bounds in self._windows(listing.query))
        if not is_end or listing.pages or listing.verdict is not Verdict.EMPTY or self._false_empties:
            return None
        is_vouched = (model.caps.total(root) or 0) > len(root.own_ids) and not model.modes
        return model.caps.unmet(root) if is_vouched else None

    def _note_answer(self, outcome: Outcome) -> None:
        step = outcome.step
        self._rowless.pop(step.query, None)
        self._doubted.pop(step.query, None)
        self._streak.clear()
        if step.page == 1 and outcome.records:
            self._good = step.query
        if (step.query, step.page) in self._was_empty:
            self._false_empties += 1
            self._doubted.update(self._rowless)

    def _retries(self, listing: Listing) -> int:
        verdict = listing.verdict
        if (listing.purpose == NONSENSE and verdict is not Verdict.EXPIRED) or self._lacking_beside(listing) == 0:
            return 0
        if verdict is Verdict.EXPIRED:
            return 3
        if verdict is Verdict.EMPTY and self._false_empties:
            return 3 if self._false_empties < 3 else 6
        if listing.pages:
            if listing.total == listing.rows or self._model.caps.explains_end(listing):
                return 0
            return 1 if listing.last_rows < len(listing.first_page) and verdict is Verdict.EMPTY else 3
        if listing.purpose in _MEANT_TO_FAIL:
            return int(verdict is Verdict.ERROR and has_tokens(self._model.form.html))
        if verdict is Verdict.EMPTY:
            # Many sites answer the empty query with their blank form, and that is no false answer.
            is_root_in_doubt = not listing.query.filters and (listing.message or has_tokens(self._model.form.html))
            return 2 if listing.query in self._audited or is_root_in_doubt else 0
        return int(verdict is Verdict.ERROR or (listing.query in self._audited and has_tokens(self._model.form.html)))

    def moves(self) -> Iterator[Move]:
        for query, listing in list(self._doubted.items()):
            if listing.doubts > self._retries(listing) or self._model.views.is_outdated(listing):
                del self._doubted[query]
            elif not listing.busy:
                yield Move(listing.next_step(), LAST if self._lacking_beside(listing) else URGENT, needed=True)
        is_due = len(self._streak) >= self._streak_limit or self._forbidden >= FORBIDDEN_STREAK
        if self._good and (is_due or len(self._streak) >= 3) and not self._canary_is_out:
            # A short streak is looked into only when nothing else is left, so that a crawl never ends on one.
            gain = URGENT if is_due or self._canary_attempts else LAST
            yield Move(Step(self._good, purpose=CANARY, attempt=self._canary_attempts), gain, needed=True)
        yield from self._encoding_probes()

    def send_canary(self) -> None:
        self._canary_is_out = True

    def observe_canary(self, outcome: Outcome) -> None:
        self._canary_is_out, self._forbidden = False, 0
        if not outcome.records:
            self._canary_attempts += 1
            if self._canary_attempts >= CANARY_ATTEMPTS:
                said = f" ({outcome.response.message})" if outcome.response.message else ""
                self.trouble = f"the site no longer answers a query that it answered before{said}"
            return
        if self._canary_attempts:
            self._doubt_afresh(list(self._streak.values()))
        else:
            self._streak_limit = min(2 * self._streak_limit, 8 * FIRST_STREAK)
        self._canary_attempts, self.trouble = 0, None
        self._streak.clear()

    def resume(self) -> None:
        """What failed in an earlier run is tried again."""
        failed = [listing for listing in self._rowless.values() if listing.verdict in FAULTS]
        self._doubt_afresh([listing for listing in failed if listing.purpose not in _MEANT_TO_FAIL])
        for listing in self._model.ledger.unsettled.values():
            listing.retry_flawed()
        self._canary_attempts, self.trouble = min(self._canary_attempts, 1), None

    def _doubt_afresh(self, listings: list[Listing]) -> None:
        for listing in listings:
            listing.doubts = 0
            self._doubted[listing.query] = listing

    @property
    def has_doubts(self) -> bool:
        return bool(self._canary_attempts) or any(own.doubts <= self._retries(own) for own in self._doubted.values())

    def _watch_encoding(self, outcome: Outcome) -> None:
        query = outcome.step.query
        if self._foreign_misses is None or all(value.isascii() for _, value in query.filters):
            return
        if outcome.has_matches:
            self._foreign_misses = None
            self._model.views.learned.update({ENCODING: query.encoding} if query.encoding else {})
        elif not query.encoding and query not in self._foreign_misses and self._may_be_garbled(outcome):
            self._foreign_misses.append(query)

    def _may_be_garbled(self, outcome: Outcome) -> bool:
        """A menu's option that is refused more likely wants another input filled."""
        is_typed = any(name in self._model.boxes for name, _ in outcome.step.query.filters)
        return is_typed or outcome.verdict is Verdict.EMPTY

    def _encoding_probes(self) -> Iterator[Move]:
        """Some sites declare one encoding and read their queries in another."""
        misses = self._foreign_misses or []
        if len(misses) < 2 or (len(misses) < 5 and self._model.ledger.known):
            return
        other = "gbk" if self._model.form.html.encoding == "utf-8" else "utf-8"
        for missed in misses[:2]:
            query = self._model.views.query(missed.filters, {ENCODING: other})
            if query not in self._model.ledger.listings:
                yield Move(Step(query, purpose=OTHER_ENCODING), URGENT / 2, needed=True)
