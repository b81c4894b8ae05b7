import asyncio
import subprocess
import sys
import time
from contextlib import aclosing
from html import escape
from itertools import islice
from urllib.parse import urlencode

import pytest

from fixtures.server import serve
from formdiver.engine import FormdiverError, UsageError, astream, crawl, open_crawl, stream

QUICK = {"delay": 0, "browser": "never", "concurrency": 1}
SIZE, PAGE = 213, 40
FORM = '<h1>Permits</h1><form action="/find"><label>Holder <input name="q"></label><button>Search</button></form>'
TRADES = "baker cooper dyer farrier glazier hatter joiner".split()


def permits(size=SIZE, *, standing=lambda number: "", holder=lambda number, asked: f"{TRADES[number % 7]} {number}"):
    def site(hit):
        if hit.path.startswith("/permit/"):
            number = int(hit.path.rpartition("/")[2])
            facts = f"<dl><dt>Street<dd>Lane {number * 7}<dt>Officer<dd>Clerk {number % 4}</dl>"
            return f"<h1>P-{number:04}</h1>{standing(number)}{facts}"
        if hit.path != "/find":
            return FORM if hit.path == "/" else None
        asked = hit.values()
        page = int(asked.get("page", 1))
        found = [n for n in range(size) if asked.get("q", "").lower() in f"{TRADES[n % 7]} {n}"]
        if not (shown := found[(page - 1) * PAGE : page * PAGE]):
            return f"{FORM}<p>No results found.</p>"
        rows = "".join(f'<tr><td><a href="/permit/{n}">P-{n:04}</a><td>{holder(n, asked)}' for n in shown)
        onward = f'<a rel="next" href="/find?{escape(urlencode(asked | {"page": page + 1}))}">Next</a>'
        table = f"<table><tr><th>Permit<th>Holder{rows}</table>"
        return f"{FORM}<p>{len(found)} results found.</p>{table}{onward * (page * PAGE < len(found))}"

    return site


@pytest.fixture
def server():
    with serve(permits()) as served:
        yield served


@pytest.fixture
def db(tmp_path):
    return tmp_path / "permits.db"


def comparable(records):
    """A record that is met again after it was yielded is seen later than it says."""
    return sorted((record | {"_last_seen": ""} for record in records), key=lambda record: record["Permit_url"])


def assert_is_the_table(streamed, db, size=SIZE):
    assert comparable(streamed) == comparable(open_crawl(db).records())
    assert len(streamed) == size


def assert_was_stopped(db):
    summary = open_crawl(db).summary
    assert (summary["status"], 0 < summary["records"] < SIZE) == ("interrupted", True)


def test_each_record_comes_once_while_the_crawl_goes_on(server, db, caplog):
    streamed = [(record, len(server.hits)) for record in stream(server.url, db=db, **QUICK)]
    assert_is_the_table([record for record, _ in streamed], db)
    assert [hits - streamed[0][1] for _, hits in streamed[::PAGE]] == [0, 0, 0, 0, 1, 2]
    assert caplog.messages == []


def test_the_crawl_waits_for_the_loop_and_leaving_it_leaves_a_store_that_resumes(server, db):
    for _ in stream(server.url, db=db, **QUICK):
        asked = len(server.hits)
        time.sleep(0.3)
        break
    assert len(server.hits) == asked
    assert_was_stopped(db)
    assert_is_the_table(list(stream(server.url, db=db, **QUICK)), db)
    assert sum(hit.target.endswith("q=&page=2") for hit in server.hits) == 1


def test_an_exception_in_the_loop_stops_the_crawl(server, db):
    with pytest.raises(KeyError):
        for record in stream(server.url, db=db, **QUICK):
            record["no such column"]
    assert_was_stopped(db)


