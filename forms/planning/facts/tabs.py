"""The further lists of one query: which are yet to be read, and what those that were read lacked."""

from collections.abc import Sequence

from ...model import SIDELINE, Tab
from ...words.tokens import is_initial


class TabQueue:
    def __init__(self) -> None:
        self._tabs: dict[str, Tab | None] = {}  # None once begun
        self._opened: set[str] = set()  # their addresses, which may be offered under several names
        self.lacks: list[int | None] = []  # how far each that has ended fell short of its own total, if it had one

    def __bool__(self) -> bool:
        return bool(self._tabs)

    @property
    def are_initials(self) -> bool:
        return bool(self._tabs) and all(map(is_initial, self._tabs))

    def is_new(self, tab: Tab) -> bool:
        return tab.request is not None and tab.request.url not in self._opened

    def add(self, tabs: Sequence[Tab]) -> None:
        known = {tab.name for tab in tabs if tab.request and tab.name.startswith(SIDELINE) and not self.is_new(tab)}
        self._tabs = {tab.name: tab for tab in tabs if tab.name not in known} | self._tabs
        self._opened.update(tab.request.url for tab in tabs if tab.request)

    def begin_next(self) -> Tab | None:
        if tab := next(filter(None, self._tabs.values()), None):
            self._tabs[tab.name] = None
        return tab
