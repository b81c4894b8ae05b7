"""Sources that are one field under two paths, as when a title is a link in only some records."""

from statistics import fmean

from ..markup.runs import is_struck, stem
from ..markup.sources import outline, repeated_form, site_name
from ..texts.spans import kind_of
from ..wrapper import Column, Pattern

LONG_ENOUGH = 15  # characters

Table = dict[str, dict[int, str]]  # by source, then by the row's position in the sample


class Twins:
    def __init__(self, pattern: Pattern, table: Table, count: int) -> None:
        self.pattern, self.table, self.count = pattern, table, count
        self.first_time = not pattern.columns

    def column_for(self, source: str) -> Column | None:
        """The column that holds the same field in the rows that lack this source."""
        if site_name(source):
            return None
        rows = self.table[source].keys()
        for column in (one for one in self.pattern.columns if repeated_form(source) not in one.sources):
            others = {row for item in column.sources for row in self.table.get(item, ())}
            if others.isdisjoint(rows) and any(self._are_alike(source, item) for item in column.sources):
                return column
        return None

    def column_repeated_by(self, source: str) -> Column | None:
        """A record may show one text twice, for wide screens and narrow ones. Short values may be equal by chance."""
        values = self.table[source]
        is_telling = len(set(values.values())) >= 3 and fmean(map(len, values.values())) >= LONG_ENOUGH
        if not (label := site_name(source)) and not (is_telling and kind_of(values.values()) != "date"):
            return None
        namesakes = (column for column in self.pattern.columns if site_name(column.sources[0]) == label)
        return next((one for one in namesakes if values.items() <= self.table.get(one.sources[0], {}).items()), None)

    def _are_alike(self, source: str, other: str) -> bool:
        is_same_attribute = source.partition(" @")[2] == other.partition(" @")[2]
        is_same_attribute &= source.partition(" {")[2] == other.partition(" {")[2]
        if site_name(other) or not is_same_attribute or not self._hold_the_same(source, other):
            return False
        own, others = (self.pattern.layout.marks.intersection(stem(one).split(" ")) for one in (source, other))
        if is_struck(source) != is_struck(other) or (own - others and others - own):
            return False
        if self._are_prices(source, other):
            return True
        if (_is_wrapped(source, other) or _is_wrapped(other, source)) and self._are_of_one_kind(source, other):
            return True
        ends = [stem(item.partition(" @")[0]).rpartition(" > ")[2] for item in (source, other)]
        if ends[0] == ends[1] and ("." in ends[0] or outline(source) == outline(other)):
            return True
        # A title that is a link in some records and plain text in others.
        if stem(source).removesuffix(" > a") == stem(other).removesuffix(" > a"):
            return True
        if "p" in ends and other in self.table and min(source, other) == max(source, other).rpartition(".")[0]:
            return True  # a paragraph to which an editor gave a class in some records
        kin = ends[0].rpartition("-")[0] == ends[1].rpartition("-")[0] != ""
        return outline(source) == outline(other) and (kin or self._fill_the_rows(source, other))

    def _are_prices(self, source: str, other: str) -> bool:
        """A reduced price has an element of its own, within the one that holds any other price."""
        outer, inner = sorted((source, other), key=len)
        kinds = (kind_of(self.table.get(one, {}).values()) for one in (source, other))
        return inner.startswith(f"{outer} > ") and all(kind == "price" for kind in kinds)

    def _are_of_one_kind(self, source: str, other: str) -> bool:
        """Any value may stand in a bare `span`, so there the kind must be one with a shape."""
        kinds = {kind_of(self.table[one].values()) for one in (source, other) if one in self.table and " @" not in one}
        is_bare = any(stem(one).partition(" @")[0] in ("span", "div", "a") for one in (source, other))
        return len(kinds) < 2 and (any(kinds) or not is_bare)

    def _hold_the_same(self, source: str, other: str) -> bool:
        if " @" in source or other not in self.table:
            return True
        texts = [list(self.table[item].values()) for item in (source, other)]
        if len(kinds := set(map(kind_of, texts)) - {""}) > 1 and kinds & {"url", "email", "phone"}:
            return False
        short, long = sorted(fmean(map(len, values)) for values in texts)
        constant = [len(values) > 3 and len(set(values)) == 1 for values in texts]
        varied = [len(set(values)) > max(3, len(values) / 2) for values in texts]
        return long < 4 * short + 10 and not (any(constant) and any(varied))

    def _fill_the_rows(self, source: str, other: str) -> bool:
        """Whether the sources with this outline take turns, as when a class name tells the value."""
        if not self.first_time:
            column = self.pattern.column_of(other)
            return other in self.pattern.usual or (column is not None and len(column.sources) > 1)
        family = (rows for item, rows in self.table.items() if outline(item) == outline(source))
        turns = [row for rows in family if len(rows) < self.count for row in rows]
        return len(set(turns)) == len(turns) == self.count > 3


def _is_wrapped(source: str, other: str) -> bool:
    """In one more element, as a reduced price is, or the text of a card that has a picture."""
    steps, bare = (stem(one.partition(" @")[0]).split(" > ") for one in (source, other))
    return any(steps[:at] + steps[at + 1 :] == bare for at in range(len(steps) - 1))
