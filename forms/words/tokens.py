"""Text as a row of comparable tokens: words, single Chinese or Japanese characters, and numbers."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

BOUNDARY = "."  # stands before and after every sentence
NUMBER = "#"  # a whole number in any local format
FIGURE = "0"  # a decimal, price, share, date or time: never a count

_ACCENTS = re.compile("[\u0300-\u036f]")
# Kana, ideographs and all that follows them. Written as a complement, which compiles faster than the range.
_UNSPACED = "[^\x00-\u303f]"
_TOKEN = re.compile(
    r"(?P<figure>[$€£¥] ?\d[\d.,]*|\d+(?:[.,]\d+)? ?[%€]|\d{4}-\d\d-\d\d|\d+[./]\d\d?[./]\d{2}(?:\d\d)?(?!\d)|\d+:\d\d)"
    r"|(?P<number>[1-9]\d{0,2}(?:(?:,\d\d)*(?:,\d{3})+|(?:[.'’]\d{3})+|(?: \d{3})+)(?![.,]?\d)|\d{1,15}(?![.,]?\d))"
    r"|(?P<decimal>\d[\d.,]*\d)"
    r"|(?P<dash>(?<=[\d件]) ?(?:[-–—~〜−‐]|\.\.) ?(?=\d))"
    r"|(?P<stop>[|·•。;!?]|(?:(?<=\w{4})(?<!approx)|(?<=[\d)\"”']))\.(?= ))"
    r"|(?P<word>[a-z]+|[а-џ]+|[α-ω]+|[א-ۿ]+|[ᄀ-ᇿ]+|/|(?<=\d)\+|~(?= ?\d|$)|" + _UNSPACED + ")"
)
_STAND_INS = {"figure": FIGURE, "decimal": FIGURE, "number": NUMBER, "dash": "-", "stop": BOUNDARY}
_PLAIN_LETTERS = (("ø", "o"), ("æ", "ae"), ("œ", "oe"), ("ł", "l"), ("ı", "i"), ("đ", "d"))


class Tokens(NamedTuple):
    words: tuple[str, ...]
    numbers: dict[int, int]  # the value of each NUMBER, by position


def normalize(text: str) -> str:
    if text.isascii():
        return text.lower()
    text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    for letter, plain in _PLAIN_LETTERS:
        text = text.replace(letter, plain)
    return text


@lru_cache(maxsize=4096)
def tokenize(text: str) -> Tokens:
    words, numbers = [BOUNDARY], {}
    for token in _TOKEN.finditer(normalize(text)):
        if token.lastgroup == "number":
            numbers[len(words)] = int("".join(filter(str.isdecimal, token[0])))
        words.append(_STAND_INS.get(token.lastgroup or "", token[0]))
    return Tokens((*words, BOUNDARY), numbers)


def is_initial(caption: str) -> bool:
    return len(caption) == 1 and caption.isascii() and caption.isalpha()
