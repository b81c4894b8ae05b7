"""Each source of the controller, cancelled in the midst of a fetch and begun again, ends as if it had not been."""

import asyncio
from contextlib import suppress
from threading import Event

import pytest

from fixtures.server import serve
from formdiver.engine import acrawl, adiscover, open_crawl
from formdiver.engine.crawling.verify import verify
from formdiver.engine.jobs.refresh import prepare_refresh
from formdiver.engine.runner import run_job
from formdiver.engine.runs.progress import Watcher

QUICKLY = {"delay": 0, "browser": "never"}
WOODS = "alder birch cedar elm fir hazel larch maple oak pine rowan spruce walnut yew".split()


class Timber:
    """A register of 42 planks, with a page for each that a link from home leads to."""

    def __init__(self):
        self.rise, self.before = 0, lambda: None

    def __call__(self, hit):
        self.before()
        form = '<form action="/find"><label>Wood <input name="q"></label><button>Search</button></form>'
        asked, planks = hit.values(), dict(enumerate(WOODS * 3))
        if hit.path == "/":
            return form + "".join(f'<a href="/plank/{n}">{wood}</a> ' for n, wood in enumerate(WOODS))
        if hit.path.startswith("/plank/"):
            n = int(hit.path.rpartition("/")[2])
            grain = " ".join(f"{planks[n]}{n * k % 97}" for k in range(30))
            return f"<h1>Plank T-{700 + n}</h1><dl><dt>Grain<dd>{grain} {'knotty ' * self.rise}</dl>"
        found, start = [n for n in planks if asked.get("q", "") in planks[n]], int(asked.get("start", 0))
        rows = (
            f'<tr><td><a href="/plank/{n}">T-{700 + n}</a><td>{planks[n]}<td>${n + self.rise}'
            for n in found[start:][:5]
        )
        onwards = f'<a href="/find?q={asked.get("q", "")}&start={start + 5}">Next page</a>' * (start + 5 < len(found))
        listed = f"<p>{len(found)} results found.</p><table><tr><th>Number<th>Wood<th>Price{''.join(rows)}</table>"
        return form + (listed + onwards if found else "<p>No results found.</p>")


def crawling(**more):
    return lambda url, db: acrawl(url, db=db, **QUICKLY, **more)


def discovering(url, db):
    return adiscover(url, topic="plank", db=db, **QUICKLY)


def refreshing(_, db):
    return run_job(prepare_refresh(db, {}, True, None, None), Watcher())


def verifying(_, db):
    return verify(db, QUICKLY, 8, lambda _: None)


# What fills the store first, if anything, and what is cancelled.
SOURCES = {
    "queries": (None, crawling()),
    "own pages": (crawling(), crawling(details=True)),
    "spot checks": (crawling(), verifying),
    "links": (None, discovering),
    "query revisits": (crawling(), refreshing),
    "page revisits": (discovering, refreshing),
}


def held(db):
    result = open_crawl(db)
    summary = result.summary
    values = [{name: text for name, text in row.items() if name == "_id" or name[0] != "_"} for row in result.records()]
    return values, *map(summary.get, ("status", "coverage", "gaps", "discovery", "added", "changed", "removed"))


async def cancel_at(request, work, site):
    loop, task, released, hits = asyncio.get_running_loop(), asyncio.ensure_future(work), Event(), []

    def before():
        hits.append(None)
        if len(hits) == request:
            loop.call_soon_threadsafe(task.cancel)
            released.wait(60)

    site.before = before
    with suppress(asyncio.CancelledError):
        await task
    site.before = lambda: None
    released.set()
    return task.cancelled()


@pytest.mark.parametrize("source", SOURCES)
def test_a_cancelled_source_resumes_to_the_same_result(source):
    first, work = SOURCES[source]
    with serve(site := Timber()) as server:

        def begin(db):
            site.rise = 0
            if first:
                asyncio.run(first(server.url, db))
            site.rise = int(work is refreshing)

        begin("whole.db")
        server.hits.clear()
        asyncio.run(work(server.url, "whole.db"))
        requests = sum(hit.path != "/robots.txt" for hit in server.hits)
        assert requests > 6
        for request in (3, requests - 2):
            begin(db := f"{request}.db")
            assert asyncio.run(cancel_at(request, work(server.url, db), site))
            asyncio.run(work(server.url, db))
            assert held(db) == held("whole.db")
