"""The user's columns of a record's own page."""

from collections.abc import Mapping

from ..extraction.identity.ids import Fields
from ..parser import Document
from .labels import labels_of
from .picks import LABEL, LEARNED
from .recipe import Columns
from .table import StatedColumns


class StatedDetails:
    def __init__(self, columns: Columns) -> None:
        self._columns, self._are_all = StatedColumns(columns), columns.are_all
        self.names = list(columns.picks)
        self._taken = {
            pick.query for pick in columns.picks.values() if pick.source in (LABEL, LEARNED) and not pick.regex
        }
        self._known: dict[str, dict[str, None]] = {LABEL: {}, LEARNED: {}}

    def found_in(self, document: Document) -> Fields:
        """What the page holds where the picks point."""
        body = next(document.root.iter("body"), document.root)
        picks = [pick for pick in self._columns.picks.values() if pick.is_in_page]
        if any(pick.source == LABEL for pick in self._columns.unmatched.values()):
            self._known[LABEL] |= dict.fromkeys(labels_of(body))
        found = {pick: pick.found_in(pick.hits([document.root if pick.source else body]), document) for pick in picks}
        return {pick.slot: text for pick, text in found.items() if text}

    def fields(self, found: Mapping[str, str], learned: Mapping[str, str]) -> Fields:
        if self._columns.unmatched:
            self._known[LEARNED] |= dict.fromkeys(learned)
        filled = self._columns.filled({**learned, **found})
        others = () if self._are_all else (name for name in learned if name not in self._taken)
        return {name: filled[name] for name in (*self.names, *others) if name in filled}

    @property
    def has_matched(self) -> bool:
        return not self._columns.unmatched

    def check(self) -> None:
        """Raises Mismatch."""
        self._columns.check("on the first records' own pages", lambda source: self._known.get(source, ()))
