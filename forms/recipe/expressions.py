"""A recipe's patterns and selectors. They may come from a stranger, so none is let take long."""

import re
from functools import lru_cache
from math import prod
from typing import Any

from cssselect import SelectorError
from lxml import etree
from parsel import css2xpath

from .settings import Mismatch, nearest

LONGEST = 2000  # characters
PATTERN_SECONDS = 0.25  # for one value
MOST_REPEATS = 20_000  # counted repeats are written out when a pattern is compiled
DEEPEST = 3  # conditions within conditions
_LITERAL = re.compile(r"'[^']*'|\"[^\"]*\"")
_FUNCTIONS = """and or not div mod node text comment last position count id name local-name string concat starts-with
contains substring substring-before substring-after string-length normalize-space translate boolean true false lang
number sum floor ceiling round has-class""".split()
_SWEEP = re.compile(r"(?:following|preceding)::(?![\w*-]+\[1\])")
_SEARCH = re.compile(r"//|descendant|following::|preceding::")


@lru_cache(maxsize=256)
def pattern_of(text: str) -> Any:
    """Raises Mismatch."""
    import regex

    if "\b" in text:
        raise Mismatch(r"in double quotes \b is a backspace; put the pattern in single quotes")
    if len(text) > LONGEST or _repeats(text) > MOST_REPEATS:
        raise Mismatch(f"the pattern {text[:60]!r} is too large")
    try:
        return regex.compile(text)
    except (regex.error, RecursionError, OverflowError, ValueError) as error:
        raise Mismatch(f"{text!r} is not a valid pattern: {error}") from None


def _repeats(text: str) -> int:
    """At most. The second spelling is the pattern as verbose mode reads it."""
    spellings = (text, re.sub(r"#.*|\s", "", text))
    return max(_written_out(re.findall(r"([)}]?)\{(\d+)", spelling)) for spelling in spellings)


def _written_out(counts: list[tuple[str, str]]) -> int:
    of_groups = prod(int(count) + 1 for closing, count in counts if closing)
    return of_groups * (1 + sum(int(count) for closing, count in counts if not closing))


def matches(pattern: str, text: str) -> list[str]:
    """Of each match, the first group that took part, or else the whole. Raises Mismatch."""
    try:
        found = list(pattern_of(pattern).finditer(text, timeout=PATTERN_SECONDS))
    except (TimeoutError, MemoryError):
        raise Mismatch(
            f"the pattern {pattern!r} takes too long on {text[:40]!r}; take out repeats within repeats"
        ) from None
    parts = (next(filter(None, one.groups()), "") if one.groups() else one[0] for one in found)
    return [stripped for part in parts if (stripped := part.strip())]


@lru_cache(maxsize=512)
def path_of(selector: str, is_xpath: bool | None = None) -> etree.XPath:
    """Unless that is said, a selector is XPath if it starts with "/" or "(". Raises Mismatch."""
    is_xpath = selector.startswith(("/", "(")) if is_xpath is None else is_xpath
    try:
        if len(selector) > LONGEST:
            raise ValueError("it is too long")
        source = selector if is_xpath else css2xpath(selector)
        path = etree.XPath(source, regexp=False)
        _check(source)
    except (SelectorError, etree.XPathError, ValueError, RecursionError) as error:
        kind = "XPath" if is_xpath else "CSS"
        raise Mismatch(f"{selector[:200]!r} is not a valid selector ({kind}): {error}") from None
    return path


def _check(source: str) -> None:
    """XPath reports most faults only when a page leads to them, and cannot be interrupted."""
    bare = _LITERAL.sub("''", source)
    for name in re.findall(r"([A-Za-z][\w-]*(?::\w[\w-]*)?)\s*\(", bare):
        if name not in _FUNCTIONS:
            hint = "; cut values with regex" if name.startswith("re:") else nearest(name, _FUNCTIONS)
            raise ValueError(f"there is no function {name}(){hint}")
    conditions = _conditions(bare)
    searches = [text for depth, text in conditions if depth > 1 and _SEARCH.search(text)]
    sweeps = len(_SWEEP.findall(bare)) + sum(bool(re.search(r"(?:^|[\s(,=|])//", text)) for _, text in conditions)
    if sweeps > 1 or len(searches) > 1 or any(depth > DEEPEST for depth, _ in conditions):
        raise ValueError("it searches the page again for each element, which could take hours")
    for text in (bare, *(text for _, text in conditions)):
        etree.XPath(f"self::*[{text}]", regexp=False)(etree.Element("html"))


def _conditions(source: str) -> list[tuple[int, str]]:
    """The text within each pair of brackets, with its depth."""
    found, openings = [], []
    for bracket in re.finditer(r"[][]", source):
        if bracket[0] == "[":
            openings.append(bracket.end())
        else:
            found.append((len(openings), source[openings.pop() : bracket.start()]))
    return found
