"""Crawls a form that a discovery found to be on its topic."""

from dataclasses import replace
from functools import partial

from ...forms.analyzer import analyze_forms
from ...forms.consent import with_terms_ticked
from ...forms.linking.outline import form_action, form_key
from ...forms.parser import UnreadablePage, parse
from ...forms.recipe import Recipe
from ..base.errors import FetchFailed, FormdiverError
from ..crawling.finder import FormPage, agreed
from ..crawling.work import crawl_site
from ..fetch.adaptive.fetcher import AdaptiveFetcher
from ..runs.run import Run
from ..store.search import enrol
from ..store.web import FoundForm, WebStore


def address_of(form: FoundForm) -> str:
    return f"{form.url}#form-{form.position}" if form.has_neighbours else form.url


async def harvest_form(run: Run, web: WebStore, form: FoundForm) -> None:
    asked = replace(run.job, recipe=replace(run.job.recipe, form=form.position)).asked
    await crawl_site(run, enrol(run.store, address_of(form), asked), partial(_find, form))
    if run.recorder:
        run.recorder.log("harvested", {"key": form.key})
    web.note_harvested(form.key)


async def _find(wanted: FoundForm, fetcher: AdaptiveFetcher, url: str, _: Recipe) -> FormPage:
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
    return agreed(fetcher, FormPage(page, document, with_terms_ticked(found[0])))
