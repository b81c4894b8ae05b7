"""The Python interface. Each command is a thin call of what is here."""

from __future__ import annotations

import asyncio
from collections.abc import Coroutine, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, Unpack

from . import exports
from .errors import FormdiverError, UsageError
from .job import File, Job, Options, Words, prepare, store_path
from .progress import Watcher
from .recipes import save_recipe
from .run import run_job
from .store import Store
from .summary import summarise

if TYPE_CHECKING:
    from pandas import DataFrame

    from .discovery.quest import DiscoveryOptions

T = TypeVar("T")


class Crawl:
    """A crawl's store. It holds nothing open, and every use reads the store as it then is."""

    def __init__(self, db: File) -> None:
        self._path = (store_path(db) or Path()).absolute()
        with Store(self._path):
            pass

    def __repr__(self) -> str:
        return f"<Crawl {self._path}>"

    @property
    def summary(self) -> dict[str, Any]:
        with Store(self._path) as store:
            return summarise(store)

    def records(self) -> Iterator[dict[str, str]]:
        with Store(self._path) as store, store.table() as table:
            yield from table.rows()

    def export(
        self,
        path: File,
        *,
        format: str | None = None,
        table: str | None = None,
        columns: Sequence[str] | None = None,
        rename: Mapping[str, str] | None = None,
        provenance: bool = True,
        changes: bool = False,
        since: int | str | None = None,
    ) -> int:
        """Gives the number of rows written. The path "-" is the standard output."""
        target = None if str(path) == "-" else Path(path).expanduser()
        with Store(self._path) as store:
            if (format or Path(path).suffix[1:]).lower() == "graphml":
                from .discovery.results import write_graphml

                if table or columns or rename or changes or since is not None:
                    raise UsageError(
                        "GraphML holds the whole graph, so it takes no --table, --column, --rename or --changes"
                    )
                return write_graphml(store, target)
            if changes or since is not None:
                from .refresh.changes import changes_table

                with changes_table(store, _table_name(store, table), since, provenance) as chosen:
                    return exports.export(chosen.select(columns, rename or {}, True), target, format=format)
            with _table(store, _table_name(store, table)) as chosen:
                return exports.export(chosen.select(columns, rename or {}, provenance), target, format=format)

    def report(self, path: File) -> None:
        """Writes one self-contained HTML page. The path "-" is the standard output."""
        from .report import write_report

        write_report(self._path, None if str(path) == "-" else Path(path).expanduser())

    def to_pandas(self, *, provenance: bool = True) -> DataFrame:
        with Store(self._path) as store, store.table() as table:
            return exports.to_pandas(table.select(None, {}, provenance))


def _table_name(store: Store, name: str | None) -> str:
    """A discovery that has harvested nothing gives its pages."""
    return name or ("pages" if store.is_discovery() and not store.searches() else "records")


def _table(store: Store, name: str) -> AbstractContextManager[exports.Table]:
    if name == "records":
        return store.table()
    from .discovery.results import table_of

    return table_of(store, name)


def open_crawl(db: File) -> Crawl:
    """Reads a store, also while a crawl is writing to it."""
    return Crawl(db)


async def acrawl(url: Words = (), **options: Unpack[Options]) -> Crawl:
    """Harvests the records behind the search form at each address. The keywords are the flags of `formdiver crawl`."""
    return await carry_out(prepare(url, options), Watcher())


def crawl(url: Words = (), **options: Unpack[Options]) -> Crawl:
    """`acrawl` as a blocking call, which also works where a loop is running, as in a notebook."""
    return blocking(acrawl(url, **options))


async def adiscover(url: Words = (), **options: Unpack[DiscoveryOptions]) -> Crawl:
    """Follows links to the pages and search forms on a topic. The keywords are the flags of `formdiver discover`."""
    from .discovery.quest import prepare_discovery

    return await carry_out(prepare_discovery(url, options), Watcher())


def discover(url: Words = (), **options: Unpack[DiscoveryOptions]) -> Crawl:
    """`adiscover` as a blocking call."""
    return blocking(adiscover(url, **options))


async def carry_out(job: Job, watcher: Watcher) -> Crawl:
    try:
        await run_job(job, watcher)
    except (FormdiverError, asyncio.CancelledError, KeyboardInterrupt) as stop:
        with suppress(FormdiverError):  # what was found is exported, but the first error is the one to tell
            if getattr(stop, "exit_status", 1) == 1:
                _write_outputs(job, Crawl(job.db))
        raise
    _write_outputs(job, result := Crawl(job.db))
    return result


def _write_outputs(job: Job, result: Crawl) -> None:
    """A crawl that was kept from finding anything does not empty the file of an earlier one."""
    summary = result.summary
    table = "pages" if job.quest and not job.quest.harvest else "records"
    found = summary.get("discovery", {}).get("relevant") if table == "pages" else summary["records"]
    is_empty_handed = not found and summary["status"] not in ("finished", "budget")
    if job.out and not (is_empty_handed and (job.out.exists() or summary["status"] != "blocked")):
        result.export(job.out, table=table)
    if job.save_recipe and not is_empty_handed:
        save_recipe(job, job.save_recipe)


def blocking(work: Coroutine[Any, Any, T]) -> T:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        return _in_thread(work)
    return asyncio.run(work)


def _in_thread(work: Coroutine[Any, Any, T]) -> T:
    loop = asyncio.new_event_loop()
    task = loop.create_task(work)
    try:
        with ThreadPoolExecutor(1) as pool:
            done = pool.submit(loop.run_until_complete, task)
            try:
                return done.result()
            except KeyboardInterrupt:
                loop.call_soon_threadsafe(task.cancel)
                raise
    finally:
        loop.close()
