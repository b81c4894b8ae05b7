"""Whether two labels ask for the same thing."""

import re
import unicodedata
from functools import lru_cache

from .chinese import CJK, simplified
from .languages import IRREGULAR_PLURALS, LABEL_FILLER, LABEL_WORDS, LIST_HEADINGS
from .terms import is_cjk, words

MATCH = 0.6  # the least score of two labels that match
_MISSPELLED = 0.9
_MAX_LABEL_LENGTH = 200
_JOINTS = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[A-Za-z])(?=\d)|(?<=\d)(?=[A-Za-z])")


def labels_match(a: str, b: str) -> bool:
    return label_match(a, b) >= MATCH


def label_match(a: str, b: str) -> float:
    """1 for the same words, `MATCH` or more when one label lies within the other, less when they only overlap."""
    short, long = sorted((_words(a), _words(b)), key=lambda found: (len(found), len("".join(found)), found))
    if not short:
        return 0.0
    if "".join(short) == "".join(long):
        return 1.0
    likeness = _pair_off(short, long)
    if all(likeness):
        share = sum(likeness) / len(long)
        return share if len(short) == len(long) else MATCH + 0.3 * share
    return _cjk_containment("".join(short), "".join(long)) or 0.5 * sum(likeness) / len(long)


def sounds_like_label(text: str) -> bool:
    """Whether the text is a few words that end in a common label word, as "Departure city" does."""
    found = _words(text)
    return 0 < len(found) <= 3 and found[-1] in LABEL_WORDS


def is_label_wording(text: str) -> bool:
    """Whether it has common label words and no others, as "Licence no." has and "Kansas City" has not."""
    return bool(found := _words(text)) and all(word in LABEL_WORDS or word in LIST_HEADINGS for word in found)


@lru_cache(maxsize=4096)
def _words(label: str) -> tuple[str, ...]:
    text = unicodedata.normalize("NFKC", label[:_MAX_LABEL_LENGTH])
    text = re.sub(r"\(s\)|['’]s\b", "", text)
    if is_cjk(text):
        text = re.sub(rf"(?<=[{CJK}])\s+(?=[{CJK}])", "", simplified(text))  # short labels are spaced out to line up
    found = [_singular(word) for word in words(_unaccented(_JOINTS.sub(" ", text).casefold()))]
    return tuple([word for word in found if word not in LABEL_FILLER] or found)


def _unaccented(text: str) -> str:
    bare = "".join(part for part in unicodedata.normalize("NFD", text) if not "\u0300" <= part <= "\u036f")
    return unicodedata.normalize("NFC", bare)


def _singular(word: str) -> str:
    if word in IRREGULAR_PLURALS:
        return IRREGULAR_PLURALS[word]
    if len(word) == 2 and word.endswith("份"):  # 省份 is 省, 年份 is 年
        return word[0]
    if len(word) > 4 and word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("sses", "xes", "ches", "shes", "tuses")):
        return word[:-2]
    if word.endswith("ie") and len(word) > 3:  # meets its plural, which the rule for "cities" has caught
        return word[:-2] + "y"
    return word[:-1] if len(word) > 2 and word.endswith("s") and not word.endswith(("ss", "us", "is")) else word


def _pair_off(short: tuple[str, ...], long: tuple[str, ...]) -> list[float]:
    """For each word of the shorter label, how like it is to a word of its own in the longer."""
    free = list(long)
    likeness = []
    for word in short:
        score, partner = max((_word_match(word, other), other) for other in free)
        likeness.append(score)
        if score:
            free.remove(partner)
    return likeness


def _word_match(a: str, b: str) -> float:
    if a == b:
        return 1.0
    length = max(len(a), len(b))
    slips = 2 if length >= 9 and a[:5] == b[:5] else 1
    if length < 5 or a[0] != b[0] or abs(len(a) - len(b)) > slips or not a.isalpha() or {a, b} <= LABEL_WORDS:
        return 0.0
    from rapidfuzz.distance import OSA

    return _MISSPELLED if OSA.distance(a, b) <= slips else 0.0


def _cjk_containment(a: str, b: str) -> float:
    """A compound that the dictionary keeps whole still holds its parts: 火车站 is a 车站, 作者姓名 names an 作者."""
    short, long = sorted((a, b), key=len)
    is_part = long.endswith(short) or (long.startswith(short) and len(long) - len(short) > 1)
    if is_part and len(short) > 1 and is_cjk(short):
        return MATCH + 0.3 * len(short) / len(long)
    return 0.0
