"""Signs that a page has results outside the rows that were read, each cheap enough to be sought on every page."""

from collections.abc import Iterator

from lxml.html import HtmlElement

from ..html.text import fold
from ..model import Record
from .markup.abridging import LONG
from .markup.elements import is_chrome, is_shown
from .markup.links import Resolver, fits
from .regions.evidence import Background
from .regions.statistics import PageStatistics
from .wrapper import Wrapper

FEWEST_TEXTS = 3  # of which one may echo the query, and another count its hits


class Strays:
    def __init__(self, page: PageStatistics, rows: list[HtmlElement], wrapper: Wrapper, background: Background) -> None:
        self._page, self._rows, self._wrapper, self._background = page, rows, wrapper, background

    def link_to_records(self, records: list[Record]) -> bool:
        page, shape = self._page, self._wrapper.link_shape
        if not page.terms or not shape.strip("/*") or self._wrapper.patterns[0].locator.headed:
            return False  # every table with that header is read already
        resolve = Resolver(page.document)
        inside = {link for row in self._rows for link in row.iter("a")}
        outside = (resolve(link.get("href")) for link in page.root.iter("a") if link not in inside)
        strays = {url for url in outside if fits(url, shape)}
        return bool(strays.difference((record.url for record in records), self._background.links))

    def read_like_records(self) -> bool:
        """Whether several of the texts hold the query's words, or open with the records' labels."""
        if len(self._rows) > LONG:
            return False
        labels = {label for pattern in self._wrapper.patterns for label in pattern.labels()}
        texts = [text for text in map(fold, self._texts()) if text and not self._background.shows(text)]
        labelled = sum(text.replace("：", ":").partition(":")[0] in labels for text in texts)
        return max(labelled, sum(self._page.heeded_by(text.lower()) for text in texts)) >= FEWEST_TEXTS

    def _texts(self) -> Iterator[str]:
        """Less those of the page's margins, and of the tables that were read."""
        rows = set(self._rows)
        holders = {holder for row in self._rows[:1] + self._rows[-1:] for holder in row.iterancestors()}
        pending = [self._page.root]
        for element in pending:
            yield element.text or ""
            for child in element:
                yield child.tail or ""
                is_head = child.tag in ("thead", "tr") and element in holders
                if child in holders or not (child in rows or is_head or not is_shown(child) or is_chrome(child)):
                    pending.append(child)
