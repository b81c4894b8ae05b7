"""What a form's page shows before anything is searched for: a list, and links."""

from itertools import islice

from .analyzer import analyze_forms
from .extraction.extractor import Extractor
from .extraction.paging.next_page import find_next
from .html.controls import HtmlForm
from .html.jump_menus import jump_addresses
from .html.text import text_of
from .model import Form, Listed, Query, Role
from .parser import Document
from .processor import fill

LONG_LIST = 25  # rows, where there is no further page
ROWS_KEPT = 50
LINKS_KEPT = 3000


def standing_list(document: Document, form: Form) -> Listed | None:
    """Only one under the form counts."""
    found = Extractor().extract(document)
    controls = [control.element for control in form.html.controls if form.input(control.name)]
    if len(found.records) < 2 or found.own_page or not controls:
        return None
    is_under = next(node for node in document.root.iter() if node in (controls[0], found.elements[0])) is controls[0]
    if not is_under:
        return None
    is_long = len(found.records) >= LONG_LIST or bool(find_next(document, 1, found.elements))
    is_same_page = fill(form, Query()).url.partition("?")[0] == document.url.partition("?")[0]
    return Listed(document.url.partition("#")[0], tuple(found.records[:ROWS_KEPT]), is_same_page, is_long)


def form_for_list(document: Document) -> Form | None:
    """A long list on a page with no search is read as it stands, unless a form of unknown purpose may lead to more."""
    unclear = (form for form in analyze_forms(document) if form.kind == "other")
    asking = ((form, item.name) for form in unclear for item in form.inputs if item.role is Role.FILTER)
    controls = (control for form, name in asking for control in form.html.controls if control.name == name)
    if not all(jump_addresses(control.element) for control in controls):
        return None
    found = Extractor().extract(document)
    is_table = len(found.records) >= LONG_LIST and found.elements[0].tag == "tr"
    if found.own_page or not (is_table or (len(found.records) > 1 and find_next(document, 1, found.elements))):
        return None
    html = HtmlForm(None, document.root, (), document.url, document.encoding, document.resolve)
    return Form(html, "search", True, (), link=document.url.partition("#")[0])


def standing_links(document: Document) -> dict[str, str]:
    """Their captions, by address."""
    links = islice(document.root.iterfind(".//a[@href]"), LINKS_KEPT)
    return {url: text for link in links if (text := text_of(link)) and (url := document.resolve(link.get("href", "")))}
