"""The full date that a page keeps in an attribute, where it shows only "3 days ago" or "Mar 5"."""

import re
from itertools import islice

from lxml.html import HtmlElement

from ...html.text import fold
from ..texts.kinds import is_date, is_relative_time
from ..texts.spans import is_of_kind

LONGEST = 40  # characters of the date as shown


def instant_of(element: HtmlElement | None, text: str) -> str:
    if element is None or len(text) > LONGEST:
        return ""
    is_alone = not len(element) and element.getnext() is None and element.getprevious() is None
    parent = element.getparent() if is_alone else None
    for one in islice(element.iter("*"), 4) if len(element) else (element,) if parent is None else (element, parent):
        stated = one.get("datetime") or one.get("title")
        if stated and _is_full_date(fold(stated)) and _lacks_a_year(text) and fold(one.text_content()) in text:
            return fold(stated)
    return ""


def _is_full_date(text: str) -> bool:
    return is_date(text) and bool(re.search(r"\d{4}", text))


def _lacks_a_year(text: str) -> bool:
    if re.search(r"\d{4}|\d[-/.]\d+[-/.]\d", text):
        return False
    return is_relative_time(text) or is_of_kind(text, "duration") or is_of_kind(text, "date")
