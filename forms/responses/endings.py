"""Whether a page ends as its fellows do. A server that fails while it writes a page has already sent status 200."""

import re
from collections.abc import Hashable, Sequence
from enum import Enum, auto

from lxml.html import HtmlElement

from ..html.text import text_of
from ..parser import Document
from ..statements.lines import LONGEST_LINE, Lines, read_lines
from ..words import says
from ..words.markup import marked

MOST_FELLOWS = 60
_FOOTER_LINES = 3
_CONTAINERS = ("table", "div", "ul", "ol", "dl", "section", "article", "main")  # their end tags are not optional
_OF_A_LIST = ("next", "previous", "more", "counted", "span", "offset", "page_size", "sort", "export")
_FIGURES = re.compile(r"\d+")
_TRACE = re.compile(
    r"\b(?:Fatal|Parse) error\b.{0,4}:|\bStack ?trace:|Traceback \(most|\b[A-Z]\w+(?:Exception|Error)\b(?::| at )"
    r"|\bat [\w$.<>]+ ?\(\S+:\d+(?::\d+)?\)|\bORA-\d{5}|SQLSTATE\[|\berror '8\w{7}'|Server Error in '"
)


class Mark(Enum):
    CLOSED = auto()  # by the end tags of a page
    BALANCED = auto()  # no table, list or box is left open
    FOOTER = auto()


class Endings:
    """Learns from the form's page and from result pages how this site's pages end."""

    def __init__(self, form_page: Document) -> None:
        lines = read_lines(form_page.root).before
        worded = (line for line in lines[-_FOOTER_LINES:] if any(map(str.isalpha, line)))  # unlike a pager's arrows
        footer = {line for line in worded if not says(line, *_OF_A_LIST)}
        self._footer = set(map(_wording, footer))
        self._usual = set(lines)  # may speak of errors on any page
        self._form_marks = self._marks(form_page, lines if _has_footer(form_page, footer) else ())
        self._form_is_rendered, self._header = form_page.is_rendered, lines[:1]
        self._fellows: dict[Hashable, tuple[bool, set[Mark]]] = {}
        self._empty_pages_are_odd = False

    def is_odd(self, document: Document, lines: Lines, listing: Sequence[HtmlElement], key: Hashable) -> bool:
        """`key` tells the page from its fellows, however often it is asked for."""
        lacking = self._lacking(document, lines, key)
        if not listing:
            return any(map(self._is_trace, lines.before)) or bool(lacking and not self._empty_pages_are_odd)
        return bool(lacking) or self._tells_of_error(lines)

    def note(self, document: Document, lines: Lines, key: Hashable, *, is_whole: bool) -> None:
        """A page in doubt counts until one has ended better, so that a site may end its result pages its own way."""
        marks = self._marks(document, lines.after)
        is_outdone = any(marks < own for _, own in self._fellows.values())
        if is_whole:
            self._usual.update(filter(_speaks_of_error, lines.after[:_FOOTER_LINES] + lines.after[-_FOOTER_LINES:]))
        elif Mark.BALANCED not in marks or is_outdone or self._tells_of_error(lines):
            return
        if len(self._fellows) < MOST_FELLOWS:
            self._fellows[key] = document.is_rendered, marks

    def note_empty(self, document: Document, lines: Lines) -> None:
        """Of the answer to a query that was meant to find nothing."""
        if document.end.is_closed:
            self._footer.intersection_update(map(_wording, lines.before))
        self._empty_pages_are_odd = bool(self._lacking(document, lines, None))

    def is_half(self, document: Document, row: Sequence[HtmlElement]) -> bool:
        """Whether the last row of a page that was cut short may be incomplete."""
        stops_within = any(map(document.end.stops_within, row))
        return stops_within or any(_TRACE.search(text) or says(text[-200:], "error") for text in map(text_of, row))

    def _lacking(self, document: Document, lines: Lines, key: Hashable) -> set[Mark]:
        marks = self._marks(document, lines.after or lines.before[-2 * _FOOTER_LINES :])
        if len(marks) == len(Mark):
            return set()
        fellows = [fellow for other, fellow in self._fellows.items() if other != key]
        # Scripts may draw a footer, and a results page may have a frame of its own.
        is_like_form = document.is_rendered == self._form_is_rendered and lines.before[:1] == self._header
        witnesses = {mark: [own for _, own in fellows] + [self._form_marks] for mark in (Mark.CLOSED, Mark.BALANCED)}
        witnesses[Mark.FOOTER] = [own for is_rendered, own in fellows if is_rendered == document.is_rendered]
        witnesses[Mark.FOOTER] += [self._form_marks] * (is_like_form and Mark.FOOTER in self._form_marks)
        if document.is_rendered and is_like_form:  # a search that loads no page passes for closed, and is no witness
            witnesses[Mark.CLOSED] = [self._form_marks]
        usual = {mark for mark, seen in witnesses.items() if 2 * sum(mark in own for own in seen) >= max(len(seen), 1)}
        return usual - marks - (set() if self._footer else {Mark.FOOTER})

    def _marks(self, document: Document, last_lines: Sequence[str]) -> set[Mark]:
        end = document.end
        signs = {
            Mark.CLOSED: end.is_closed is not False,
            Mark.BALANCED: not any(label.partition(".")[0] in (*_CONTAINERS, "tr") for label in end.left_open),
            Mark.FOOTER: not self._footer.isdisjoint(map(_wording, last_lines)) or end.is_closed is None,
        }
        return {mark for mark, is_there in signs.items() if is_there}

    def _tells_of_error(self, lines: Lines) -> bool:
        """A parser moves text that interrupts a table to the place before it."""
        near = lines.after[:2] + lines.after[-1:]
        has_words = any(line not in self._usual and _speaks_of_error(line) for line in near)
        return has_words or any(map(self._is_trace, lines.before[-_FOOTER_LINES:] + lines.after))

    def _is_trace(self, line: str) -> bool:
        return line not in self._usual and bool(_TRACE.search(line))


def _wording(line: str) -> str:
    """A footer may state the time, or how long the page took."""
    return _FIGURES.sub("0", line)


def _speaks_of_error(line: str) -> bool:
    return bool(_TRACE.search(line)) or (len(line) <= LONGEST_LINE and says(line, "error"))


def _has_footer(document: Document, lines: set[str]) -> bool:
    """As opposed to the last words of the form."""
    footers = (one for one in document.root.iter("footer", "div", "p") if one.tag == "footer" or marked(one, "footer"))
    return any("©" in line for line in lines) or any(line in text_of(one) for one in footers for line in lines)
