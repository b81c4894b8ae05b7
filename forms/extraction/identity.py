"""Gives each record an id that is the same in every query and run, and that no other record has."""

from __future__ import annotations

from hashlib import blake2b

from .kinds import is_relative_time
from .links import canonical
from .wrapper import Wrapper

Fields = dict[str, str]


class Identifier:
    def __init__(self, wrapper: Wrapper) -> None:
        self._wrapper = wrapper
        self._witnessed: dict[str, str] = {}

    def __call__(self, fields: Fields) -> str:
        wrapper = self._wrapper
        values = [self._plain(fields.get(name, "")) for name in wrapper.key]
        if not any(values):
            return _digest(self._steady(fields))
        identity = _digest(values)
        if witness := fields.get(wrapper.witness):
            first = self._witnessed.setdefault(identity, witness)
            if first != witness and not _is_variant(first, witness):
                # The key was unique on every page that it was learned from, and is not after all.
                return _digest([*values, witness])
        return identity

    def _plain(self, value: str) -> str:
        is_link = value.startswith(("http://", "https://", "file://"))
        return canonical(value, self._wrapper.passing) if is_link else value

    def _steady(self, fields: Fields) -> list[str]:
        steady = {name: text for name, text in fields.items() if name not in self._wrapper.changing}
        values = [self._plain(text) for text in steady.values() if not is_relative_time(text)]
        return sorted(values or fields.values())


def _digest(values: list[str]) -> str:
    return blake2b("\x1f".join(values).encode(errors="replace"), digest_size=8).hexdigest()


def _is_variant(first: str, second: str) -> bool:
    """Whether one text is the other, cut short or in another case."""
    short, long = sorted((first.casefold(), second.casefold()), key=len)
    return short == long or (short.endswith(("...", "…")) and short.strip(".… ") in long)
