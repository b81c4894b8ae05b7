"""The Python interface. Each command is a thin call of what is here."""

from __future__ import annotations

import asyncio
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from . import exports
from .base.errors import FormdiverError, UsageError
from .base.loops import awaited, blocking
from .jobs.job import CrawlJob, DiscoverJob, RefreshJob, prepare
from .jobs.options import File, LookupOptions, Options, RefreshOptions, Words
from .results.exporting import Notify, Wanted, chosen_table, export
from .results.recipes import save_recipe
from .results.streaming import AwaitedRecords, Feed, records_of
from .results.summary import summarise
from .runner import run_job
from .runs.progress import Caller, OnProgress, Watcher
from .runs.progress import Progress as Progress
from .store import Store
from .store.store_address import StoreAddress, store_address

if TYPE_CHECKING:
    from pandas import DataFrame

    from .jobs.discovery import DiscoveryOptions


class Crawl:
    """A crawl's store. It holds nothing open, and every use reads the store as it then is."""

    def __init__(self, db: File | StoreAddress, notify: Notify | None = None) -> None:
        self._place, self._notify = store_address(db).absolute(), notify or Watcher().notify
        with Store(self._place):
            pass

    def __repr__(self) -> str:
        return f"<Crawl {self._place}>"

    def _repr_html_(self) -> str:
        from .report import notebook_view

        with Store(self._place) as store:
            return notebook_view(store)

    @property
    def summary(self) -> dict[str, Any]:
        with Store(self._place) as store:
            store.database.spare_memory()
            return summarise(store)

    def records(
        self, *, site: str | None = None, table: str | None = None, typed: bool = False
    ) -> Iterator[dict[str, Any]]:
        wanted = Wanted(table=table, typed=typed)
        with Store(self._place) as store, chosen_table(store, wanted, site, self._notify) as chosen:
            yield from map(dict, chosen.rows())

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
        site: str | None = None,
        per_site: bool = False,
        typed: bool | None = None,
    ) -> int:
        """Gives the number of rows written. The path "-" is the standard output."""
        target = None if str(path) == "-" else Path(path).expanduser()
        wanted = Wanted(format, table, columns, rename or {}, provenance, changes or since is not None, since, typed)
        with Store(self._place) as store:
            return export(store, target, wanted, site, per_site, self._notify)

    def report(self, path: File, *, lang: str | None = None, site: str | None = None) -> None:
        """Writes one self-contained HTML page, by default in the site's language. "-" is the standard output."""
        from .report import write_report

        write_report(self._place, None if str(path) == "-" else Path(path).expanduser(), lang, site)

    def to_pandas(self, *, provenance: bool = True, table: str | None = None, typed: bool = False) -> DataFrame:
        wanted = Wanted(table=table, provenance=provenance, typed=typed)
        with Store(self._place) as store, chosen_table(store, wanted, None, self._notify) as chosen:
            return exports.to_pandas(chosen)


def open_crawl(db: File) -> Crawl:
    """Reads a store, also while a crawl is writing to it."""
    return Crawl(db)


async def acrawl(url: Words = (), *, on_progress: OnProgress | None = None, **options: Unpack[Options]) -> Crawl:
    """Harvests the records behind the search form at each address. The keywords are the flags of `formdiver crawl`."""
    return await awaited(carry_out(prepare(url, options), Caller(on_progress)))


def crawl(url: Words = (), *, on_progress: OnProgress | None = None, **options: Unpack[Options]) -> Crawl:
    """`acrawl` as a blocking call, which also works where a loop is running, as in a notebook."""
    return blocking(acrawl(url, on_progress=on_progress, **options))


def stream(
    url: Words = (), *, on_progress: OnProgress | None = None, **options: Unpack[Options]
) -> Generator[dict[str, str], None, None]:
    """Crawls, and yields each record once, as soon as it is settled. Leaving the loop stops the crawl."""
    return records_of(Feed(prepare(url, options), carry_out, on_progress))


def astream(url: Words = (), *, on_progress: OnProgress | None = None, **options: Unpack[Options]) -> AwaitedRecords:
    """`stream` for `async for`."""
    return AwaitedRecords(Feed(prepare(url, options), carry_out, on_progress))


async def alookup(
    url: str, from_: File | Iterable[object], *, on_progress: OnProgress | None = None, **options: Unpack[LookupOptions]
) -> Crawl:
    """Searches for each row of a file, or each value or mapping. The keywords are the flags of `formdiver lookup`."""
    from .jobs.lookup import prepare_lookup

    return await awaited(carry_out(prepare_lookup(url, from_, options), Caller(on_progress)))


def lookup(
    url: str, from_: File | Iterable[object], *, on_progress: OnProgress | None = None, **options: Unpack[LookupOptions]
) -> Crawl:
    """`alookup` as a blocking call."""
    return blocking(alookup(url, from_, on_progress=on_progress, **options))


async def adiscover(
    url: Words = (), *, on_progress: OnProgress | None = None, **options: Unpack[DiscoveryOptions]
) -> Crawl:
    """Follows links to the pages and search forms on a topic. The keywords are the flags of `formdiver discover`."""
    from .jobs.discovery import prepare_discovery

    return await awaited(carry_out(prepare_discovery(url, options), Caller(on_progress)))


def discover(url: Words = (), *, on_progress: OnProgress | None = None, **options: Unpack[DiscoveryOptions]) -> Crawl:
    """`adiscover` as a blocking call."""
    return blocking(adiscover(url, on_progress=on_progress, **options))


async def arefresh(db: File, *, on_progress: OnProgress | None = None, **options: Unpack[RefreshOptions]) -> Crawl:
    """Reads a store's sites again, and counts the changes. The keywords are the flags of `formdiver refresh`."""
    from .jobs.refresh import refresh_as_asked

    return await awaited(carry_out(refresh_as_asked(db, options), Caller(on_progress)))


def refresh(db: File, *, on_progress: OnProgress | None = None, **options: Unpack[RefreshOptions]) -> Crawl:
    """`arefresh` as a blocking call."""
    return blocking(arefresh(db, on_progress=on_progress, **options))


async def carry_out(job: CrawlJob, watcher: Watcher) -> Crawl:
    if isinstance(job, RefreshJob):
        from .results.offering import handing_on_changes

        async with handing_on_changes(job, watcher.notify):
            await run_job(job, watcher)
        return Crawl(job.db)
    try:
        await run_job(job, watcher)
    except (FormdiverError, asyncio.CancelledError, KeyboardInterrupt) as stop:
        with suppress(FormdiverError):  # what was found is exported, but the first error is the one to tell
            if not isinstance(stop, UsageError) or stop.is_one_of_many:
                _write_outputs(job, Crawl(job.db, watcher.notify))
        raise
    _write_outputs(job, Crawl(job.db, watcher.notify))
    return Crawl(job.db)


def _write_outputs(job: CrawlJob, result: Crawl) -> None:
    """A crawl that was kept from finding anything does not empty the file of an earlier one."""
    if not (job.out or job.save_recipe):
        return
    summary = result.summary
    table = "pages" if isinstance(job, DiscoverJob) and not job.harvest else "records"
    found = summary.get("discovery", {}).get("relevant") if table == "pages" else summary["records"]
    found = found or any(count for result, count in summary.get("lookups", {}).items() if result != "pending")
    is_empty_handed = not found and summary["status"] not in ("finished", "budget")
    if job.out and not (is_empty_handed and (job.out.exists() or summary["status"] != "blocked")):
        result.export(job.out, table=table, per_site=job.per_site, typed=job.typed)
    if job.save_recipe and not is_empty_handed:
        save_recipe(job, job.save_recipe)
