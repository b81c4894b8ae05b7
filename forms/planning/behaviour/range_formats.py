"""Which format a pair of bounds obeys. Each is tried in a narrow window, and dropped if it proves to be ignored."""

from collections import Counter
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from ...model import Outcome, Verdict
from ...model.purposes import RANGE_PROBE
from ...statements.dates import date_formats_in
from ..facts import Ledger, Listing
from .quantities import INPUT_DATE_FORMATS, Axis, DateAxis, MenuAxis, NumberAxis
from .ranges import Bound, RangeInput

HOPELESS = 12  # windows that all hold too many


class _FormatLead(NamedTuple):
    """A format that changed the answer, though no column bears it out."""

    was_empty: bool
    turn: int
    axis: Axis


class FormatSearch:
    """Sets the range's `axis`, and passes on to it the answers to the windows that are written in that."""

    def __init__(self, item: RangeInput, ledger: Ledger) -> None:
        self._range, self._ledger = item, ledger
        self._tried = 0
        self._baseline: list[Listing] = []
        self._leads: list[_FormatLead] = []
        self._windows: dict[frozenset[str], tuple[Bound, Bound]] = {}  # by first page
        self._verdicts: Counter[Verdict | None] = Counter()  # of windows

    def start_again(self) -> None:
        """Formats that were refused for want of another input have not been tried."""
        self._tried, self._range.span = 0, None

    def probe(self) -> dict[str, str] | None:
        """A narrow window in the next format to try."""
        axes = self._axes()
        if self._range.axis or self._tried >= len(axes):
            return None
        axis = axes[self._tried]
        known = sorted(self._range.positions(self._ledger.rows, axis))
        low, high = (known[len(known) * 2 // 5], known[len(known) * 3 // 5]) if known else self._blind_window(axis)
        high = low if known and self._is_too_many() else high
        if isinstance(axis, DateAxis):  # a day past the twelfth cannot be taken for a month
            low, high = _late_in_month(low, -1), _late_in_month(high, 1)
        return self._range.filters(low, max(high, low + 1), axis)

    def observe(self, outcome: Outcome, listing: Listing) -> None:
        if outcome.step.purpose == RANGE_PROBE and not self._range.axis:
            if outcome.step.page == 1 and (outcome.records or not outcome.step.attempt):
                self._judge_format(outcome, listing)
        elif self._range.axis and outcome.step.purpose != RANGE_PROBE:
            self._range.note_refusal(outcome, self._range.axis)
            self._range.learn_from_window(outcome, self._range.axis)
            if outcome.step.page == 1 and self._is_ignored(listing, self._range.axis):
                self._leads, self._windows = [lead for lead in self._leads if lead.axis != self._range.axis], {}
                self._range.forget_format()

    def _judge_format(self, outcome: Outcome, listing: Listing) -> None:
        axes = self._axes()
        if outcome.records and len(axes) > 1 and listing.new == len(self._ledger.known):
            self._baseline = [listing]  # a window so wide proves nothing, but its rows allow a narrow one
            return
        self._tried += not outcome.step.attempt
        axis = axes[min(self._tried, len(axes)) - 1]
        wider = (*self._ledger.root.listings.values(), *self._baseline)
        unfiltered = [own.first_page for own in wider if own.pages or own.verdict is Verdict.TOO_MANY]
        is_ignored = listing.verdict is not Verdict.EMPTY and listing.first_page in unfiltered
        is_ignored &= bool(listing.pages) or len(axes) > 1  # "too many" twice says little, and a sweep will tell
        if outcome.records and not is_ignored and self._range.obeying(outcome, axis):
            self._range.axis = axis
            self._range.learn_from_window(outcome, axis)
        elif not is_ignored and (outcome.has_matches or outcome.verdict is Verdict.EMPTY):
            self._leads.append(_FormatLead(not outcome.has_matches, self._tried, axis))
        # With no column to bear a format out, changing the answer is the best evidence there can be.
        is_best = not self._range.column and (outcome.has_matches or bool(unfiltered))
        if not self._range.axis and self._leads and (is_best or self._tried >= len(axes)):
            self._range.axis = min(self._leads, key=lambda lead: (lead.was_empty, lead.turn)).axis

    def _is_ignored(self, listing: Listing, axis: Axis) -> bool:
        """Whether two windows that lie apart have given the same rows, or none has ever been narrow enough."""
        self._verdicts[listing.verdict] += 1
        if self._verdicts[Verdict.TOO_MANY] == self._verdicts.total() >= HOPELESS:
            return True
        window = self._range.bounds(listing.query.filters, axis)
        other = self._windows.setdefault(listing.first_page, window)
        ends = ((window[0], other[1]), (other[0], window[1]))
        are_apart = any(low is not None and high is not None and low > high + 2 for low, high in ends)
        return are_apart and len(listing.first_page) > 2

    def _is_too_many(self) -> bool:
        return any(own.verdict is Verdict.TOO_MANY for own in self._ledger.root.listings.values())

    def _blind_window(self, axis: Axis) -> tuple[int, int]:
        """Narrow, to differ from a list of too many; or wide, to differ from an empty one."""
        is_narrow = self._is_too_many() or len(self._axes()) == 1
        return axis.origin, axis.origin + (max(axis.stride // 250, 1) if is_narrow else 10 * axis.stride)

    def _axes(self) -> list[Axis]:
        item = self._range.low
        if item.is_menu:
            values = {one.value for one in (*item.options, *self._range.high.options) if one.value.isdecimal()}
            return [MenuAxis(tuple(sorted(values, key=int)))] if len(values) > 1 else []
        if self._range.holds != "date":
            unit = self._unit()
            return [NumberAxis(unit), *([NumberAxis(unit, ",")] if unit < 1 and item.type != "number" else [])]
        native = {"date": "%Y-%m-%d", "datetime-local": "%Y-%m-%dT00:00", "month": "%Y-%m"}.get(item.type)
        hinted = date_formats_in(" ".join((item.placeholder, item.label, self._range.label, *item.default)))
        return [DateAxis(form) for form in ([native] if native else dict.fromkeys([*hinted, *INPUT_DATE_FORMATS]))]

    def _unit(self) -> Decimal:
        step = self._range.low.step
        if step.replace(".", "", 1).isdecimal() and Decimal(step):
            return Decimal(step)
        if not self._range.column or (self._range.low.type == "number" and step != "any"):
            return Decimal(1)
        quantities = self._range.quantities(self._ledger.rows)
        return Decimal(10) ** min((int(quantity.as_tuple().exponent) for quantity in quantities if quantity), default=0)


def _late_in_month(position: int, direction: int) -> int:
    position = min(max(position, DateAxis.limits[0]), DateAxis.farthest)
    while date.fromordinal(position).day <= 12:
        position += direction
    return position
