"""The tables of a recipe, read so that every fault names its place and nothing goes unnoticed."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any, NoReturn, TypeVar

T = TypeVar("T")

MOST_LISTED = 20
_KINDS = {str: "text in quotes", int: "a whole number", bool: "true or false", list: "a list", dict: "a table"}
# Words that other tools use for our settings.
_SYNONYMS = {
    **dict.fromkeys(("re", "pattern", "match"), "regex"),
    **dict.fromkeys(("attr", "href"), "attribute"),
    **dict.fromkeys(("next", "next_page", "pagination"), "pager"),
    **dict.fromkeys(("row", "rows", "items", "css", "xpath"), "selector"),
    **dict.fromkeys(("field", "path"), "json"),
    **{"fields": "columns", "selector": "css", "press": "click", "format": "date_format", "to": "range_partner"},
}


class Mismatch(ValueError):
    """The recipe or a flag does not fit the site, or is malformed."""


@contextmanager
def placed(place: str) -> Iterator[None]:
    """Tells where in the recipe a fault lies."""
    try:
        yield
    except ValueError as fault:
        raise Mismatch(f"{place}: {fault}") from None


def nearest(word: str, known: Iterable[str]) -> str:
    """The end of a message about a word that is not among the known ones."""
    spellings = {name.casefold(): name for name in known}
    meant = _SYNONYMS.get(word.casefold(), "")
    if close := [meant] if meant in spellings else get_close_matches(word.casefold(), spellings, 1):
        return f"; did you mean {spellings[close[0]]!r}?"
    names = list(spellings.values())
    return f"; there are {', '.join(names[:MOST_LISTED])}{', ...' * (len(names) > MOST_LISTED)}" if names else ""


class Settings:
    """One table. `place` is its dotted name, and `known` its settings, unless it holds the user's own names."""

    def __init__(self, data: object, place: str, known: Collection[str] | None = None) -> None:
        self.place = place
        if not isinstance(data, Mapping):
            raise Mismatch(f"{place} must be a table, not {data!r}")
        self.data: Mapping[str, Any] = data
        for name in data if known is not None else ():
            if name not in (known or ()):
                hint = _misplaced(name, place) or nearest(name, known or ())
                raise Mismatch(f"{place or 'a recipe'} has no setting {name!r}{hint}")

    def place_of(self, name: str) -> str:
        return f"{self.place}.{name}" if self.place else name

    def refuse(self, name: str, fault: str) -> NoReturn:
        raise Mismatch(f"{self.place_of(name)}: {fault}")

    def get(self, name: str, kind: type[T]) -> T | None:
        value = self.data.get(name)
        if value is not None and type(value) is not kind:
            raise Mismatch(f"{self.place + ': ' if self.place else ''}{name!r} must be {_KINDS[kind]}, not {value!r}")
        return value

    def text(self, name: str) -> str:
        if (text := self.get(name, str)) is not None and not text.strip():
            self.refuse(name, "it is blank; give a value, or delete it")
        return text or ""

    def flag(self, name: str) -> bool:
        return bool(self.get(name, bool))

    def choice(self, name: str, choices: Collection[str]) -> str:
        if (text := self.text(name)) and text not in choices:
            close = nearest(text, choices)
            self.refuse(name, f"it must be one of {', '.join(choices)}, not {text!r}{close * close.endswith('?')}")
        return text

    def words(self, name: str) -> list[str]:
        """A list of texts, or a lone one."""
        value = self.data.get(name, [])
        words = [value] if isinstance(value, str) else value
        if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
            self.refuse(name, f"it must be text in quotes, or a list of such, not {value!r}")
        if not all(word.strip() for word in words):
            self.refuse(name, "it is blank; give a value, or delete it")
        return words

    def section(self, name: str, known: Collection[str] | None = None) -> Settings:
        return Settings(self.data.get(name, {}), self.place_of(name), known)


def _misplaced(name: str, place: str) -> str:
    """In TOML a line belongs to the latest table above it, which is easily overlooked."""
    if place and name in ("version", "form", "form_page", "pager", "total", "empty", "cap", "encoding"):
        return f"; {name} belongs at the top, above the first table"
    is_of_records = name in ("selector", "key", "columns", "learn_more") and not place.startswith(("records", "total"))
    return f"; {name} belongs under [records]" if is_of_records and ".columns" not in place else ""


def without_blanks(data: Mapping[str, Any]) -> dict[str, Any]:
    """A recipe leaves out what it does not say. The first form's position, 0, is something said."""
    return {name: value for name, value in data.items() if value or type(value) is int}
