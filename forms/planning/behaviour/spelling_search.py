"""Which spelling a range obeys. Each is tried on a window about known records, and the site's answers decide.

A spelling is obeyed if its rows lie within the window in some column. Where no column shows the quantity, it must at
least give two windows two answers.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from enum import Enum, auto

from ...model import Form, Outcome, Range, Values, Verdict
from ...model.purposes import DEFAULTS, NONSENSE, RANGE_PROBE, SEED, STARTER
from ..facts import Ledger, Listing
from .axes import Axis, DateAxis, Ends, MenuAxis, NumberAxis, far_ends, within
from .candidates import Candidates
from .comparing import is_same
from .gauges import Gauge, Row
from .ranges import FEWEST_WITNESSES, RangeInput
from .spellings import Bounds, BoxEnd, OnePoint, Spelling, TwoEnds

MOST_PROBES = 12
GAUGES_TRIED = 3
LEADS_TRIED = 2
LIKE_REFUSALS = 3  # in the words with which the form is refused without the range
HOPELESS = 12  # windows, of which none was any narrower than the whole


class Finding(Enum):
    IGNORED = auto()  # the unfiltered list again, or an error
    REFUSED = auto()
    EMPTY = auto()  # or too few for the records that are known to lie there
    UNCLEAR = auto()  # rows within the window, but those that the unfiltered list begins with
    CHANGED = auto()  # other rows, which no column bears out


class SpellingSearch:
    """Settles the range's spelling, passes on to it the answers to its windows, and takes it back if those belie it."""

    def __init__(self, pair: Range, form: Form, item: RangeInput, ledger: Ledger, *, has_boxes: bool) -> None:
        self._range, self._ledger, self._has_boxes = item, ledger, has_boxes
        self._candidates = Candidates(pair, form, item.gauges)
        self._findings: dict[Spelling, list[Finding]] = {}
        self._asked: set[Values] = set()
        self._baseline: list[Listing] = []
        self._point: tuple[OnePoint, list[Gauge]] | None = None  # obeyed, while a period may yet be
        self._windows: dict[frozenset[str], Bounds] = {}  # of the settled spelling, by first page
        self._unnarrowed: Counter[Spelling] = Counter()
        self._has_narrowed = False
        self._wider: Values = ()  # the other filters of the latest probe
        self._like_refusals = 0
        self.needs_company = False  # it is refused alone, and a word may be what is lacking
        self._admitting: dict[Spelling, Values] = {}  # the widest window, where a word was refused without one

    def start_again(self) -> None:
        """Spellings that were refused for want of another input have not been tried."""
        self._findings, self._asked = {}, set()
        self._range.settle_on(self._range.spelling)

    def try_with_words(self) -> None:
        """On a site that lists records for words alone, a spelling that was refused without one has had no trial."""
        if self._like_refusals and not (self.needs_company or self._range.spelling):
            self.needs_company = True
            self.start_again()

    @property
    def standing_window(self) -> Values:
        """What every query has to carry, on a site that wants both a word and a period."""
        return next(reversed(self._admitting.values()), ()) if self._range.spelling or self._ledger.known else ()

    def probe(self) -> dict[str, str] | None:
        written = () if self._range.spelling else (spelling.write(*window) for spelling, window in self._trials())
        return next((values for values in written if values and self._own(values) not in self._asked), None)

    def _own(self, values: dict[str, str]) -> Values:
        return tuple(sorted(pair for pair in values.items() if self._ledger.dimension(pair[0]) == self._range.name))

    def _rows(self) -> list[Row]:
        return self._ledger.sample(self._ledger.rows, 200)

    def _spellings(self) -> list[Spelling]:
        if self._point:
            return self._candidates.periods(self._point[0].axis)
        return self._candidates.given(self._rows()[:20])

    def _trials(self) -> Iterator[tuple[Spelling, Ends]]:
        """A spelling's second chance comes after the first of a few others. One that matched nothing is then asked
        for everything, at once if there is no column to go by."""
        spellings, rows = list(filter(self._is_open, self._spellings())), self._rows()
        leads = [one for one in spellings if Finding.EMPTY in self._findings.get(one, ())]
        widest = [(lead, self._wide(lead.axis)) for lead in leads if not isinstance(lead, OnePoint)]
        if len(self._asked) < MOST_PROBES or self._point:
            yield from (trial for trial in widest if not self._range.gauges.of(trial[0].axis.holds))
            turns = {one: at + 3 * len(self._findings.get(one, ())) for at, one in enumerate(spellings)}
            for spelling in sorted(turns, key=turns.__getitem__):
                yield from self._narrow(spelling, rows)
        failed = sum(findings[-2:] == [Finding.EMPTY, Finding.IGNORED] for findings in self._findings.values())
        yield from widest if failed < LEADS_TRIED else ()

    def _is_open(self, spelling: Spelling) -> bool:
        findings = self._findings.get(spelling, [])
        is_blind = not self._range.gauges.of(spelling.axis.holds) and len(findings) < 2
        is_spent = Finding.IGNORED in findings or (Finding.REFUSED in findings and not is_blind)
        return not is_spent and not (self._point and findings)

    def _narrow(self, spelling: Spelling, rows: Sequence[Row]) -> Iterator[tuple[Spelling, Ends]]:
        gauges, findings = self._range.gauges.of(spelling.axis.holds), self._findings.get(spelling, [])
        for gauge in self._point[1] if self._point and self._point[1] else gauges[:GAUGES_TRIED]:
            fitted = self._fitted(spelling, gauge)
            known = sorted(gauge.positions(rows, fitted.axis))
            yield from (
                (fitted, window) for window in self._about(known, fitted, findings) if len(findings) < GAUGES_TRIED
            )
        if not gauges and len(findings) <= (Finding.REFUSED in findings):
            yield spelling, self._blind(spelling, is_second=bool(findings))

    def _about(self, known: list[int], spelling: Spelling, findings: list[Finding]) -> Iterator[Ends]:
        axis = spelling.axis
        if not known:
            return
        if isinstance(spelling, OnePoint):
            middle = known[len(known) // 2]
            points = sorted(set(known), key=lambda at: (_late_in_month(at, 1, axis) != at, abs(at - middle)))
            yield from ((at, at) for at in points[: 1 + (Finding.UNCLEAR in findings)])
            low = high = middle
        else:
            low, high = known[len(known) * 2 // 5], known[len(known) * 3 // 5]
            high = low if self._is_too_many() else high
            low, high = _late_in_month(low, -1, axis), _late_in_month(high, 1, axis)
            yield low, max(high, low + 1)
        if Finding.UNCLEAR in findings:  # the list is sorted along the axis, one way or the other
            width = high - low + 1
            yield from ((known[0] - 1 - width, known[0] - 1), (known[-1] + 1, known[-1] + 1 + width))

    def _blind(self, spelling: Spelling, *, is_second: bool) -> Ends:
        """Narrow, to differ from a list of many; wide, to differ from none; and narrow if the wide one is refused."""
        axis = spelling.axis
        if isinstance(axis, NumberAxis | MenuAxis):
            return axis.origin, axis.origin + 1
        served = spelling.read({item.name: "".join(item.default) for item in self._range.inputs})
        if isinstance(spelling, OnePoint) and served and served[0]:
            return served[0], served[0]
        if not (is_second or isinstance(spelling, OnePoint) or self._unfiltered()):
            return self._wide(axis)
        lately = (self._range.today - timedelta(31)).replace(day=14)
        return within(axis.at(lately), axis.limits) - (not _has_days(axis)), axis.at(lately + timedelta(2))

    def _wide(self, axis: Axis) -> Ends:
        return far_ends(axis, self._range.today)[-1]

    def _is_wide(self, spelling: Spelling, values: dict[str, str]) -> bool:
        """By its low end, since the high one is the day on which it was asked."""
        bounds = spelling.read(values)
        return bounds is not None and bounds[0] == self._wide(spelling.axis)[0] and bounds[0] != bounds[1]

    def _fitted(self, spelling: Spelling, gauge: Gauge | None) -> Spelling:
        """Numbers step as the input says, or else as finely as the column shows them."""
        if not isinstance(spelling, TwoEnds) or not isinstance(spelling.axis, NumberAxis):
            return spelling
        item, unit = self._range.inputs[0], Decimal(1)
        if item.step.replace(".", "", 1).isdecimal() and Decimal(item.step):
            unit = Decimal(item.step)
        elif gauge and (item.type != "number" or item.step == "any"):
            unit = Decimal(10) ** min(
                (int(one.as_tuple().exponent) for one in gauge.quantities(self._rows())), default=0
            )
        axis = replace(spelling.axis, unit=unit)
        return TwoEnds(axis, BoxEnd(spelling.low.name, axis), BoxEnd(spelling.high.name, axis))

    def observe(self, outcome: Outcome, listing: Listing) -> None:
        # The day that a lone box comes set to is also the first to be tried, and is not asked twice.
        is_served = outcome.step.purpose == DEFAULTS and len(self._range.inputs) == 1
        if (outcome.step.purpose == RANGE_PROBE or is_served) and not self._range.spelling:
            if outcome.step.page == 1 and (outcome.records or not outcome.step.attempt):
                self._judge(outcome, listing)
        elif self._range.spelling and outcome.step.purpose != RANGE_PROBE:
            self._range.observe(outcome, listing)
            self._review(outcome, listing, self._range.spelling)

    def _judge(self, outcome: Outcome, listing: Listing) -> None:
        values = dict(listing.query.filters)
        self._asked.add(self._own(values))
        self._wider = self._ledger.without(listing.query.filters, self._range.name)
        is_alike = any(_are_refused_alike(listing, own) for own in self._wider_listings())
        self._like_refusals += is_alike
        if self._has_boxes and not self.needs_company and self._lacks_word(listing, is_alike):
            self.needs_company = True
            self.start_again()
            return
        if spelling := self._spelling_of(values):
            is_admitted = (
                listing.verdict in (Verdict.RESULTS, Verdict.EMPTY, Verdict.TOO_MANY) and not self._unfiltered()
            )
            if self.needs_company and is_admitted and self._is_wide(spelling, values):
                self._admitting[spelling] = self._own(values)
            is_first = outcome.records and listing.new == len(self._ledger.known)
            if is_first and len(self._spellings()) > 1 and not isinstance(spelling, OnePoint):
                self._baseline = [listing]  # a window so wide proves nothing, but its rows allow a narrow one
            elif obeyed := self._weigh(spelling, outcome, listing):
                self._accept(self._fitted(spelling, obeyed[0]), obeyed)
        if not self._range.spelling:
            self._settle_on_lead()
        if self._range.spelling and outcome.records:
            self._range.observe(outcome, listing)

    def _lacks_word(self, listing: Listing, is_alike: bool) -> bool:
        """A site that refuses one spelling as it does the empty form, and faults another, has read the first."""
        if self._wants_both(listing):
            return True
        is_required = any(item.required for item in self._range.inputs)
        is_told_apart = bool(self._like_refusals) and listing.verdict is Verdict.REFUSED and not is_alike
        if not is_told_apart and self._like_refusals < LIKE_REFUSALS - is_required:
            return False
        has_too_many = any(own.verdict is Verdict.TOO_MANY for own in self._ledger.listings.values())
        return is_required or has_too_many or bool(self._ledger.known)

    def _wants_both(self, window: Listing) -> bool:
        """Whether a word alone and a window alone are each refused, in words that differ and fault no format."""
        words = (own for own in self._ledger.listings.values() if own.purpose in (SEED, NONSENSE, STARTER))
        refusals = {own.message if own.verdict is Verdict.REFUSED else None for own in words}
        if window.verdict is not Verdict.REFUSED or len(refusals) != 1 or refusals & {None, window.message}:
            return False
        return len(self._spellings()) == 1 or bool(self._like_refusals)

    def _spelling_of(self, values: dict[str, str]) -> Spelling | None:
        """A year may be read in several calendars, and is likeliest in that which brings it nearest our time."""

        def doubt(spelling: Spelling, bounds: Bounds) -> tuple[bool, int, int]:
            is_rewritten = not spelling.write(*bounds).items() <= values.items()
            distance = abs((bounds[0] or 0) - spelling.axis.origin) // (50 * spelling.axis.stride)
            return is_rewritten, distance + isinstance(spelling.axis, NumberAxis), len(self._findings.get(spelling, ()))

        doubts = {one: doubt(one, bounds) for one in self._spellings() if (bounds := one.read(values))}
        return min(doubts, key=doubts.__getitem__, default=None)

    def _weigh(self, spelling: Spelling, outcome: Outcome, listing: Listing) -> list[Gauge]:
        """Gives the columns that bear the spelling out, or else notes what its answer was."""
        rows, values = [record.fields for record in outcome.records], dict(listing.query.filters)
        gauges = self._range.gauges.of(spelling.axis.holds)
        read = (
            (gauge, fitted.axis, fitted.read(values)) for gauge in gauges for fitted in [self._fitted(spelling, gauge)]
        )
        obeying = [(gauge, axis, bounds) for gauge, axis, bounds in read if bounds and gauge.obeys(rows, axis, bounds)]
        obeyed = [gauge for gauge, axis, bounds in obeying if not self._is_short(listing, gauge, axis, bounds)]
        is_unchanged = any(is_same(listing, own) for own in self._unfiltered())
        if obeyed and not is_unchanged:
            return obeyed
        if outcome.verdict is Verdict.EMPTY or (obeying and not obeyed):
            answer = Finding.EMPTY
        elif not outcome.has_matches:
            answer = Finding.REFUSED if outcome.verdict is Verdict.REFUSED else Finding.IGNORED
        elif is_unchanged and (rows or len(self._spellings()) > 1):  # "too many" twice says little; a sweep tells
            answer = Finding.UNCLEAR if obeyed else Finding.IGNORED
        else:
            answer = Finding.CHANGED
        if self._is_wide(spelling, values) and Finding.EMPTY in self._findings.get(spelling, ()):
            is_answered = outcome.has_matches or answer is Finding.REFUSED
            answer = Finding.CHANGED if is_answered else Finding.IGNORED
        elif self._is_wide(spelling, values) and is_unchanged and not rows:
            return []  # so wide a window holds too many whether it was obeyed or not
        self._findings.setdefault(spelling, []).append(answer)
        return []

    def _is_short(self, listing: Listing, gauge: Gauge, axis: Axis, bounds: Bounds) -> bool:
        """Whether it matched far fewer than the known records there, as a box does that reads only its first date."""
        wider = self._ledger.slices.get(self._ledger.without(listing.query.filters, self._range.name))
        size = listing.total or (None if listing.is_open or listing.truncated else listing.rows)
        witnesses = gauge.witnesses(self._ledger.sample(wider.ids, 200), axis, bounds) if wider else 0
        return size is not None and witnesses >= max(2 * size, FEWEST_WITNESSES)

    def _accept(self, spelling: Spelling, obeyed: list[Gauge]) -> None:
        if isinstance(spelling, OnePoint) and not self._point:
            self._point = spelling, obeyed
        else:
            self._range.settle_on(spelling, obeyed)

    def _settle_on_lead(self) -> None:
        """With no column to bear a spelling out, changing the answer is the best evidence there can be."""
        is_spent = self.probe() is None
        if self._point:
            if is_spent:
                self._range.settle_on(self._point[0], self._point[1] or None)
            return
        for spelling, findings in self._findings.items():
            is_blind = not self._range.gauges.of(spelling.axis.holds)
            has_changed = Finding.CHANGED in findings or findings == [Finding.REFUSED, Finding.EMPTY]
            # Where nothing at all has been listed, any window that is not refused is worth a sweep.
            is_only_hope = is_spent and Finding.EMPTY in findings and not self._ledger.known
            if (Finding.IGNORED not in findings[-1:] and has_changed and (is_blind or is_spent)) or is_only_hope:
                # Columns that might have borne it out did not, so they show some other quantity.
                self._range.settle_on(self._fitted(spelling, None), None if is_blind else [])
                return

    def _review(self, outcome: Outcome, listing: Listing, spelling: Spelling) -> None:
        """Two windows that lie apart give the same rows, or none of many is narrower than the whole."""
        if not (bounds := self._range.bounds(listing.query.filters)):
            return
        self._has_narrowed |= self._is_narrower(outcome, listing)
        if outcome.step.page != 1 or outcome.step.attempt:
            return
        self._unnarrowed[spelling] += not self._has_narrowed
        other = self._windows.setdefault(listing.first_page, bounds)
        ends = ((bounds[0], other[1]), (other[0], bounds[1]))
        are_apart = any(low is not None and high is not None and low > high + 2 for low, high in ends)
        if (are_apart and len(listing.first_page) > 2 and not self._lack_quantity(outcome)) or self._unnarrowed[
            spelling
        ] >= HOPELESS:
            self.reject(spelling)

    def _lack_quantity(self, outcome: Outcome) -> bool:
        """A site may let the records that have no value through every window."""
        gauges = self._range.gauges.of(self._range.axis.holds) if self._range.axis else []
        return bool(gauges) and not gauges[0].quantities(record.fields for record in outcome.records)

    def reject(self, spelling: Spelling) -> None:
        self._findings[spelling], self._windows, self._point = [Finding.IGNORED], {}, None
        self._range.settle_on(None)

    def _is_narrower(self, outcome: Outcome, listing: Listing) -> bool:
        if outcome.verdict is Verdict.EMPTY or (outcome.records and self._range.gauge):
            return True
        whole = self._unfiltered()
        has_ended = bool(listing.pages) and not listing.is_open
        return all(listing.total != own.total or (has_ended and listing.rows != own.rows) for own in whole)

    def _wider_listings(self) -> list[Listing]:
        return list(self._ledger.slices.get(self._wider, self._ledger.root).listings.values())

    def _unfiltered(self) -> list[Listing]:
        wider = (*self._wider_listings(), *self._baseline)
        return [own for own in wider if own.pages or own.verdict is Verdict.TOO_MANY]

    def _is_too_many(self) -> bool:
        return any(own.verdict is Verdict.TOO_MANY for own in self._wider_listings())


def _are_refused_alike(listing: Listing, other: Listing) -> bool:
    return listing.verdict is other.verdict is Verdict.REFUSED and listing.message == other.message


def _has_days(axis: Axis) -> bool:
    return isinstance(axis, DateAxis) and axis.has_days


def _late_in_month(position: int, direction: int, axis: Axis) -> int:
    """A day past the twelfth cannot be taken for a month."""
    position = within(position, far_ends(axis, date.min)[0]) if _has_days(axis) else position
    while _has_days(axis) and date.fromordinal(position).day <= 12:
        position += direction
    return position
