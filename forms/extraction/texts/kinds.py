"""What kind of thing a piece of text is."""

import re
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache
from statistics import fmean

from ...words import vocabulary

# Patterns stay as text, for the `re` module to compile when they are first needed.
_CURRENCY = r"(?:[A-Z]{0,3} ?[$€£¥￥₽₹]|USD|EUR|GBP|CAD|CHF|RMB|元|円|руб\.?)"
PRICE = rf"{_CURRENCY} ?\d[\d., ]*|\d[\d., ]* ?{_CURRENCY}"
_DATE = (
    r"\d{4} ?[-/.年] ?\d{1,2} ?[-/.月] ?\d|\b\d{1,2}[-/.]\d{1,2}[-/.]\d{2,4}\b"
    r"|\b\d{1,2}\.?(?: de)? [^\W\d]{3,10}\.?,?(?: de)? \d{4}|\b[^\W\d]{3,9}\.? \d{1,2}(?:st|nd|rd|th)?,? \d{4}"
    r"|\b[A-Z][a-z]{2} \d\d? \d\d:\d\d:\d\d \d{4}|\d{4}-[A-Z][a-z]{2}-\d\d|\d\d?[-/][A-Z][a-z]{2}[-/]\d{4}"
)


def share(items: Collection[str], test: Callable[[str], object]) -> float:
    return sum(1 for item in items if test(item)) / len(items) if items else 0.0


def has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def is_price(text: str) -> bool:
    return bool(re.fullmatch(PRICE, text))


def is_number(text: str) -> bool:
    return bool(re.fullmatch(r"[-+(\[#]?\d[\d., ]*[%)\]]?", text))


def is_date(text: str) -> bool:
    return len(text) < 45 and (_holds(text, _DATE) or is_relative_time(text))


def is_relative_time(text: str) -> bool:
    return len(text) < 60 and _holds(text.lower(), vocabulary.RELATIVE_TIME)


@lru_cache(maxsize=8192)
def _holds(text: str, pattern: str) -> bool:
    """Learning asks this of the same values again and again."""
    return bool(re.search(pattern, text))


def is_address(text: str) -> bool:
    return bool(re.fullmatch(r"(?:https?://|www\.|/)\S+|[\w.-]+\.[a-z]{2,4}/\S*", text))


def is_code(text: str) -> bool:
    return bool(re.fullmatch(r"(?=.*\d)[\w+#./-]{3,30}", text, re.ASCII))


def is_size(text: str) -> bool:
    return len(text) < 40 and text.lstrip("([（")[:1].isdigit() and any(unit in text for unit in vocabulary.SIZE_UNITS)


def is_score(text: str) -> bool:
    """Whether the text calls itself a measure of how well a record matches, as "(score: 3)" does."""
    found = re.fullmatch(r"[(\[（]?([^\d:：]+?)[:：]? ?\d[\d.,]*%?[)\]）]?", text.lower())
    return bool(found and (found[1] in vocabulary.QUERY_NAMES or found[1] == "score"))


def is_excerpt(text: str) -> bool:
    return "..." in text or "…" in text


def ends_sentence(text: str) -> bool:
    return text.rstrip("\"'”’)）」").endswith((".", "。", "!", "！", "?", "？", "…"))


def is_prose(texts: Collection[str]) -> bool:
    length = fmean(len(text.encode(errors="replace")) for text in texts)
    return length > 80 or (length > 20 and share(texts, lambda text: is_excerpt(text) or ends_sentence(text)) > 0.5)


def is_action(text: str) -> bool:
    return _caption(text) in vocabulary.ACTIONS


def offers_record(text: str) -> bool:
    return _caption(text) in vocabulary.OPENERS


def _caption(text: str) -> str:
    """Buttons set two Chinese signs apart."""
    words = text.lower().strip(" .…»›>→[]()【】")
    return words[::2] if len(words) == 3 and words[1] == " " else words


def is_pager(text: str) -> bool:
    """Whether the text is nothing but page numbers, arrows and the words that go with them."""
    if len(text) > 200:
        return False
    words = re.findall(r"[^\W\d]+", text.lower())
    if words:
        return vocabulary.PAGER_WORDS.issuperset(words) and len(text.split()) > 1
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    counts_up = len(numbers) > 1 and numbers[1] - numbers[0] == 1 and numbers == sorted(numbers) and numbers[0] < 1000
    return counts_up and not is_date(text)


def is_label(text: str) -> bool:
    """Whether the text, without its colon, is short and plain enough to name a field."""
    longest = 40 if text.isascii() or " " in text else 16
    return (
        0 < len(text) <= longest and text[0].isalpha() and text.count(" ") < 5 and not re.search("[,，。!?:：]", text)
    )


def look_of(text: str) -> str:
    """The kinds of character that a text starts with and holds, as in "A:+9A" for "U+00E9"."""
    kinds = ["9" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in text if c not in " ,'"]
    return f"{''.join(kinds[:1])}:{''.join(sorted(set(kinds)))}"


def terms_of(typed: Iterable[str]) -> frozenset[str]:
    """The words of a query, as they may be looked for in lower-case text."""
    words = (word for value in typed for word in re.findall(r"\w+", value.lower()))
    return frozenset(word for word in words if len(word) > 2 or not word.isascii()) - {"and", "the", "not"}
