"""What is understood of one page. Nothing is submitted, and a file is read with no request at all."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urljoin

from ...forms.analyzer import analyze_forms
from ...forms.effect import effect_of
from ...forms.extraction.extractor import extract_page
from ...forms.extraction.paging import find_next
from ...forms.model import Page, Query, Request
from ...forms.model.description import describe_form
from ...forms.parser import Document, UnreadablePage, parse
from ...forms.processor import fill
from ...forms.recipe import Mismatch, Recipe
from ...forms.recipe.choosing import chosen_form
from ...forms.viewing import PageView
from ..base.errors import FetchFailed, FormdiverError, UsageError
from ..base.limits import MAX_BODY_BYTES

if TYPE_CHECKING:
    from ..jobs.job import CrawlJob


def describe_page(source: str, page: Page, recipe: Recipe) -> dict[str, Any]:
    """A recipe that says more than the encoding is applied to the page, and its "faults" are listed."""
    try:
        if recipe == Recipe(encoding=recipe.encoding):
            return _as_guessed(source, page, recipe.encoding)
        return _as_guessed(source, page, recipe.encoding) | _as_corrected(page, recipe)
    except UnreadablePage as refusal:
        raise FormdiverError(f"cannot read {source}: {refusal}") from None
    except Mismatch as fault:
        raise UsageError(f"{source}: {fault}") from None


def _as_corrected(page: Page, recipe: Recipe) -> dict[str, Any]:
    effect = effect_of(recipe, page)
    outcome, request = effect.outcome, effect.outcome.next_request
    described: dict[str, Any] = {
        "next_page": request.url if request and request.method == "GET" else None,
        "has_next_page": outcome.more,
        "verdict": str(outcome.verdict),
        "total": outcome.response.total,
        "columns": effect.columns,
        "records": effect.rows,
        "details": effect.details,
        "gaps": list(outcome.unexplained),
        "faults": effect.faults,
    }
    if recipe.steps:
        document = parse(page, recipe.encoding)
        described["steps"] = {str(one): one.element_in(document) is not None for one in recipe.steps if one.target}
    if recipe.examples:
        described["recipe"] = effect.recipe.to_data()
    try:
        return described | _forms_of(parse(page, recipe.encoding), recipe)
    except Mismatch as fault:  # a page of results need not show the form
        return described | {"faults": [*effect.faults, *[str(fault)] * (not effect.rows and not effect.details)]}


def _as_guessed(source: str, page: Page, encoding: str | None) -> dict[str, Any]:
    document = parse(page, encoding)
    request = following.request if (following := find_next(document)) else None
    return {
        "source": source,
        **_forms_of(document, Recipe(encoding=encoding)),
        "next_page": request.url if request and request.method == "GET" else None,
        "records": [record.shown for record in extract_page(document)],
    }


def _forms_of(document: Document, recipe: Recipe) -> dict[str, Any]:
    forms = [form for form in analyze_forms(document) if form.html.index is not None or form.searchable]
    chosen = chosen_form(forms, recipe)
    forms = [chosen if chosen and chosen.html is form.html else form for form in forms]
    empty_query = chosen and chosen.html.index is not None and fill(chosen, Query(), recipe.encoding)
    return {
        "forms": [describe_form(form) | {"chosen": form is chosen} for form in forms],
        "submission": _describe_request(empty_query) if empty_query else None,
    }


def _describe_request(request: Request) -> dict[str, Any]:
    return {name: value for name, value in request.to_data().items() if name != "headers"}


def read_file(path: Path, base_url: str | None) -> Page:
    try:
        if path.stat().st_size > MAX_BODY_BYTES:
            raise UsageError(f"cannot read {path}: it is larger than the limit of {MAX_BODY_BYTES:,} bytes for a page")
        body = path.read_bytes()
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    url = base_url or path.absolute().as_uri()
    return Page(Request(url), url, 200, "application/json" if path.suffix.lower() == ".json" else "text/html", body)


async def fetch_page(job: CrawlJob, notify: Callable[[str], None]) -> Page:
    from ...forms.extraction.extractor import Extractor
    from ..fetch.budget import Budget
    from ..runs.network import Network

    url, reader = job.urls[0], PageView(Extractor(), job.recipe)
    async with Network(job, Budget()) as network, network.session(reader, job.recipe.encoding, notify) as fetcher:
        try:
            page = await fetcher.enter(urljoin(url, job.recipe.form_page))
        except FetchFailed as error:
            raise FormdiverError(f"cannot read {url}: {error}") from None
    if page.status >= 400:
        raise FormdiverError(f"cannot read {url}: it answers {page.status}")
    return page
