import os
import re
import signal
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

import psycopg
import pytest

from formdiver.engine.base.tuning import tune_collector
from formdiver.engine.cli import main

NO_SERVER = "on PostgreSQL; name a server in FORMDIVER_TEST_POSTGRES, or run .ci/with-postgres make test"
# What `make quick` leaves out: browsers, clusters, whole commands, PostgreSQL and the long simulations.
SLOW = re.compile(
    r"fetch/browser/|cluster/|engine/cli/|engine/refresh/|\[.*postgresql|test_(postgres|estimates|coverage|proof|tactics|shapes|discover)\.py"
    r"|end_to_end/(?!test_(own_pages|pinned|recipes|sources)\.py)"
)
# What only `make long` runs, since CI has 15 minutes.
LONG = re.compile(
    r"test_ranges_hold_the_truth|test_mangled_pages|test_small_budgets_add_up|test_a_worker_that_joins"
    r"|test_twenty_sites.*\[[14]-|test_a_kill_at_any_write.*postgresql|test_links_are_handed_on|hidden_panels-auto"
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if LONG.search(item.nodeid):
            item.add_marker(pytest.mark.long)
        elif not SLOW.search(item.nodeid):
            item.add_marker(pytest.mark.quick)


def pytest_collection_finish():
    tune_collector()


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail if a test is skipped")


def pytest_configure():
    signal.signal(signal.SIGINT, signal.default_int_handler)  # in a background job, commands would inherit it ignored


def skipped(config):
    return config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped", [])


def pytest_terminal_summary(terminalreporter, config):
    for reason, count in Counter(report.longrepr[2] for report in skipped(config)).items():
        terminalreporter.line(f"Skipped {count} tests {reason.removeprefix('Skipped: ')}", yellow=True)


def pytest_sessionfinish(session):
    if session.config.getoption("no_skips") and skipped(session.config):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture
def new_database():
    """Makes empty PostgreSQL databases, and gives their addresses."""
    if not (server := os.environ.get("FORMDIVER_TEST_POSTGRES")):
        pytest.skip(NO_SERVER)
    names = []

    def make(settings=""):
        names.append(f"formdiver_test_{uuid4().hex}")
        with psycopg.connect(server, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {names[-1]} {settings}")
        return urlsplit(server)._replace(path=f"/{names[-1]}").geturl()

    yield make
    with psycopg.connect(server, autocommit=True) as connection:
        for name in names:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgresql"])
def new_db(request, tmp_path):
    """Gives values for --db. A test that uses it runs once on each database."""
    if request.param == "postgresql":
        return request.getfixturevalue("new_database")
    return lambda: str(tmp_path / f"{uuid4().hex}.db")


@pytest.fixture
def db(new_db):
    return new_db()


@pytest.fixture
def command():
    """The words that run formdiver in a process of its own."""
    return lambda *words: [str(Path(sys.executable).with_name("formdiver")), *map(str, words)]


@pytest.fixture
def formdiver(command):
    return lambda *words, **options: subprocess.run(command(*words), capture_output=True, text=True, **options)


@pytest.fixture
def formdiver_here(monkeypatch, capsys):
    """As `formdiver`, but in this process, which spares a second of loading."""
    on_termination = signal.getsignal(signal.SIGTERM)

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["formdiver", *map(str, words)])
        with pytest.raises(SystemExit) as ending:
            main()
        return subprocess.CompletedProcess(words, ending.value.code or 0, *capsys.readouterr())

    yield run
    signal.signal(signal.SIGTERM, on_termination)


@pytest.fixture
def running(command):
    """A context in which a command runs. It is killed at the end, if it has not ended."""

    @contextmanager
    def start(*words, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(command(*words), **pipes, **options) as process:
            try:
                yield process
            finally:
                process.kill()

    return start
