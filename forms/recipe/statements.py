"""Holds a page's verdict to what the recipe says of the site's total, and of its words for "nothing found"."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..extraction.application import Extraction
from ..html.text import is_hidden, text_of
from ..model import Response, Verdict
from ..parser import Document
from ..scripted.data import decoded, leaves
from ..statements.totals import best_total, totals_in
from .data_rows import by_name, page_at, texts_for
from .labels import plain_label
from .picks import JSON
from .recipe import Recipe

_FIGURE = re.compile(r"\d{1,3}(?:[,.'’ ]\d{3})+(?!\d)|\d{1,15}")


class Statements:
    def __init__(self, recipe: Recipe) -> None:
        self._total, self._empty = recipe.total, recipe.empty
        self.frame = ""  # the text of the blank form's page
        self.has_met_total = self.has_met_empty = False

    def of_page(self, response: Response, document: Document, found: Extraction, data: Sequence[str]) -> Response:
        """`data` are the replies behind a page that a browser has drawn."""
        if phrase := self.says_empty(document, found):
            return Response(Verdict.EMPTY, message=phrase)
        if not self._total:
            return response
        if self._total.source == JSON:
            return self._with_total(response, self._in_data(decoded(data[-1])) if data else "", len(found.records))
        body = next(document.root.iter("body"), document.root)
        text = self._total.value_in([document.root if self._total.source else body], document)
        return self._with_total(response, text, len(found.records))

    def of_reply(self, response: Response, data: Any, rows: int) -> Response:
        """A total that is read from the page has been traced to the reply by whoever learned the request."""
        if self._empty and not rows and (phrase := self._phrase_in(" ".join(map(str, leaves(data).values())))):
            return Response(Verdict.EMPTY, message=phrase)
        is_in_data = self._total and self._total.source == JSON
        return self._with_total(response, self._in_data(data), rows) if is_in_data else response

    def says_empty(self, document: Document, found: Extraction) -> str:
        """Rows under the phrase are suggestions, unless the site always shows it."""
        if not self._empty:
            return ""
        rows = set(found.elements) if len(found.records) > 1 else set()
        phrase = self._phrase_in(text_of(document.root, lambda one: one in rows or is_hidden(one)))
        return "" if found.records and plain_label(phrase) in self.frame.casefold() else phrase

    def _phrase_in(self, text: str) -> str:
        said = plain_label(text)
        phrase = next((phrase for phrase in self._empty if _stands_in(plain_label(phrase), said)), "")
        self.has_met_empty |= bool(phrase)
        return phrase

    def _in_data(self, data: Any) -> str:
        assert self._total
        return self._total.cut(self._total.found_in(texts_for(self._total, by_name(leaves(data))), page_at("")))

    def _with_total(self, response: Response, text: str, rows: int) -> Response:
        assert self._total
        worded = None if self._total.regex else best_total(totals_in(text, rows))
        figures = (int(re.sub(r"\D", "", figure)) for figure in _FIGURE.findall(text))
        total = worded.value if worded else max(figures, default=None)
        self.has_met_total |= total is not None
        if response.verdict is Verdict.RESULTS and not (rows or total):
            return Response(Verdict.EMPTY, total)
        is_silent = response.verdict is Verdict.EMPTY and not response.message
        if response.verdict not in (Verdict.RESULTS, Verdict.TOO_MANY) and not (is_silent and total):
            return response
        is_rough = response.approximate and response.total == total
        return replace(
            response, verdict=Verdict.RESULTS if is_silent else response.verdict, total=total, approximate=is_rough
        )


def _stands_in(phrase: str, text: str) -> bool:
    """A page with "10 results" does not say "0 results"."""
    return re.search(r"(?<![\d,])" * phrase[:1].isdigit() + re.escape(phrase), text) is not None
