"""A page that a record links to, as lines of text: with all that it folds away, and without the site's frame."""

from collections.abc import Collection, Sequence
from urllib.parse import unquote

from lxml.html import HtmlElement, builder

from ...html.panels import LEAST_FIELDS, hidden_parts, is_copy, labels_within
from ...html.text import drop, fold, page_titles, reveal, squeezed, text_of
from ...model import Record
from ...parser import Document
from ...response import stand_in
from ..markup.elements import displayed_value, own_words
from ..markup.runs import joined_text
from ..markup.values import labels_in
from ..regions.statistics import PageStatistics
from ..texts.kinds import is_relative_time
from .passages import HeadedTable, headed_tables, lines_of
from .record_page import LEAST_PAIRS, page_runs

_NAME = 9  # bytes; a shorter value may be within a heading by chance
_LINE = 80  # characters
_NOTICE = 300  # characters; a page with less, and with no labelled values, may be a notice that names the record


class OwnPage:
    def __init__(self, record: Record, document: Document) -> None:
        _keep_to_anchor(document.root, record)
        _open_tabs(document.root)
        folds = _open_folds(document.root)
        _show_boxes(document.root, record.fields.values())
        statistics = PageStatistics(document)
        self._doubtful = folds + _labelled_asides(statistics)
        self.listed, self.document = record.fields, document
        self.runs = page_runs(statistics, own_frame(statistics, self._doubtful))
        self.lines = [joined_text(line) for line in lines_of(self.runs)]
        self._text = fold(" ".join([document.root.findtext(".//title") or "", *self.lines])).casefold()

    def drop_parts_of_site(self, common: Collection[str]) -> None:
        """Folds and asides with only the lines that every page has, such as a list of keyboard shortcuts."""
        for part in self._doubtful:
            inside = set(part.iter())
            lines = lines_of([run for run in self.runs if run.block.element in inside])
            if all(joined_text(line) in common for line in lines):
                self.runs = [run for run in self.runs if run.block.element not in inside]

    def shows(self, value: str) -> bool:
        return value.casefold().strip(".… ") in self._text

    def tables(self, known: Collection[str]) -> list[HeadedTable]:
        names = (*self.listed.values(), *page_titles(self.document.root))
        subjects = [name.casefold() for name in names if len(name.encode(errors="replace")) >= _NAME]
        return list(headed_tables(self.runs, known, subjects))

    @property
    def names_record(self) -> bool:
        return any(len(value.encode(errors="replace")) > 3 and self.shows(value) for value in self.listed.values())

    def stand_in(self) -> str | None:
        """The kind of page that the site shows in place of the record's, if it does."""
        labels = sum(len(labels_in(line)) for line in self.lines) + len(self.document.root.xpath("//dt | //th"))
        is_notice = labels < 2 and sum(map(len, self.lines)) < _NOTICE
        return stand_in(self.document) if is_notice or not self.names_record else None


def draws_more(sent: Sequence[tuple[Record, Document]], drawn: Sequence[tuple[Record, Document]]) -> bool:
    """Whether scripts add to each record's page more than its age and a count of visits, of what is its own."""
    texts = (squeezed("".join(OwnPage(*sample).lines)) for sample in sent)
    added = [
        {line for line in OwnPage(*sample).lines if squeezed(line) not in text and not is_relative_time(line)}
        for sample, text in zip(drawn, texts, strict=True)
    ]
    shared = set.intersection(*added) if len(added) > 1 else set()
    return any(len(own := lines - shared) > 1 or sum(map(len, own)) > _LINE for lines in added)


def own_frame(statistics: PageStatistics, kept: Collection[HtmlElement] = ()) -> set[HtmlElement]:
    """Of a page that is known to be a record's: there a box of facts may stand aside, and a notice be the record's."""
    tops = (element for element in statistics.measures if statistics.is_frame(element) and element not in kept)
    facts = "boolean(.//dt | .//th | .//*[@role='tabpanel' or contains(@class, 'tab-pane')])"
    return {one for top in tops if top.tag in ("nav", "footer") or not top.xpath(facts) for one in top.iter()}


def _labelled_asides(statistics: PageStatistics) -> list[HtmlElement]:
    """Parts of the frame that may hold facts too, though their markup does not say so."""
    tops = (
        one for one in statistics.measures if statistics.is_frame(one) and one.tag not in ("nav", "header", "footer")
    )
    pairs = ".//li[not(.//a)][count(*[normalize-space()]) = 2]"
    return [top for top in tops if max(len(top.xpath(pairs)), labels_within(top)) >= LEAST_PAIRS]


def _keep_to_anchor(root: HtmlElement, record: Record) -> None:
    """Where the link points to one of like boxes of facts, the others are other records'."""
    name = unquote((record.url or "").partition("#")[2])
    for box in root.xpath("//*[@id = $name]", name=name)[:1] if name else ():
        labels = set(map(text_of, box.xpath(".//dt | .//th | .//b | .//strong")))
        if len(labels) >= LEAST_FIELDS and any(value in text_of(box) for value in record.fields.values()):
            for other in box.xpath("../*[@id != $name][name() = $tag]", name=name, tag=box.tag):
                if labels <= set(map(text_of, other.iter("dt", "th", "b", "strong"))):
                    drop(other)


def _open_tabs(root: HtmlElement) -> None:
    """What lies behind the other tabs of a record's page is the record's too."""
    for panel in root.xpath("//*[@role='tabpanel' or contains(@class, 'tab') or contains(@id, 'tab')]"):
        if panel.get("role") == "tabpanel" or "tab" in own_words(panel):
            reveal(panel)


def _open_folds(root: HtmlElement) -> list[HtmlElement]:
    """Those that a title opens, and any other hidden part with new labelled values."""
    shown, opened = squeezed(text_of(root)), set(root.xpath("//*[@aria-expanded][not(@aria-haspopup)]/@aria-controls"))
    parts = (one for one in hidden_parts(root) if one.get("id") in opened or labels_within(one) >= LEAST_FIELDS)
    folds = [one for one in parts if not is_copy(one, shown)]
    for part in folds:
        reveal(part)
    return folds


def _show_boxes(root: HtmlElement, listed: Collection[str]) -> None:
    """A form that is filled with the record only shows it. A box within its label is that label's value."""
    for form in root.iter("form"):
        boxes = form.xpath(".//input[not(@type='hidden')] | .//textarea | .//select")
        if len({box.get("value") for box in boxes}.intersection(listed)) >= LEAST_FIELDS:
            for box in boxes:
                box.set("readonly", "")
    for box in root.xpath("//label/input | //label/textarea"):
        if displayed_value(box) and (label := box.getparent()) is not None:
            pair = builder.DIV()
            label.addprevious(pair)
            unit, label.tail = label.tail or "", None
            pair.extend((label, box, builder.SPAN("".join(filter(str.isprintable, unit)))))
