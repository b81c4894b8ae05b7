"""The wrapper: what was learned about a site's records, as data that a user can read and edit."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from .markup.selectors import compiled
from .markup.sources import repeated_form, site_name
from .markup.values import Layout

DIVIDERS = ("br", "br br", "hr")


@dataclass(frozen=True)
class Locator:
    """Where the records of one list are."""

    selector: str  # of each record's first element; with a divider, of the element that holds them all
    siblings: int = 0  # how many further siblings a record may take in
    opening: str = ""  # the label with which a record's first element starts, where records have no mark but that
    divider: str = ""  # what stands between records that have no element of their own
    headed: bool = False  # the records are rows under a table's header
    headings: str = ""  # selector of the headings that divide the records into groups


@dataclass
class Column:
    name: str
    sources: list[str]  # "[Header]", "Label:" or a path, with " @href" or " @src" for an address


@dataclass
class Pattern:
    locator: Locator
    layout: Layout = field(default_factory=Layout)
    columns: list[Column] = field(default_factory=list)
    usual: list[str] = field(default_factory=list)  # sources that most records have, and a message or a pager lacks
    known: list[str] = field(default_factory=list)  # every source met so far; one that is in no column is left out
    constants: dict[str, str] = field(default_factory=dict)  # sources that have no column as long as they say this
    captions: dict[str, str] = field(default_factory=dict)  # by source, from a row of them above the records
    slots: dict[str, str] = field(default_factory=dict)  # for like elements, their numbers in the order they stand in
    traits: dict[str, str] = field(default_factory=dict)  # by source, what its values are like
    linked_data: bool = False  # the page's JSON-LD says more about the records

    def column_of(self, source: str) -> Column | None:
        forms = {source, repeated_form(source)}
        return next((column for column in self.columns if not forms.isdisjoint(column.sources)), None)

    def labels(self) -> list[str]:
        """The headers or labels that most records have."""
        return [name for source in self.usual if (name := site_name(source))]

    def left_out(self) -> dict[str, str]:
        """The constants that have not varied yet."""
        return {source: text for source, text in self.constants.items() if not self.column_of(source)}


@dataclass
class Wrapper:
    patterns: list[Pattern] = field(default_factory=list)
    key: list[str] = field(default_factory=list)  # the columns that tell records apart
    open_key: bool = False  # the key is every steady column, those yet to be met included
    link: str = ""  # the column that leads to a record's own page
    link_shape: str = ""  # what the addresses of those pages share
    passing: list[str] = field(default_factory=list)  # parameters of links that change with the query
    changing: list[str] = field(default_factory=list)  # columns that do
    witness: str = ""  # a column that differs when two records turn out to share a key
    looks: dict[str, str] = field(default_factory=dict)  # what the values of unnamed columns look like
    page_columns: list[str] = field(default_factory=list)  # those of a site that shows one record a page

    def columns(self) -> list[str]:
        names = [column.name for pattern in self.patterns for column in pattern.columns]
        return list(dict.fromkeys(names + self.page_columns))

    def implied(self) -> dict[str, str]:
        """For each column that began as a constant, what the records read before it varied say there."""
        return {
            column.name: text
            for pattern in self.patterns
            for source, text in pattern.constants.items()
            if source in pattern.usual and (column := pattern.column_of(source)) and column.sources[0] == source
        }

    def to_data(self) -> dict[str, Any]:
        data = {name: kind(getattr(self, name)) for name, kind in _WRAPPER_FIELDS.items()}
        return _filled(data | {"patterns": [_pattern_data(pattern) for pattern in self.patterns]})

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Wrapper:
        check_names(data, {*_WRAPPER_FIELDS, "patterns"}, "the wrapper")
        wrapper = cls(**{name: read_setting(data, name, kind) for name, kind in _WRAPPER_FIELDS.items()})
        wrapper.patterns = [_pattern(item) for item in _tables(data, "patterns")]
        names = wrapper.columns()
        for setting, name in [*(("key", name) for name in wrapper.key), ("link", wrapper.link)]:
            if names and name and name not in names:
                raise ValueError(f"the {setting} {name!r} is not a column; the columns are {', '.join(names)}")
        return wrapper


_WRAPPER_FIELDS: dict[str, type] = {
    "key": list,
    "open_key": bool,
    "link": str,
    "link_shape": str,
    "passing": list,
    "changing": list,
    "witness": str,
    "looks": dict,
    "page_columns": list,
}
_LOCATOR_FIELDS: dict[str, type] = {
    "selector": str,
    "siblings": int,
    "opening": str,
    "divider": str,
    "headed": bool,
    "headings": str,
}
_PATTERN_FIELDS: dict[str, type] = {
    "usual": list,
    "known": list,
    "constants": dict,
    "captions": dict,
    "slots": dict,
    "traits": dict,
    "linked_data": bool,
}
_LAYOUT_SETS = ("parts", "labels", "labelled", "words", "unlabelled", "bodies")
_KIND_NAMES = {list: "a list of text", dict: "a table of text", str: "text", int: "a number", bool: "true or false"}


def _filled(data: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in data.items() if value}


def layout_data(layout: Layout) -> dict[str, Any]:
    return _filled(
        {name: sorted(getattr(layout, name)) for name in _LAYOUT_SETS} | {"separators": dict(layout.separators)}
    )


def read_layout(data: dict[str, Any]) -> Layout:
    check_names(data, {*_LAYOUT_SETS, "separators"}, "a layout")
    sets = {name: set(read_setting(data, name, list)) for name in _LAYOUT_SETS}
    return Layout(separators=_filled(read_setting(data, "separators", dict)), **sets)


def _pattern_data(pattern: Pattern) -> dict[str, Any]:
    data = {name: getattr(pattern.locator, name) for name in _LOCATOR_FIELDS}
    data["columns"] = [{"name": column.name, "from": list(column.sources)} for column in pattern.columns]
    data |= {name: kind(getattr(pattern, name)) for name, kind in _PATTERN_FIELDS.items()}
    return _filled(data | {"layout": layout_data(pattern.layout)})


def _pattern(data: dict[str, Any]) -> Pattern:
    check_names(data, {*_LOCATOR_FIELDS, *_PATTERN_FIELDS, "columns", "layout"}, "a pattern")
    locator = Locator(**{name: read_setting(data, name, kind) for name, kind in _LOCATOR_FIELDS.items()})
    if not locator.selector:
        raise ValueError("a pattern needs a selector")
    if locator.divider and locator.divider not in DIVIDERS:
        raise ValueError(f"the divider {locator.divider!r} is not one of {', '.join(map(repr, DIVIDERS))}")
    compiled(*filter(None, (locator.selector, locator.headings)))
    columns = [_column(item) for item in _tables(data, "columns")]
    names = [column.name for column in columns]
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise ValueError(f"two columns are named {repeated!r}")
    learned = {name: read_setting(data, name, kind) for name, kind in _PATTERN_FIELDS.items()}
    return Pattern(locator, read_layout(data.get("layout", {})), columns, **learned)


def _column(data: dict[str, Any]) -> Column:
    check_names(data, {"name", "from"}, "a column")
    column = Column(read_setting(data, "name", str), read_setting(data, "from", list))
    if not column.name.strip() or column.name.startswith("_"):
        raise ValueError(f"a column's name may not be blank or start with '_': {column.name!r}")
    if not column.sources:
        raise ValueError(f"the column {column.name!r} needs a 'from' list")
    return column


def check_names(data: object, allowed: set[str], what: str) -> None:
    if not isinstance(data, dict):
        raise ValueError(f"{what} must be a table, not {data!r}")
    if unknown := next((name for name in data if name not in allowed), None):
        raise ValueError(f"{what} has no setting {unknown!r}; it has {', '.join(sorted(allowed))}")


def _tables(data: dict[str, Any], name: str) -> list[dict[str, Any]]:
    tables = data.get(name, [])
    if not isinstance(tables, list):
        raise ValueError(f"{name!r} must be a list of tables, not {tables!r}")
    return tables


def read_setting(data: dict[str, Any], name: str, kind: type) -> Any:
    value = data.get(name, kind())
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    if not isinstance(value, kind) or not all(isinstance(item, str) for item in items):
        raise ValueError(f"{name!r} must be {_KIND_NAMES[kind]}, not {value!r}")
    return kind(value)
