"""Chooses the values of facets that only a script knows how to ask for, by pressing them."""

from collections.abc import Awaitable, Callable

from ....forms.analysis.counted_lists import CHOICE_TAGS, CountedChoice, CountedList, counted_lists
from ....forms.extraction.paging.controls import outside
from ....forms.extraction.paging.facets import handle_of
from ....forms.model import Values, facet_name
from .snapshot import Snapshot
from .tab import BrowserTab

MOST_UNFOLDINGS = 5  # of one list


class FacetPanel:
    """Of one load of a page."""

    def __init__(self, tab: BrowserTab, look: Callable[[], Awaitable[Snapshot]]) -> None:
        self._tab, self._look = tab, look
        self.chosen: list[tuple[str, str]] = []

    async def release(self, kept: Values) -> bool:
        """False where only a new load of the page is sure to take the other choices back."""
        for name, label in [pair for pair in reversed(self.chosen) if pair not in kept]:
            choice = _choice(await self._lists(name), label)
            if not (choice and choice.is_chosen and await self._press(choice)):
                return False
            if (after := _choice(await self._lists(name), label)) and after.is_chosen:  # a radio button
                return False
            self.chosen.remove((name, label))
        return True

    async def choose(self, wanted: Values) -> bool:
        """In whichever order the page offers them: some values appear only under another."""
        waiting = list(wanted)
        for may_unfold in (False, True):
            while done := [pair for pair in waiting if await self._choose(*pair, may_unfold)]:
                waiting = [pair for pair in waiting if pair not in done]
        return not waiting

    async def unfold(self, name: str) -> bool:
        controls = (control for shown in await self._lists(name) if (control := shown.more_control()) is not None)
        handle = next(filter(None, map(handle_of, controls)), None)
        return bool(handle and await self._tab.press(handle))

    async def _choose(self, name: str, label: str, may_unfold: bool) -> bool:
        choice = _choice(await self._lists(name), label)
        if (name, label) in self.chosen and not (choice and choice.is_ticked_off):
            return True
        for _ in range(MOST_UNFOLDINGS if may_unfold else 0):
            if choice or not await self.unfold(name):
                break
            choice = _choice(await self._lists(name), label)
        if not choice or not (choice.is_chosen or await self._press(choice)):
            return False
        self.chosen += [(name, label)] * ((name, label) not in self.chosen)
        return True

    async def _press(self, choice: CountedChoice) -> bool:
        handle = handle_of(choice.control)
        return bool(handle and await self._tab.press(handle))

    async def _lists(self, name: str) -> list[CountedList]:
        """Those that may be this facet's."""
        snapshot = await self._look()
        lists = counted_lists(outside(snapshot.document.root, snapshot.found.elements, *CHOICE_TAGS))
        titled = [shown for shown in lists if shown.title and name.startswith(facet_name(shown.title))]
        return titled or [shown for shown in lists if not shown.title]


def _choice(lists: list[CountedList], label: str) -> CountedChoice | None:
    return next((choice for shown in lists for choice in shown.choices if choice.label == label), None)
