"""Asks whether a result page has changed, where the site gave a validator for it and its address says everything."""

from dataclasses import replace

from ...forms import state
from ...forms.model import Form, Outcome, Page, Request, Step
from ...forms.processor import fill
from ..controller import Answer
from ..crawling.queries import Queries
from ..crawling.reporter import Reporter
from ..fetch.adaptive.fetcher import AdaptiveFetcher
from ..store.versions import RefreshStore

NOT_MODIFIED = 304


class QueryRevisits(Queries):
    def __init__(self, reporter: Reporter, fetcher: AdaptiveFetcher, search: RefreshStore) -> None:
        super().__init__(reporter.harvest, fetcher, reporter)
        self._search, self._earlier = search, search.conditional_pages()

    async def fetch(self, step: Step) -> Page:
        earlier = self._unchanged(step)
        if earlier and not step.attempt and self._is_plain(self.harvest.form, step, earlier.url):
            return await self.fetcher.client.send(Request(earlier.url, headers=earlier.condition))
        return await super().fetch(step)

    async def take(self, step: Step, answer: Answer) -> None:
        if answer.page and answer.page.status == NOT_MODIFIED and (unchanged := self._unchanged(step)):
            self.harvest.take_outcome(replace(unchanged, requests=answer.requests), answer.at)
        else:
            self.harvest.take(step, answer)
        self._reporter.show(str(step))

    def _unchanged(self, step: Step) -> Outcome | None:
        """What a 304 to this step stands for."""
        outcome, keys = self._earlier.get((step.query, step.page), (None, []))
        if outcome is None or len(records := self._search.current(keys)) < len(set(keys)):
            return None
        return replace(outcome, step=step, records=tuple(records[key] for key in keys))

    def _is_plain(self, form: Form, step: Step, url: str) -> bool:
        if step.page == 1:
            request = fill(form, step.query, step.query.encoding or self.harvest.job.recipe.encoding)
        elif step.via and (not step.query.filters or state.carries(step.via, step.query, form.html.encoding)):
            request = step.via
        else:
            return False
        return request.method == "GET" and request.url == url and not self.fetcher.serial
