"""What the known records lack: serial numbers between theirs, states beside theirs, and records that they link to."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ...extraction.markup.links import FRAGMENT, canonical, fits, template
from ...words.states import LIVE_STATES, is_shelved
from ..facts import text_columns

Row = dict[str, str]

FEWEST_ROWS = 10
ROWS_A_SERIES = 40  # numbers may begin again each year, whereas the days of a month make no series
DENSITY = 4  # n² over the span: numbers that were drawn by lot would by then have met twice
BEYOND = 5  # numbers at either end of a series
MOST_STATES = 8
FEWEST_LINKED = 3  # known records that a column links to, before its other links are taken for records too
_NUMBERED = re.compile(r"(.*?)([0-9]{1,9})([^0-9]*)", re.DOTALL)


@dataclass(frozen=True)
class Serials:
    """A column that numbers the records."""

    column: str
    holes: list[tuple[str, range]]  # each with the format of its numbers
    earlier: list[str]  # just before the first of a series, unless a count may begin there
    later: list[str]  # just after the last

    @property
    def skipped(self) -> int:
        return sum(len(numbers) for _, numbers in self.holes)

    def missing(self) -> Iterator[str]:
        return (spelling.format(number) for spelling, numbers in self.holes for number in numbers)


def serials_in(rows: Sequence[Row]) -> Serials | None:
    """The densest, since a list that is numbered without a hole may yet show codes that have some."""
    found = (_serials(column, rows) for column in rows[0]) if len(rows) >= FEWEST_ROWS else ()
    return min(filter(None, found), key=lambda one: (one.skipped, one.column.endswith("_url")), default=None)


def _serials(column: str, rows: Sequence[Row]) -> Serials | None:
    series: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for row in rows:
        if not (parts := _NUMBERED.fullmatch(row.get(column, ""))) or parts[2] in series[parts[1], parts[3]]:
            return None
        series[parts[1], parts[3]].add(parts[2])
        if len(series) > 1 + len(rows) / ROWS_A_SERIES:
            return None
    holes, earlier, later = [], list[str](), list[str]()
    for (head, tail), digits in series.items():
        spelling, numbers = _spelling(column, head, min(map(len, digits)), tail), sorted(map(int, digits))
        holes += [(spelling, range(low + 1, high)) for low, high in pairwise(numbers) if high - low > 1]
        earlier += map(spelling.format, range(numbers[0] - 1, 0, -1)[:BEYOND] if numbers[0] % 100 > 1 else ())
        later += map(spelling.format, range(numbers[-1] + 1, numbers[-1] + 1 + BEYOND))
    found = Serials(column, holes, earlier, later)
    return found if len(rows) ** 2 >= DENSITY * (len(rows) + found.skipped) else None


def _spelling(column: str, head: str, width: int, tail: str) -> str:
    """As a person would type it: of an address, only the number."""
    if column.endswith("_url"):
        return "{}"
    head, tail = (text.replace("{", "{{").replace("}", "}}") for text in (head.lstrip("# "), tail))
    return f"{head}{{:0{width}}}{tail}"


def live_state(rows: Sequence[Row]) -> str | None:
    """The commonest value of a column that calls most records open, active or the like, and none closed."""
    for column in text_columns(rows[:FEWEST_ROWS]) if len(rows) >= FEWEST_ROWS else ():
        if len({row.get(column, "").casefold() for row in rows[: 2 * MOST_STATES]}) > MOST_STATES:
            continue
        states = Counter(row.get(column, "").casefold() for row in rows)
        live = [state for state, _ in states.most_common() if state in LIVE_STATES]
        is_mostly_live = len(states) <= MOST_STATES and 2 * sum(map(states.__getitem__, live)) > len(rows)
        if is_mostly_live and not any(map(is_shelved, states)):
            return live[0]
    return None


def unlisted_links(rows: Sequence[Row]) -> list[str]:
    """The captions of links from one record to another, such as "duplicate of", that lead to none of these."""
    columns = list(dict.fromkeys(name for row in rows for name in row if name.endswith("_url")))
    if len(columns) < 2 or not (own := next((name for name in columns if _tells_apart(name, rows)), None)):
        return []
    shape, unlisted = template([row[own] for row in rows[:200]]), {}
    links = [(name, row) for name in columns for row in rows if row.get(name, row[own]) != row[own]]
    if not (links := [(name, row) for name, row in links if fits(row[name], shape)]):
        return []
    listed, met = {_page(row[own]) for row in rows}, Counter[str]()
    for name, row in links:
        if (page := _page(row[name])) not in listed:
            unlisted[page] = name, row.get(name.removesuffix("_url"), "").lstrip("# ")
        elif page != _page(row[own]):
            met[name] += 1
    return [caption for name, caption in unlisted.values() if met[name] >= FEWEST_LINKED]


def _tells_apart(column: str, rows: Sequence[Row]) -> bool:
    return len({row.get(column) for row in rows} - {None}) == len(rows)


def _page(url: str) -> str:
    return canonical(url, [FRAGMENT])
