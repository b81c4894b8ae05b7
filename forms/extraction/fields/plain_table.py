"""Reads the plain rows that were taken out of a page, if those that stayed in it are read just the same."""

from collections.abc import Iterator

from ...html.plain_rows import HEAD, PlainColumn
from ..identity.ids import Fields
from ..markup.links import Resolver
from ..markup.sources import LINK
from ..markup.tables import header_of, is_header_row, rows_of, table_of
from ..regions.blocks import SourceRow
from ..wrapper import Locator, Pattern
from .cells import cell_sources
from .patterns import Namer
from .sums import BLANKS, sums_up

Columns = dict[str, list[str]]  # by source or by name, with "" where a row has no value


def has_plain_cells(pattern: Pattern) -> bool:
    """Whether a row is one record and a cell one value, whatever they say."""
    is_divided = pattern.slots or pattern.layout.divided or pattern.templates or pattern.connectives
    is_completed = pattern.linked_data or pattern.layout.carried
    return pattern.locator == Locator(pattern.locator.selector, headed=True) and not (is_divided or is_completed)


def plain_table(
    kept: list[SourceRow], columns: list[PlainColumn], namer: Namer, resolve: Resolver
) -> list[Fields] | None:
    """The fields of every row. `kept` are those that the page still has. None where only the whole page can tell."""
    header = _header_over(kept)
    if len(header) != len(columns) or (header and header[0][1:-1] in columns[0].texts):  # a row may repeat it
        return None
    by_source = dict(_by_source(header, columns, resolve))
    stayed = _rows({source: [*values[:HEAD], values[-1]] for source, values in by_source.items()})
    if stayed != [row.sources for row in kept] or not (named := _named(by_source, namer)):
        return None
    has_blanks = not all(BLANKS.isdisjoint(column.texts) for column in columns)
    if has_blanks and any(sums_up(row, len(header)) for row in _rows(by_source)):
        return None
    rows = _rows(named)
    return rows if min(map(len, rows)) > 1 else None  # a lone value may be a heading


def _header_over(kept: list[SourceRow]) -> list[str]:
    """Only a header that is marked as one is told by so few rows."""
    rows = [element for row in kept for element in row.elements]
    if len(rows) != HEAD + 1 or (body := rows[0].getparent()) is None or body.tag in ("thead", "tfoot"):
        return []
    header = header_of(table, rows_of(table)) if (table := table_of(rows[0])) is not None else None
    return cell_sources(header.names, 0) if header and header.rows and is_header_row(header.rows[0]) else []


def _by_source(header: list[str], columns: list[PlainColumn], resolve: Resolver) -> Iterator[tuple[str, list[str]]]:
    for source, column in zip(header, columns, strict=True):
        yield source, column.texts
        if column.addresses:
            yield source + LINK, list(map(resolve, column.addresses))


def _named(by_source: Columns, namer: Namer) -> Columns | None:
    """None where the pattern has something to learn, or two sources share a column."""
    named: Columns = {}
    for source, values in by_source.items():
        if name := next(iter(namer({source: source})), None):
            if name in named or not namer.knows({source: source}):
                return None
            named[name] = values
        elif not all(namer.knows({source: text}) for text in set(values) if text):
            return None
    return named


def _rows(columns: Columns) -> list[dict[str, str]]:
    names, rows = list(columns), zip(*columns.values(), strict=True)
    if all(map(all, columns.values())):
        return [dict(zip(names, row, strict=False)) for row in rows]
    return [{name: text for name, text in zip(names, row, strict=False) if text} for row in rows]
