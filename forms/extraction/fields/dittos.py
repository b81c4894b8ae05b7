"""A sorted table may print a value only where it changes, and leave a blank or a ditto mark in the rows below."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from ..markup.sources import LINK, Sources
from ..texts.kinds import is_date

DITTO_MARKS = frozenset({'"', "''", "”", "〃", "ditto", "Ditto", "do.", "Do.", "同上"})
FEWEST_BLANKS, BLANK_SHARE = 10, 0.4
TELLING_PAGES = 4  # that all open with a value, for that to be no accident

Rows = Sequence[Sources]


def carried_columns(pages: Sequence[Rows]) -> set[str]:
    """Those with ditto marks, and the leading ones whose blanks are no missing values."""
    pages = list({tuple(rows[0].values()): rows for rows in pages if rows}.values())
    marked = {name for rows in pages for row in rows for name, text in row.items() if text in DITTO_MARKS}
    marked -= {name for rows in pages for name, text in rows[0].items() if text in DITTO_MARKS}
    leading: list[str] = []
    for name in _cells(pages[0][0]) if pages else ():
        if not _heads_groups(pages, name, leading):
            break
        leading.append(name)
    return {*_cells(marked), *leading}


def _heads_groups(pages: Sequence[Rows], name: str, outer: list[str]) -> bool:
    """It opens every page, and never says the same twice running, as a flag such as "New" would."""
    rows = [row for page in pages for row in page]
    restarts = sum(name in row and name not in above for page in pages for above, row in pairwise(page))
    if restarts < 2 or sum(name not in row for row in rows) < max(FEWEST_BLANKS, BLANK_SHARE * len(rows)):
        return False
    shown = [[[row.get(one) for one in (*outer, name)] for row in page if name in row] for page in pages]
    if not all(name in page[0] for page in pages) or any(a == b for page in shown for a, b in pairwise(page)):
        return False
    return len(pages) >= TELLING_PAGES or all(_is_sorted([row[name] for row in page if name in row]) for page in pages)


def _is_sorted(values: list[str]) -> bool:
    """As names or days are. Numbers in order may be those of the records that have one."""
    are_names = not any(letter.isdigit() for value in values for letter in value)
    return values == sorted(values, key=str.casefold) if are_names else all(map(is_date, values))


def with_dittos(row: Sources, above: Sources, carried: Collection[str]) -> Sources:
    """A blank repeats only while no cell before it has a value of its own."""
    repeated: Sources = {}
    is_leading = True
    for name in _cells(above) if carried else ():
        if name in carried and (row[name] in DITTO_MARKS if name in row else is_leading):
            repeated |= {source: above[source] for source in (name, name + LINK) if source in above}
        else:
            is_leading = False
    return repeated | row | repeated if repeated else row  # first for the order of the columns, last to replace marks


def _cells(sources: Collection[str]) -> list[str]:
    return [source for source in sources if source.endswith("]")]
