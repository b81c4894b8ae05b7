"""The wrapper: what was learned about a site's records, as data that a user can read and edit."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, get_args, get_origin, get_type_hints

from .markup.selectors import compiled
from .markup.sources import repeated_form, site_name
from .markup.values import Layout
from .texts.templates import template_of

DIVIDERS = ("br", "br br", "hr", "blank")  # the last is an empty paragraph
COLUMNS = "columns"  # as a divider: the line feeds of fixed-width text


@dataclass(frozen=True)
class Locator:
    """Where the records of one list are."""

    selector: str  # of each record's first element; with a divider, of the element that holds them all
    siblings: int = 0  # how many further siblings a record may take in
    opening: str = ""  # the label with which a record's first element starts, where records have no mark but that
    divider: str = ""  # what stands between records that have no element of their own
    headed: bool = False  # the records are rows under a table's header
    headings: str = ""  # selector of the headings that divide the records into groups
    sections: str = ""  # and of those that stand above several groups
    lead: int = 0  # how many pieces of a record may stand before the element that the selector finds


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
    templates: dict[str, str] = field(default_factory=dict)  # by source, for a line that holds more than its value
    connectives: list[str] = field(default_factory=list)  # sources where "by" or a comma stands between two values
    linked_data: bool = False  # the page's JSON-LD says more about the records

    def column_of(self, source: str) -> Column | None:
        forms = (source, repeated_form(source))
        return next((column for form in forms for column in self.columns if form in column.sources), None)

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

    def is_abridged(self, names: Collection[str]) -> bool:
        """Whether a record with these columns may be from a list that shows fewer than another list of the site."""
        if len(self.patterns) < 2:
            return False
        lists = [{column.name for column in pattern.columns} for pattern in self.patterns]
        shown = set().union(*lists).intersection(names)
        return any(shown <= own < other for own in lists for other in lists)

    def implied(self) -> dict[str, str]:
        """For each column that began as a constant, what the records read before it varied say there."""
        return {
            column.name: text
            for pattern in self.patterns
            for source, text in pattern.constants.items()
            if source in pattern.usual and (column := pattern.column_of(source)) and column.sources[0] == source
        }

    def to_data(self) -> dict[str, Any]:
        return settings_of(self) | ({"patterns": list(map(_pattern_data, self.patterns))} if self.patterns else {})

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Wrapper:
        wrapper = cls(**read_settings(cls, data, "the wrapper", "patterns"))
        wrapper.patterns = list(map(_pattern, read_setting(data, "patterns", list, dict)))
        names = wrapper.columns()
        for setting, name in [*(("key", name) for name in wrapper.key), ("link", wrapper.link)]:
            if names and name and name not in names:
                raise ValueError(f"the {setting} {name!r} is not a column; the columns are {', '.join(names)}")
        return wrapper


_KIND_NAMES = {
    list: "a list",
    set: "a list",
    dict: "a table",
    str: "text",
    int: "a whole number",
    bool: "true or false",
}


@cache
def _kinds(cls: type) -> dict[str, type]:
    """Of the fields that are plain data."""
    kinds = {name: (get_origin(hint) or hint, get_args(hint)) for name, hint in get_type_hints(cls).items()}
    return {name: kind for name, (kind, items) in kinds.items() if kind in _KIND_NAMES and set(items) <= {str}}


def settings_of(one: Any) -> dict[str, Any]:
    """Copies of those that are not empty."""
    values = ((name, kind, getattr(one, name)) for name, kind in _kinds(one.__class__).items())
    return {name: sorted(value) if kind is set else kind(value) for name, kind, value in values if value}


def read_settings(cls: type, data: dict[str, Any], what: str, *others: str) -> dict[str, Any]:
    check_names(data, {*_kinds(cls), *others}, what)
    return {name: read_setting(data, name, kind) for name, kind in _kinds(cls).items()}


def read_layout(data: dict[str, Any]) -> Layout:
    layout = Layout(**read_settings(Layout, data, "a layout"))
    return replace(layout, separators={path: text for path, text in layout.separators.items() if text})


def _pattern_data(pattern: Pattern) -> dict[str, Any]:
    columns = [{"name": column.name, "from": list(column.sources)} for column in pattern.columns]
    data = settings_of(pattern.locator) | {"columns": columns} | settings_of(pattern)
    return {name: value for name, value in (data | {"layout": settings_of(pattern.layout)}).items() if value}


def _pattern(data: dict[str, Any]) -> Pattern:
    locator = Locator(**read_settings(Locator, data, "a pattern", *_kinds(Pattern), "columns", "layout"))
    if not locator.selector:
        raise ValueError("a pattern needs a selector")
    if locator.divider and locator.divider not in (dividers := (*DIVIDERS, COLUMNS)):
        raise ValueError(f"the divider {locator.divider!r} is not one of {', '.join(map(repr, dividers))}")
    compiled(*filter(None, (locator.selector, locator.headings, locator.sections)))
    columns = list(map(_column, read_setting(data, "columns", list, dict)))
    names = [column.name for column in columns]
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise ValueError(f"two columns are named {repeated!r}")
    learned = {name: read_setting(data, name, kind) for name, kind in _kinds(Pattern).items()}
    for template in learned["templates"].values():
        template_of(template)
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


def read_setting(data: Mapping[str, Any], name: str, kind: type, of: type = str) -> Any:
    value = data.get(name, [] if kind is set else kind())
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    if type(value) is not (list if kind is set else kind) or not all(isinstance(item, of) for item in items):
        contents = f" of {'tables' if of is dict else 'text'}" * (kind in (list, set, dict) and of is not object)
        raise ValueError(f"{name!r} must be {_KIND_NAMES[kind]}{contents}, not {value!r}")
    return kind(value)
