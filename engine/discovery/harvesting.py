"""Crawls the forms that a discovery found to be on its topic, and no others."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from ...forms.analyzer import analyze_forms
from ...forms.linking.outline import form_action, form_key
from ...forms.parser import UnreadablePage, parse
from ...forms.recipe import Recipe
from ..errors import Blocked, BudgetSpent, FetchFailed, FormdiverError
from ..fetch.client import Client
from ..fetch.fetcher import Fetcher
from ..finder import FormPage
from ..live import crawl_site
from ..run import Run
from ..store.web import FoundForm, WebStore


class Harvester:
    def __init__(self, run: Run, web: WebStore, client: Client) -> None:
        self._run, self._web, self._client = run, web, client
        self._tried: set[str] = set()
        self.blocks: list[Blocked] = []

    def waiting(self) -> list[FoundForm]:
        return [form for form in self._web.forms_to_harvest() if form.key not in self._tried]

    async def harvest(self) -> None:
        """One form's failure does not keep the others from their turn."""
        run = self._run
        for form in self.waiting():
            self._tried.add(form.key)
            url = f"{form.url}#form-{form.position}" if form.has_neighbours else form.url
            search = run.store.search(url, replace(run.job, recipe=replace(run.job.recipe, form=form.position)).asked)
            try:
                await crawl_site(run, self._client, search, partial(_find, form))
            except (Blocked, BudgetSpent, FormdiverError) as trouble:
                run.note_failure(search, str(trouble))
                if isinstance(trouble, BudgetSpent):
                    raise
                run.watcher.notify(str(trouble))
                self.blocks += [trouble] if isinstance(trouble, Blocked) else []
            else:
                if run.recorder:
                    run.recorder.log("harvested", {"key": form.key})
                self._web.note_harvested(form.key)


async def _find(wanted: FoundForm, fetcher: Fetcher, url: str, _: Recipe) -> FormPage:
    """A browser may show the page with other forms and labels than HTTP did, so its position alone does not tell."""
    try:
        page = await fetcher.open(url)
        document = parse(page)
    except (FetchFailed, UnreadablePage) as error:
        raise FormdiverError(f"cannot read {url}: {error}") from None
    alike = [form for form in analyze_forms(document) if form.searchable and form_action(form) == wanted.action]
    same = [form for form in alike if form_key(form) == wanted.key]
    if not (found := same or [form for form in alike if len(alike) == 1 or form.html.index == wanted.position]):
        raise FormdiverError(f"{url} no longer shows the search form that was found there")
    return FormPage(page, document, found[0])
