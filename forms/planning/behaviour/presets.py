"""Widens the dates and numbers that a form comes filled with.

Clearing them may not do: a site can refuse that, or quietly put its own back. So the cleared form is compared with the
form as served, and unless it shows more, the farthest values become part of every query.
"""

from collections.abc import Collection, Iterator
from itertools import islice
from math import inf
from urllib.parse import parse_qs, urlsplit

from ...model import FAULTS, Form, Outcome, Preset, Step, Tab, Values, describe, with_values
from ...model.purposes import DEFAULTS, NONSENSE, WIDEN
from ..facts import Ledger, Listing, Slice
from .comparing import fewest_matches, most_matches
from .views import Views

WITNESSES = 4  # queries on which a preset is tried, while none has found anything
CONSTANT_FROM = 5  # records

Unsettled = tuple[str, Step | None]  # why records may be hidden, and what would tell


class Presets:
    def __init__(
        self, form: Form, untouched: Collection[str], swept: Collection[str], ledger: Ledger, views: Views
    ) -> None:
        self._ledger, self._views = ledger, views
        self._presets = [preset for preset in form.presets if all(name not in untouched for name, _ in preset.served)]
        self._swept = set(swept)
        self.implicit: set[str] = set()  # the labels of ranges that stand for some window while they are blank
        self._filters = [pair for pair in form.hidden_filters if pair[0] not in untouched]
        carried = {*untouched, *(item.name for item in form.inputs if item.type != "text")}
        filled = (one for one in form.html.controls if one.type in ("hidden", "text") and one.name not in carried)
        self._filled = [(one.name, one.value) for one in filled if one.name and sum(map(str.isalpha, one.value)) > 1]
        views.presets = {name for preset in self._presets for name, _ in preset.served}

    def observe(self, outcome: Outcome) -> None:
        """Takes a widening that finds no less than the form as served."""
        query = outcome.step.query
        self._filters = [pair for pair in self._filters if not any(sets_otherwise(tab, *pair) for tab in outcome.tabs)]
        if outcome.step.purpose != WIDEN or outcome.step.page != 1 or not outcome.has_matches:
            return
        for preset in self._presets:
            served = self._listing(with_values(query.filters, dict(preset.served)))
            if (outcome.response.total or inf) >= ((served and served.total) or 0):
                self._views.learned.update(pair for pair in query.view if pair[0] in dict(preset.served))

    def unsettled(self) -> Iterator[Unsettled]:
        yield from filter(None, map(self._unsettled, self._presets))
        for label in sorted(self.implicit):
            yield (
                f"the site leaves records out while “{label}” is blank, and takes no value there for all of them",
                None,
            )
        for name, value in dict([*self._filters, *self._echoed()]).items():
            yield f"the form always sends {name}={value}, which looks like a filter, and it offers no other value", None

    def _echoed(self) -> Iterator[tuple[str, str]]:
        """Values that every record shows in one column: hidden ones, and those that come back to a cleared box."""
        rows = self._ledger.sample(self._ledger.rows, 100) if self._filled else []
        constant = (
            {text.casefold() for name, text in rows[0].items() if all(row.get(name) == text for row in rows)}
            if len(rows) >= CONSTANT_FROM
            else ()
        )
        return (pair for pair in self._filled if pair[1].casefold() in constant)

    def _unsettled(self, preset: Preset) -> Unsettled | None:
        stuck = f"the form comes set to {describe(preset.served)}, and the site did not let that be widened"
        taken = tuple((name, self._views.learned.get(name, "")) for name, _ in preset.served)
        if taken in (*preset.widenings, preset.served):
            return (stuck, None) if taken == preset.served else None
        pending = f"the form comes set to {describe(preset.served)}, which is yet to be widened"
        for witness in self._witnesses(preset):
            filters = with_values(witness.filters, dict(preset.served))
            cleared, served = self._listing(witness.filters), self._listing(filters)
            if not served or not cleared or served.busy or not cleared.verdict:
                return pending, None if served or not cleared else Step(self._views.query(filters), purpose=DEFAULTS)
            if fewest_matches(cleared) > most_matches(served):
                return None
            if uncounted := [
                own for own in (served, cleared) if own.is_open and most_matches(own) == inf > fewest_matches(own)
            ]:
                shortest = min(uncounted, key=fewest_matches)
                if most_matches(cleared) > fewest_matches(served):
                    return pending, None if shortest.busy else shortest.next_step()
            if fewest_matches(served):
                return self._widen(preset, witness, cleared, pending, stuck)
        return None

    def _widen(self, preset: Preset, witness: Slice, cleared: Listing, pending: str, stuck: str) -> Unsettled | None:
        is_swept = not self._swept.isdisjoint(dict(preset.served))
        last_resort = () if fewest_matches(cleared) or is_swept else (preset.served,)
        for values in (*preset.widenings, *last_resort):
            query = self._views.query(witness.filters, dict(values))
            if not (tried := self._ledger.listings.get(query)) or (tried.verdict in FAULTS and tried.doubts < 2):
                return pending, None if tried and tried.busy else Step(query, purpose=WIDEN, attempt=bool(tried))
            if tried.busy:
                return pending, None
        # Windows along the range go on where the site limits their span, and speak for themselves.
        has_passed = not cleared.pages or cleared.was_cut
        return None if is_swept and has_passed else (stuck, None)

    def _witnesses(self, preset: Preset) -> list[Slice]:
        """The first query that found anything with the preset cleared, or else the first few that were answered."""
        names = dict(preset.served).keys()
        earliest = islice(self._ledger.slices.values(), 200)
        cleared = [part for part in earliest if part.listings and names.isdisjoint(dict(part.filters))]
        cleared = [part for part in cleared if part.purpose != NONSENSE]
        fruitful = (part for part in cleared if any(map(fewest_matches, self._views.current(part))))
        return list(islice(fruitful, 1)) or cleared[:WITNESSES]

    def _listing(self, filters: Values) -> Listing | None:
        part = self._ledger.slices.get(filters)
        return max(self._views.current(part), key=fewest_matches, default=None) if part else None


def sets_otherwise(tab: Tab, name: str, value: str) -> bool:
    """Then the page does offer the field's other values, as further lists to read."""
    sent = parse_qs(urlsplit(tab.request.url).query) if tab.request else {}
    return sent.get(name, [value]) != [value]
