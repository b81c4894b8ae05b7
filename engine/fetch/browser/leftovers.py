"""Notices a script that still sends what was meant for an earlier search: a value, or a later page."""

import re

from ....forms.model import Query
from ....forms.scripted.data import Path
from ....forms.scripted.formats import plain
from ....forms.scripted.slots import Slots
from .traffic import Exchange, Kind

Parameter = tuple[str, Path, str]


class Leftovers:
    def __init__(self) -> None:
        self._usual: set[Parameter] = set()  # sent with no input set, or by a page that had nothing to remember
        self._suspects: set[Parameter] = set()
        self._brought: list[tuple[set[str], set[Parameter]]] = []  # by setting these inputs; by none, for a turn
        self._typed: set[str] = set()  # a box may keep each text as a tag, and search for them all
        self._latest: tuple[Query, set[Parameter]] | None = None

    def forget(self) -> None:
        """The page has been loaded again."""
        self._brought, self._latest, self._typed = [], None, set()

    def note_turn(self, earlier: list[Exchange], later: list[Exchange]) -> None:
        if turned := _parameters(later) - _parameters(earlier):
            self._brought = [*(entry for entry in self._brought if entry[0]), (set(), turned)]

    def taint(self, query: Query, exchanges: list[Exchange]) -> bool:
        """Whether the search has to be made again on a fresh page."""
        sent, names = _parameters(exchanges), set(query.values)
        if self._latest is None:
            self._usual |= self._suspects & sent
        cleared = (parameters for inputs, parameters in self._brought if inputs.isdisjoint(names))
        earlier = {text for text in self._typed if not any(text in value for value in query.values.values())}
        tagged = {one for one in sent if not earlier.isdisjoint([one[2], *re.split(r"[\s,;|]", one[2])])}
        self._suspects = (sent - self._usual) & tagged.union(*cleared)
        self._typed |= {text for text in query.typed if not text.isdecimal()}
        if self._suspects:
            return True
        before, held = self._latest or (Query(), set())
        changed = {name for name, _ in set(query.filters) - set(before.filters)}
        self._brought = [entry for entry in self._brought if not entry[0].isdisjoint(names)]
        if changed and (self._latest or self._usual):
            self._brought.append((changed, sent - held))
        self._usual |= set() if query.filters else sent
        self._latest = query, sent
        return False


def _parameters(exchanges: list[Exchange]) -> set[Parameter]:
    """Of the latest request to each source of data."""
    latest = {other.endpoint: other.request for other in exchanges if other.kind is Kind.DATA}
    sent = ((endpoint, *pair) for endpoint, request in latest.items() for pair in Slots(request).parameters.items())
    return {(endpoint, slot, text) for endpoint, slot, value in sent if slot[0] != "path" and (text := plain(value))}
