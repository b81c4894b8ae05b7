"""RESPONSE ANALYZER: what a page says around its records, and a signature by which replies are told apart."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b

from lxml.html import HtmlElement

from .analyzer import analyze_forms
from .html.text import page_titles, text_of
from .model import Response, Verdict
from .parser import Document
from .responses.echo import Echo
from .responses.verdicts import Remarks, asks_to_narrow, verdict_of
from .statements.limits import cap_in, min_length_in, size_in
from .statements.lines import LONGEST_LINE, Lines, read_lines
from .statements.totals import Strength, Total, best_total, totals_in
from .words import says

SIGN_IN, CHALLENGE, ERROR = "a sign-in page", "a verification page", "an error page"
_MISSING = re.compile(r"(?i)not found|does not exist|no longer available|不存在|未找到|找不到")
_FEW_ROWS = 8
_SHORT_PAGE = 1000  # characters
_BOXES = ("text", "email", "number", "tel", "password")
_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True, slots=True)
class Claims:
    """What a blank form page says about the whole collection."""

    size: int | None = None
    cap: int | None = None
    min_length: int | None = None


def analyze_response(
    document: Document,
    status: int = 200,
    typed: Sequence[str] = (),
    listing: Sequence[HtmlElement] = (),
    rows: int = 0,
    boilerplate: frozenset[str] = frozenset(),
    lines: Lines | None = None,
) -> Response:
    """`listing` holds the `rows` extracted records, `lines` are those around it, and `typed` the values sent."""
    echo, lines = Echo(typed), lines or read_lines(document.root, listing)
    before, after = ([echo.unquoted(line) for line in side if _is_news(line, boilerplate)] for side in lines)
    remarks = Remarks(before, after, echo, bool(boilerplate))
    total = best_total(_totals(lines, rows, echo, boilerplate))
    if 0 < rows <= _FEW_ROWS and total is None and _is_furniture(listing, boilerplate):
        rowless = analyze_response(document, status, typed, (), 0, boilerplate)
        if rowless.message or rowless.total == 0:
            return rowless
    if rows and total is None and before and _only_suggests(before[-1], listing, document):
        return Response(Verdict.EMPTY, message=before[-1])
    if rows == 1 and total is None and not typed and _is_notice(listing):
        return analyze_response(document, status, typed, (), 0, boilerplate)
    verdict, message = verdict_of(document, status, rows, total, remarks)
    if verdict in (Verdict.RESULTS, Verdict.TOO_MANY):
        return _with_counts(Response(verdict, message=message), rows, total, remarks)
    min_length = _first(map(min_length_in, before + after)) if verdict is Verdict.REFUSED else None
    is_zero = verdict is Verdict.EMPTY and total is not None and total.value == 0
    return Response(verdict, 0 if is_zero else None, min_length=min_length, message=message)


def boilerplate_of(document: Document) -> frozenset[str]:
    """The lines of the blank form page. They are hints on later pages, not verdicts."""
    return frozenset(read_lines(document.root).before)


def form_page_claims(document: Document) -> Claims:
    lines = [line for line in read_lines(document.root).before if len(line) <= LONGEST_LINE]
    figures = [line for line in lines if _DIGITS.search(line)]
    sizes = set(filter(None, map(size_in, figures)))
    size = sizes.pop() if len(sizes) == 1 else None
    return Claims(size, _first(map(cap_in, figures)), _first(map(min_length_in, lines)))


def signature(record_ids: Iterable[str], document: Document, typed: Sequence[str], boilerplate: frozenset[str]) -> str:
    """Equal for replies that hold the same records, or that have none and say the same thing."""
    parts = set(record_ids)
    if not parts:
        echo = Echo(typed)
        lines = (echo.erased(line) for line in read_lines(document.root).before if line not in boilerplate)
        parts = {" ".join(_DIGITS.sub("", line).split()) for line in lines} - {""}  # timings and clocks differ
    return blake2b("\n".join(sorted(parts)).encode(errors="replace"), digest_size=8).hexdigest()


def _is_news(line: str, boilerplate: frozenset[str]) -> bool:
    return line not in boilerplate and len(line) <= LONGEST_LINE


def _is_furniture(listing: Sequence[HtmlElement], boilerplate: frozenset[str]) -> bool:
    """Whether the supposed records are parts of the site's frame, as can happen on a page that has none."""
    lines = [line for element in listing for line in read_lines(element).before]
    return 2 * sum(line in boilerplate for line in lines) >= len(lines) > 0


