"""What a second worker gains on a job that is bound by CPU, and what a page and a record cost. Linux only.

python -m benchmarks.speed.cluster [workers] [costs] [openings]
.ci/with-postgres python -m benchmarks.speed.cluster    # on PostgreSQL

The servers answer from memory once a first crawl has asked for every page, so that they take little of the CPU.
"""

import asyncio
import os
import sys
import threading
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit
from uuid import uuid4

import psutil
import psycopg

from benchmarks.speed.measure import FORMDIVER, measure
from benchmarks.speed.scaling import register
from fixtures.server import Hit
from formdiver.engine import open_crawl

POSTGRES = os.environ.get("FORMDIVER_TEST_POSTGRES")
SITES, ROWS, ROUNDS = 20, 50, 3


@contextmanager
def cheap_servers(count, size):
    site, loop = register(size, 1, ROWS), asyncio.new_event_loop()

    @cache
    def answer(target):
        body = (site(Hit("GET", target.decode(), {}, b"")) or "").encode()
        return b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body)

    class Answering(asyncio.Protocol):
        def connection_made(self, transport):
            self.data_received = lambda request: transport.write(answer(request.split()[1]))

    servers = [loop.run_until_complete(loop.create_server(Answering, "127.0.0.1", 0)) for _ in range(count)]
    threading.Thread(target=loop.run_forever, daemon=True).start()
    yield [f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/" for server in servers]
    for server in servers:
        loop.call_soon_threadsafe(server.close)


@contextmanager
def new_store():
    """Gives it with a function for its size in bytes."""
    if not POSTGRES:
        with TemporaryDirectory() as folder:
            yield (db := Path(folder, "crawl.db")), lambda: db.stat().st_size
        return
    with psycopg.connect(POSTGRES, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {(name := f'benchmark_{uuid4().hex}')}")
        sizes = "SELECT pg_database_size(%s) - pg_database_size('template1')"
        yield urlsplit(POSTGRES)._replace(path=f"/{name}").geturl(), lambda: server.execute(sizes, [name]).fetchone()[0]
        server.execute(f"DROP DATABASE {name}")


def server_cpu():
    """Of the connections that have ended, if the server runs on this machine."""
    for one in psutil.net_connections() if POSTGRES else ():
        if one.status == "LISTEN" and one.laddr.port == urlsplit(POSTGRES).port and one.pid:
            with suppress(psutil.Error):
                return sum(psutil.Process(one.pid).cpu_times()[2:4])
    return 0.0


def crawl(urls, size, *flags):
    """Gives the cost, the requests, the database server's CPU seconds and the store's bytes."""
    with new_store() as (db, stored):
        before = server_cpu()
        cost = measure(FORMDIVER, "crawl", *urls, "--browser", "never", "-q", "--db", db, *flags)
        spent, summary = server_cpu() - before, open_crawl(db).summary
        if summary["records"] != size * len(urls):
            raise SystemExit(f"{summary['records']} records of {size * len(urls)}")
        return cost, summary["requests"], spent, stored()


def workers(size=10_000):
    with cheap_servers(SITES, size) as urls:
        crawl(urls[:1], size, "--delay", 0)
        print(f"{SITES} sites of {size:,} records, no workers: {crawl(urls, size, '--delay', 0)[0].seconds:.1f} s")
        pairs = [[crawl(urls, size, "--delay", 0, "--workers", n)[0].seconds for n in (1, 2)] for _ in range(ROUNDS)]
    print("one and two workers:", ", ".join(f"{one:.1f} and {two:.1f} s" for one, two in pairs))
    print(f"two are {median(one / two for one, two in pairs):.2f} times as fast, start-up included", flush=True)


def costs(sizes=(1_000, 5_000)):
    """From the differences between crawls, which leave out the start-up. The delay has the pace kept in the store."""
    runs = []
    for count, size in ((16, sizes[0]), (64, sizes[0]), (64, sizes[1])):
        with cheap_servers(count, size) as urls:
            runs.append(crawl(urls, size, "--delay", 0.5, "--workers", 1, "--hosts-at-once", count))
    few, small, large = runs
    pages, records = large[1] - small[1], 64 * (sizes[1] - sizes[0])
    print(f"a page of {ROWS} records: {1e3 * (large[0].cpu - small[0].cpu) / pages:.1f} ms of CPU", end="")
    print(f", and {1e3 * (large[2] - small[2]) / pages:.1f} ms of the server's" if POSTGRES else "")
    print(f"a record: {(large[3] - small[3]) / records:.0f} bytes stored", end=", ")
    print(f"{2**20 * (large[0].megabytes - small[0].megabytes) / records:.0f} in memory while its site is under way")
    print(f"a site of {sizes[0]:,} records: {(small[0].megabytes - few[0].megabytes) / 48:.1f} MB while under way")


def openings():
    """What a site costs before its size counts. The later --browser overrules the earlier."""
    for mode in ("never", "auto"):
        spent = []
        for count in (6, 30):
            with cheap_servers(count, 60) as urls:
                spent.append(crawl(urls, 60, "--delay", 0, "--browser", mode)[0].cpu)
        print(f"a site of two pages with --browser {mode}: {(spent[1] - spent[0]) / 24:.2f} s of CPU")


if __name__ == "__main__":
    parts = {"workers": workers, "costs": costs, "openings": openings}
    for name in sys.argv[1:] or parts:
        parts[name]()
