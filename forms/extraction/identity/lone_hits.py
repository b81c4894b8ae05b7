"""Pairs a lone hit's own page with its row in a list, where no link or identifier does and the page lacks a column."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence

from ...model import Record
from ..wrapper import Wrapper
from .ids import Fields

MOST_NAMESAKES = 30


class LoneHits:
    """Records are indexed by the first column of their key, from the first lone hit on."""

    def __init__(
        self, wrapper: Callable[[], Wrapper], every_record: Callable[[], Iterable[tuple[str, Fields]]]
    ) -> None:
        self._wrapper, self._every_record = wrapper, every_record
        self._by_name: defaultdict[int, list[str]] | None = None

    def add(self, record_id: str, fields: Fields) -> None:
        if self._by_name is not None:
            self._by_name[self._name(fields)].append(record_id)

    def _name(self, fields: Fields) -> int:
        return hash(fields.get(self._wrapper().key[0]))

    def counterpart(
        self, row: Record, is_lone: bool, lone: Collection[str], recall: Callable[[Sequence[str]], dict[str, Record]]
    ) -> Record | None:
        """The one record that agrees with the row as far as the lone hit of the two goes."""
        wrapper = self._wrapper()
        if not ((is_lone or lone) and wrapper.open_key and wrapper.key) or wrapper.key[0] not in row.fields:
            return None
        if self._by_name is None:
            self._by_name = defaultdict(list)
            for record_id, fields in self._every_record():
                self.add(record_id, fields)
        namesakes = [one for one in self._by_name.get(self._name(row.fields), ()) if is_lone or one in lone]
        known = recall(namesakes).values() if 0 < len(namesakes) <= MOST_NAMESAKES else ()
        agreeing = [
            one
            for one in known
            if (is_lone and _is_within(row.fields, one.fields, wrapper.key))
            or (one.id in lone and _is_within(one.fields, row.fields, wrapper.key))
        ]
        return agreeing[0] if len(agreeing) == 1 else None


def _is_within(hit: Fields, listed: Fields, key: list[str]) -> bool:
    """Then the search that found the hit alone would have found the other too. A name alone is too little."""
    anywhere = set(hit.values()) & set(listed.values())
    return len(anywhere) > 1 and all(hit[name] == listed.get(name) for name in key if name in hit)