def _only_suggests(line: str, listing: Sequence[HtmlElement], document: Document) -> bool:
    """Under "Did you mean:", the supposed records are nothing but links to other searches."""
    if not (line.endswith((":", "：")) and says(line, "suggestion") and listing):
        return False
    here = document.url.partition("?")[0] + "?"
    searches = {link.text for link in document.links if link.url.startswith(here)}
    return all(text_of(element) in searches for element in listing)


def _is_notice(listing: Sequence[HtmlElement]) -> bool:
    """Whether a supposed record has the page's heading, counts no records, and leads nowhere."""
    lines = (line for one in listing if one.xpath(".//h1 and not(.//a[@href])") for line in read_lines(one).before)
    return any(total.value == 0 for line in lines for total in totals_in(line, 0))


def _with_counts(response: Response, rows: int, total: Total | None, remarks: Remarks) -> Response:
    if total and (total.value >= rows or total.strength is Strength.PAGED):
        response = replace(response, total=total.value, approximate=total.approximate)
    caps = {line: cap for line in remarks.saying("cap") if (cap := cap_in(line)) and cap >= 0.8 * rows}
    response = replace(response, cap=_first(caps.values()))
    if response.verdict is Verdict.TOO_MANY:
        return response
    cuts = [line for line in remarks.saying("truncated", "too_many") if line in caps or _tells_of_cut(line)]
    if response.approximate and (request := asks_to_narrow(remarks)):
        cuts.append(request)
    if response.cap and response.total is not None:
        is_cut = response.total > response.cap or response.approximate or (response.total == response.cap and cuts)
        cuts = [*cuts, *caps] if is_cut else []
    return replace(response, truncated=bool(cuts), message=next(iter(cuts), ""))


def _totals(lines: Lines, rows: int, echo: Echo, boilerplate: frozenset[str]) -> Iterator[Total]:
    near = lines.nearest if rows else []
    for line in dict.fromkeys(lines.before + lines.after):
        if len(line) > LONGEST_LINE or not _DIGITS.search(line):
            continue
        # A form page that already lists everything states the total of the empty query, and of no other.
        is_stale = line in boilerplate and bool(echo.values or not rows)
        for total in totals_in(echo.unquoted(line), rows):
            is_doubtful = is_stale or (total.value in echo.numbers and total.value != rows)
            is_stray = total.strength is Strength.BARE and line not in near
            if total.strength is Strength.PAGED or not (is_doubtful or is_stray):
                yield total


def _tells_of_cut(line: str) -> bool:
    """Prices may be "not shown" too, so a notice without a figure must speak of the results."""
    return says(line, "counted", "too_many", "show") and not says(line, "other_number")


def _first(numbers: Iterable[int | None]) -> int | None:
    return next(filter(None, numbers), None)


def stand_in(document: Document) -> str | None:
    """What a page is, by its own words, if it stands in for a record's page or file. A real one may have such words."""
    response = analyze_response(document)
    if response.verdict is Verdict.BLOCKED:
        return CHALLENGE if says(response.message, "challenge") else SIGN_IN
    if response.verdict is Verdict.EXPIRED:
        return SIGN_IN
    headings = (*page_titles(document.root), *(heading.text_content() for heading in document.root.iter("h2")))
    is_missing = response.verdict is Verdict.EMPTY and (response.message or any(map(_MISSING.search, headings)))
    return ERROR if response.verdict is Verdict.ERROR or is_missing else None


def is_merely_forbidden(document: Document, status: int) -> bool:
    """As by a firewall that dislikes a sign or a word. Such a page asks nothing of a person."""
    said = analyze_response(document)
    return status == 403 and (said.verdict is not Verdict.BLOCKED or says(said.message, "denied"))


def is_past_wall(document: Document, status: int) -> bool:
    """Whether a person who was at a wall is through. A short page that asks for something else is a further stage."""
    if status in (401, 403, 429, 503) or stand_in(document) in (SIGN_IN, CHALLENGE):
        return False
    forms, text = analyze_forms(document), text_of(document.root)
    asks = any(item.type in _BOXES for form in forms for item in form.html.controls)
    return any(form.searchable for form in forms) or bool(text and not (asks and len(text) < _SHORT_PAGE))
