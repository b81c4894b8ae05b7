"""Tells a site that only needs HTTP from one whose scripts take part in the search."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from urllib.parse import parse_qs

from lxml.html import HtmlElement

from ....forms.extraction.paging.next_page import NextPage
from ....forms.extraction.texts.kinds import is_relative_time
from ....forms.html.text import COMPOSED_MARK, is_hidden, squeezed
from ....forms.model import Form, Input, Page, Request, Role
from ....forms.parser import Document, UnreadablePage, parse
from .traffic import Kind
from .visit import ShownResults

TRIMMINGS = 0.03  # the share of a page's text that scripts may add without drawing its results
_SAMPLES = {"date": "2001-02-03", "month": "2001-02", "week": "2001-W05", "datetime-local": "2001-02-03T04:05"}
_BOUNDARY = re.compile(rb"----WebKitFormBoundary\w{16}")


class Plainness:
    """How a page as it was sent compares with the same page as it is drawn."""

    def __init__(self, visit: ShownResults, encoding: str | None) -> None:
        self.raw: Page | None = None  # set where it holds the results and their pager, if there are any
        self.has_pager = self.needs_pressing = False
        if not (visit.document and (raw := visit.document.reply)) or visit.hints.get("more"):
            return
        if not visit.snapshot.page.rendered:
            self.raw = raw
            return
        if any(row.xpath(f"ancestor::table[@{COMPOSED_MARK}]") for row in visit.snapshot.found.elements[:1]):
            return
        try:
            document = parse(raw, encoding)
        except UnreadablePage:
            return
        sent = squeezed("".join(document.root.xpath("//text()[not(parent::script or parent::template)]")))
        times = set(document.root.xpath("//*[normalize-space()]/@datetime"))
        shown = [squeezed(text) for text in _shown_texts(visit.snapshot.document.root, times)]
        drawn = sum(len(text) for text in set(shown) if text not in sent)
        tabs = (one.name for one in visit.snapshot.chosen.others if one.control is not None) if drawn else ()
        if any(squeezed(name) not in sent for name in tabs):
            return  # a script draws the tabs
        following = visit.snapshot.view.next_page(document, visit.snapshot.number) or _shown_link(visit, document)
        self.has_pager, self.needs_pressing = bool(following), bool(following and not following.request)
        if self.has_pager and drawn <= TRIMMINGS * sum(map(len, shown)):
            rows = visit.snapshot.found.elements if drawn else []
            self.raw = None if _have_drawn_values([[*_shown_texts(row, times)] for row in rows], sent) else raw
        elif rows := visit.snapshot.found.elements:
            has_rows = all(squeezed(text) in sent for row in rows for text in _shown_texts(row, times))
            is_whole = self.has_pager or visit.snapshot.following is None or _has_further_rows(visit, sent)
            self.raw = raw if has_rows and is_whole else None
        elif not drawn and all(exchange.kind is Kind.DOCUMENT for exchange in visit.exchanges):
            self.raw = raw


def _shown_link(visit: ShownResults, sent: Document) -> NextPage | None:
    """Some links to the next page are known only by the number of rows, which have been read in the drawn page."""
    link = visit.snapshot.following
    is_sent = link and link.request and sent.root.xpath("//a[@href=$href]", href=link.element.get("href", ""))
    return link if is_sent else None


def _have_drawn_values(rows: list[list[str]], sent: str) -> bool:
    """Whether a script fills in a column, however small a part of the page that is. Numbering and ages add nothing."""
    drawn = [
        [text for text in row if squeezed(text).strip(".…") not in sent and not is_relative_time(text)] for row in rows
    ]
    values = {text for row in drawn for text in row if not text.strip(" .").isdecimal()}
    return len(values) > 1 and 2 * sum(not values.isdisjoint(row) for row in drawn) > len(rows)


def _has_further_rows(visit: ShownResults, sent: str) -> bool:
    """Whether a script pages through a table that came whole. It then takes most of the rows out of the page."""
    kept = len(squeezed(visit.snapshot.document.root.text_content()))
    return len(sent) - kept > sum(len(squeezed(row)) for row in visit.snapshot.rows) / 2


def _shown_texts(root: HtmlElement, sent_times: Collection[str]) -> Iterator[str]:
    pending = [root]
    while pending:
        element = pending.pop()
        yield element.text or ""
        for child in element:
            yield child.tail or ""
            # Scripts reword a time as "3 days ago", or for the reader's zone. The page as sent says it as well.
            is_reworded = child.get("datetime") and child.get("datetime") in sent_times
            if isinstance(child.tag, str) and not (is_hidden(child) or is_reworded or child.tag == "select"):
                pending.append(child)


def rehearsal_values(form: Form) -> dict[str, tuple[str, ...]]:
    """Something for each input, chosen to show up a script that encodes, copies or drops it."""
    inputs = sorted(form.inputs, key=lambda item: not item.is_menu)
    settable = [item for item in inputs if item.role is not Role.FIXED and not item.reloads]
    return {item.name: (value,) for item in settable if (value := _sample(item))}


def _sample(item: Input) -> str:
    if item.is_menu:
        return next((option.value for option in item.options if option.value not in item.default), "")
    if item.type in ("time", "range", "color"):
        return ""
    if item.holds != "text" or item.role is Role.PAGE_SIZE:
        return _SAMPLES.get(item.type, "2001-02-03" if item.holds == "date" else item.min or "12")
    return "Ab 水"[: item.max_length]


def menus_left_out(form: Form, sent: Request) -> list[str]:
    """A script may switch off the options that the other inputs rule out, and then their menu sends nothing."""
    pairs = sent.body.decode("latin-1") if sent.body else sent.url.partition("?")[2]
    names = parse_qs(pairs, keep_blank_values=True)
    return [item.name for item in form.inputs if item.type == "select" and item.name not in names]


def is_same_request(ours: Request, browsers: Request) -> bool:
    def gist(request: Request) -> Request:
        body = _BOUNDARY.sub(b"", request.body or b"")
        return replace(request, url=request.url.removesuffix("?"), body=body, headers=())

    return gist(ours) == gist(browsers)
