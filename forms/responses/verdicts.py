"""Which kind of answer a page is. Rows are believed unless the page clearly disowns them."""

from __future__ import annotations

from ..outcome import Verdict
from ..parser import Document
from .echo import Echo
from .limits import cap_in, min_length_in
from .totals import Strength, Total
from .walls import headlines, wall_message

_BY_STATUS = {
    **dict.fromkeys((400, 413, 414, 422), Verdict.REFUSED),
    **dict.fromkeys((401, 403, 407, 451), Verdict.BLOCKED),
    **dict.fromkeys((419, 440), Verdict.EXPIRED),
}
_FEW_ROWS = 3  # so few may be the paragraphs of a message, mistaken for records

Judgement = tuple[Verdict, str]


class Remarks:
    """The lines of a page that are neither records nor part of the blank form page."""

    def __init__(self, before: list[str], after: list[str], echo: Echo, knows_form: bool) -> None:
        self.before = before
        self.knows_form = knows_form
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
    if status in (404, 410):
        worded.append(("empty", Verdict.EMPTY))
    for concept, verdict in worded:
        if message := remarks.first(concept):
            return verdict, message
    message = remarks.first("refused", "min_length", "error", "login_wall") or next(iter(headlines(document)), "")
    return _BY_STATUS.get(status, Verdict.ERROR), message or f"HTTP {status}"


def _without_rows(document: Document, total: Total | None, remarks: Remarks) -> Judgement:
    empty = remarks.first("empty")
    if message := remarks.first("expired"):
        return Verdict.EXPIRED, message
    if message := remarks.first("too_many") or _asks_to_narrow(total, remarks, empty):
        return Verdict.TOO_MANY, message
    if not empty and total is None:
        walls = remarks.saying("challenge", "login_wall", "terms", "login")
        if (wall := wall_message(document, [*walls, *remarks.before], remarks.knows_form)) is not None:
            return Verdict.BLOCKED, wall
    if message := next((line for line in remarks.concepts if min_length_in(line) and _is_demand(line, remarks)), ""):
        return Verdict.REFUSED, message
    for concept, verdict in (("error", Verdict.ERROR), ("refused", Verdict.REFUSED)):
        if not empty and total is None and (message := remarks.first(concept)):
            return verdict, message
    return Verdict.EMPTY, empty


def _is_demand(line: str, remarks: Remarks) -> bool:
    """As opposed to a tip under "nothing found"."""
    return "refused" in remarks.concepts[line] or not remarks.first("empty")


def _asks_to_narrow(total: Total | None, remarks: Remarks, empty: str) -> str:
    """ "Refine your search" is also advice after finding nothing, and the title of a panel of filters."""
    if empty:
        return ""
    has_matches = (total is not None and total.value > 0) or any(map(cap_in, remarks.saying("cap")))
    advice = [line for line in remarks.saying("narrow") if has_matches or "about" in remarks.concepts[line]]
    return next((line for line in advice if len(line) > 20 or not line.isascii()), "")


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
        for title in headlines(document):
            said = remarks.concepts.get(title, set())
            if said & {"challenge", "login_wall", "expired"}:
                return Verdict.EXPIRED if "expired" in said else Verdict.BLOCKED, title
    return None
