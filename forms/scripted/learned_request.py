"""All that is known of a script's search: its request, its paging, its tokens, and how to read its replies.

Nothing is used until it has foretold what the browser did or showed in a case that it was not learned from.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any
from urllib.parse import urlsplit

from ..model import Hints, Outcome, Page, Query, Record, Request, Step, Verdict
from .asking import Asking, Template
from .data import Path, data_in, rows_at
from .demonstrations import Demonstration, carriers
from .formats import plain
from .paging import Batch, PagingSlots, facts_of, is_whole_list, learn_paging, says_more, unstamped
from .showing import Read, Showing
from .slots import ABSENT, Slots
from .tokens import Token, find_tokens
from .views import Rows, WholePage

PLACES_KEPT = 30


@dataclass(frozen=True)
class RequestTrial:
    """A request that has to give these records before its template is trusted."""

    template: Template
    step: Step
    request: Request
    records: Sequence[Record]
    counters: set[Path]  # where the browser sent another number, which is no input's value


@dataclass(frozen=True)
class _ListPosition:
    """Where the browser stands in a list."""

    step: Step
    ids: frozenset[str]
    reply: Page | None
    number: int  # of that reply within the list
    total: int | None  # as the page states it
    repeats_search: bool  # each turn so far has changed nothing but the place in the list


class LearnedRequest:
    def __init__(self, read: Read, menus: Sequence[Any] = ()) -> None:
        """`menus` holds the form's own options, as lists of [value, label]."""
        self.read, self._menus = read, menus
        self.asking, self.showing = Asking(), Showing(read)
        self.paging: PagingSlots | None = None
        self.tokens: dict[Path, Token] = {}
        self._paged_queries: set[Query] = set()
        self._saved_paging: PagingSlots | None = None
        self._latest: Slots | None = None  # the browser's latest request for results
        self._place: _ListPosition | None = None
        self._places_left: dict[Query, _ListPosition] = {}  # for another search
        self._idle: set[Path] = set()  # counters that a trial has got wrong, and yet passed
        self._longest_unpaged, self._shortest_paged = 0, float("inf")
        self._pager_is_sent = True  # a whole page shows its own pager, unless a script draws it
        self._firsts: dict[str, Query] = {}  # the query whose first page each request has brought
        self._searched: Query | None = None  # the browser's latest
        self._is_in_session = False  # one request has served two queries, so the server remembers the search
        self._unplaced: list[Demonstration] = []  # pages with no records, from before the request was known

    def learn(self, demonstration: Demonstration) -> RequestTrial | None:
        step, shown = demonstration.step, self.read(demonstration.step, demonstration.page)
        place = self._place_before(step)
        fresh = [record for record in shown.records if not (place and record.id in place.ids)]
        # A page may list everything as it loads, which leaves the empty query nothing to ask.
        loaded = demonstration.replies if step.query.filters else [*demonstration.background, *demonstration.replies]
        replies = carriers(loaded, fresh) if step.page == 1 or place or not shown.cumulative else []
        self._leave_place(step.query)
        self._note_session(demonstration, replies)
        if not replies:
            self._learn_empty(demonstration, shown)
            return None
        lists = [*filter(None, map(data_in, demonstration.background)), *self._menus]
        self.showing.learn(shown, fresh, replies, demonstration.page, lists)
        if self.showing.view is None:
            return None
        self._latest = self._slots(replies[-1].request, demonstration.encoding)
        self._learn_paging(demonstration, shown, replies, place)
        for earlier in self._unplaced:
            self._learn_empty(earlier, self.read(earlier.step, earlier.page))
        self._unplaced = []
        return self._learn_asking(demonstration, replies[0], fresh) if step.page == 1 else None

    def _note_session(self, demonstration: Demonstration, carrying: Sequence[Page]) -> None:
        self._searched = query = demonstration.step.query
        if demonstration.step.page == 1:
            asked = (unstamped(reply.request) for reply in carrying or demonstration.replies)
            self._is_in_session |= any(self._firsts.get(one, query).values != query.values for one in asked)
            self._firsts |= {unstamped(reply.request): query for reply in carrying[:1]}

    def _leave_place(self, query: Query) -> None:
        places = self._places_left | ({self._place.step.query: self._place} if self._place else {})
        self._places_left = {other: places[other] for other in list(places)[-PLACES_KEPT:] if other != query}
        self._place = None

    def note_trial(self, trial: RequestTrial, has_passed: bool) -> None:
        trial.template.is_confirmed = has_passed
        trial.template.failed_trials += not has_passed
        self._idle |= trial.counters if has_passed else set()

    def request_for(self, step: Step) -> Request | None:
        if not self.showing.is_proven or self._latest is None:
            return None
        if self._is_in_session and (step.page == 1 or step.query != self._searched):
            return None
        if step.page == 1:
            slots = self.asking.request_for(step.query.values)
            return slots.request if slots else None
        if step.via and self._is_for_replies(step.via):
            return step.via
        place = self._place_before(step) or self._place_left_before(step)
        return self._following(self._batch(place.reply, step)) if place and place.reply else None

    def _place_left_before(self, step: Step) -> _ListPosition | None:
        """Only where a later page repeats the whole search, which no session then has to hold."""
        place = self._places_left.get(step.query)
        if not (place and place.reply and place.step.page + 1 == step.page and self._turns_plainly):
            return None
        is_all_drawn = self._batch(place.reply, step).rows * place.number <= len(place.ids)
        return place if is_all_drawn and place.number == place.step.page and place.repeats_search else None

    @property
    def _turns_plainly(self) -> bool:
        return bool(self.paging and not self.paging.constants)

    def to_data(self, public: Callable[[Slots], Request]) -> dict[str, Any]:
        """`public` takes the secrets out of a request."""
        lengths = [self._longest_unpaged, min(self._shortest_paged, 10**9)]
        paging = _paging_data(self.paging) if self.paging and self._is_sure_of_paging else None
        turning = {"paging": paging, "lengths": lengths, "pager_is_sent": self._pager_is_sent}
        return self.asking.to_data(public) | self.showing.to_data() | turning

    def restore(self, data: Mapping[str, Any], prepare: Callable[[Slots], Slots]) -> None:
        """`prepare` puts them back."""
        self.asking.restore(data, prepare)
        self.showing.restore(data)
        self._latest, self._pager_is_sent = self.asking.requests()[-1], bool(data["pager_is_sent"])
        self._longest_unpaged, self._shortest_paged = map(int, data["lengths"])
        self.paging = self._saved_paging = _read_paging(data["paging"]) if data["paging"] else None

    def _is_for_replies(self, request: Request) -> bool:
        """A pager that a script works may still give its links the addresses of whole pages."""
        assert self._latest is not None
        ours, theirs = (urlsplit(one.url).path.split("/") for one in (self._latest.request, request))
        is_alike = request.method == self._latest.request.method and (ours[:2], len(ours)) == (theirs[:2], len(theirs))
        return is_alike or isinstance(self.showing.view, WholePage) or bool(self.paging and self.paging.link)

    def rest_of_reply(self, step: Step) -> Page | None:
        """The reply behind the browser's list, where the page has yet to draw some of it. Raises Unfit."""
        place = self._place_before(step)
        if not (place and place.reply and self.showing.is_proven and isinstance(self.showing.view, Rows)):
            return None
        batch = self._batch(place.reply, step)
        is_all = place.number == 1 and batch.rows > len(place.ids) and self._is_all(batch, place)
        if not is_all and not self._following(batch):
            return None
        page = self.present(step, place.reply)
        shown = [record.id in place.ids for record in self.read(step, page).records]
        is_begun = shown == sorted(shown, reverse=True)  # or else the page may be picking its rows out of the reply
        if all(shown) or not (is_begun or (is_all and place.total)):
            return None
        onwards = Hints(more=False, next=None) if is_all else Hints()
        return replace(page, hints=page.hints | onwards | Hints(cumulative=True))

    def _is_all(self, batch: Batch, place: _ListPosition) -> bool:
        if place.total is not None:
            return place.total == batch.rows
        sent = {plain(value) for value in batch.request.parameters.values()}
        return self.paging is None and is_whole_list(batch) and sent >= set(place.step.query.typed)

    def _place_before(self, step: Step) -> _ListPosition | None:
        place = self._place
        return place if place and (place.step.query, place.step.page + 1) == (step.query, step.page) else None

    def signed(self, request: Request, cookies: Mapping[str, str]) -> Request:
        """With the browser's headers and the current tokens, which are kept out of what is stored."""
        assert self._latest is not None
        if not isinstance(self.showing.view, WholePage):
            usual = tuple(pair for pair in self._latest.request.headers if pair[0].lower() != "content-type")
            request = replace(request, headers=_unsigned(request).headers + usual)
        slots = Slots(request, self._latest.encoding)
        return slots.changed(
            {slot: token.current(cookies) for slot, token in self.tokens.items() if slot in slots.values}
        ).request

    def present(self, step: Step, reply: Page) -> Page:
        """The reply as a page for the reader, with the way onwards. Raises Unfit."""
        page, outcome = self.showing.read(step, reply)
        page = replace(page, request=_unsigned(reply.request))
        batch, total = self._batch(reply, step), outcome.response.total
        if isinstance(self.showing.view, WholePage) and self._pager_is_sent:
            if outcome.next_request or not outcome.more:
                return page
            more = True
        elif self.paging and "cut" in reply.hints:
            more = not (self.paging.cursors or self.paging.link) or self.paging.has_more(batch, None)
        elif self.paging:
            more = self.paging.has_more(batch, None if outcome.response.approximate else total)
        else:
            is_long = batch.rows > self._longest_unpaged or batch.rows >= self._shortest_paged
            more = is_long and says_more(batch.facts) is not False and total != batch.rows
        following = self._following(batch) if more else None
        return replace(
            page, hints=page.hints | Hints(more=more, next=_unsigned(following).to_data() if following else None)
        )

    def holds_rows(self, reply: Page, step: Step) -> bool:
        return self.showing.view is not None and reply.status < 400 and self._batch(reply, step).rows > 0

    def size_of(self, request: Request) -> int | None:
        """The number of rows that it asks for, if another can be put in its place."""
        paging = self.paging
        if not paging or (paging.cursors and self.rows_before(request)):
            return None
        return paging.size_asked(self._slots_of(request))

    def rows_before(self, request: Request) -> int:
        return (self.paging and self.paging.rows_before(self._slots_of(request))) or 0

    def resized(self, request: Request, size: int, *, from_start: bool = False) -> Request:
        assert self.paging
        return self.paging.resized(
            self._slots_of(request), size, 0 if from_start else self.rows_before(request)
        ).request

    def _slots_of(self, request: Request) -> Slots:
        assert self._latest
        return Slots(request, self._latest.encoding)

    @property
    def _is_sure_of_paging(self) -> bool:
        """A constant may belong to one query, so it has to be seen with two."""
        paging = self.paging
        return bool(paging and (paging is self._saved_paging or len(self._paged_queries) > bool(paging.constants)))

    def _following(self, batch: Batch) -> Request | None:
        return self.paging.following(batch).request if self.paging and self._is_sure_of_paging else None

    def _slots(self, request: Request, encoding: str) -> Slots:
        return Slots(request, encoding if isinstance(self.showing.view, WholePage) else "utf-8")

    def _batch(self, reply: Page, step: Step) -> Batch:
        view, data = self.showing.view, data_in(reply)
        assert view is not None and self._latest is not None
        rows = rows_at(data, view.rows_path) or [] if isinstance(view, Rows) else []
        count = len(rows) if isinstance(view, Rows) else len(self.read(step, view.page_of(reply, {})).records)
        return Batch(Slots(reply.request, self._latest.encoding), count, facts_of(data, view.rows_path, rows))

    def _learn_paging(
        self, demonstration: Demonstration, shown: Outcome, replies: list[Page], place: _ListPosition | None
    ) -> None:
        step, number = demonstration.step, place.number if place else demonstration.step.page - 1
        earlier = place.reply if place else None
        self._pager_is_sent &= not (demonstration.page.hints.get("more") and isinstance(self.showing.view, WholePage))
        for reply in replies:
            if earlier and reply is not earlier:
                self._learn_turn(step.query, self._batch(earlier, step), self._batch(reply, step).request, number)
            number += reply is not earlier
            earlier = reply
        rows = self._batch(replies[0], step).rows
        if number == 1 and not shown.more:
            self._longest_unpaged = max(self._longest_unpaged, rows)
        ids = frozenset(record.id for record in shown.records)
        repeats_search = place.repeats_search and self._turns_plainly if place else step.page == 1
        ids |= place.ids if place else frozenset()
        self._place = _ListPosition(step, ids, earlier, number, shown.response.total, repeats_search)

    def _learn_turn(self, query: Query, earlier: Batch, later: Slots, number: int) -> None:
        self._shortest_paged = min(self._shortest_paged, earlier.rows)
        if not (self.paging and self.paging.explains(earlier, later)):
            self.paging, self._paged_queries = learn_paging(earlier, later, number), set()
        if self.paging and self.paging.explains(earlier, later):
            self._paged_queries.add(query)

    def _learn_empty(self, demonstration: Demonstration, shown: Outcome) -> None:
        if shown.verdict is not Verdict.EMPTY or demonstration.step.page > 1:
            return
        if self._latest is None:
            self._unplaced = [*self._unplaced[-3:], demonstration]
            return
        address, endpoint = self._latest.request.url.partition("?")[0], self._latest.endpoint
        alike = [reply for reply in demonstration.replies if reply.request.url.partition("?")[0] == address]
        alike = [reply for reply in alike if self._slots(reply.request, demonstration.encoding).endpoint == endpoint]
        if alike and not self.holds_rows(alike[-1], demonstration.step):
            self.showing.learn_empty(alike[-1])
            values, sent = demonstration.step.query.values, self._slots(alike[-1].request, demonstration.encoding)
            is_sent = values and set(values.values()) <= set(map(plain, sent.parameters.values()))
            if is_sent and not self.asking.template_of(values).samples:  # the first of the two that show their places
                self.asking.add(values, sent, self._menus)

    def _learn_asking(
        self, demonstration: Demonstration, reply: Page, records: Sequence[Record]
    ) -> RequestTrial | None:
        values, sent = demonstration.step.query.values, self._slots(reply.request, demonstration.encoding)
        before = list(takewhile(lambda other: other is not reply, [*demonstration.background, *demonstration.replies]))
        self.tokens = dict(find_tokens(sent, list(values.values()), demonstration.cookies, before))
        lists = [*filter(None, map(data_in, before)), *self._menus]
        self.asking.add(values, sent, lists)
        template = self.asking.template_of(values)
        foretold = template.request_for(values, leave_out=values)
        if foretold is None:
            return None
        request = self.signed(foretold.request, demonstration.cookies)
        ours, theirs = Slots(request, sent.encoding).parameters, sent.parameters
        differences = {slot for slot in ours.keys() | theirs if ours.get(slot, ABSENT) != theirs.get(slot, ABSENT)}
        if differences <= self._idle - self.asking.carrying_slots():
            template.is_confirmed = True
            return None
        held = {record.id for record in self.showing.read(demonstration.step, reply)[1].records}
        due = [record for record in records if record.id in held]
        numbers = {slot: text for slot in differences if (text := plain(theirs.get(slot))).isdecimal()}
        counters = {slot for slot, text in numbers.items() if text not in values.values()}
        return RequestTrial(template, demonstration.step, request, due, counters)


def _unsigned(request: Request) -> Request:
    return replace(request, headers=tuple(pair for pair in request.headers if pair[0].lower() == "content-type"))


def _paging_data(paging: PagingSlots) -> dict[str, Any]:
    constants = [[slot] if value is ABSENT else [slot, value] for slot, value in paging.constants.items()]
    moving = {"counters": list(paging.counters.items()), "cursors": list(paging.cursors.items()), "link": paging.link}
    return moving | {"constants": constants, "size": paging.size, "size_slot": paging.size_slot}


def _read_paging(data: Mapping[str, Any]) -> PagingSlots:
    return PagingSlots(
        size=int(data["size"]),
        counters={tuple(slot): (int(first), bool(counts_rows)) for slot, (first, counts_rows) in data["counters"]},
        cursors={tuple(slot): tuple(place) for slot, place in data["cursors"]},
        constants={tuple(slot): value[0] if value else ABSENT for slot, *value in data["constants"]},
        link=tuple(data["link"] or ()) or None,
        size_slot=tuple(data["size_slot"] or ()) or None,
    )
