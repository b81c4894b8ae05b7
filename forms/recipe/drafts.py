"""Selectors for what was learned, to be saved in a recipe. Each is kept only while it agrees on every page."""

from collections.abc import Callable
from itertools import islice
from typing import Any

from lxml.html import HtmlElement

from ..extraction.application import Extraction
from ..extraction.extractor import Extractor
from ..extraction.markup.selectors import select
from ..extraction.paging.controls import is_disabled
from ..extraction.paging.next_page import NextPage
from ..html.text import text_of
from ..parser import Document
from .naming import exact_picks
from .omissions import left_out
from .pager import named_pager, selector_for
from .picks import FOUND, Pick
from .settings import Mismatch

RIVALS = 4  # picks that are kept for one column
RIVALLED_ROWS = 2000  # a pick that has agreed on so many is all that is kept, since each is tried on every row


class Drafts:
    def __init__(self, extractor: Extractor, frame: Callable[[], str]) -> None:
        """`frame` gives the text of the blank form's page."""
        self._extractor, self._frame = extractor, frame
        self._revision: int | None = None
        self._picks: dict[str, list[Pick]] = {}
        self._rows = 0
        self._selector: str | None = None
        self._pager: str | None = None  # empty once it has failed

    def note(self, document: Document, found: Extraction, following: NextPage | None) -> None:
        """A wrapper that changes its mind has its pages read again, so the drafts start afresh with it."""
        if self._revision != self._extractor.revision and found.records:
            self._begin(document, found)
        if self._selector and not self._selects(self._selector, document, found):
            self._selector = None
        for name, picks in self._picks.items():
            values = [record.fields.get(name, "") for record in found.records]
            agreeing = (pick for pick in picks if [pick.value_in(row, document) for row in found.rows] == values)
            self._picks[name] = list(islice(agreeing, RIVALS if self._rows < RIVALLED_ROWS else 1))
        self._rows += len(found.rows)
        if found.own_page:
            self._picks = {}
        if found.records and self._pager != "":
            self._note_pager(document, following)

    def to_data(self) -> dict[str, Any]:
        """Empty unless a page with records has been seen."""
        columns = {name: picks[0].to_data() for name, picks in self._picks.items() if picks}
        return {} if self._revision is None else {"selector": self._selector, "pager": self._pager, "columns": columns}

    def _begin(self, document: Document, found: Extraction) -> None:
        self._revision, self._picks, self._pager, self._rows = self._extractor.revision, {}, None, 0
        patterns = self._extractor.wrapper.patterns
        self._selector = patterns[0].locator.selector if len(patterns) == 1 else None
        for record, row in zip(found.records, found.rows, strict=True):
            for name, value in record.fields.items():
                if name not in self._picks and not name.startswith(FOUND):
                    self._picks[name] = exact_picks(row, value, document)[:RIVALS]

    def _selects(self, selector: str, document: Document, found: Extraction) -> bool:
        heads = select(document.root, selector)
        return [[head] for head in heads] == found.rows and left_out(heads, (), self._frame()) is None

    def _note_pager(self, document: Document, following: NextPage | None) -> None:
        if self._pager is None and following:
            self._pager = selector_for(following.element) or ""
        try:
            named = named_pager(self._pager, document, lambda: following) if self._pager else None
        except Mismatch:
            named, self._pager = None, ""
        if self._pager and _way(named) != _way(following.element if following else None):
            self._pager = ""


def _way(control: HtmlElement | None) -> tuple[object, ...] | None:
    """The same for the pager above a list and its copy below."""
    return None if control is None or is_disabled(control) else (control.get("href"), text_of(control))
