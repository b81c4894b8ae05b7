"""A table with numbers and dates in place of their text. One pass finds the columns' types, and another converts.

Nothing is lost on the way: what a number or a date cannot say stands in a text column beside it.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import lru_cache
from itertools import chain

from ...forms.datatypes import TEXT, ColumnSurvey, ColumnType, DataType, Value
from ..base.table import OLD, SITE_COLUMN, Table
from .names import Names

Cell = str | Value
TypedRow = Mapping[str, Cell]

UNITS_COLUMN = "_units"  # names the units that do not vary
_OURS = {"_matches": DataType.INTEGER} | dict.fromkeys(("_first_seen", "_last_seen", "_changed_at"), DataType.DATETIME)


@dataclass(frozen=True)
class TypedTable:
    """What a format's writer is given. A column that has no type is text."""

    columns: Sequence[str]
    rows: Callable[[], Iterator[TypedRow]]
    types: Mapping[str, ColumnType] = field(default_factory=dict)
    notices: Sequence[str] = ()

    def type_of(self, name: str) -> ColumnType:
        return self.types.get(name, TEXT)


@dataclass(frozen=True)
class Book:
    """The records, and what a format that holds several tables puts beside them."""

    records: TypedTable
    children: Mapping[str, TypedTable] = field(default_factory=dict)
    about: Sequence[tuple[str, str]] = ()


def spelled(value: Value) -> str:
    """A plain number, or an ISO 8601 date."""
    if isinstance(value, date):
        return value.isoformat().replace("+00:00", "Z")
    return f"{value:f}" if isinstance(value, Decimal) else str(value)


def as_text(table: Table | TypedTable) -> TypedTable:
    return table if isinstance(table, TypedTable) else TypedTable(table.columns, table.rows)


def with_types(table: Table, names: Mapping[str, str] | None = None, *, has_units: bool = True) -> TypedTable:
    """`names` are the columns to keep, with their new names."""
    names = {name: name for name in table.columns} if names is None else names
    types = _types(table, names)
    taken = Names(*table.columns, *names.values())  # a site's own column keeps its name
    columns = [_Conversion(old, new, types[old], taken) for old, new in names.items()]
    own = [column for column in columns if not column.source.startswith("_")]
    notices = [f"{column.name} stays text: {column.type.notice}" for column in own if column.type.notice]
    units = " | ".join(f"{column.name}: {column.type.unit}" for column in own if column.type.unit)
    constants = {taken.add(UNITS_COLUMN): units} if units and has_units else {}
    if units and not has_units:
        notices.append(f"the figures are in these units: {units}")

    def rows() -> Iterator[TypedRow]:
        for row in table.rows():
            cells: dict[str, Cell] = {}
            site = row.get(SITE_COLUMN, "")
            for column in columns:
                if text := row.get(column.source):
                    column.fill(cells, text, site)
            yield cells | constants if constants else cells

    header = [*(name for column in columns for name in column.names()), *constants]
    return TypedTable(header, rows, {column.name: column.type for column in columns}, notices)


def _types(table: Table, names: Collection[str]) -> dict[str, ColumnType]:
    """A column's old values are of one type with its new ones, and a few changes with all the records."""
    whole, declared = table.whole, (table.whole or table).declared
    subjects = {name: name.removeprefix(OLD) for name in names}
    surveys = {}
    for name in subjects.values():
        given = declared.get(name) or _OURS.get(name)
        if given or not name.startswith("_"):
            surveys[name] = ColumnSurvey(name, DataType(given) if given else None)
    fed = surveys | {OLD + name: survey for name, survey in surveys.items()}
    for row in chain(table.rows(), whole.rows() if whole else ()) if surveys else ():
        site = row.get(SITE_COLUMN, "")
        for name, text in row.items():
            if survey := fed.get(name):
                survey.add(text, site)
    types = {name: survey.decide() for name, survey in surveys.items()}
    return {name: types.get(subject, TEXT) for name, subject in subjects.items()}


class _Conversion:
    def __init__(self, source: str, name: str, type: ColumnType, taken: Names) -> None:
        self.source, self.name, self.type = source, name, type
        self._unit_name = taken.add(f"{name}_unit") if type.units_vary else ""
        self._text_name = taken.add(f"{name}_text") if type.misfits else ""
        self._read = None if type.type is DataType.TEXT else lru_cache(maxsize=256)(type.read)

    def names(self) -> list[str]:
        return [self.name, *filter(None, (self._unit_name, self._text_name))]

    def fill(self, cells: dict[str, Cell], text: str, site: str) -> None:
        if not self._read:
            cells[self.name] = text
        elif reading := self._read(text, site):
            cells[self.name] = reading.value
            if self._unit_name and reading.unit:
                cells[self._unit_name] = reading.unit
        else:
            cells[self._text_name] = text
