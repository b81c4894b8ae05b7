"""Rows that are blank but for one further value of the record above, such as a second party."""

from ..markup.sources import HEADINGS
from ..regions.blocks import SourceRow, is_heading
from ..texts.kinds import is_number

FEWEST_VALUES = 3  # of a record that is continued


def with_continuations(rows: list[SourceRow], names: list[str]) -> list[SourceRow]:
    """Only where all fuller rows have the first column, since a record too may lack every value but one."""
    if not rows or min(len(row.sources) for row in rows) > 1 + len(HEADINGS):
        return rows
    filled = [[name for name in names if name in row.sources] for row in rows]
    if len(openings := {own[0] for own in filled if len(own) > 1}) != 1:
        return rows
    joined: list[SourceRow] = []
    for row, own in zip(rows, filled, strict=True):
        if joined and len(own) == 1 and own[0] not in openings and _continues(joined[-1], row, own[0], names):
            joined[-1].sources[own[0]] += f"; {row.sources[own[0]]}"
            joined[-1].elements += row.elements
        else:
            joined.append(row)
    return joined


def _continues(above: SourceRow, row: SourceRow, name: str, names: list[str]) -> bool:
    """One with a link of its own is a record."""
    is_plain = row.sources.keys() - HEADINGS == {name} and not is_number(row.sources[name])
    is_next = above.elements[-1].getnext() is row.elements[0] and not is_heading(row.elements[0])
    return is_plain and is_next and name in above.sources and len(above.sources.keys() & names) >= FEWEST_VALUES
