"""Finds the phrases of the word lists in a text. An index takes the place of regular expressions, which would be
slow to compile and slower to run."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib import import_module
from typing import NamedTuple

from .tokens import BOUNDARY, NUMBER, normalize, tokenize

LATIN = ("english", "german", "french", "spanish", "portuguese", "other_latin")
NOT_LATIN = ("chinese_simplified", "chinese_traditional", "japanese", "russian", "other_scripts")
CHANGES = frozenset({"login", "register", "subscribe", "order", "contact", "edit"})  # acts that alter a site

_GAP, _LONGEST_GAP = "..", 4
_KEY_LENGTH = 2
_PART = re.compile(r"[^\x00-\u303f]|[$^]|[\x21-\x23\x25-\x5d\x5f-\u303f]+")

Words = tuple[str, ...]


class PhraseMatch(NamedTuple):
    concept: str
    start: int  # positions among the tokens
    end: int


def says(text: str, *wanted: str) -> bool:
    return not concepts(text).isdisjoint(wanted)


@lru_cache(maxsize=4096)
def concepts(text: str) -> frozenset[str]:
    """Every concept that the text mentions. A harmless phrase, such as "update results", is no act of change."""
    matches = find_matches(tokenize(text).words)
    excused = {at for match in matches if match.concept == "harmless" for at in range(match.start, match.end)}
    return frozenset(match.concept for match in matches if not (match.concept in CHANGES and match.start in excused))


@lru_cache(maxsize=4096)
def find_matches(words: Words) -> tuple[PhraseMatch, ...]:
    groups = (LATIN,) if "".join(words).isascii() else (LATIN, NOT_LATIN)
    return tuple(match for languages in groups for match in _matches(words, languages))


def _matches(words: Words, languages: Words) -> Iterator[PhraseMatch]:
    present = frozenset(words)
    for at, word in enumerate(words):
        for concept, parts, needed in _phrases_for(word, languages):
            anchored = parts[0] == BOUNDARY
            if needed <= present and (end := _end(parts, words, at - anchored)):
                yield PhraseMatch(concept, at, end - (parts[-1] == BOUNDARY))


def _end(parts: Words, words: Words, at: int) -> int | None:
    """Where the phrase ends, if it starts here."""
    for done, part in enumerate(parts, 1):
        if part == _GAP:
            reach = at
            while reach < at + _LONGEST_GAP and words[reach] not in (BOUNDARY, NUMBER):
                reach += 1
            return next(filter(None, (_end(parts[done:], words, start) for start in range(at, reach + 1))), None)
        if not _fits(part, words[at]):
            return None
        at += 1
    return at


def _fits(part: str, word: str) -> bool:
    if part[-1] == "*":
        return word.startswith(part[:-1])
    return word.endswith(part[1:]) if part[0] == "*" else word == part


@lru_cache(maxsize=8192)
def _phrases_for(word: str, languages: Words) -> tuple[tuple[str, Words, frozenset[str]], ...]:
    """The phrases that can start with this word, each with the whole words that it needs."""
    index = _index(languages)
    keys = dict.fromkeys((word[:_KEY_LENGTH], "*"))
    phrases = ((concept, _parts(phrase)) for key in keys for concept, phrase in index.get(key, ()))
    return tuple(
        (concept, parts, frozenset(part for part in parts if part != _GAP and "*" not in part))
        for concept, parts in phrases
        if _fits(parts[parts[0] == BOUNDARY], word)
    )


@cache
def _parts(phrase: str) -> Words:
    return tuple(BOUNDARY if part in "^$" else part for part in _PART.findall(phrase))


@cache
def _index(languages: Words) -> dict[str, list[tuple[str, str]]]:
    index: dict[str, list[tuple[str, str]]] = {}
    for language in languages:
        for concept, listed in import_module(f"{__package__}.{language}").WORDS.items():
            for phrase in map(str.strip, normalize(listed).split(",")):
                index.setdefault(_key(phrase.lstrip("^")), []).append((concept, phrase))
    return index


def _key(phrase: str) -> str:
    is_single = phrase[0] == "*" or phrase[0] > "\u303f" or phrase[1:2] in " $"
    return phrase[0] if is_single else phrase[:_KEY_LENGTH]
