"""Our own query, as a page repeats it."""

import re
from collections.abc import Sequence

from ..words import find_matches, tokenize

_QUOTED = re.compile(r"""["'“‘«„「『《][^"'“”‘’«»「」『』《》]{1,200}["'”’»“」』》]""")


class Echo:
    def __init__(self, typed: Sequence[str]) -> None:
        self.values = sorted({" ".join(value.split()) for value in typed} - {""}, key=len, reverse=True)
        tokens = [tokenize(value) for value in self.values]
        self.numbers = {number for _, numbers in tokens for number in numbers.values()}
        self._words = [" ".join(words) for words, _ in tokens]

    def unquoted(self, line: str) -> str:
        """The line without the query, where it is plain which words are the query's."""
        for value in self.values:
            if value in line:
                line = _QUOTED.sub(self._dropped, line)
                line = line.replace(value, '""') if " " in value and line != value else line
        return line

    def _dropped(self, quotation: re.Match[str]) -> str:
        return '""' if quotation[0][1:-1].strip() in self.values else quotation[0]

    def concepts(self, line: str) -> set[str]:
        """What a line says in words other than ours."""
        words = tokenize(line).words
        return {
            match.concept
            for match in find_matches(words)
            if not any(f" {' '.join(words[match.start : match.end])} " in typed for typed in self._words)
        }

    def erased(self, line: str) -> str:
        for value in self.values:
            line = re.sub(rf"(?<![a-z\d]){re.escape(value)}(?![a-z\d])", "", line, flags=re.IGNORECASE)
        return line
