import json
import multiprocessing
import os
import resource
import signal
import subprocess
import threading
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import pytest

from fixtures.register import Register
from fixtures.server import serve
from formdiver.engine import crawl, open_crawl
from formdiver.engine.store.database import Database

QUICKLY = ("--db", "crawl.db", "--delay", "0", "--browser", "never", "--json")


def table(result):
    return sorted((record["_id"], record["Number"]) for record in result.records())


def crawl_until_commit(fatal, url, options):
    commits = count(1)
    transaction = Database.transaction

    @contextmanager
    def doomed(database, *, writes):
        with transaction(database, writes=writes) as connection:
            yield connection
            if writes and next(commits) == fatal:
                os.kill(os.getpid(), signal.SIGKILL)

    Database.transaction = doomed
    crawl(url, **options)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_kill_at_any_write_loses_and_doubles_nothing(harvest, new_db):
    with serve(Register(size=70, inputs=("shore",), cap=40)) as server:
        unbroken = table(harvest(server))
        for fatal in count(1):
            options = {"db": new_db(), "record": f"{fatal}.warc.gz", "delay": 0, "browser": "never"}
            doomed = multiprocessing.get_context("fork").Process(
                target=crawl_until_commit, args=(fatal, server.url, options)
            )
            doomed.start()
            doomed.join()
            if doomed.exitcode == 0:
                break
            assert doomed.exitcode == -signal.SIGKILL
            resumed = crawl(server.url, **options)
            replayed = crawl(replay=options["record"], db=f"replay-{fatal}.db")
            assert table(resumed) == table(replayed) == unbroken, fatal
            assert resumed.summary["coverage"] == replayed.summary["coverage"] == 1, fatal
    assert fatal > 15


def test_a_full_disk_is_one_line_and_the_same_command_carries_on(formdiver):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    with serve(Register(size=1210)) as server:
        full = formdiver("crawl", server.url, *QUICKLY, "-q", preexec_fn=little_room)
        kept = open_crawl("crawl.db").summary["records"]
        again = formdiver("crawl", server.url, *QUICKLY)
    assert (full.returncode, len(full.stderr.splitlines())) == (1, 1)
    assert "cannot use the store" in full.stderr
    assert 0 < kept < 1210 == json.loads(again.stdout)["records"]


def test_a_running_crawl_can_be_read_but_not_doubled_and_ctrl_c_exports(command, formdiver):
    register, reached, released = Register(size=230), threading.Event(), threading.Event()

    def site(hit):
        if hit.values().get("page") == "4":
            reached.set()
            released.wait(120)
        return register(hit)

    with serve(site) as server:
        words = command("crawl", server.url, *QUICKLY, "-o", "out.jsonl")
        with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as running:
            assert reached.wait(120)
            second, during = formdiver("crawl", server.url, *QUICKLY), open_crawl("crawl.db")
            assert (second.returncode, "another crawl is using" in second.stderr) == (1, True)
            assert (during.summary["status"], during.export("during.csv")) == ("running", 60)
            running.send_signal(signal.SIGINT)
            summary, said = running.communicate(timeout=60)
        released.set()
        assert (running.returncode, json.loads(summary)["status"]) == (130, "interrupted")
        assert "same command" in said
        assert len(Path("out.jsonl").read_text().splitlines()) == 60
        assert json.loads(formdiver("crawl", server.url, *QUICKLY).stdout)["records"] == 230
