"""Finds the known record behind a row with a new key: its link has moved, a counter has ticked, or a text is cut."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from ...model import Record
from ..texts.elision import are_one_text
from ..texts.kinds import is_code, is_date, is_excerpt, is_number, is_relative_time
from ..wrapper import Wrapper
from .ids import Fields
from .likeness import Difference, differences, each_difference, growth, is_link, is_moved, may_count
from .telling import SLIGHT_GROWTH, Nearness, Telling

MOST_IN_BLOCK = 30  # the latest records with the same firm values, which are all that a row is compared with
TELLING_TEXT = 16  # bytes of firm values, below which chance would make two records alike


class Lookalikes:
    """Records are grouped in blocks by a hash of their firm values, which is all that is kept of them."""

    def __init__(
        self,
        wrapper: Callable[[], Wrapper],
        telling: Telling,
        every_record: Callable[[], Iterable[tuple[str, Fields]]],
        span: int | None,
    ) -> None:
        self._wrapper, self._telling, self._every_record = wrapper, telling, every_record
        self._span = span  # blocks, after which it starts afresh
        self._is_loose: dict[str, bool] = {}  # by column: whether its value may differ between sightings
        self._elided: set[str] = set()
        self._firm: list[str] = []
        self._blocks: dict[int, str] | None = None  # ids, separated by spaces

    def _is_needed(self) -> bool:
        """An identifier neither moves nor ticks."""
        wrapper = self._wrapper()
        return wrapper.open_key or not wrapper.key or wrapper.key == [wrapper.link] or "display_url" in wrapper.key

    def add(self, record_id: str, fields: Fields) -> None:
        if self._blocks is not None:
            if len(self._blocks) == self._span:
                self._blocks.clear()
            block = self._block(fields)
            others = self._blocks.get(block)
            self._blocks[block] = f"{others} {record_id}"[1 - 17 * MOST_IN_BLOCK :] if others else record_id

    def _block(self, fields: Fields) -> int:
        return hash(tuple(map(fields.get, self._firm)))

    def _index(self, rows: Iterable[Record]) -> dict[int, str]:
        """Made anew when other columns turn out to be firm, which happens a few times at most."""
        for row in rows:
            self._note_columns(row.fields)
        if self._blocks is None:
            for _, fields in self._every_record():
                self._note_columns(fields)
        passing, telling = {*self._wrapper().changing, *self._elided}, self._telling.columns
        firm = [
            name for name, loose in self._is_loose.items() if name not in passing and (name in telling or not loose)
        ]
        if self._blocks is None or firm != self._firm:
            self._firm, self._blocks = firm, {}
            for record_id, fields in self._every_record():
                self.add(record_id, fields)
        return self._blocks

    def _note_columns(self, fields: Fields) -> None:
        if not fields.keys() <= self._is_loose.keys():
            for name, text in fields.items():
                self._is_loose.setdefault(name, is_link(text) or may_count(text) or is_relative_time(text))
        if is_excerpt(" ".join(fields.values())):
            self._elided.update(name for name, text in fields.items() if is_excerpt(text))

    def of(
        self,
        rows: Mapping[int, Record],
        known: dict[str, Record],
        recall: Callable[[Sequence[str]], dict[str, Record]],
        nearness: Callable[[str], Nearness],
        terms: Collection[str],
    ) -> dict[int, list[Record]]:
        """For each of a page's rows, the records that it may be, the likeliest first. Adds them to those `known`."""
        if not rows or not self._is_needed():
            return {}
        blocks = self._index(rows.values())
        found = {index: ids.split() for index, row in rows.items() if (ids := blocks.get(self._block(row.fields)))}
        known |= recall(list({one for ids in found.values() for one in ids} - known.keys()))
        pairs = [(index, known[one]) for index, ids in found.items() for one in ids if one in known]
        for index, other in pairs:
            self._learn(other, rows[index], nearness(other.id))
        fitting: dict[int, list[Record]] = {}
        pairs = [
            (index, other) for index, other in pairs if self._may_be(other, rows[index], nearness(other.id), terms)
        ]
        for index, other in sorted(pairs, key=lambda pair: (nearness(pair[1].id), _distance(pair[1], rows[pair[0]]))):
            fitting.setdefault(index, []).append(other)
        return fitting

    def _learn(self, other: Record, row: Record, nearness: Nearness) -> None:
        """A number that falls or leaps is no counter. One list's namesakes show that links do more than move."""
        wrapper = self._wrapper()
        if row.url:
            may_tell = nearness and not self._elided.difference(wrapper.changing)
            if may_tell and not any(each_difference(other.fields, row.fields, wrapper)):
                self._telling.add([wrapper.link])
        elif Difference.SNIPPET not in (found := differences(other.fields, row.fields, wrapper)).values():
            numbers = (Difference.NUMBER, Difference.RISE) if nearness else (Difference.NUMBER,)
            self._telling.add(name for name, kind in found.items() if kind in numbers)

    def _may_be(self, other: Record, row: Record, nearness: Nearness, terms: Collection[str]) -> bool:
        wrapper, old, new = self._wrapper(), other.fields, row.fields
        if other.url and row.url and wrapper.link in self._telling.columns:
            return False
        counters = (Difference.TICK,) if nearness or row.url else (Difference.TICK, Difference.RISE)
        found = []
        for name, kind in each_difference(old, new, wrapper, terms):
            if kind not in counters or name in self._telling.columns:
                return False
            found.append(name)
        growths = [growth(old[name], new[name]) for name in found]
        if min(growths, default=0) < 0 or (nearness and not 0 < max(growths, default=0) <= SLIGHT_GROWTH):
            return False
        shared = [name for name in new if name in old and not is_link(new[name]) and name not in found]
        alike = [new[name] for name in shared if name not in wrapper.changing and are_one_text(old[name], new[name])]
        alike += [new[name] for name in shared if name == "title" and are_one_text(old[name], new[name])]
        has_code = any(is_code(text) and len(text) > 4 and not (is_date(text) or is_number(text)) for text in alike)
        if not has_code and len("".join(alike).encode()) < TELLING_TEXT:
            return False
        if not other.url or not row.url:
            return all(old.get(name) == new.get(name) for name in wrapper.key if is_link(new.get(name, "")))
        return has_code or is_moved(other.url, row.url, wrapper)


def _distance(other: Record, row: Record) -> int:
    return sum(abs(growth(other.fields.get(name, ""), text)) for name, text in row.fields.items())
