"""`--scheduler`: a cluster that somebody else runs, whose workers come and go and outlive a client."""

import socket
import threading

import pytest
from distributed import Client, LocalCluster

from fixtures.fleet import Holding, numbers, registers, serve_all
from fixtures.register import Register
from formdiver.engine import FormdiverError, UsageError, crawl, open_crawl
from formdiver.engine.base.urls import host_in
from formdiver.engine.cluster import master, worker
from formdiver.engine.cluster.ring import Ring

DELAY = 0.1


@pytest.fixture
def cluster():
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=1, processes=True, silence_logs=60, **loopback) as cluster:
        yield cluster


def hosts_by_worker(cluster):
    def warm():
        return [host for run in worker._worker_runs.values() for host, one in list(run._warm.items()) if one.stretches]

    with Client(cluster, set_as_default=False) as client:
        names = {address: str(one["name"]) for address, one in client.scheduler_info(-1)["workers"].items()}
        return {host: names[address] for address, hosts in client.run(warm).items() for host in hosts}


@pytest.mark.parametrize("new_db", ["sqlite"], indirect=True)
def test_the_workers_of_a_killed_client_stop_and_one_process_can_go_on(cluster, db, running, eventually):
    first, *others = registers(6)
    with serve_all([slow := Holding(first), *others]) as fleet:
        flags = ("--db", db, "--scheduler", cluster.scheduler_address, "--delay", DELAY, "--browser", "never")
        with running("crawl", *fleet.urls, *flags):
            assert slow.reached.wait(120)
        result = crawl(fleet.urls, db=db, delay=DELAY, browser="never")
        slow.released.set()
    assert numbers(result) == fleet.truth()
    eventually(lambda: not hosts_by_worker(cluster))


@pytest.mark.parametrize("new_db", ["postgresql"], indirect=True)
def test_a_worker_that_joins_is_given_its_arc_and_no_other_host_moves(cluster, db, eventually, monkeypatch):
    monkeypatch.setattr(master, "STRETCH", 0.5)
    is_hurried = threading.Event()

    class Endless(Register):
        def __call__(self, hit):
            is_hurried.wait(2)
            return super().__call__(hit)

    with serve_all([Endless(size=65, per_page=3, inputs=("shore",), seed=seed) for seed in range(12)]) as fleet:
        options = {"db": db, "scheduler": cluster.scheduler_address, "delay": 0.02, "browser": "never"}
        (crawling := threading.Thread(target=crawl, args=[fleet.urls], kwargs=options)).start()
        try:
            eventually(lambda: all(server.hits for server in fleet))
            cluster.scale(2)
            ring = Ring("01")
            owners = {host: ring.owner(host) for host in map(host_in, fleet.urls)}
            arc = {host for host, owner in owners.items() if owner == "1"}
            moved = set()
            eventually(
                lambda: (
                    moved.update(host for host, name in hosts_by_worker(cluster).items() if name == "1")
                    or len(moved) >= min(len(arc), 6)
                )  # an even share
            )
        finally:
            is_hurried.set()
            crawling.join()
    assert (numbers(open_crawl(db)), fleet.shortest_rest() >= 0.02) == (fleet.truth(), True)
    assert moved <= arc
    begun = {host_in(server.url): sum(hit.path == "/" for hit in server.hits) for server in fleet}
    assert all(begun[host] == 1 for host, owner in owners.items() if owner == "0")


def test_a_scheduler_that_cannot_be_reached(monkeypatch):
    monkeypatch.setattr("formdiver.engine.cluster.dask_client.CONNECT_SECONDS", 0.5)
    with serve_all(registers(1)) as fleet, socket.socket() as unlistening:
        unlistening.bind(("127.0.0.1", 0))
        with pytest.raises(FormdiverError, match="cannot reach the Dask scheduler"):
            crawl(fleet.urls, scheduler=f"tcp://127.0.0.1:{unlistening.getsockname()[1]}")
        with pytest.raises(UsageError, match="takes an address"):
            crawl(fleet.urls, scheduler="http://127.0.0.1:x")
    assert fleet[0].hits == []


def test_a_scheduler_that_never_answers(monkeypatch):
    monkeypatch.setattr("formdiver.engine.cluster.dask_client.CONNECT_SECONDS", 0.5)
    with (
        serve_all(registers(1)) as fleet,
        socket.create_server(("127.0.0.1", 0), backlog=0) as busy,
        socket.create_connection(busy.getsockname()),  # fills the backlog, so later connections get no reply
        pytest.raises(FormdiverError, match=r"cannot reach the Dask scheduler at .*: Timed out"),
    ):
        crawl(fleet.urls, scheduler=f"tcp://127.0.0.1:{busy.getsockname()[1]}")
