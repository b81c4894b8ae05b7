"""Asks whether a result page has changed, where the site gave a validator for it and its address says everything."""

from __future__ import annotations

from dataclasses import replace

from ...forms import state
from ...forms.messages import Page, Request
from ...forms.model import Form
from ...forms.outcome import Outcome
from ...forms.processor import fill
from ...forms.query import Step
from ..fetch.client import Client
from ..fetch.fetcher import Fetcher
from ..store.versions import RefreshStore

NOT_MODIFIED = 304


class ConditionalFetcher:
    def __init__(self, fetcher: Fetcher, client: Client, search: RefreshStore, encoding: str | None) -> None:
        self._fetcher, self._client, self.search, self._encoding = fetcher, client, search, encoding
        self._earlier = search.conditional_pages()
        self.open, self.renew, self.close = fetcher.open, fetcher.renew, fetcher.close

    @property
    def serial(self) -> bool:
        return self._fetcher.serial

    async def fetch(self, form: Form, step: Step) -> Page:
        earlier = self.unchanged(step)
        if earlier and not step.attempt and self._is_plain(form, step, earlier.url):
            return await self._client.send(Request(earlier.url, headers=earlier.condition))
        return await self._fetcher.fetch(form, step)

    def unchanged(self, step: Step) -> Outcome | None:
        """What a 304 to this step stands for."""
        outcome, keys = self._earlier.get((step.query, step.page), (None, []))
        if outcome is None or len(records := self.search.current(keys)) < len(set(keys)):
            return None
        return replace(outcome, step=step, records=tuple(records[key] for key in keys))

    def _is_plain(self, form: Form, step: Step, url: str) -> bool:
        if step.page == 1:
            request = fill(form, step.query, step.query.encoding or self._encoding)
        elif step.via and (not step.query.filters or state.carries(step.via, step.query, form.html.encoding)):
            request = step.via
        else:
            return False
        return request.method == "GET" and request.url == url and not self.serial
