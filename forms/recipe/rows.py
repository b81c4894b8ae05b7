"""Finds in a page what a recipe names: the records, and in each the values of the user's columns.

A record keeps the learned columns too. They tell it from the others, and the planner draws its queries from them.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from lxml.html import HtmlElement

from ..extraction.application import Extraction
from ..extraction.markup.selectors import select
from ..html.lines import breaks_in
from ..html.text import is_hidden, text_of
from ..model import Record
from ..parser import Document
from ..words import says
from .omissions import left_out
from .picks import LABEL, XPATH, Hit, Pick
from .recipe import Recipe
from .settings import Mismatch
from .stand_ins import StandIns

QUOTED = 60
OWN_PAGE = "a search led to a record's own page, where the recipe's columns are not"

Row = list[HtmlElement]


class StatedRows:
    def __init__(self, recipe: Recipe, identify: Callable[[dict[str, str]], str], stand_ins: StandIns) -> None:
        self._selector, self._identify, self._stand_ins = recipe.selector, identify, stand_ins
        self._picks = [pick for pick in recipe.columns.picks.values() if pick.is_in_page]
        self.frame = ""  # the text of the blank form's page

    def read(self, document: Document, learned: Extraction) -> Extraction:
        """`learned` is the wrapper's reading. With a selector and columns, it has no say in what a record is."""
        if not (self._picks or self._selector):
            return learned
        is_stated = bool(self._selector and self._picks)
        rows = list(self._selected(document, learned)) if is_stated else []
        if learned.own_page and not rows:
            slots = [pick.slot for pick in self._picks if pick.source != LABEL]
            records = [self._stand_ins.filled(record, slots) for record in learned.records]
            return (
                Extraction(unexplained=(OWN_PAGE,))
                if self._stand_ins.lacking(slots)
                else replace(learned, records=records)
            )
        rows = rows if is_stated else list(zip(learned.rows, learned.records, strict=True))
        found, read = self._with_values(document, rows)
        heads = [row[0] for row in found.rows if row]
        if not self._selector:
            return replace(found, unexplained=learned.unexplained)
        missed = left_out(heads, [*read, *found.elements, *learned.elements * (not is_stated)], self.frame)
        return found if missed is None else replace(found, unexplained=(omission(text_of(missed)),))

    def _selected(self, document: Document, learned: Extraction) -> Iterator[tuple[Row, Record | None]]:
        matched = select(document.root, self._selector or "")
        shown = [one for one in matched if not any(map(is_hidden, (one, *one.iterancestors())))]
        within = Counter(holder for one in shown for holder in one.iterancestors())
        pairs = zip(learned.rows, learned.records, strict=True)
        records = {} if learned.own_page else {row[0]: record for row, record in pairs if row}
        for element in shown:
            is_frame = within[element] > max(1, len(shown) / 2) or (within[element] and element not in records)
            is_message = len(shown) == 1 and element not in records and says(text_of(element), "empty")
            if not (is_message or (is_frame and self._repeats_inner(element, shown, document))):
                yield [element], records.get(element)

    def _repeats_inner(self, outer: HtmlElement, matched: Sequence[HtmlElement], document: Document) -> bool:
        """A selector may also match the frame around the list, whose values are then the first record's."""
        inner = [one for one in matched if outer in one.iterancestors()]
        filled = (sum(bool(pick.value_in([one], document)) for pick in self._picks) for one in inner)
        return any(count > len(self._picks) / 2 for count in filled)

    def _with_values(
        self, document: Document, rows: Sequence[tuple[Row, Record | None]]
    ) -> tuple[Extraction, list[HtmlElement]]:
        """Also gives the elements that the values came from."""
        found, read = Extraction(), []
        heads = {row[0] for row, _ in rows if row}
        for row, record in rows:
            values, beside = {}, []
            for pick in self._picks:
                hits = pick.hits(row)
                if pick.source == XPATH and hits:
                    beside += _outside(pick, hits[0], row, heads)
                if value := pick.found_in(hits, document):
                    values[pick.slot] = value
            read += beside
            cut = [pick.cut(values[pick.slot]) for pick in self._picks if pick.slot in values]
            if record or any(cut):
                record = record or Record(self._identify(values), {})
                lines = breaks_in(cut, [*row, *beside]) | record.lines
                found.records.append(replace(record, fields=record.fields | values, lines=lines))
                found.rows.append(row)
                found.elements.extend(row)
        return found, read


def _outside(pick: Pick, hit: Hit, row: Row, heads: set[HtmlElement]) -> list[HtmlElement]:
    """The element beside the record from which a value came, if it came from one."""
    element = getattr(hit, "getparent", lambda: None)() if isinstance(hit, str) else hit
    if element is None or any(one in row for one in (element, *element.iterancestors())):
        return []
    if pick.query.startswith("//") and not heads.isdisjoint((element, *element.iterancestors())):
        raise Mismatch(f"{pick.place}: {pick.query!r} searches the whole page; write '.{pick.query}' for the record")
    return [] if any(element in one.iterancestors() for one in row) else [element]


def omission(text: str) -> str:
    return f"a page lists “{text[:QUOTED]}{'…' * (len(text) > QUOTED)}”, which the selector leaves out"
