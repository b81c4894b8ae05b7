"""The page on which a site says that nonsense matches nothing. Any part of it may look like a record."""

import re
from collections.abc import Sequence

from ..html.text import text_of
from ..parser import Document

CLOCK_NUMBERS = 2  # by which two such pages may differ
_WORD = re.compile(r"\d+|[a-z]+|[^\W\d_]")


class Denial:
    def __init__(self, document: Document, message: str, typed: Sequence[str]) -> None:
        self.message, self._words, self._tags = message, _words(text_of(document.root)), document.tags
        self._said = _words(message) - _words(" ".join(typed))

    def is_repeated(self, document: Document, typed: Sequence[str]) -> bool:
        """Whether a page says so too, and has no further word but the query's."""
        if document.tags > 2 * self._tags:
            return False
        words = _words(text_of(document.root))
        further = words - self._words - _words(" ".join(typed))
        return self._said <= words and len(further) <= CLOCK_NUMBERS and all(map(str.isdecimal, further))


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))
