"""The records of the first pages, compared: which columns may change, and which keys tell the rows apart."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ...words import vocabulary
from ..markup.sources import HEADINGS, LINK, site_name
from ..texts.elision import are_one_text
from ..texts.kinds import is_excerpt, is_number, is_relative_time, share
from ..wrapper import Wrapper
from .ids import Fields

KeyOf = Callable[[Fields], str]
_AROUND_RANK = "#.()[]、 "
_BETWEEN_CRUMBS = " ›»>/|"


@dataclass(frozen=True)
class Sighted:
    """The records of one page."""

    rows: list[Fields]
    typed: tuple[str, ...]
    marked: bool = False  # the page highlights the query's words


class Sightings:
    def __init__(self, wrapper: Wrapper, pages: Sequence[Sighted]) -> None:
        self.pages = [page for page in pages if page.rows]
        self.rows = [row for page in self.pages for row in page.rows]
        sources = {column.name: column.sources[0] for pattern in wrapper.patterns for column in pattern.columns}
        names = [name for name in wrapper.columns() if self.values(name)]
        headers = {name for pattern in wrapper.patterns for name in pattern.captions.values()}
        constants = {source: text for pattern in wrapper.patterns for source, text in pattern.constants.items()}
        self.captions = {name: constants.get(source.removesuffix(LINK), "") for name, source in sources.items()}
        self.links = [name for name in names if sources.get(name, "").endswith(LINK)]
        self.texts = [name for name in names if not name.endswith("_url") and name not in self.links]
        self.addresses = [
            name for name in names if name == "display_url" and not any(map(is_excerpt, self.values(name)))
        ]
        self.groups = {name for name in names if sources.get(name) in HEADINGS}
        # Named by the site, and not by us.
        self.headed = {name for name in names if name not in sources or site_name(sources[name]) or name in headers}
        counting = {name for name in self.texts if self._counts_rows(name)}
        self.ranks = {name for name in counting if self._is_rank(name)}
        self.counting = self.ranks | {name for name in counting if name.lower() not in vocabulary.SURE_IDENTIFIERS}
        self.suspect = self.counting | self.groups | {name for name in self.texts if self._may_change(name)}
        self.plain = [name for name in self.texts if name not in self.suspect]  # texts with no sign of changing

    def values(self, name: str) -> list[str]:
        return [row[name] for row in self.rows if name in row]

    def filled(self, name: str) -> float:
        return len(self.values(name)) / len(self.rows)

    def _may_change(self, name: str) -> bool:
        values = self.values(name)[:200]
        if name.lower() in vocabulary.QUERY_NAMES or share(values, is_relative_time) > 0.2:
            return True
        is_summary = name.startswith("summary") and name not in self.headed
        return name != "title" and (is_summary or share(values, is_excerpt) > 0.25 or self._may_end_in_title(name))

    def _may_end_in_title(self, name: str) -> bool:
        """Whether it is a trail of breadcrumbs, which goes on to the title where a search has matched that."""
        trails = {(row.get("title", ""), row[name]) for row in self.rows if name in row and name not in self.headed}
        longer = ((title, trail.removesuffix(title)) for title, trail in trails if title and trail.endswith(title))
        return any((title, stem.rstrip(_BETWEEN_CRUMBS)) in trails for title, stem in longer if stem)

    def _counts_rows(self, name: str) -> bool:
        """Whether the column counts up from 1 through every page, as row numbers do, and ids in order."""
        columns = [[row.get(name, "").strip(_AROUND_RANK) for row in page.rows] for page in self.pages]
        return all(map(counts_up, columns)) and any(column[0] == "1" for column in columns) and len(self.rows) > 1

    def _is_rank(self, name: str) -> bool:
        """Unlike ids, row numbers start again with each query."""
        starts = (page.rows[0] for page in self.pages if page.rows[0][name].strip(_AROUND_RANK) == "1")
        firsts = {tuple(row.get(other) for other in self.texts if not self._may_change(other)) for row in starts}
        return len(firsts) > 1 or name.lower().rstrip(".") in vocabulary.RANK_NAMES or name not in self.headed

    def plain_values(self, row: Fields) -> tuple[str, ...]:
        return tuple(row.get(name, "") for name in self.plain)

    def tells_apart(self, key_of: KeyOf) -> bool:
        """Whether rows that share the key are one record: alike on one page, and mostly alike on two."""
        seen: dict[str, tuple[int, tuple[str, ...]]] = {}
        clashes = 0
        title = self.plain.index("title") if "title" in self.plain and "title" not in self.headed else None
        for index, page in enumerate(self.pages):
            for row in page.rows:
                if key := key_of(row):
                    plain = self.plain_values(row)
                    where, first = seen.setdefault(key, (index, plain))
                    if first == plain:
                        continue
                    pairs = [(a, b) for a, b in zip(first, plain, strict=True) if a and b and key not in (a, b)]
                    unlike = [a for a, b in pairs if _differ(a, b)]
                    differing, worded = len(unlike), not all(map(is_number, unlike))
                    # What stands under one title may be a snippet and a count of matches, which follow the query.
                    retitled = title is None or not first[title] or _differ(first[title], plain[title])
                    clashes += differing > 0 if where == index else retitled and worded and 2 * differing >= len(pairs)
        return not clashes and (len(seen) > 1 or len({self.plain_values(row) for row in self.rows}) == 1)

    def lasts(self, key_of: KeyOf) -> bool:
        """Whether a record keeps this key from page to page, as a link with a token in its path does not."""
        again = self.sighted_again()
        return 2 * sum(key_of(first) != key_of(second) for first, second in again) <= len(again) or len(again) < 3

    def sighted_again(self) -> list[tuple[Fields, Fields]]:
        """Pairs of rows on different pages that read the same, where no two rows of one page do."""
        seen: dict[tuple[str, ...], Fields] = {}
        pairs = []
        for page in self.pages:
            by_values = {self.plain_values(row): row for row in page.rows}
            if len(by_values) >= 0.9 * len(page.rows) and self.plain:
                pairs += [(seen[plain], row) for plain, row in by_values.items() if plain in seen]
                seen |= by_values
        return pairs

    def compare(self, key_of: KeyOf) -> dict[str, list[bool]]:
        """By column, whether it differed each time that another query met a record again."""
        first: dict[str, tuple[int, Fields]] = {}
        differing: dict[str, list[bool]] = defaultdict(list)
        for index, page in enumerate(self.pages):
            for row in page.rows:
                where, earlier = first.setdefault(key_of(row), (index, row))
                if where != index and key_of(row) and self.pages[where].typed != page.typed:
                    for name in row.keys() & earlier.keys() & set(self.texts):
                        differing[name].append(row[name] != earlier[name])
        return differing

    def count_distinct(self, names: list[str]) -> int:
        return sum(len({tuple(row.get(name) for name in names) for row in page.rows}) for page in self.pages)


def _differ(first: str, second: str) -> bool:
    return first != second and (not is_excerpt(first + second) or are_one_text(first, second) is False)


def counts_up(values: list[str]) -> bool:
    if not all(value.isdecimal() and len(value) < 9 for value in values):
        return False
    return all(int(second) - int(first) == 1 for first, second in pairwise(values))
