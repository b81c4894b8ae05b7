"""The rows in which a table adds up others."""

import re

from lxml.html import HtmlElement

from ...words.vocabulary import ADVERT_WORDS, TOTAL_WORDS
from ..markup.sources import Sources, texts_of

BLANKS = frozenset({"", "-", "--", "–", "—", "——", "/"})
_SUM_CLASS = re.compile("summary|total|calc|aggregat|footer", re.IGNORECASE)
_FIGURE = re.compile(r"[-+(]?[$€£¥￥]? ?\d[\d., ]*[%)元]?")
_TOTAL = "|".join(sorted(TOTAL_WORDS))
_CAPTION = re.compile(rf"(?:(?:grand|page|sub|running|overall)[ -]|[^\x00-\xff]{{0,4}})(?:{_TOTAL})(?: (?:for|of) .+)?")


def sums_up(row: Sources, width: int) -> bool:
    """It has a caption, figures and blanks. A firm may be called Total, but it has a link or no blank."""
    texts = [text for text in row.values() if text not in BLANKS]
    if not 1 < len(texts) < width:
        return False
    caption, *figures = texts
    return all(map(_FIGURE.fullmatch, figures)) and bool(_CAPTION.fullmatch(caption.lower().rstrip(":：")))


def is_sum(row: HtmlElement, values: Sources, width: int, *, is_whole: bool) -> bool:
    """Amid the table, a row that has all its cells needs more than the word."""
    if sums_up(values, width) or _is_marked(row, values, width):
        return True
    return (not is_whole or row.getnext() is None) and says_total(next(iter(texts_of(values).values()), ""))


def _is_marked(row: HtmlElement, values: Sources, width: int) -> bool:
    """Whatever it says, it is half empty, and has a class for sums that the first three rows do not all share."""
    if 2 * len(values) > width or not _SUM_CLASS.search(row.get("class", "")):
        return False
    return sum(bool(_SUM_CLASS.search(one.get("class", ""))) for one in row.xpath("../tr[td]")[:3]) < 3


def says_total(caption: str) -> bool:
    """In the bare word."""
    return caption.lower().rstrip(":：") in TOTAL_WORDS


def opens_as_no_record(text: str) -> bool:
    """With the word for a sum, or for an advertisement."""
    opening = re.split(r"[\W\d]", text.lower())[0]
    return opening in TOTAL_WORDS or opening in ADVERT_WORDS
