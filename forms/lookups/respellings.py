"""Other ways of writing a row's values, for a site that finds a record only by its exact letters."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from ...lvs.terms import is_cjk
from .ruling import RowValues

TRIES = 4  # empty answers, after which a way that has found nothing is given up
_FULL_NAME = re.compile(r"([^\W\d_][\w'-]+) ([^\W\d_][\w'-]+)")
_SEPARATOR = re.compile(r"(?<=[A-Z])[ ./-](?=\d)|(?<=\d) (?=\d)")  # 12-34 and 1234 may be two records
_STRAIGHT = str.maketrans("‘’“”–—", "''\"\"--")
_FULL_WIDTH = str.maketrans("()", "（）")

WAYS: dict[str, Callable[[str], str]] = {
    "plain signs": lambda text: unicodedata.normalize("NFKC", text).translate(_STRAIGHT),
    "wide brackets": lambda text: text.translate(_FULL_WIDTH) if is_cjk(text) else text,
    "capitals": str.upper,
    "initial capitals": lambda text: text.title() if text.islower() or (text.isupper() and " " in text) else text,
    "no separators": lambda text: _SEPARATOR.sub("", text) if text == text.upper() else text,
    "surname first": lambda text: _FULL_NAME.sub(r"\2, \1", text) if _FULL_NAME.fullmatch(text) else text,
}


class Respellings:
    """A way is tried on the first rows that find nothing, until a row that it would change is found as it stands."""

    def __init__(self, kept: Mapping[str, Any]) -> None:
        self._needed: list[str] = kept.get("needed", [])
        self._misses = Counter[str](kept.get("misses", {}))

    def to_data(self) -> dict[str, Any]:
        return {"needed": list(self._needed), "misses": dict(self._misses)}

    def of(self, texts: RowValues, *, with_trials: bool = True) -> dict[str, RowValues]:
        """By way, where that changes anything. Those that are known to be needed come first."""
        untried = (way for way in WAYS if with_trials and self.is_on_trial(way) and self._misses[way] < TRIES)
        spelled = {way: _respelled(way, texts) for way in (*self._needed, *untried)}
        return {way: one for way, one in spelled.items() if one != texts}

    def is_on_trial(self, way: str) -> bool:
        return way not in self._needed

    def note_trial(self, way: str, *, is_needed: bool) -> None:
        self._needed += [way] * (is_needed and self.is_on_trial(way))
        self._misses[way] += not is_needed

    def note_own(self, texts: RowValues) -> None:
        """They have found a record as they stand."""
        self._misses |= Counter({way: TRIES for way in WAYS if _respelled(way, texts) != texts})


def _respelled(way: str, texts: RowValues) -> RowValues:
    return {name: WAYS[way](text) for name, text in texts.items()}
