"""Finds the search form at an address, or a link or two away from it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from urllib.parse import urljoin, urlsplit

from ...forms.analysis.nearby import search_links
from ...forms.analyzer import analyze_forms, ranked_forms
from ...forms.consent import terms_boxes
from ...forms.model import Form, Learned, Page, Verdict
from ...forms.parser import Document, UnreadablePage, parse
from ...forms.recipe import Recipe
from ...forms.recipe.choosing import chosen_form
from ...forms.response import analyze_response
from ...forms.standing import form_for_list
from ...forms.words import says
from ..base.errors import Blocked, FetchFailed, FormdiverError, TermsDemanded, Walled
from ..fetch.adaptive.fetcher import AdaptiveFetcher
from ..fetch.robots import Disallowed
from ..frontier.url_list import UrlList

MAX_DEPTH, MAX_PAGES, LINKS_PER_PAGE = 2, 7, 4


@dataclass(frozen=True)
class FormPage:
    page: Page
    document: Document
    form: Form
    address: str = ""  # by which the page was reached
    rivals: tuple[Form, ...] = ()  # the page's other searches, the likeliest first
    leads: tuple[str, ...] = ()  # links that may lead to further ones


Finder = Callable[[AdaptiveFetcher, str, Recipe], Awaitable[FormPage]]


async def find_form(fetcher: AdaptiveFetcher, url: str, recipe: Recipe) -> FormPage:
    urls, url = UrlList(MAX_DEPTH), urljoin(url, recipe.form_page) if recipe.form_page else url
    urls.add([url], 0, priority=0)
    kinds: list[str] = []
    wall: Blocked | None = None
    start: tuple[Page, Document] | None = None
    for _ in range(MAX_PAGES):
        if not (waiting := urls.pop()):
            break
        _, address, depth = waiting
        try:
            page = await (fetcher.open if depth else fetcher.enter)(address)
            document = parse(page, recipe.encoding)
        except (FetchFailed, UnreadablePage, Disallowed, TermsDemanded) as error:
            if not depth:
                raise _unopened(url, error) from None
            wall = wall or (error if isinstance(error, TermsDemanded) else None)
            continue
        forms = analyze_forms(document)
        if page.status < 400 and (form := chosen_form(forms, recipe)):
            fetcher.check_steps(form)
            rivals = tuple(other for other in ranked_forms(forms) if other.html is not form.html)
            unvisited = (waiting.spelling for waiting in iter(urls.pop, None))
            leads = tuple(dict.fromkeys([*search_links(document)[:LINKS_PER_PAGE], *unvisited]))
            return agreed(fetcher, FormPage(page, document, form, address, rivals, leads))
        shown = [form.kind for form in forms if form.html.index is not None]
        wall = wall or _wall(page, document, shown)
        if not depth:
            kinds, start = shown, (page, document)
            if page.status >= 400 or (wall and "login" not in kinds):
                raise wall or FormdiverError(f"cannot read {page.url}: it answers {page.status}")
        urls.add(search_links(document)[:LINKS_PER_PAGE], depth + 1, priority=-depth - 1)
    if start and not (wall or recipe.names_form) and (form := form_for_list(start[1])):
        return FormPage(*start, form, url)
    seen = f"; its forms ({', '.join(dict.fromkeys(kinds))}) are not safe to submit as searches" if kinds else ""
    raise wall or FormdiverError(f"no search form at {url} or behind its search links{seen}")


def _unopened(url: str, error: Exception) -> Exception:
    return error if isinstance(error, Disallowed | TermsDemanded) else FormdiverError(f"cannot read {url}: {error}")


def finder_for(learned: Learned) -> Finder:
    """Where another form than the likeliest has turned out to be the search, every later run goes straight to it."""

    async def find_again(fetcher: AdaptiveFetcher, _: str, recipe: Recipe) -> FormPage:
        url, index = learned["form"]["url"], learned["form"]["index"]
        try:
            page = await fetcher.open(url)
            document = parse(page, recipe.encoding)
        except (FetchFailed, UnreadablePage) as error:
            raise FormdiverError(f"cannot read {url}: {error}") from None
        forms = analyze_forms(document)
        if not (form := chosen_form([one for one in forms if one.html.index == index], recipe)):
            wall = _wall(page, document, [one.kind for one in forms])
            raise wall or FormdiverError(f"{url} no longer shows the search form that was crawled")
        return agreed(fetcher, FormPage(page, document, form, url))

    return find_again if "form" in learned else find_form


def agreed(fetcher: AdaptiveFetcher, found: FormPage) -> FormPage:
    """A search form may itself hold the box that agrees to the terms."""
    if terms_boxes(found.form) and fetcher.client.terms:
        fetcher.client.terms.consent(found.page)
    return found


def _wall(page: Page, document: Document, kinds: list[str]) -> Blocked | None:
    """A login form that the user pointed at is only a page with no search. One that stands in the way is a wall."""
    response = analyze_response(document, page.status)
    was_diverted = urlsplit(page.url).path.rstrip("/") != urlsplit(page.request.url).path.rstrip("/")
    is_demanded = was_diverted or "login" not in kinds or says(response.message, "login_wall", "challenge")
    if page.status in (401, 403) or (response.verdict is Verdict.BLOCKED and is_demanded):
        sign = response.message or f"it answers {page.status}"
        return Walled(f"{page.url} lets no crawler in: {sign}", page.request)
    return None
