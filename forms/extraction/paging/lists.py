"""The several lists in which a page may divide one query's results, and what is known around them."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import parse_qsl, unquote_plus, urlsplit

from lxml.html import HtmlElement

from ...html.text import fold
from ...model import Request
from ...parser import Document
from ...statements.lines import LONGEST_LINE, read_lines
from ...statements.totals import Strength, Total, best_total, totals_in

FEWEST_ROWS = 3  # that all show a kind, for that to be no accident


@dataclass(frozen=True, eq=False)
class ResultList:
    name: str
    is_open: bool = False  # it is the one that the page shows, or shows first
    nodes: Sequence[HtmlElement] = ()  # what the page holds of it, if that can be set apart
    count: int | None = None
    control: HtmlElement | None = None  # opens it
    request: Request | None = None
    obstacle: str = ""  # why it cannot be opened
    is_wanted: bool = True  # it may hold records that the others lack
    is_teaser: bool = False  # it is the first few of the one other list, of which its total and its notices speak
    is_initial: bool = False  # it is one letter's, and may well be empty

    @property
    def states_total(self) -> bool:
        return total_within(self.nodes) is not None


@dataclass(frozen=True)
class Asked:
    """The search that a page answers."""

    typed: Sequence[str] = ()
    varied: Collection[str] = ()  # inputs whose other values are other queries' business
    blank_text: str = ""  # of the form's page, without spaces
    menus: Collection[str] = ()  # the form's own, for which a facet may stand
    sent: Collection[str] = ()  # the names of all its controls. Hidden ones may confine it to one collection
    blank_links: Collection[str] = ()  # the addresses to which the form's page leads
    form_page: str = ""  # its address
    is_blank: bool = False  # no input restricts it

    def is_sent_alike(self, document: Document, url: str) -> bool:
        """Whether an address differs from the page's only in what the form has no say in."""
        here, there = parameters(document.url), parameters(url)
        is_same_page = url.partition("?")[0] == document.url.partition("?")[0]
        return is_same_page and all(there.get(name, "") == here[name] for name in here.keys() & self.sent)

    def is_kept_by(self, document: Document, url: str) -> bool:
        """Whether an address repeats the search. That of the empty query has nothing to repeat but its empty boxes."""
        if self.typed:
            sent = unquote_plus(url.split("/", 3)[-1], encoding=document.encoding).casefold()
            wholes = (rf"(?<![a-z\d]){re.escape(value.casefold())}(?![a-z\d])" for value in self.typed)
            return url not in self.blank_links and all(re.search(whole, sent) for whole in wholes)
        return any(not value and name in parameters(url) for name, value in parameters(document.url).items())


def parameters(url: str) -> dict[str, str]:
    return dict(parse_qsl(urlsplit(url).query, keep_blank_values=True))


def is_borne_out(name: str, listing: Sequence[HtmlElement]) -> bool:
    """Whether every record has it for a value."""
    return len(listing) >= FEWEST_ROWS and all(name in map(fold, record.itertext()) for record in listing)


def total_within(nodes: Sequence[HtmlElement], listing: Sequence[HtmlElement] = ()) -> Total | None:
    lines = (line for node in nodes for side in read_lines(node, listing) for line in side if len(line) <= LONGEST_LINE)
    return best_total(total for line in lines for total in totals_in(line, 0) if total.strength > Strength.BARE)


def holders_in(root: HtmlElement) -> Iterator[HtmlElement]:
    """What looks like a list of records: tables under a header, and runs of like items with several values."""
    pending = [root]
    while pending:
        element = pending.pop()
        if _is_data_table(element) or _has_items(element):
            yield element
        else:
            pending += element.iterchildren("*", reversed=True)


def _is_data_table(element: HtmlElement) -> bool:
    if element.tag != "table" or element.find(".//table") is not None:
        return False
    return bool(element.xpath(".//tr[td[2]] and (.//tr[th[2]] or count(.//tr[td[2]]) > 1)"))


def _has_items(element: HtmlElement) -> bool:
    if len(element) < 2 or element.tag in ("select", "form", "tr", "head"):
        return False
    kinds = Counter((item.tag, item.get("class")) for item in element.iterchildren("*") if _is_item(item))
    return any(count > 1 for count in kinds.values())


def _is_item(element: HtmlElement) -> bool:
    if element.xpath("boolean(.//table | .//ul/li[3] | .//ol/li[3] | .//h2 | *[8] | .//select)"):
        return False
    return 1 < int(element.xpath("count(.//text()[normalize-space()]) - not(.//a[@href])")) < 25
