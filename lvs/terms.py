"""The terms by which a search engine could find a text."""

import re
import unicodedata
from functools import cache, lru_cache

from .chinese import CJK, HAN, KANA, segment, simplified, traditional
from .languages import COMMON, SURNAMES

_ASCII_WORDS = str.maketrans({code: chr(code).lower() if chr(code).isalnum() else " " for code in range(128)})
_SAMPLE_LENGTH = 20_000


def is_cjk(text: str) -> bool:
    """Whether the text holds any Han character or kana."""
    return not text.isascii() and _pattern(f"[{CJK}]").search(text) is not None


def terms(text: str) -> set[str]:
    """The distinct words and numbers in lower case, and each CJK character on its own too."""
    if text.isascii():
        return set(text.translate(_ASCII_WORDS).split())
    # Unlike casefold(), lower() leaves a word that the site can still find: "straße", not "strasse".
    found = set(words(text.replace("İ", "i").lower()))
    found.update(_pattern(f"[{CJK}]").findall(text))
    return found


def words(text: str) -> list[str]:
    """The words in order, with their case, without punctuation, and with Chinese segmented."""
    spaced = text.translate(_SEPARATORS)
    if not is_cjk(spaced):
        return spaced.split()
    found: list[str] = []
    for han, other in _pattern(f"([{HAN}]+)|([\u3041-\u3096]+|[\u30a1-\u30fa\u30fc]+|[^ {CJK}]+)").findall(spaced):
        found.extend(_segmented(han) if han else [other])
    return found


def runs(text: str) -> list[str]:
    """As `words`, but with each run of Han characters and kana left whole."""
    spaced = text.translate(_SEPARATORS)
    return _pattern(f"[{CJK}]+|[^ {CJK}]+").findall(spaced) if is_cjk(spaced) else spaced.split()


def language_of(text: str) -> str:
    """A key of `COMMON`: the script decides, then the grammatical words. English when nothing speaks against it."""
    sample = text[:_SAMPLE_LENGTH].lower()
    han, kana = (len(_pattern(f"[{script}]").findall(sample)) if is_cjk(sample) else 0 for script in (HAN, KANA))
    spelled = [word for word in sample.translate(_SEPARATORS).split() if word.isalpha() and not is_cjk(word)]
    if han + kana > len(spelled):
        return "ja" if kana * 10 > han else "zh"
    if sum("а" <= word[0] <= "я" for word in spelled) * 2 > len(spelled):
        return "ru"
    present = {word for word in spelled if len(word) > 1}
    hits = {language: len(present.intersection(COMMON[language].split())) for language in COMMON}
    best = max(hits, key=hits.__getitem__)
    return best if hits[best] > 1 else "en"


def common_terms(sample_text: str) -> list[str]:
    """Very frequent words or characters of the sample's language, for a crawl that has no seeds."""
    language = language_of(sample_text)
    sample = sample_text[:_SAMPLE_LENGTH]
    if language == "zh" and _changes(sample, simplified(sample)) > _changes(sample, traditional(sample)):
        return traditional(COMMON[language]).split()
    return COMMON[language].split()


def common_surnames(sample_text: str) -> list[str]:
    return SURNAMES.get(language_of(sample_text), "").split()


def _changes(before: str, after: str) -> int:
    return sum(map(str.__ne__, before, after))


@lru_cache(maxsize=4096)  # names, places and categories come again and again
def _segmented(run: str) -> tuple[str, ...]:
    return tuple(segment(run)) if len(run) > 1 else (run,)


@cache  # classes this wide take milliseconds to compile, so not at import
def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source)


class _Separators(dict[int, str]):
    """A translation table that blanks all but letters, digits and marks. `\\w` would cut Hindi or Thai at each mark."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        is_selector = 0xFE00 <= code <= 0xFE0F  # a mark that follows emoji
        self[code] = character if unicodedata.category(character)[0] in "LNM" and not is_selector else " "
        return self[code]


_SEPARATORS = _Separators({0xAD: ""})  # a soft hyphen lies inside a word
