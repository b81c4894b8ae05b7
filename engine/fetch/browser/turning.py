"""Goes on from the results that a tab shows: by a pager, a link, a tab or scrolling."""

import json
from dataclasses import replace

from ....forms.extraction.paging.choosing import MOST_LEVELS
from ....forms.model import Step
from ....forms.scripted.data import data_in
from ....forms.scripted.demonstrations import carriers
from ...base.errors import FetchFailed
from .screen import Screen
from .traffic import Kind
from .visit import ShownResults


class Turner:
    def __init__(self, screen: Screen) -> None:
        self._screen, self._tab, self._behaviour = screen, screen.tab, screen.behaviour

    async def advance(self) -> ShownResults:
        """The next page. Where there turns out to be none, the same rows again, marked as such."""
        current, ahead, self._screen.ahead = self._screen.visit, self._screen.ahead, None
        assert current is not None
        if ahead is None and any(current.unrolled):
            ahead = await self._unroll_past(current)
            if not ahead.snapshot.adds_to(current.snapshot):  # only the latest snapshot can find the pager
                latest = self._screen.look(ahead.snapshot.page, current.snapshot.step)
                current, ahead = replace(current, snapshot=latest), None
        if ahead is None and (handle := current.snapshot.handle):
            self._screen.visit = None
            del self._tab.relay.exchanges[:-6]
            if await self._tab.press(handle):
                await self._tab.settle()
            ahead = await self._screen.await_rows(_after(current), current)
            is_same = not ahead.snapshot.adds_to(current.snapshot)
            if error := self._behaviour.failure_of(ahead, is_same, current):
                return self._screen.failed(ahead, error, is_last_try=True)
            ahead = None if is_same else ahead
        elif ahead is None and (following := current.snapshot.following) and following.request:
            return await self.jump(following.request.url, _after(current))
        elif ahead is None and following:
            raise FetchFailed("the pager's button cannot be pressed")
        if ahead is None:
            return replace(current, hints={"more": False, "cumulative": True})
        self._behaviour.leftovers.note_turn(current.exchanges, ahead.exchanges)
        ahead.hints["cumulative"] = any(row in ahead.snapshot.text for row in current.snapshot.rows[-1:])
        return await self.stay_at(ahead)

    async def open_tab(self, step: Step) -> ShownResults:
        """From the first page of the step's query."""
        visit, self._screen.visit, self._screen.ahead = self._screen.visit, None, None
        assert visit is not None
        self._screen.form_url = None  # or the next search might open on this tab
        visit = replace(visit, snapshot=self._screen.look(await self._screen.snapshot(), step), hints={})
        if visit.snapshot.chosen.missing and step.via and step.via.method == "GET" and not visit.snapshot.opener:
            return await self.jump(step.via.url, step)  # with no records beside it, a row of tabs may pass for them
        for _ in range(MOST_LEVELS):
            if not ((handle := visit.snapshot.opener) and await self._tab.press(handle)):
                break
            await self._tab.settle()
            before, visit = visit, await self._screen.arrive(step, visit)
            if error := self._behaviour.failure_of(visit, not visit.snapshot.rows, before):
                return self._screen.failed(visit, error, is_last_try=True)
        return await self.stay_at(visit)

    async def jump(self, url: str, step: Step) -> ShownResults:
        self._screen.visit = self._screen.ahead = None
        self._tab.relay.exchanges.clear()
        await self._tab.goto(url)
        return await self.stay_at(await self._screen.arrive(step))

    async def stay_at(self, visit: ShownResults) -> ShownResults:
        self._screen.visit = visit
        snapshot, behaviour = visit.snapshot, self._behaviour
        if data := self._data_behind(visit):
            visit.hints["data"] = data
        if any(visit.unrolled):
            visit.hints["more"] = behaviour.scrolls = True
        may_grow = self._tab.total("watchesScroll") and not visit.unrolled and not snapshot.has_link
        if may_grow and len(snapshot.rows) > behaviour.longest_whole_list / 2 and snapshot.following is None:
            self._screen.ahead = await self._scroll_past(visit)
            visit.hints["more"] = self._screen.ahead is not None
            if self._screen.ahead:
                behaviour.longest_whole_list, behaviour.scrolls = 0, True
            elif snapshot.number == 1 and not behaviour.scrolls:
                behaviour.longest_whole_list = max(behaviour.longest_whole_list, len(snapshot.rows))
        return visit

    def _data_behind(self, visit: ShownResults) -> list[str]:
        """For a recipe's json columns. What the page loaded beforehand may be a whole index, too large to record."""
        is_wanted = visit.snapshot.view.recipe.reads_data
        exchanges = (
            [*self._screen.background * is_wanted, *visit.exchanges] if is_wanted or self._behaviour.is_recorded else []
        )
        replies = [other.reply for other in exchanges if other.kind is Kind.DATA and other.reply]
        held = replies and (carriers(replies, visit.snapshot.found.records) or replies[-1:])
        return [json.dumps(data) for reply in held if (data := data_in(reply)) is not None]

    async def _scroll_past(self, visit: ShownResults) -> ShownResults | None:
        del self._tab.relay.exchanges[:-6]
        for to_end in (False, True):
            changes, count = self._tab.total("changes"), self._tab.relay.count
            if await self._tab.act_everywhere("scroll", [visit.snapshot.landmarks, to_end]):
                await self._tab.settle()
            if (self._tab.total("changes"), self._tab.relay.count) == (changes, count):
                continue
            ahead = await self._screen.arrive(_after(visit), visit)
            if ahead.snapshot.adds_to(visit.snapshot):
                return ahead
            self._check_loading(ahead, True, visit)
        return None

    async def _unroll_past(self, visit: ShownResults) -> ShownResults:
        del self._tab.relay.exchanges[:-6]
        await self._tab.settle()
        ahead = await self._screen.arrive(_after(visit), visit, "onwards")
        self._check_loading(ahead, not ahead.snapshot.adds_to(visit.snapshot), visit)
        return ahead

    def _check_loading(self, ahead: ShownResults, is_unchanged: bool, visit: ShownResults) -> None:
        if error := self._behaviour.failure_of(ahead, is_unchanged, visit):
            self._screen.visit = self._screen.form_url = None
            raise error.error or FetchFailed(f"{error.request} answers {error.reply and error.reply.status}")


def _after(visit: ShownResults) -> Step:
    return replace(visit.snapshot.step, page=visit.snapshot.step.page + 1)
