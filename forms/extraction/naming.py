"""Names for columns: the site's own where it gives one, else from its markup, else from what the values are."""

from __future__ import annotations

from collections.abc import Collection
from statistics import fmean

from . import vocabulary
from .kinds import is_address, is_date, is_excerpt, is_number, is_price, share
from .markup import HEADING_TAGS, name_words
from .rows import HEADING
from .runs import stem

_EMPTY_WORDS = vocabulary.STYLE_WORDS | vocabulary.RESULT_WORDS | vocabulary.ITEM_WORDS | vocabulary.STYLE_PREFIXES


def site_name(source: str) -> str:
    """The header or label of a source, or "" if it has only a path."""
    if source.startswith("[") and source.endswith("]") and " > " not in source and not source.startswith("[column "):
        return source[1:-1].lstrip("_")
    return source[:-1].lstrip("_") if source.endswith(":") else ""


def is_title(source: str) -> bool:
    steps = stem(source).split(" > ")
    words = {word for name in steps[-2:] for word in name_words(name.partition(".")[2])}
    return any(name.partition(".")[0] in HEADING_TAGS for name in steps) or bool(words & vocabulary.TITLE_WORDS)


def markup_name(source: str) -> str:
    """The last telling word or two of the nearest class name."""
    for name in reversed(stem(source).split(" > ")[-2:]):
        classed = "" if name.startswith("[") else name.partition(".")[2].rpartition("__")[2].partition("--")[0]
        words = [word for word in name_words(classed) if word not in _EMPTY_WORDS and (len(word) > 2 or word == "id")]
        if words:
            return "summary" if words[-1] in vocabulary.SUMMARY_WORDS else "_".join(words[-2:])
    return ""


def role_name(source: str, texts: Collection[str]) -> str:
    if source == HEADING:
        return "group"
    for name, test in (("price", is_price), ("date", is_date), ("address", is_address)):
        if share(texts, test) >= 0.8:
            return markup_name(source) or ("url_text" if name == "address" else name)
    if name := markup_name(source):
        return name
    if share(texts, lambda text: text[0].isdigit() and any(unit in text for unit in vocabulary.SIZE_UNITS)) >= 0.8:
        return "size"
    if share(texts, is_number) >= 0.8:
        return "number"
    long = fmean(len(text.encode(errors="replace")) for text in texts) > 50 or share(texts, is_excerpt) > 0.3
    return "summary" if long else "text"


def unused(name: str, taken: Collection[str]) -> str:
    folded = {item.casefold() for item in taken}
    candidates = (name if count == 1 else f"{name}_{count}" for count in range(1, len(folded) + 2))
    return next(candidate for candidate in candidates if candidate.casefold() not in folded)
