"""Hashes a record's key, which is the same in every query and run. As a rule that is its id; see linkage.py."""

from hashlib import blake2b

from ..markup.links import canonical
from ..texts.kinds import is_relative_time
from ..wrapper import Wrapper

Fields = dict[str, str]


class Identifier:
    def __init__(self, wrapper: Wrapper) -> None:
        self._wrapper = wrapper
        self._sources: dict[str, str] = {}  # a column goes by its source, so that renaming it changes no id

    def __call__(self, fields: Fields, *, beside: str = "") -> str:
        """`beside` tells the record from another with the same key."""
        key = self._wrapper.key
        is_single = len(key) == 1 and not self._wrapper.open_key and key[0] in fields
        value = self._plain(fields[key[0]]) if is_single else self._parts(fields)
        return _digest(f"{value}\x1f{beside}" if beside else value)

    def _plain(self, value: str) -> str:
        return canonical(value, self._wrapper.passing) if value.startswith(("http://", "https://", "file:")) else value

    def _source(self, name: str) -> str:
        if name not in self._sources:
            columns = (column for pattern in self._wrapper.patterns for column in pattern.columns)
            self._sources[name] = next((column.sources[0] for column in columns if column.name == name), name)
        return self._sources[name]

    def _parts(self, fields: Fields) -> str:
        """The key's values or, for a record that has none of them, whatever is not known to change."""
        names = [name for name in self._wrapper.key if name in fields] or [
            name for name, text in fields.items() if name not in self._wrapper.changing and not is_relative_time(text)
        ]
        parts = (f"{self._source(name)}\x1e{self._plain(fields[name])}" for name in names or fields)
        return "\x1f".join(sorted(parts))


def _digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()


def derived_id(record_id: str, number: int) -> str:
    return _digest(f"{record_id}\x1d{number}")
