"""A notebook on Windows prefers, and runs, a kind of event loop that cannot start a process."""

import asyncio

import pytest

from fixtures.register import Register
from fixtures.server import serve
from formdiver.engine import acrawl, crawl, open_crawl

OPTIONS = {"db": "crawl.db", "delay": 0, "browser": "always"}


class WithoutProcesses(asyncio.SelectorEventLoop):
    async def subprocess_exec(self, *_, **__):
        raise NotImplementedError


@pytest.fixture(autouse=True)
def as_in_such_a_notebook(monkeypatch):
    for module in (asyncio, asyncio.events):
        monkeypatch.setattr(module, "new_event_loop", WithoutProcesses)


async def called(url):
    return crawl(url, **OPTIONS)


async def awaited(url):
    return await acrawl(url, **OPTIONS)


@pytest.mark.parametrize("cell", [called, awaited])
def test_the_browser_starts_all_the_same(cell):
    with serve(Register(size=5, inputs=("name",))) as server:
        assert asyncio.run(cell(server.url)).summary["records"] == 5


def test_a_cancelled_crawl_has_closed_its_store_when_the_caller_goes_on():
    async def cell(server):
        crawling = asyncio.create_task(acrawl(server.url, db="crawl.db", delay=60, browser="never"))
        while not server.hits:
            await asyncio.sleep(0.01)
        crawling.cancel()
        with pytest.raises(asyncio.CancelledError):
            await crawling
        return open_crawl("crawl.db").summary["reason"]

    with serve(Register(size=5)) as server:
        assert asyncio.run(cell(server)) == "stopped by the user"
