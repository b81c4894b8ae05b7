"""What must hold on SQLite and on PostgreSQL alike."""

import threading
from pathlib import Path

import pytest

import fixtures
from fixtures.linked_sites import page, static
from fixtures.server import serve
from formdiver.engine import FormdiverError, crawl, discover, open_crawl
from formdiver.engine.base.clock import now
from formdiver.engine.store import Store
from formdiver.engine.store.search import enrol, search_at
from formdiver.engine.store.sharing import Counts, SharedPace, add_counts
from formdiver.forms.model import Outcome, Query, Record, Response, Step, Verdict

CAPTURES = sorted(Path(fixtures.__file__).parent.glob("captures/[!f]*.warc.gz"))
AWKWARD = {"nul": "a\0b", "marks": "%s ?1 $1 :name ' \" \\u0000", "字": "𠀀😀", "": " "}


@pytest.fixture
def store(db):
    with Store(db, create=True) as store:
        store.begin_run({"robots_ignored": False})
        yield store


def add(search, *records, query=()):
    outcome = Outcome(Step(Query(query)), Response(Verdict.RESULTS), records, "http://a.example/\0")
    return search.add(outcome, len(records), None, now(), list(records[0].fields), {})


@pytest.mark.parametrize("capture", CAPTURES, ids=lambda path: path.name)
def test_a_replay_gives_what_it_gives_in_a_file_also_a_second_time(capture, new_database, tmp_path):
    db, in_file = new_database(), crawl(replay=capture, db=tmp_path / "file.db")
    for _ in range(2):
        result = crawl(replay=capture, db=db)
        assert list(result.records()) == list(in_file.records()) != []
    assert result.summary["sites"] == in_file.summary["sites"]
    result.report(tmp_path / "report.html")


def test_any_text_is_kept(store, db):
    search = enrol(store, "http://a.example/", {})
    add(search, Record("1", AWKWARD, "http://a.example/%s"), query=(("q", "\0?"),))
    (row,) = open_crawl(db).records()
    assert {name: row[name] for name in AWKWARD} == AWKWARD
    assert [(outcome.step.query.filters, outcome.records[0].fields) for outcome in search.outcomes()] == [
        ((("q", "\0?"),), AWKWARD)
    ]


def test_a_page_is_stored_whole_or_not_at_all(store, db):
    search = enrol(store, "http://a.example/", {})
    with pytest.raises(FormdiverError, match="cannot use the store"):
        add(search, Record("1", {"n": "1"}), Record("2", {"n": "2"}, url=object()))
    add(search, Record("3", {"n": "3"}))
    assert ([row["n"] for row in open_crawl(db).records()], search_at(store, search.url).pages) == (["3"], 1)


def test_a_table_is_of_one_moment_and_holds_up_no_writer(store, db):
    search = enrol(store, "http://a.example/", {})
    add(search, *(Record(str(number), {"n": str(number)}) for number in range(4500)))
    with Store(db) as reader, reader.table() as table:
        add(search, Record("late", {"n": "late"}))
        assert [row["n"] for row in table.rows()] == list(map(str, range(4500)))


def test_counts_pass_32_bits_and_add_up_across_connections(store, db):
    def spend():
        with Store(db) as other:
            other.run_id = store.run_id
            for _ in range(50):
                add_counts(other, Counts(requests=2**30))

    threads = [threading.Thread(target=spend) for _ in range(3)]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, threads))
    assert store.run().requests == 150 * 2**30


def test_stores_that_are_made_at_once_become_one(db):
    def begin():
        with Store(db, create=True) as store:
            store.begin_run({})

    threads = [threading.Thread(target=begin) for _ in range(4)]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, threads))
    with Store(db) as store:
        assert len(store.runs()) == 4


def test_a_lock_has_one_holder_and_ends_with_it(store, db):
    with Store(db) as other:
        assert (other.locks.take("host a"), other.locks.take("host a")) == (True, False)
        assert (store.locks.take("host a"), store.locks.is_held("host a")) == (False, True)
        assert (store.locks.take("host b"), other.locks.take("crowd", is_shared=True)) == (True, True)
        assert (store.locks.is_held("crowd"), store.locks.is_held("crowd", even_shared=True)) == (False, True)
    assert store.locks.take("host a", wait=30)


def test_a_host_s_pace_is_one_for_all_who_share_the_store(store, db):
    with Store(db) as other:
        mine, theirs = SharedPace(store), SharedPace(other)
        assert (mine.inherit("a"), mine.claim("a", 500), theirs.claim("b", 500)) == (0, 0, 0)
        assert 400 < theirs.claim("a", 500) <= 500.01
        assert theirs.inherit("a") == pytest.approx(500, abs=0.01)
        mine.rest("a", 800)
        mine.rest("a", 1)
        assert 700 < theirs.inherit("a") <= 800.01
        store.database.run("UPDATE host SET free_at = free_at - 1000")
        assert theirs.inherit("a") == 0


def test_a_discovery_gives_the_same_tables_as_in_a_file(new_database, tmp_path):
    pages = {"/": page("Birds", ("/a", "birds\0"), "/gone", "http://elsewhere.example/"), "/a": page("鸟 birds", "/")}
    tables = []
    with serve(static(pages)) as server:
        for db in (new_database(), tmp_path / "file.db"):
            found = discover(server.url, topic="birds", db=db, delay=0)
            found.export(tmp_path / "nodes.csv", table="nodes")
            found.export(tmp_path / "web.graphml")
            found.report(tmp_path / "report.html")
            tables.append(
                [found.summary["discovery"], *((tmp_path / name).read_bytes() for name in ("nodes.csv", "web.graphml"))]
            )
    assert tables[0] == tables[1]
