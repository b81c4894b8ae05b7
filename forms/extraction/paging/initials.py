"""A row of initials beside a form that lists nothing for the empty query. Together they list what that would."""

from collections.abc import Sequence

from lxml.html import HtmlElement

from ...analysis.acts import changes_site
from ...parser import Document
from ...pressing import is_safe, request_for
from .controls import is_in_body
from .lists import Asked, ResultList
from .periods import years_of
from .strips import Leaf, find_strips

FEWEST_INITIALS = 12  # since those that have no records may be left out


def initial_lists(document: Document, listing: Sequence[HtmlElement], asked: Asked) -> list[ResultList]:
    """The first is the page's own, which is empty."""
    for strip in find_strips(document, listing) if asked.is_blank and not listing else ():
        is_alphabet = strip.is_serial and not any(years_of(leaf.name) for leaf in strip.leaves)
        lists = [one for leaf in strip.leaves if is_alphabet and (one := _list_of(document, leaf, asked))]
        if len(lists) >= FEWEST_INITIALS and is_in_body(strip.element):
            return [ResultList("", is_open=True, is_initial=True), *lists]
    return []


def _list_of(document: Document, leaf: Leaf, asked: Asked) -> ResultList | None:
    """Only the search's own pages will do: a site may also have an index of everything else."""
    request = None if leaf.control is None else request_for(document, leaf.control)
    if leaf.control is None or not request or not is_safe(document, leaf.control):
        return None
    is_own = request.url.partition("?")[0] in (document.url.partition("?")[0], asked.form_page.partition("?")[0])
    if not is_own or (request.method == "GET" and changes_site(request.url, "", leaf.control)):
        return None
    return ResultList(leaf.name, control=leaf.control, request=request, is_initial=True)
