"""What users hold: the names of their stores, and their records' ids. An id changes only with a wrong result mended."""

import asyncio
import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from fixtures.captures.record import CRAWLS, FOLDER
from fixtures.notes import CHINESE, Notes
from fixtures.server import serve
from formdiver.engine import crawl, open_crawl
from formdiver.engine.jobs.job import prepare
from formdiver.engine.jobs.refresh import prepare_refresh
from formdiver.engine.runner import run_job
from formdiver.engine.runs.progress import Watcher

IDS = json.loads((FOLDER / "ids.json").read_text())
NAMING_COLUMNS = {"pebbles": "Number", "wells": "Well", "notes-zh": "title", "boats": "Name"}
STORES = sorted(FOLDER.parent.glob("stores/*.db.gz"))
FORM = "https://example.org/search"


@pytest.mark.parametrize(
    ("urls", "options", "name"),
    [
        ([FORM], {}, "example.org-cc60c1.db"),
        ([FORM], {"delay": 0, "details": True, "max_requests": 5, "seed": "oak"}, "example.org-cc60c1.db"),
        ([FORM], {"set": {"Town": "杭州"}}, "example.org-bdc258.db"),
        ([FORM], {"key": "Number"}, "example.org-ead432.db"),
        ([FORM], {"selector": "tr.hit"}, "example.org-3dbe91.db"),
        ([FORM, "https://example.com/"], {}, "example.org-2169b5.db"),
        (["http://例子.example:8080/查询"], {}, "xn--fsqu00a.example-7df448.db"),
        ([], {"replay": FOLDER / "pebbles.warc.gz"}, "pebbles-3c0ed4.db"),
    ],
)
def test_a_command_finds_the_store_that_it_made(urls, options, name):
    assert prepare(urls, options).db.path == Path(name)


def ids_of(result, column="title"):
    return {record[column]: record["_id"] for record in result.records()}


@pytest.mark.parametrize("name", CRAWLS)
def test_a_capture_gives_the_same_ids(name):
    assert ids_of(crawl(replay=FOLDER / f"{name}.warc.gz"), NAMING_COLUMNS[name]) == IDS[name]


@pytest.fixture(params=STORES, ids=lambda path: path.name)
def kept(request):
    """A released store, as if it had been crawled from the site that is served here. Gives the site and its address."""
    Path("kept.db").write_bytes(gzip.decompress(request.param.read_bytes()))
    with serve(site := Notes(CHINESE)) as server:
        with closing(sqlite3.connect("kept.db")) as store, store:
            (old,) = store.execute("SELECT url FROM search").fetchone()
            store.execute("UPDATE search SET url = ?, asked = json_set(asked, '$.replay', json('false'))", [server.url])
            store.execute("UPDATE run SET settings = json_set(settings, '$.replay', json('false'))")
            moved = "url = replace(url, ?1, ?2)"
            store.execute(f"UPDATE page SET {moved}, reply = replace(reply, ?1, ?2)", [old, server.url])
            store.execute(f"UPDATE record SET {moved}", [old, server.url])
        yield site, server.url


def test_a_released_store_resumes_with_its_ids(kept):
    with closing(sqlite3.connect("kept.db")) as store, store:
        store.execute("DELETE FROM record WHERE first_page_id > 20")
        store.execute("UPDATE record SET last_page_id = first_page_id")
        store.execute("DELETE FROM page WHERE id > 20")
        (left,) = store.execute("SELECT count(*) FROM record").fetchone()
    assert 0 < left < len(IDS["notes-zh"])
    assert ids_of(crawl(kept[1], db="kept.db", seed=CHINESE[0], delay=0, browser="never")) == IDS["notes-zh"]


def test_a_released_store_refreshes_with_its_ids(kept):
    kept[0].notes["n102"] = CHINESE[:3]
    asyncio.run(run_job(prepare_refresh("kept.db", {"delay": 0, "browser": "never"}, True, None, None), Watcher()))
    result = open_crawl("kept.db")
    assert [result.summary[name] for name in ("added", "changed", "removed", "not_seen")] == [1, 0, 0, 0]
    assert ids_of(result).items() > IDS["notes-zh"].items()
