"""Text as the terms by which it is compared with a topic: English stems, and pairs of Chinese characters."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from snowballstemmer import stemmer

from .chinese import simplified
from .languages import CHINESE_STOPWORDS
from .terms import is_cjk, runs, words

_STOPWORDS = CHINESE_STOPWORDS | frozenset(
    "a about an and are as at be by can for from has have if in into is it its not of on or s that the their this to "
    "was were will with you your 的 和 与 及 或 了 是 在".split()
)
_LONGEST_WORD = 40
_ENGLISH = stemmer("english")


def stems(text: str) -> list[str]:
    """A segmenter cuts one word differently in different company, so Chinese is indexed by characters and pairs."""
    found: list[str] = []
    for run in runs(_folded(text)):
        if is_cjk(run):
            found += (term for term in (*run, *_pairs(run)) if term not in _STOPWORDS)
        elif run not in _STOPWORDS and len(run) <= _LONGEST_WORD:
            found.append(_stem(run))
    return found


@lru_cache(maxsize=50_000)  # the same anchors come on page after page
def stem_set(text: str) -> frozenset[str]:
    return frozenset(stems(text))


def query_stems(text: str) -> list[str]:
    """Only the pairs that lie inside a word, since a page need not put the words side by side."""
    found: list[str] = []
    for word in words(_folded(text)):
        if word not in _STOPWORDS:
            found += (_pairs(word) if len(word) > 1 else word) if is_cjk(word) else stems(word)
    return found


def _folded(text: str) -> str:
    return (simplified(text) if is_cjk(text) else text).lower()


def _pairs(run: str) -> Iterator[str]:
    return map("".join, pairwise(run))


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    return str(_ENGLISH.stemWord(word))
