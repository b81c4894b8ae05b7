"""Chooses what an export holds: which of a store's tables, of which sites, in how many files, and whether typed."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from .. import exports
from ..base.errors import UsageError
from ..base.table import SITE_COLUMN, Table
from ..base.wording import NEEDS_A_NAME
from ..exports import TypedTable
from ..store import Store
from ..store.children import child_tables
from ..store.store import SearchFacts
from .about import About
from .site_files import chosen_site, site_names

RECORDS = "records"
DISCOVERED = ("pages", "forms", "nodes", "links")
BOOK_FORMATS = ("xlsx", "sqlite")  # hold several tables

Notify = Callable[[str], None]


@dataclass(frozen=True)
class Wanted:
    format: str | None = None
    table: str | None = None
    columns: Sequence[str] | None = None
    rename: Mapping[str, str] = field(default_factory=dict)
    provenance: bool = True
    changes: bool = False
    since: int | str | None = None
    typed: bool | None = None  # None leaves it to the format
    with_undone: bool = False  # of the changes: also those that a later refresh has undone


def usual_table(store: Store) -> str:
    """A discovery that has harvested nothing gives its pages."""
    return "pages" if store.is_discovery() and not store.sites() else RECORDS


def export(store: Store, target: Path | None, wanted: Wanted, site: str | None, per_site: bool, notify: Notify) -> int:
    """Gives the number of rows written. With no target they go to stdout."""
    if (wanted.format or (target.suffix[1:] if target else "")).lower() == "graphml":
        from .discovered import write_graphml

        if wanted.table or wanted.columns or wanted.rename or wanted.changes or site or per_site:
            raise UsageError(
                "GraphML holds the whole graph, so it takes no --table, --column, --rename, --changes or --site"
            )
        return write_graphml(store, target)
    sites = store.sites()
    wanted = replace(wanted, table=wanted.table or usual_table(store))
    if (site or per_site) and _is_discovered(store, wanted):
        raise UsageError(f"only the records can be exported by site, and not the {wanted.table}")
    site = site and chosen_site(sites, site)
    if per_site and target is None:
        raise UsageError(NEEDS_A_NAME)
    format = exports.check_target(target, wanted.format)
    wanted = replace(wanted, format=format, typed=format == "xlsx" if wanted.typed is None else wanted.typed)
    exporter = _Exporter(store, notify, About(store) if format == "xlsx" else None)
    if per_site and target:
        return exporter.write_each(target, wanted, site)
    with _table(store, wanted, site) as table:
        return exporter.write(table, target, wanted, site)


@contextmanager
def chosen_table(store: Store, wanted: Wanted, site: str | None, notify: Notify) -> Iterator[TypedTable]:
    """The one table that `export` would write."""
    wanted, site = replace(wanted, table=wanted.table or RECORDS), site and chosen_site(store.sites(), site)
    with _table(store, wanted, site) as table:
        yield _Exporter(store, notify).shaped(table, _names(table, wanted), wanted)


class _Exporter:
    def __init__(self, store: Store, notify: Notify, about: About | None = None) -> None:
        self._store, self._notify, self._about = store, notify, about
        self._told: set[str] = set()

    def write_each(self, target: Path, wanted: Wanted, site: str | None) -> int:
        """A site with no records gets no file. The columns that are named need only be some site's."""
        store = self._store
        with _table(store, wanted, site) as whole:
            _names(whole, wanted)
        names, rows = site_names(store.sites()), 0
        for search in store.searches(site):
            if self._has_rows(search, wanted):
                with _table(store, wanted, search.url) as own:
                    table = replace(own, columns=list(dict.fromkeys([*own.columns, *(wanted.columns or ())])))
                    rename = {old: new for old, new in wanted.rename.items() if old in table.columns}
                    path = target.with_stem(f"{target.stem}-{names[search.url]}")
                    rows += self.write(table, path, replace(wanted, rename=rename), search.url)
        return rows

    def _has_rows(self, search: SearchFacts, wanted: Wanted) -> bool:
        if wanted.table == RECORDS:
            return bool(search.records or (wanted.changes and search.form))
        with self._store.reading():
            return str(wanted.table).casefold() in map(str.casefold, child_tables(self._store, search.url))

    def write(self, table: Table, target: Path | None, wanted: Wanted, site: str | None) -> int:
        children = child_tables(self._store, site) if wanted.table == RECORDS and not wanted.changes else {}
        is_keyed = wanted.format in BOOK_FORMATS and "_id" in (wanted.columns or table.columns)
        if children and not is_keyed:
            self._tell(f"the records' own pages have tables, which export --table NAME gives: {', '.join(children)}")
            children = {}
        if children and not (wanted.provenance or wanted.columns):  # they would have nothing to be joined by
            keys = [name for name in ("_id", SITE_COLUMN) if name in table.columns]
            wanted = replace(wanted, columns=[*table.names(None, {}, provenance=False), *keys])
        names = _names(table, wanted)
        records = self.shaped(table, names, wanted)
        keyed = replace(wanted, columns=None, rename={"_id": names.get("_id", "_id")}, provenance=True)
        others = {name: self.shaped(child, _names(child, keyed), keyed) for name, child in children.items()}
        about = self._about.facts(site) if self._about else []
        notes = [("Note", notice) for one in (records, *others.values()) for notice in one.notices]
        return exports.export(records, target, format=wanted.format, children=others, about=[*about, *notes])

    def shaped(self, table: Table, names: Mapping[str, str], wanted: Wanted) -> TypedTable:
        if not wanted.typed:
            return exports.as_text(table.named(names))
        typed = exports.with_types(table, names, has_units=wanted.provenance and not wanted.columns)
        for notice in typed.notices:
            self._tell(notice)
        return typed

    def _tell(self, notice: str) -> None:
        if notice not in self._told:
            self._told.add(notice)
            self._notify(notice)


def _names(table: Table, wanted: Wanted) -> dict[str, str]:
    """What has changed is no provenance, nor is the key of a child table."""
    columns, is_child = wanted.columns, wanted.table not in (RECORDS, *DISCOVERED)
    if wanted.changes and not (columns or wanted.provenance):
        columns = [name for name in table.columns if name not in ("_changed_at", "_id", SITE_COLUMN)]
    return table.names(columns, wanted.rename, wanted.provenance or is_child)


def _is_discovered(store: Store, wanted: Wanted) -> bool:
    return wanted.table in DISCOVERED and store.is_discovery()


def _table(store: Store, wanted: Wanted, site: str | None) -> AbstractContextManager[Table]:
    if wanted.changes:
        from .changes import changes_table

        return changes_table(store, str(wanted.table), wanted.since, site, wanted.with_undone)
    if wanted.table == RECORDS:
        return store.table(site)
    if not _is_discovered(store, wanted):
        return _child(store, str(wanted.table), site)
    from .discovered import table_of

    return table_of(store, str(wanted.table))


@contextmanager
def _child(store: Store, name: str, site: str | None) -> Iterator[Table]:
    others = DISCOVERED * store.is_discovery()
    with store.reading():
        children = child_tables(store, site)
        if found := [child for title, child in children.items() if title.casefold() == name.casefold()]:
            yield children.get(name, found[0])
        elif name in DISCOVERED:
            raise UsageError(f"{store.place} holds no discovery, so it has no table {name!r}")
        else:
            names = ", ".join([RECORDS, *children, *others])
            raise UsageError(f"there is no table {name!r}; choose from {names}")
