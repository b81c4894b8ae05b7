import asyncio
import sys
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import aiohttp
import pytest

from benchmarks.trials import contents, crawling, installing, proxy, serving
from benchmarks.trials.first_runs import FirstRuns, OutOfOrderError
from benchmarks.trials.trial import Trial
from fixtures.marks import Truth
from fixtures.server import serve


def test_first_runs_are_recorded_once_and_in_order(tmp_path):
    (tmp_path / "order.txt").write_text("# A remark\nfirst\nsecond\nthird\n")
    record = FirstRuns(tmp_path)
    with pytest.raises(OutOfOrderError, match="next blind trial is first"):
        record.append({"trial": "second"})
    record.append({"trial": "first", "recall": 0.5})
    with pytest.raises(OutOfOrderError):
        record.append({"trial": "first", "recall": 1})
    record.append({"trial": "second", "passed_over": "No package"})
    assert record.entries() == [{"trial": "first", "recall": 0.5}, {"trial": "second", "passed_over": "No package"}]
    assert record.waiting() == ["third"]


def test_the_proxy_tells_pages_from_assets_and_refuses_changes():
    async def ask(site_port):
        port = serving.free_port()
        async with proxy.counting(port, site_port, "POST /delete") as visits, aiohttp.ClientSession() as client:
            for method, path in [("POST", "/search?q=a%2Fb"), ("GET", "/style.css"), ("POST", "/delete/1")]:
                (await client.request(method, f"http://{serving.HOST}:{port}{path}", data=b"page=2")).close()
        return [(visit.status, visit.is_asset, visit.is_unsafe) for visit in visits]

    with serve(lambda hit: "Found") as site:
        assert asyncio.run(ask(site.server_port)) == [(200, False, False), (200, True, False), (403, False, True)]
    assert [hit.path for hit in site.hits] == ["/search", "/style.css"]
    assert site.hits[0].values() == {"q": "a/b", "page": "2"}


def test_a_crawl_is_scored_against_the_truth_and_not_its_own_word(tmp_path, monkeypatch):
    permits = contents.shown(contents.permits(8), "number", "address", "applicant")

    def keep_two_back(hit):
        found = serving.matching(permits[:6], hit.values(), containing=["address"]) if hit.values() else []
        rows = "".join("<tr><td>{number}<td>{address}<td>{applicant}".format(**permit) for permit in found)
        return f"""<form><input type=search name=address><button>Search</button></form>
            <p>{len(found)} results</p><table><tr><th>Number<th>Address<th>Applicant{rows}</table>"""

    with serve(keep_two_back) as server:
        site = SimpleNamespace(
            TRIAL=Trial("A register", "server", "en", seeds=("street",)),
            build=lambda home: None,
            serve=lambda home, port: nullcontext(),
            truth=lambda: Truth(permits, "number", script_requests=1),
        )
        ports = iter([server.server_port, serving.free_port()])
        monkeypatch.setattr(serving, "free_port", lambda: next(ports))
        monkeypatch.setattr(installing, "CACHE", tmp_path)
        monkeypatch.setattr(crawling, "load", lambda name: site)
        command = Path(sys.executable).with_name("formdiver")
        figures = asyncio.run(crawling.crawl("short", command, tmp_path, ["--browser", "never"]))
    assert (figures["recall"], figures["precision"], figures["fields"]) == (0.75, 1, 1)
    assert figures["short"] == ["recall", "claim"]
    assert figures["requests"] == sum(hit.path != "/robots.txt" for hit in server.hits)
