"""What is understood of one page. Nothing is submitted, and a file is read with no request at all."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...forms.analyzer import analyze_forms, choose_form
from ...forms.extraction.extractor import extract_page
from ...forms.extraction.paging import find_next
from ...forms.model import Page, Query, Request
from ...forms.model.description import describe_form
from ...forms.parser import UnreadablePage, parse
from ...forms.processor import fill
from ...forms.viewing import PageView
from ..base.errors import FetchFailed, FormdiverError, UsageError
from ..base.limits import MAX_BODY_BYTES

if TYPE_CHECKING:
    from ..jobs.job import CrawlJob


def describe_page(source: str, page: Page, encoding: str | None) -> dict[str, Any]:
    try:
        document = parse(page, encoding)
    except UnreadablePage as refusal:
        raise FormdiverError(f"cannot read {source}: {refusal}") from None
    forms = [form for form in analyze_forms(document) if form.html.index is not None or form.searchable]
    chosen, following = choose_form(forms), find_next(document)
    request = following and following.request
    empty_query = chosen and chosen.html.index is not None and fill(chosen, Query(), encoding)
    return {
        "source": source,
        "forms": [describe_form(form) | {"chosen": form is chosen} for form in forms],
        "submission": _describe_request(empty_query) if empty_query else None,
        "next_page": request.url if request and request.method == "GET" else None,
        "records": [record.fields for record in extract_page(document)],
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
    return Page(Request(url), url, 200, "text/html", body)


async def fetch_page(job: CrawlJob, notify: Callable[[str], None]) -> Page:
    from ...forms.extraction.extractor import Extractor
    from ..fetch.budget import Budget
    from ..runs.network import Network

    url, reader = job.urls[0], PageView(Extractor(), job.recipe)
    async with Network(job, Budget()) as network, network.session(reader, job.recipe.encoding, notify) as fetcher:
        try:
            page = await fetcher.open(url)
        except FetchFailed as error:
            raise FormdiverError(f"cannot read {url}: {error}") from None
    if page.status >= 400:
        raise FormdiverError(f"cannot read {url}: it answers {page.status}")
    return page
