"""The parts of a reference to an article, in the usual styles. A link may have taken some out of the line."""

import re
from collections.abc import Collection
from functools import cache

from ...words.fields import MONTH

CITATION = "citation"
NAMES = ("title", "authors", "journal", "volume", "issue", "pages", "year", "month", "doi", "note")
LONGEST = 600  # characters
USUAL = 0.6  # of a list's lines. Books and reports stand among the articles

_YEAR = r"(?P<year>(?:1[6-9]|20)\d\d)[a-z]?"
_MONTH = rf"(?i:(?:{MONTH})\.?)"
_SEASON = r"(?:\d\d? )?[A-Z][a-z]+\.?(?: ?[-–/] ?[A-Z][a-z]+\.?| \d\d?)?,?"
_VOLUME = r"(?i:vol\. ?|volume )?(?P<volume>\d{1,4})"
_ISSUE = r"(?: ?\((?P<issue>[^()]{1,12})\)|,? (?i:no\. ?|iss\. ?|issue )(?P<number>\d[\d/–-]*))"
_PAGES = r"(?i:pp?\. ?|pages? )?(?P<pages>[A-Za-z]?\d+(?: ?[-–—+] ?[A-Za-z]?\d+)*)"
_DATE = rf"(?:(?: \(|, )(?:(?P<month>{_SEASON}) )?{_YEAR}\)?)"
_LATE_YEAR = rf"(?:(?:,(?: (?P<later>{_MONTH}))? | \()(?P<late>(?:19|20)\d\d)\)?)"
_PLACES = (
    rf"{_YEAR}(?: (?P<month>{_MONTH}(?:-\w+| \d\d?)?))?(?:[,;] ?|(?=\())(?:{_VOLUME})?{_ISSUE}?: ?{_PAGES}",
    rf"{_VOLUME}{_ISSUE}?{_DATE}?[,:.] ?{_PAGES}{_LATE_YEAR}?",
    rf"{_YEAR}[,;] ?(?:{_VOLUME})?{_ISSUE}",
)
_END = r"(?:\.?|[.,] (?P<note>(?i:https?:|doi|iss?[bs]n|epub|pmid|retrieved|available).*))$"
_WORK = r"\[[A-Z]{1,2}(?:/OL)?\]"  # the kind of work, as Chinese references mark it
_NAME_WORD = r"(?:[^\W\da-z][\w'’.-]*|and|&|et al\.?|v[ao]n|de[nr]?|d[ai]|l[ae])"
_AUTHORS = rf"{_NAME_WORD}(?:(?:[,;] ?| |、){_NAME_WORD})*"
_SEVERAL = r"\b[A-Z]\b|[,，、] ?\w"
_HEADS = (
    rf"(?P<authors>{_AUTHORS}) \({_YEAR}(?:, (?P<month>[^()]+))?\)[.:,]?(?: |$)",
    rf"(?P<authors>{_AUTHORS})[,.] (?=[\"“])",
    rf"(?P<authors>{_AUTHORS}?)\.(?: |$|(?=[^\x00-\x7f]))(?![A-Z]\.|[A-Z][\w'’-]+(?:[,.]| and )|and |& )",
)
_TITLES = (
    rf"(.*?){_WORK}[./ ]*(.*)",
    r"[\"“](.+?)[,.]?[\"”][,.]? ?(.*)",
    r"(.*?[\w)]{2}[.?!]) ((?:[^\W\da-z]\w*\. |[^.?!]|\.(?! ))+)",
)
_WIDE = str.maketrans("，．：；（）［］", ",.:;()[]")


def parts_of(line: str) -> dict[str, str]:
    """Nothing unless the line has the authors with their year, or a place in a journal."""
    if len(line) > LONGEST:
        return {}
    plain = line.translate(_WIDE)  # as long as the line, whose own characters the parts keep
    start = numbered.end() if (numbered := re.match(r"\[\d+\] ?|[,.] ", plain)) else 0
    may_have_place = len(re.findall(r"\d+", plain)) > 1
    place = next(filter(_is_sure, (one.search(plain, start) for one in _places())), None) if may_have_place else None
    end = place.start() if place else len(line)
    head = next(filter(None, (re.compile(one).match(plain, start, end) for one in _HEADS)), None)
    is_dated = head is not None and "year" in head.groupdict()
    is_marked = bool(re.search(_WORK, plain))
    if not (place or is_dated or is_marked or (numbered and head and head.end() == len(line))):
        return {}
    if head and not (is_dated or start or head.end() == len(line) or _divided(line[head.end() : end])[0]):
        head = None  # the name of a journal looks like a list of authors
    title, journal = _divided(line[head.end() if head else start : end])
    if head and not title:
        title, journal = journal, ""
    parts = _groups(head, line) | {"title": title, "journal": journal} | _groups(place, line)
    if doi := re.fullmatch(r"(?i)doi: ?(\S+?)\.?", parts.get("note", "")):
        parts |= {"note": "", "doi": doi[1]}
    return {name: text for name, text in parts.items() if text}


@cache
def _places() -> list[re.Pattern[str]]:
    return [re.compile(rf"(?=[\dVv])(?:^|(?<=[,. ]))(?<!\d[,.])(?<![Nn]o\. ){one}{_END}") for one in _PLACES]


def _is_sure(place: re.Match[str] | None) -> bool:
    """Two bare numbers may be anything, such as a day and a year, or a chapter and its verses."""
    if place is None:
        return False
    parts = {name for name, text in place.groupdict().items() if text}
    return len(parts - {"note", "month", "later"}) > 2 or "pp." in place[0]


def _divided(middle: str) -> tuple[str, str]:
    """The title and the journal, whose own stops are those of words such as "Phys."."""
    middle = middle.strip(" ,.，．")
    found = next(filter(None, (re.fullmatch(one, middle) for one in _TITLES)), None)
    is_abbreviated = found and re.fullmatch(r"(?:[A-Z]\w*\.? ){0,2}[A-Z][a-z]{0,6}\.", found[1])
    return (found[1].rstrip(". "), found[2]) if found and not is_abbreviated else ("", middle)


def _groups(found: re.Match[str] | None, line: str) -> dict[str, str]:
    names = {"number": "issue", "late": "year", "later": "month"}
    spans = {name: found.span(name) for name, text in found.groupdict().items() if text} if found else {}
    return {names.get(name, name): line[slice(*span)].rstrip(",") for name, span in spans.items()}


def citation_template(lines: Collection[str]) -> str:
    """With the part that the line's own column takes, or "" if the lines are no references."""
    found = [parts for line in lines if (parts := parts_of(line))]
    # A film's title and its year have the shape of one author's name and a year.
    telling = sum(
        "pages" in one or "issue" in one or bool(re.search(_SEVERAL, one.get("authors", ""))) for one in found
    )
    if len(found) < max(3, USUAL * len(lines)) or telling < 0.4 * len(found):
        return ""
    home = next((name for name in NAMES if 2 * sum(name in parts for parts in found) > len(found)), NAMES[0])
    return f"{{{CITATION} {home}}}"
