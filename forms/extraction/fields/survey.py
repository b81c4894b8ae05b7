"""A sample of rows, source by source: which of them are lists, which run on, and which is the title."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from statistics import fmean

from ...words.fields import LIST_NOUNS
from ..markup.runs import is_anchor, is_further_line, stem
from ..markup.sources import HEADINGS, LINK, Sources, outline, site_name
from ..markup.values import COLONS
from ..texts.kinds import is_address, is_code, is_date, is_number, is_price, share
from ..texts.spans import is_of_kind, kind_of, share_of_kind
from ..wrapper import Pattern
from .naming import CLASS_REACH, is_title, markup_name, role_name
from .prose import continuations
from .twins import Table

MAX_REPEATS = 3  # like elements beyond this many, in varying number, are one list of values
WRAPPED = 45  # characters: lines this long, in varying number, are one text


class Survey:
    def __init__(self, pattern: Pattern, rows: Sequence[Sources]) -> None:
        self.pattern, self.rows, self.table, self.count = pattern, rows, _tabulate(rows), len(rows)

    def texts(self, source: str) -> list[str]:
        return list(self.table[source].values())

    def is_named(self, source: str) -> bool:
        return bool(site_name(source)) or source in (*HEADINGS, *self.pattern.captions)

    def continuations(self) -> dict[str, str]:
        running = {source for column in self.pattern.columns for source in column.sources[1:]}
        return continuations(self.rows, running)

    def has_alternative(self, source: str) -> bool:
        """Whether the rows without this text say something else in its place, as "Sold out" for "In stock"."""
        rows, text = self.table[source].keys(), next(iter(self.table[source].values()))
        others = (values for other, values in self.table.items() if outline(other) == outline(source))
        return any(
            rows.isdisjoint(values) and len(rows) + len(values) == self.count and text not in values.values()
            for values in others
        )

    def lists(self, sources: list[str]) -> set[str]:
        """Sources that are the members of a list of varying length, such as tags or authors."""
        families: dict[str, list[str]] = defaultdict(list)
        for source in sources:
            if not site_name(source):
                families[stem(source)].append(source)
        found: set[str] = set()
        for path, members in families.items():
            counts = {sum(row in self.table[member] for member in members) for row in range(self.count)} - {0}
            listed = re.search(r"(?:^| )(?:a|li|\w+[.-][\w.-]+)$", path) and not re.search(
                r"\btd\b[^>]*(?:> a)?$", path
            )
            is_named_a_list = path.endswith(" > span") and markup_name(path, CLASS_REACH) in LIST_NOUNS
            if any(map(is_further_line, members)):
                lengths = [len(text) for member in members for text in self.table[member].values()]
                wraps = len(counts) > 1 and fmean(lengths) > WRAPPED and path not in self.pattern.layout.separators
                found.update(members if wraps and len(set(map(_place, members))) == 1 else ())
            elif (
                (listed or is_named_a_list)
                and len(counts) > 2
                and max(counts) >= MAX_REPEATS
                and self._thins_out(members)
            ):
                are_fields = self._ends_in_a_field(members) or self._keep_their_places(members)
                found.update(() if are_fields else self._of_one_kind(members))
        return found

    def _of_one_kind(self, members: list[str]) -> list[str]:
        """A date or a price among names is a field that only shares their markup."""
        kinds = {member: kind_of(self.texts(member)) for member in members}
        plain = [member for member in members if kinds[member] not in ("date", "price")]
        return plain or members

    def _thins_out(self, members: list[str]) -> bool:
        """Few records reach the end of a list, while the last of several fields may well be in all."""
        return len(self.table[members[-1]]) < 0.8 * len({row for member in members for row in self.table[member]})

    def _ends_in_a_field(self, members: list[str]) -> bool:
        """A place that holds only numbers, after one that holds none, is a field that some records lack."""
        first, last = self.texts(members[0]), self.texts(members[-1])
        kind = kind_of(last) if len(last) > self.count / 2 else ""
        return kind in ("number", "year") and not share_of_kind(first, kind)

    def _keep_their_places(self, members: list[str]) -> bool:
        """A tag or an author may take any place in a list, while each field has a few values of its own."""
        first, second = (self.texts(member) for member in members[:2])
        recur = all(1 < len(set(texts)) <= len(texts) / 3 for texts in (first, second))
        return recur and sum(text in first for text in second) < len(second) / 10

    def likeliest_title(self, sources: list[str]) -> str:
        def merit(source: str) -> float:
            texts = self.table[source].values()
            is_dated = partial(is_of_kind, kind="date") if is_title(source) else is_date
            plain = share(texts, lambda text: not any(test(text) for test in (is_number, is_dated, is_price)))
            plain *= 1 - 0.5 * share(texts, lambda text: text.endswith(COLONS))
            plain *= 1 if "{text}" in self.pattern.templates.get(source, "{text}") else 0.3
            marked = 1 + 2 * is_title(source) + 2 * (source + LINK in self.table or is_anchor(source))
            are_serial = len(texts) > 4 and len({re.sub(r"\d+", "0", text) for text in texts}) == 1
            are_serial &= not (is_title(source) and source + LINK in self.table)  # "Bulletin 12" may be all there is
            plain *= len(texts) / self.count * (0.4 if "subtitle" in source else 1)
            plain *= (1 - 0.7 * (are_serial or share(texts, is_code))) * (1 - 0.9 * share(texts, is_address))
            plain *= 0.4 if marked == 1 and role_name(source, texts) == "summary" else 1
            length = min(fmean(len(text.encode(errors="replace")) for text in texts), 20)
            return marked * plain * length * len(set(texts)) / self.count * 0.93 ** sources.index(source)

        merits = {one: merit(one) for one in sources if not site_name(one) and one not in HEADINGS}
        return max(filter(merits.get, merits), key=merits.__getitem__, default="")

    def is_marked_title(self, source: str) -> bool:
        return is_title(source) or source + LINK in self.table or is_anchor(source)


def _place(source: str) -> str:
    return source.rpartition(":")[0] if is_further_line(source) else source


def _tabulate(rows: Sequence[Sources]) -> Table:
    """In page order: a source that the first rows lack goes after the one that it follows."""
    order: list[str] = []
    table: Table = defaultdict(dict)
    for index, row in enumerate(rows):
        previous = None
        for source, text in row.items():
            if source not in table:
                order.insert(order.index(previous) + 1 if previous else 0, source)
            table[source][index] = text
            previous = source
    return {source: table[source] for source in order}
