"""Which kind of answer a page is. Rows are believed unless the page clearly disowns them."""

from collections.abc import Sequence

from ..html.text import page_titles, text_of
from ..model import Verdict
from ..parser import Document
from ..statements.limits import min_length_in
from ..statements.totals import Strength, Total
from ..words import tokenize
from ..words.markup import marked
from .echo import Echo
from .walls import wall_message

_BY_STATUS = {
    **dict.fromkeys((400, 413, 414, 422), Verdict.REFUSED),
    **dict.fromkeys((401, 403, 407, 451), Verdict.BLOCKED),
    **dict.fromkeys((419, 440), Verdict.EXPIRED),
}
_EXCUSES = (
    ("expired", Verdict.EXPIRED),
    ("throttle", Verdict.ERROR),
    ("too_many", Verdict.TOO_MANY),
    ("error", Verdict.ERROR),
    ("ignored", Verdict.REFUSED),
)
_LONGEST_TITLE = 5  # tokens, with the two boundaries
_FEW_ROWS = 3  # so few may be the paragraphs of a message, mistaken for records

Judgement = tuple[Verdict, str]


class Remarks:
    """The lines of a page that are neither records nor part of the blank form page."""

    def __init__(self, before: list[str], after: list[str], echo: Echo, knows_form: bool) -> None:
        self.before = before
        self.knows_form = knows_form
        self.typed = echo.values
        self.concepts = {line: echo.concepts(line) for line in before + after}

    def saying(self, *wanted: str) -> list[str]:
        return [line for line, said in self.concepts.items() if not said.isdisjoint(wanted)]

    def first(self, *wanted: str) -> str:
        """Remarks on comments or on a shopping basket are not about the search."""
        return next((line for line in self.saying(*wanted) if "aside" not in self.concepts[line]), "")


def verdict_of(document: Document, status: int, rows: int, total: Total | None, remarks: Remarks) -> Judgement:
    if status >= 400:
        return _of_failure(document, status, remarks)
    if rows:
        return _despite_rows(document, rows, total, remarks) or (Verdict.RESULTS, "")
    return _without_rows(document, total, remarks)


def _of_failure(document: Document, status: int, remarks: Remarks) -> Judgement:
    worded = [("expired", Verdict.EXPIRED), ("challenge", Verdict.BLOCKED), ("too_many", Verdict.TOO_MANY)]
    if status < 500:
        worded.append(("vague", Verdict.TOO_MANY))
    if status in (404, 410):
        worded.append(("empty", Verdict.EMPTY))
    for concept, verdict in worded:
        if message := remarks.first(concept):
            return verdict, message
    message = remarks.first("refused", "min_length", "error", "throttle", "login_wall")
    if status == 404 and not message and _holds_query(document, remarks.typed):
        return Verdict.EMPTY, ""
    return _BY_STATUS.get(status, Verdict.ERROR), message or next(iter(page_titles(document.root)), f"HTTP {status}")


def _holds_query(document: Document, typed: Sequence[str]) -> bool:
    """The search ran if its box and its title both repeat the query, as a page that is merely missing would not."""
    title = document.root.findtext(".//title") or ""
    return any(box.get("value") in typed and box.get("value", "") in title for box in document.root.iter("input"))


def _without_rows(document: Document, total: Total | None, remarks: Remarks) -> Judgement:
    """EMPTY must be earned or come last: of all verdicts it is the one that hides records when it is wrong."""
    if judgement := _excuse(remarks):
        return judgement
    if (message := remarks.first("empty")) or (total and total.value == 0):
        return Verdict.EMPTY, message
    if (message := remarks.first("vague") or asks_to_narrow(remarks)) or (total and total.approximate):
        return Verdict.TOO_MANY, message or remarks.first("about")
    if total:
        return Verdict.RESULTS, ""  # matches that the page does not show, or that we could not read
    if (wall := wall_message(document, remarks.concepts, remarks.knows_form)) is not None:
        return Verdict.BLOCKED, wall
    message = (
        remarks.first("refused") or next(filter(min_length_in, remarks.concepts), "") or _flagged(document, remarks)
    )
    return Verdict.REFUSED if message else Verdict.EMPTY, message


def _excuse(remarks: Remarks) -> Judgement | None:
    """A reason for the lack of rows, which holds even where the page goes on to say "nothing found"."""
    for concept, verdict in _EXCUSES:
        if (message := remarks.first(concept)) and not _is_tip(message, remarks):
            blames_breadth = concept == "error" and remarks.concepts[message] & {"vague", "narrow"}
            return Verdict.TOO_MANY if blames_breadth else verdict, message
    too_short = (line for line in remarks.saying("refused") if min_length_in(line) and not _is_tip(line, remarks))
    return next(((Verdict.REFUSED, line) for line in too_short), None)


def _is_tip(line: str, remarks: Remarks) -> bool:
    """One of several lines of advice under "nothing found", as opposed to the reason why nothing was."""
    lines, empty = list(remarks.concepts), remarks.first("empty")
    return bool(empty) and (lines.index(line) > lines.index(empty) + 1 or "suggestion" in remarks.concepts[line])


def _flagged(document: Document, remarks: Remarks) -> str:
    """A remark that the page's markup calls an error, whatever its language."""
    flagged = (text_of(element) for element in document.root.xpath("//*[@class]") if marked(element, "error"))
    return next((text for text in flagged if text in remarks.concepts), "")


def asks_to_narrow(remarks: Remarks) -> str:
    """A whole sentence, since "Refine your search" is also the title of a panel of filters."""
    sentences = (line for line in remarks.saying("narrow") if len(tokenize(line).words) > _LONGEST_TITLE)
    return next(sentences, "")


def _despite_rows(document: Document, rows: int, total: Total | None, remarks: Remarks) -> Judgement | None:
    if total and total.value > 0:
        return None
    above = {line: remarks.concepts[line] for line in remarks.before if "aside" not in remarks.concepts[line]}
    empty = next((line for line, said in above.items() if "empty" in said), "")
    is_zero = total is not None and total.strength >= Strength.COUNTED
    if (empty or is_zero) and any("suggestion" in said for said in above.values()):
        return Verdict.EMPTY, empty
    if empty and is_zero:
        return Verdict.EMPTY, empty
    if rows <= _FEW_ROWS and remarks.saying("challenge", "login_wall", "expired"):
        for title in page_titles(document.root):
            said = remarks.concepts.get(title, set())
            if said & {"challenge", "login_wall", "expired"}:
                return Verdict.EXPIRED if "expired" in said else Verdict.BLOCKED, title
    return None
