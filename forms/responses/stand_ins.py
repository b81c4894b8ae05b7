"""Pages that a site shows in place of the record's page or file that was asked for."""

from __future__ import annotations

import re

from ..outcome import Verdict
from ..parser import Document
from ..response import analyze_response
from ..text import page_titles
from ..words import says

SIGN_IN, CHALLENGE, ERROR = "a sign-in page", "a verification page", "an error page"
_MISSING = re.compile(r"(?i)not found|does not exist|no longer available|不存在|未找到|找不到")


def stand_in(document: Document) -> str | None:
    """Which kind the page would be, going by its own words. It may still be a record's page that has such words."""
    response = analyze_response(document, 200, (), (), 0, frozenset())
    if response.verdict is Verdict.BLOCKED:
        return CHALLENGE if says(response.message, "challenge") else SIGN_IN
    if response.verdict is Verdict.EXPIRED:
        return SIGN_IN
    headings = (*page_titles(document.root), *(heading.text_content() for heading in document.root.iter("h2")))
    is_missing = response.verdict is Verdict.EMPTY and (response.message or any(map(_MISSING.search, headings)))
    return ERROR if response.verdict is Verdict.ERROR or is_missing else None