@pytest.mark.parametrize("way", ["break", "cancel", "close", "blocking"])
def test_within_a_running_loop_the_store_is_free_as_soon_as_the_loop_is_left(server, db, way):
    async def cancelled():
        async for _ in astream(server.url, db=db, **QUICK):
            asyncio.current_task().cancel()

    async def leave_and_resume():
        if way == "break":
            async for _ in astream(server.url, db=db, **QUICK):
                break
        elif way == "cancel":
            await asyncio.wait([task := asyncio.create_task(cancelled())])
            assert task.cancelled()
        elif way == "close":
            async with aclosing(astream(server.url, db=db, **QUICK)) as records:
                await anext(records)
        else:
            assert len(list(islice(stream(server.url, db=db, **QUICK), 3))) == 3
        assert_was_stopped(db)
        return [record async for record in astream(server.url, db=db, **QUICK)]

    assert_is_the_table(asyncio.run(leave_and_resume()), db)


def test_a_record_comes_with_its_details(db):
    with serve(permits(25)) as server:
        streamed = [(one, len(server.hits)) for one in stream(server.url, db=db, details=True, **QUICK)]
    assert_is_the_table([record for record, _ in streamed], db, 25)
    assert (streamed[0][0]["Street"], streamed[0][1] < streamed[-1][1]) == ("Lane 0", True)


def test_a_detail_that_only_a_late_page_shows_to_be_one_is_in_every_record(db):
    with serve(permits(25, standing=lambda number: f"<p>{'Revoked' if number == 22 else 'In force'}</p>")) as server:
        streamed = list(stream(server.url, db=db, details=True, **QUICK))
    assert_is_the_table(streamed, db, 25)
    assert sum("In force" in record.values() for record in streamed) == 24


def test_a_text_that_is_cut_short_waits_for_a_list_that_shows_it_whole(db):
    def holder(number, asked):
        name = f"{TRADES[number % 7]} {number} of the old market by the river"
        return name if asked.get("q") else f"{name[:24]}…"

    with serve(permits(holder=holder)) as server:
        streamed = list(stream(server.url, db=db, **QUICK))
    assert_is_the_table(streamed, db)
    assert any(record["Holder"].endswith("river") for record in streamed)


def test_several_sites(db):
    with serve(permits(12)) as first, serve(permits(8)) as second:
        streamed = list(stream([first.url, second.url], db=db, **QUICK))
    assert_is_the_table(streamed, db, 20)


def test_a_stream_that_ends_short_gives_what_there_is_and_says_so(server, db, caplog):
    streamed = list(stream(server.url, db=db, max_requests=5, **QUICK))
    assert streamed == list(open_crawl(db).records()) != []
    assert "Stopped at a budget" in caplog.messages[-1]


def test_errors(db):
    with pytest.raises(UsageError, match="--browser"):
        stream("http://site.test/", browser="maybe")
    with pytest.raises(UsageError, match="whole columns"):
        astream("http://site.test/", typed=True)
    with serve(lambda hit: "<p>No form here") as server, pytest.raises(FormdiverError, match="no search form"):
        next(stream(server.url, db=db, **QUICK))


def test_a_script_that_ends_with_a_stream_open_ends(server, db):
    script = f"from formdiver.engine import stream; next(kept := stream({server.url!r}, db={str(db)!r}, **{QUICK}))"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    assert open_crawl(db).summary["reason"] == "stopped by the user"


def test_on_progress_is_told_of_every_page_and_may_stop_the_crawl(server, db):
    def impatient(progress):
        told.append(progress)
        if progress.records >= 40:
            raise TimeoutError

    told = []
    with pytest.raises(TimeoutError):
        crawl(server.url, db=db, on_progress=impatient, **QUICK)
    assert_was_stopped(db)
    crawl(server.url, db=db, on_progress=told.append, **QUICK)
    assert sorted({progress.records for progress in told} - {0}) == [*range(PAGE, SIZE, PAGE), SIZE]
    with pytest.raises(UsageError, match="plain function"):
        crawl(server.url, db=db, on_progress=asyncio.sleep)
