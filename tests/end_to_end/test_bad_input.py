import socket
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from fixtures.register import Register
from fixtures.server import serve
from formdiver.engine import FormdiverError, crawl

PAGES = {
    "/prose": "<h1>About us</h1><p>Nothing to search here.</p>",
    "/login": '<form method="post"><input name="user"><input type="password" name="pass"><button>Log in</button>',
}


@pytest.fixture
def server():
    register = Register(size=45)
    with serve(lambda hit: PAGES.get(hit.path) or register(hit)) as server:
        yield server


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize(
    ("path", "options", "status", "said"),
    [
        ("prose", {}, 1, "no search form"),
        ("login", {}, 1, "login"),
        ("login", {"form": 0}, 2, "never submitted"),
        ("absent", {}, 1, "404"),
        ("", {"seeds": "absent.txt"}, 2, "absent.txt"),
        ("", {"lvs": "absent.csv"}, 2, "absent.csv"),
        ("", {"recipe": "kept.csv"}, 2, "recipe"),
        ("", {"out": "records.doc"}, 2, "records.doc"),
        ("", {"db": "kept.csv", "out": None}, 1, "not a formdiver store"),
        ("", {"db": "kept.csv"}, 2, "named twice"),
        ("", {"db": "absent/crawl.db"}, 2, "folder"),
        ("", {"db": "mysql://localhost/crawl"}, 2, "SQLite"),
        ("", {"sites": "absent.txt"}, 2, "absent.txt"),
        ("", {"sites": "kept.csv", "out": None}, 2, "holds no address"),
        ("", {"per_site": True, "out": None}, 2, "needs a name"),
        ("", {"workers": 0}, 2, "1 or more"),
        ("", {"workers": 100_000}, 2, "at most"),
        ("", {"workers": 2, "scheduler": "tcp://127.0.0.1:1"}, 2, "only one of"),
        ("", {"workers": 2, "record": "new.warc.gz"}, 2, "--record"),
        ("", {"peer": "a"}, 2, "--peers"),
        ("", {"peer": "c", "peers": "a,b"}, 2, "--peers"),
        ("", {"record": "kept.csv", "out": None}, 2, "kept.csv"),
        ("", {"set": ["Weight=3"]}, 2, "no input 'Weight'"),
        ("", {"set": ["Colour=Mauve"]}, 2, "'Amber'"),
        ("", {"set": ["Colour"]}, 2, "LABEL=VALUE"),
        ("", {"form": 3}, 2, "no form 3"),
        ("", {"selector": "tr["}, 2, "not a valid selector"),
        ("", {"encoding": "klingon"}, 2, "not an encoding"),
        ("", {"max_time": "soon"}, 2, "duration"),
        ("", {"max_requests": 0}, 2, "1 or more"),
    ],
)
def test_bad_input_is_one_line_and_touches_no_file(server, path, options, status, said):
    Path("kept.csv").write_text("an earlier export")
    before = files()
    with pytest.raises(FormdiverError) as refusal:
        crawl(server.url + path, **{"out": "kept.csv", "delay": 0, "browser": "never"} | options)
    assert (refusal.value.exit_status, said in str(refusal.value), "\n" in str(refusal.value)) == (status, True, False)
    assert files() == before
    assert all(hit.method == "GET" for hit in server.hits)


@pytest.mark.parametrize("browser", ["auto", "never"])
def test_an_unreachable_host_on_the_command_line(formdiver, browser):
    with socket.socket() as unlistening:
        unlistening.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unlistening.getsockname()[1]}/"
        done = formdiver("crawl", url, "-o", "out.csv", "--delay", "0", "--browser", browser)
    assert (done.returncode, len(done.stderr.splitlines()), files()) == (1, 1, {})


def test_a_malformed_address_on_the_command_line(formdiver):
    done = formdiver("crawl", "ht!tp://[")
    assert (done.returncode, len(done.stderr.splitlines()), files()) == (2, 1, {})


def test_somebody_elses_database_and_a_newer_store_are_left_untouched(server, harvest):
    harvest(server, db="newer.db")
    for name, change in (
        ("other.db", "CREATE TABLE page (x)"),
        ("newer.db", "UPDATE alembic_version SET version_num = '9999'"),
    ):
        with closing(sqlite3.connect(name)) as database, database:
            database.execute(change)
    before = files()
    for name, said in (("other.db", "not a formdiver store"), ("newer.db", "newer formdiver")):
        with pytest.raises(FormdiverError, match=said):
            harvest(server, db=name)
    assert files() == before


def test_a_store_is_not_resumed_with_other_corrections(server, harvest):
    harvest(server, set={"Colour": "Rose"})
    with pytest.raises(FormdiverError, match=r"other settings \(key\)"):
        harvest(server, set={"Colour": "Black"}, key="Number")
