"""Chooses what an export holds: which of a store's tables, of which sites, in how many files."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from .. import exports
from ..base.errors import UsageError
from ..base.table import Table
from ..base.wording import NEEDS_A_NAME
from ..store import Store
from .site_files import chosen_site, site_names


@dataclass(frozen=True)
class Wanted:
    format: str | None
    table: str | None
    columns: Sequence[str] | None
    rename: Mapping[str, str]
    provenance: bool
    changes: bool
    since: int | str | None


def export(store: Store, target: Path | None, wanted: Wanted, site: str | None, per_site: bool) -> int:
    """Gives the number of rows written. With no target they go to stdout."""
    if (wanted.format or (target.suffix[1:] if target else "")).lower() == "graphml":
        from .discovered import write_graphml

        if wanted.table or wanted.columns or wanted.rename or wanted.changes or site or per_site:
            raise UsageError(
                "GraphML holds the whole graph, so it takes no --table, --column, --rename, --changes or --site"
            )
        return write_graphml(store, target)
    sites = store.sites()
    # A discovery that has harvested nothing gives its pages.
    wanted = replace(wanted, table=wanted.table or ("pages" if store.is_discovery() and not sites else "records"))
    if (site or per_site) and wanted.table != "records":
        raise UsageError(f"only the records can be exported by site, and not the {wanted.table}")
    site = site and chosen_site(sites, site)
    if per_site:
        return _export_each(store, target, wanted, site)
    with _selected(store, wanted, site) as table:
        return exports.export(table, target, format=wanted.format)


def _export_each(store: Store, target: Path | None, wanted: Wanted, site: str | None) -> int:
    """A site with no records gets no file. The columns that are named need only be some site's."""
    if target is None:
        raise UsageError(NEEDS_A_NAME)
    exports.check_target(target, wanted.format)
    with _selected(store, wanted, site):
        pass
    names, rows = site_names(store.sites()), 0
    for search in store.searches(site):
        if search.records or (wanted.changes and search.form):
            with _table(store, wanted, search.url) as own:
                table = Table(list(dict.fromkeys([*own.columns, *(wanted.columns or ())])), own.rows)
                rename = {old: new for old, new in wanted.rename.items() if old in table.columns}
                table = table.select(wanted.columns, rename, wanted.provenance or wanted.changes)
                path = target.with_stem(f"{target.stem}-{names[search.url]}")
                rows += exports.export(table, path, format=wanted.format)
    return rows


@contextmanager
def _selected(store: Store, wanted: Wanted, site: str | None) -> Iterator[Table]:
    with _table(store, wanted, site) as table:
        yield table.select(wanted.columns, wanted.rename, wanted.provenance or wanted.changes)


def _table(store: Store, wanted: Wanted, site: str | None) -> AbstractContextManager[Table]:
    if wanted.changes:
        from .changes import changes_table

        return changes_table(store, str(wanted.table), wanted.since, wanted.provenance, site)
    if wanted.table == "records":
        return store.table(site)
    from .discovered import table_of

    return table_of(store, str(wanted.table))
