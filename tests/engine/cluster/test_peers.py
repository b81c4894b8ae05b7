import json
import signal
from contextlib import ExitStack

import pytest

from fixtures.edits import edit
from fixtures.fleet import Holding, numbers, registers, serve_all
from fixtures.linked_sites import RINGS, linked_portals
from formdiver.engine import FormdiverError, UsageError, crawl, open_crawl
from formdiver.engine.base.urls import host_in
from formdiver.engine.cluster import peers
from formdiver.engine.cluster.ring import Ring

DELAY = 0.1
POLITELY = ("--delay", DELAY, "--browser", "never", "--json")


@pytest.fixture
def start(running):
    """Starts a command once for each peer. A peer gives its name as its contact, so the sites' logs show it."""
    with ExitStack() as stack:
        yield lambda names, *words: {
            name: stack.enter_context(running(*words, "--peer", name, "--peers", ",".join(names), "--contact", name))
            for name in names
        }


def visitors(server):
    return list(dict.fromkeys(hit.headers["user-agent"].partition("+")[2][:-1] for hit in server.hits))


def summaries(processes):
    said = [process.communicate(timeout=120) for process in processes]
    assert [process.returncode for process in processes] == [0] * len(said), said
    return [json.loads(summary) for summary, _ in said]


@pytest.mark.parametrize("new_db", ["postgresql"], indirect=True)
def test_each_takes_its_arc_and_a_dead_one_s_hosts_are_taken_over(db, start):
    first, *others = registers(10)
    with serve_all([slow := Holding(first), *others]) as fleet:
        started = start("abc", "crawl", *fleet.urls, "--db", db, *POLITELY)
        assert slow.reached.wait(120)
        started.pop(dead := visitors(fleet[0])[-1]).kill()
        slow.released.set()
        assert [(one["status"], one["coverage"]) for one in summaries(started.values())] == [("finished", 1)] * 2
    assert (numbers(open_crawl(db)), fleet.shortest_rest() >= DELAY) == (fleet.truth(), True)
    assert visitors(fleet[0])[-1] in started
    whole = Ring("abc")
    assert all(visitors(one)[-1] == owner for one in fleet if (owner := whole.owner(host_in(one.url))) != dead)


@pytest.mark.parametrize("new_db", ["sqlite"], indirect=True)
def test_links_are_handed_on_to_the_peer_that_has_their_host(db, start):
    with linked_portals(6) as fleet:
        words = ("discover", fleet.urls[0], "--topic", "birds", "--harvest", "--db", db, *POLITELY)
        one, other = summaries(start("ab", *words).values())
        owners, reads = (
            [visitors(server)[-1] for server in fleet],
            [[hit.path for hit in server.hits] for server in fleet],
        )
        fleet[4].site.news = "Owls are ringed too now."
        refreshed = summaries(start("ab", "refresh", db, "--all", *POLITELY).values())
    assert one["records"] == other["records"] == 6 * len(RINGS)
    assert [(one["refresh"]["number"], one["changed"]) for one in refreshed] == [(1, 1)] * 2
    assert owners == [Ring("ab").owner(host_in(url)) for url in fleet.urls]
    assert [paths.count("/buses") for paths in reads] == [1] * 6
    assert fleet.shortest_rest() >= DELAY


@pytest.mark.parametrize("new_db", ["postgresql"], indirect=True)
def test_peers_share_one_refresh(db, start):
    with serve_all(registers(8)) as fleet:
        crawl(fleet.urls, db=db, delay=0, browser="never")
        for server in fleet:
            edit(server.site, added=1, changed=1)
        found = summaries(start("ab", "refresh", db, "--all", *POLITELY).values())
    assert [(one["refresh"]["number"], one["added"], one["changed"]) for one in found] == [(1, 8, 8)] * 2


def test_the_hosts_of_a_peer_that_never_comes_are_not_left(monkeypatch):
    monkeypatch.setattr(peers, "LATENESS", 0.5)
    with serve_all(registers(8)) as fleet:
        assert numbers(crawl(fleet.urls, peer="a", peers=["a", "b"], delay=0, browser="never")) == fleet.truth()


def as_in_the_background():
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def test_a_namesake_another_job_and_a_lone_crawl_are_refused(db, running):
    with serve_all([slow := Holding(registers(1)[0])]) as fleet:
        name = Ring("ab").owner(host_in(fleet.urls[0]))
        with running(
            "crawl",
            *fleet.urls,
            "--db",
            db,
            "--peer",
            name,
            "--peers",
            "a,b",
            *POLITELY,
            preexec_fn=as_in_the_background,
        ) as first:
            assert slow.reached.wait(120)
            with pytest.raises(FormdiverError, match="running already"):
                crawl(fleet.urls, db=db, peer=name, peers="a,b")
            with pytest.raises(UsageError, match="other addresses"):
                crawl(f"{fleet.urls[0]}other", db=db, peer="ab".replace(name, ""), peers="a,b")
            with pytest.raises(UsageError, match="other budgets"):
                crawl(fleet.urls, db=db, peer="ab".replace(name, ""), peers="a,b", max_time=60)
            with pytest.raises(FormdiverError, match="another crawl"):
                crawl(fleet.urls, db=db)
            assert open_crawl(db).summary["status"] == "running"
            first.terminate()
            assert (first.wait(60), open_crawl(db).summary["reason"]) == (130, "stopped by the user")
        slow.released.set()
