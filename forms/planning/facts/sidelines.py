"""Which of a list's sidelines lead to further records, as trying one of each kind shows."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from ...model import Tab
from ...model.outcome import ABOUT_A_TAB, ONE_PERIOD

TRIES = 2  # of one kind, since a link may lead to the list itself or to an empty one
MOST_EMPTY = 24  # in a row, after which a chain of periods is left


class Sidelines:
    def __init__(self) -> None:
        self._waiting: dict[str, dict[str, Tab]] = defaultdict(dict)  # by kind, then by name
        self._tried: dict[str, list[str]] = defaultdict(list)
        self._untelling: Counter[str] = Counter()  # tries that do not count
        self._leading_on: set[str] = set()
        self._dismissed: set[str] = set()
        self._empty: Counter[str] = Counter()

    def note(self, tabs: Iterable[Tab], source: str, *, has_records: bool) -> list[str]:
        """`source` is the sideline whose page offers them, if any. Gives why its chain is not followed further."""
        kind = Tab(source).kind if source else ""
        self._empty[kind] = 0 if has_records else self._empty[kind] + 1
        for tab in (tab for tab in tabs if not source or tab.kind == kind):
            if self._empty[kind] >= MOST_EMPTY:
                return [f"{ABOUT_A_TAB}{tab.name}” was not read: {ONE_PERIOD}"]
            self._waiting[tab.kind].setdefault(tab.name, tab)
        return []

    def to_try(self) -> Tab | None:
        """From the middle, since the first may be the list's own."""
        for kind, tabs in self._waiting.items():
            untried = [tab for name, tab in tabs.items() if name not in self._tried[kind]]
            if (
                untried
                and len(self._tried[kind]) < TRIES + min(self._untelling[kind], MOST_EMPTY)
                and kind not in self._leading_on | self._dismissed
            ):
                return untried[len(untried) // 2]
        return None

    def judge(self, name: str, *, leads_on: bool, narrows: bool, is_telling: bool) -> None:
        kind = Tab(name).kind
        self._untelling[kind] += not is_telling
        self._tried[kind].append(name)
        if leads_on or narrows:
            (self._leading_on if leads_on else self._dismissed).add(kind)

    def take(self) -> list[Tab]:
        """Those that are to be read like tabs."""
        return [tab for kind in sorted(self._leading_on) for tab in self._waiting.pop(kind, {}).values()]
