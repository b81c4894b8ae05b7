"""How a box is asked for less than a word: with a wildcard after it, or several times over where once is too short."""

from dataclasses import dataclass
from functools import lru_cache

WILDCARDS = "*", "%"


@dataclass(frozen=True)
class Fragments:
    wildcard: str = ""  # after the beginning of a word or value, it stands for any ending
    repeats: bool = False  # the box counts the characters of the whole value, and then looks for each word

    def value(self, term: str, min_length: int) -> str:
        if self.repeats and len(term) < min_length:
            return repeated(term, min_length)
        return term + self.wildcard

    def term(self, value: str) -> str:
        words = value.split(" ")
        if self.repeats and len(set(words)) == 1:
            return words[0]
        return value.removesuffix(self.wildcard)


@lru_cache(maxsize=8192)
def parts_within(word: str, lengths: range) -> frozenset[str]:
    return frozenset(word[at : at + size] for size in lengths for at in range(len(word) - size + 1))


def repeated(term: str, min_length: int) -> str:
    """Three times at least, so that a site which looks for the whole phrase finds nothing."""
    return " ".join([term] * max(min_length // (len(term) + 1) + 1, 3))
