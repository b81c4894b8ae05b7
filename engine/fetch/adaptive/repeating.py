"""Repeats over HTTP the request that a page's script was seen to make, for as long as the browser bears it out."""

from collections import deque
from collections.abc import Sequence, Set
from dataclasses import replace
from functools import partial
from typing import Any

from ....forms.decoding import recoded
from ....forms.extraction.markup.links import without
from ....forms.model import Form, Page, Request, Step
from ....forms.recipe.requests import saved_request
from ....forms.scripted.demonstrations import Demonstration
from ....forms.scripted.learned_request import LearnedRequest, RequestTrial
from ....forms.scripted.patterns import Unfit
from ....forms.scripted.truncation import is_truncated, whole_part
from ....forms.scripted.views import Rows
from ....forms.viewing import PageView
from ...base.accounts import LESSONS, charged_to
from ...base.errors import FetchFailed
from ..client import Client
from .enlarging import Enlarger
from .head_start import HeadStart

DEMONSTRATIONS_KEPT = 30
FIRST_CHECK = 25  # steps before the browser is asked for a second opinion; the gap then doubles
LONGEST_GAP = 400
MOST_STRIKES = 3
TRIES_WHEN_CUT = 3


class ApiFetcher:
    def __init__(self, client: Client, view: PageView, parents: Set[str], encoding: str | None) -> None:
        """`parents` are the inputs that change other menus' options, which only the browser sees."""
        self._client, self._view, self._parents = client, view, parents
        self._encoding = encoding
        self._demonstrations: deque[Demonstration] = deque(maxlen=DEMONSTRATIONS_KEPT)
        self._learned: LearnedRequest | None = None
        self._parents_seen: set[tuple[tuple[str, str], ...]] = set()
        self._served, self._gap, self._strikes = 0, FIRST_CHECK, 0
        self._credit = DEMONSTRATIONS_KEPT  # requests that HTTP has saved, less those that it has wasted
        self._puzzle: tuple[Step, Page] | None = None  # a reply with a row of a kind that the browser has yet to show
        self._enlarger: Enlarger | None = None
        self.head_start = HeadStart(view, note) if (note := view.recipe.notes.request) else None
        self._is_saved = False  # the request is the recipe's
        self.has_browser = True

    @property
    def is_independent(self) -> bool:
        """Whether steps may overlap. A server that sends pages may keep the query in its session."""
        learned = self._learned
        return bool(learned and learned.showing.is_proven and isinstance(learned.showing.view, Rows) and self._served)

    def study(self, form: Form, step: Step, page: Page, replies: Sequence[Page], background: Sequence[Page]) -> None:
        """It is learned from later, when the reader has read it and has settled on the names of the columns."""
        self._demonstrations.append(Demonstration(step, page, replies, background, self._cookies(), form.html.encoding))
        self._parents_seen.add(self._parent_values(step))
        if step.page == 1 and not step.attempt:  # it serves as a second opinion, whatever it was made for
            self._served = min(self._served, 1)

    def to_save(self, form: Form) -> dict[str, Any] | None:
        if not self._learned or self._view.has_met_tabs or self._strikes >= MOST_STRIKES or self._credit < 0:
            return None
        facts = {"page": without(form.html.page_url), "parents": sorted(self._all_parents)}
        site = {"slots": self._view.recipe.slots, "facets": bool(self._view.drawn_facets)}
        return saved_request(self._learned, list(self._cookies().values()), facts | site)

    def is_puzzled_by(self, step: Step) -> bool:
        return self._puzzle is not None and self._puzzle[0] == step

    async def fetch(self, form: Form, step: Step, is_last_try: bool) -> Page | None:
        """None where the browser has to do it."""
        learned = await self._up_to_date(form)
        puzzle, self._puzzle = self._puzzle, None
        try:
            if learned and (rest := learned.rest_of_reply(step)):
                return rest
        except Unfit:
            return None
        asked = learned and learned.request_for(step)
        if not learned or not asked or (step.page == 1 and self._is_for_browser(step)):
            return None
        if self.head_start and self._is_saved and self.head_start.bars(asked):
            return None
        enlarger = self._enlarger = self._enlarger or Enlarger(learned, partial(self._send, learned))
        request = enlarger.enlarged(asked)
        is_kept = puzzle is not None and puzzle[0] == step
        reply = puzzle[1] if puzzle and is_kept else await self._send(learned, request)
        try:
            page = await self._presented(learned, step, reply)
        except Unfit:
            # Past a cap a site may answer with an error, which the browser would only meet after every page before it.
            if is_last_try and reply.status in (400, 404, 422, 500):
                return replace(reply, request=request)
            self._strikes += reply.status in (401, 403, 419)
            self._credit -= not is_kept
            if step.via and learned.holds_rows(reply, step):
                self._puzzle = step, reply
            return None
        self._served, self._strikes, self._credit = self._served + 1, 0, self._credit + 1
        return enlarger.placed(await enlarger.try_larger(step, page), asked)

    def _is_for_browser(self, step: Step) -> bool:
        if self._served >= self._gap and self.has_browser:
            self._served, self._gap = 1, min(2 * self._gap, LONGEST_GAP)
            return True
        return self._parent_values(step) not in self._parents_seen

    def _parent_values(self, step: Step) -> tuple[tuple[str, str], ...]:
        return tuple(pair for pair in step.query.filters if pair[0] in self._all_parents)

    @property
    def _all_parents(self) -> Set[str]:
        return self._parents | (self.head_start.saved.parents if self.head_start else set())

    async def _up_to_date(self, form: Form) -> LearnedRequest | None:
        if self._view.has_met_tabs:  # a reply would show one of them, and say nothing of the others
            return None
        if self._view.is_learning or self._strikes >= MOST_STRIKES or self._credit < 0:
            return None
        menus = [[[option.value, option.label] for option in item.options] for item in form.inputs if item.options]
        if self.head_start and not (self._is_saved or (self._learned and self._learned.showing.is_proven)):
            seen = [reply for one in self._demonstrations for reply in (*one.background, *one.replies)]
            if saved := self.head_start.learned(menus, seen, self._cookies()):
                self._learned, self._is_saved = saved, True
                self._parents_seen.add(())
        learned = self._learned = self._learned or LearnedRequest(self._view.read_as_shown, menus)
        while self._demonstrations:
            if (trial := learned.learn(self._demonstrations.popleft())) and not trial.template.is_confirmed:
                learned.note_trial(trial, await self._passes(learned, trial))
        return learned

    async def _passes(self, learned: LearnedRequest, trial: RequestTrial) -> bool:
        if trial.template.failed_trials >= MOST_STRIKES:
            return False
        try:
            with charged_to(LESSONS):
                return learned.showing.gives(trial.step, [await self._answer_to(trial.request)], trial.records)
        except FetchFailed:
            return False

    async def _presented(self, learned: LearnedRequest, step: Step, reply: Page) -> Page:
        try:
            return learned.present(step, reply)
        except Unfit:
            if (
                reply.status in (400, 404, 422)
                or reply.status >= 500
                or not await self._renew_tokens(learned, step, reply)
            ):
                raise
        return learned.present(step, await self._send(learned, reply.request))

    async def _renew_tokens(self, learned: LearnedRequest, step: Step, reply: Page) -> bool:
        """Whether they are now other than those that the reply was asked with."""
        if learned.holds_rows(reply, step):
            return False
        if learned.signed(reply.request, self._cookies()) == reply.request:  # or another step has just renewed them
            for source in {token.source for token in learned.tokens.values() if token.source}:
                fresh = await self._client.send(source)
                for token in learned.tokens.values():
                    if token.source == source:
                        token.read_from(fresh)
        return learned.signed(reply.request, self._cookies()) != reply.request

    async def _send(self, learned: LearnedRequest, request: Request) -> Page:
        """A reply that keeps breaking off is given as far as its rows are whole."""
        for _ in range(TRIES_WHEN_CUT):
            if not is_truncated(reply := await self._answer_to(learned.signed(request, self._cookies()))):
                return reply
        view = learned.showing.view
        return whole_part(reply, len(view.rows_path)) if isinstance(view, Rows) else reply

    async def _answer_to(self, request: Request) -> Page:
        return recoded(await self._client.send(request), self._encoding)

    def _cookies(self) -> dict[str, str]:
        return {cookie["name"]: cookie["value"] for cookie in self._client.cookies()}
