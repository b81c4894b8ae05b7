import socket
from urllib.parse import urlsplit

import psycopg
import pytest

from fixtures.register import Register
from fixtures.server import serve
from formdiver.engine import FormdiverError, UsageError, crawl, open_crawl
from formdiver.engine.store import Store
from formdiver.engine.store.store_address import store_address

QUICKLY = {"delay": 0, "browser": "never"}


def run(db, statement):
    with psycopg.connect(db, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.description and cursor.fetchall()


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("postgresql://me:secret@db:5432/x", "postgresql://me@db:5432/x"),
        ("postgres://me:se:c?ret@db/x", "postgresql://me@db/x"),
        ("postgresql+psycopg://db/x?password=secret@&sslmode=require", "postgresql://db/x?sslmode=require"),
        ("postgresql://[::1]:5432,db:5433/x", "postgresql://[::1]:5432,db:5433/x"),
        ("postgresql:///x", "postgresql:///x"),
    ],
)
def test_an_address_is_shown_without_its_password(given, shown):
    assert (str(store_address(given)), "secret" in repr(store_address(given))) == (shown, False)


@pytest.mark.parametrize(
    "db",
    [
        *(f"postgresql://me:{password}@127.0.0.1:1/x" for password in ("sec@ret", "sec/ret", "sec%ret", "sec/r?e=t")),
        "postgresql:/me:secret@127.0.0.1:1/x",
        "host=127.0.0.1 password=secret",
    ],
)
def test_a_mistyped_address_is_refused_and_its_password_not_shown(db):
    with pytest.raises(UsageError) as refusal:
        open_crawl(db)
    assert "sec" not in str(refusal.value)


def test_a_server_that_is_down_is_one_line(formdiver):
    with socket.socket() as unlistening:
        unlistening.bind(("127.0.0.1", 0))
        done = formdiver("status", f"postgresql://me:secret@127.0.0.1:{unlistening.getsockname()[1]}/x")
    assert (done.returncode, len(done.stderr.splitlines()), "secret" in done.stderr) == (1, 1, False)


def test_no_command_shows_the_password(new_database, formdiver, tmp_path):
    db = new_database()
    db += "" if urlsplit(db).password else "?password=unused-secret"
    with serve(Register(size=45)) as server:
        done = [formdiver("crawl", server.url, "--db", db, "--delay", 0, "--browser", "never", "--json")]
    done += [formdiver("status", db), formdiver("export", db), formdiver("report", db, "-o", "-")]
    assert [one.returncode for one in done] == [0] * 4
    assert (urlsplit(db).password or "unused-secret") not in "".join(one.stdout + one.stderr for one in done)


def test_other_tables_are_left_alone_and_one_of_our_names_is_refused(new_database):
    beside, taken = new_database(), new_database()
    run(beside, "CREATE TABLE shelves AS SELECT 7")
    run(taken, "CREATE TABLE page (x int)")
    with pytest.raises(FormdiverError, match="holds no crawl"):
        open_crawl(beside)
    with Store(beside, create=True):
        assert run(beside, "SELECT * FROM shelves") == [(7,)]
    with pytest.raises(FormdiverError, match="not a formdiver store"):
        Store(taken, create=True)
    assert run(taken, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'") == [("page",)]


def test_each_schema_is_a_store_with_locks_of_its_own(new_database):
    run(db := new_database(), "CREATE SCHEMA second")
    with Store(db, create=True) as first, first.locks.writing(), serve(Register(size=45)) as server:
        assert crawl(server.url, db=f"{db}?options=-csearch_path%3Dsecond", **QUICKLY).summary["records"] == 45
        assert first.sites() == []


def test_a_database_that_cannot_hold_chinese_is_refused(new_database):
    with pytest.raises(FormdiverError, match="UTF8"):
        Store(new_database("ENCODING LATIN1 LOCALE 'C' TEMPLATE template0"), create=True)


def test_a_lost_connection_is_one_line_and_the_same_command_goes_on(new_database):
    db, register, cuts = new_database(), Register(size=130), ["3"]
    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid != pg_backend_pid()"

    def site(hit):
        if hit.values().get("page") in cuts:
            cuts.clear()
            run(db, f"SELECT pg_terminate_backend(pid, 30000) {others}")
        return register(hit)

    with serve(site) as server:
        with pytest.raises(FormdiverError, match=r"^cannot use the store .*$"):
            crawl(server.url, db=db, **QUICKLY)
        assert open_crawl(db).summary["status"] == "interrupted"
        assert crawl(server.url, db=db, **QUICKLY).summary["records"] == 130
