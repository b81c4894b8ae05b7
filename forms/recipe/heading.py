"""The columns of a site's table, as its records bring them."""

from collections.abc import Iterable, Mapping

from ..model import Learned, Record
from .table import StatedColumns


class Heading:
    def __init__(self, stated: StatedColumns, columns: Iterable[str] = (), hidden: Iterable[str] = ()) -> None:
        self._stated, self._columns, self._hidden = stated, dict.fromkeys(columns), set(hidden)

    def with_records(self, records: Iterable[Record], order: Iterable[str] = ()) -> list[str]:
        """The user's, then those that some record fills. `order` is the page's."""
        for record in records:
            if not record.fields.keys() <= self._columns.keys():
                self._columns |= dict.fromkeys(self._stated.shown(record.fields))
                self._hidden.update(record.fields)
        listed = [name for name in order if name in self._columns]
        return list(dict.fromkeys([*self._stated.picks, *listed, *self._columns]))

    def notes(self, types: Mapping[str, str]) -> Learned:
        """What an export has to know."""
        notes = Learned(hidden=sorted(self._hidden - self._columns.keys())) if self._stated.picks else Learned()
        return notes | {"types": dict(types)} if types else notes
