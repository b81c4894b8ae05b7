import gzip
import hashlib
import random
import socket
import threading
import zlib

import brotli
import pytest

from fixtures.network import CUT, asked, connect, in_turn, redirect, reset
from fixtures.server import Reply, serve
from formdiver.engine.base import limits
from formdiver.engine.base.errors import BudgetSpent, FetchFailed
from formdiver.engine.fetch.budget import Budget
from formdiver.engine.fetch.retries import Flakiness
from formdiver.forms.model import Request

FORM = (("Content-Type", "application/x-www-form-urlencoded"),)


@pytest.mark.parametrize("target", ["s?q=%b1%B1%be%A9+a*&x=%7E%2f|[]", "s?", "b;c=1?x=?y", "/twice//s"])
def test_the_address_is_sent_as_it_stands(target):
    with serve(lambda hit: "ok") as server, connect(server.url) as client:
        client.get(f"p/{target}#fragment")
    assert asked(server)[0].target == f"/p/{target}"


def test_a_typed_address_is_sent_as_a_browser_sends_it():
    with serve(lambda hit: "ok") as server, connect(server.url) as client:
        client.get('a/../{s}?q="a b"')
    assert asked(server)[0].target == "/%7Bs%7D?q=%22a%20b%22"


def test_a_post_is_sent_as_it_stands_under_our_own_name():
    with serve(lambda hit: "ok") as server, connect(server.url, contact="me@example.org") as client:
        request = Request(server.url, "POST", b"q=%b1\xff", FORM)
        page = client.run(client.send(request))
    assert (page.request, page.status, page.body) == (request, 200, b"ok")
    assert (server.hits[-1].body, server.hits[-1].headers["content-type"]) == (request.body, FORM[0][1])
    assert {hit.headers["user-agent"] for hit in server.hits} == {client.user_agent}
    assert client.user_agent.startswith("formdiver/") and client.user_agent.endswith(" (+me@example.org)")


@pytest.mark.parametrize(("status", "method"), [(301, "GET"), (302, "GET"), (303, "GET"), (307, "POST"), (308, "POST")])
def test_a_redirected_post(status, method):
    with serve(in_turn(redirect("/b", status), "ok")) as server, connect(server.url) as client:
        page = client.run(client.send(Request(server.url, "POST", b"q=1", FORM)))
    last = server.hits[-1]
    assert (page.url, last.method, client.gate.budget.requests) == (server.url + "b", method, 2)
    assert (last.body, "content-type" in last.headers) == ((b"q=1", True) if method == "POST" else (b"", False))


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_raw_bytes_in_a_location_are_kept(encoding):
    word = "北京".encode(encoding)
    site = in_turn(redirect("/r?q=a " + word.decode("latin-1")), "ok")
    with serve(site) as server, connect(server.url) as client:
        client.get()
    assert server.hits[-1].values(encoding) == {"q": "a 北京"}


@pytest.mark.parametrize(
    ("location", "target"),
    [("\\b\\c", "b/c#/form"), ("/a/%2e%2E/b?x=\\#top", "b?x=\\#top"), ("http:b//c?", "a/b//c?#/form")],
)
def test_a_location_is_read_as_a_browser_reads_it(location, target):
    with serve(in_turn(redirect(location), "ok")) as server, connect(server.url) as client:
        assert client.get("a/s#/form").url == server.url + target
    assert server.hits[-1].target == "/" + target.partition("#")[0]


def test_another_origin_learns_only_the_referrers_origin():
    with serve(lambda hit: "ok") as server, connect(server.url) as client:
        for referrer in (f"{server.url}a?key=1", "http://site.test/a?key=1", "https://site.test/a"):
            client.run(client.send(Request(server.url, headers=(("Referer", referrer),))))
    assert [hit.headers.get("referer") for hit in asked(server)] == [f"{server.url}a?key=1", "http://site.test/", None]


@pytest.mark.parametrize(("first", "statuses"), [("needy", [200, 200]), ("plain", [200, 500])])
def test_a_language_is_named_only_to_a_site_whose_first_page_needs_one(first, statuses):
    def site(hit):
        return "ok" if hit.path == "/plain" or "accept-language" in hit.headers else Reply("", 500)

    with serve(site) as server, connect(server.url) as client:
        assert [client.get(path).status for path in (first, "needy")] == statuses


def test_a_redirect_to_itself_that_sets_a_cookie_is_no_loop():
    def site(hit):
        return "ok" if hit.cookie("seen") else redirect("/", **{"Set-Cookie": "seen=1"})

    with serve(site) as server, connect(server.url) as client:
        assert client.get().body == b"ok"
    assert len(asked(server)) == 2


@pytest.mark.parametrize("fault", [Reply("", 500), Reply("", 502), Reply("", 503), reset, CUT, redirect("/")])
def test_passing_faults_are_retried_and_counted(fault):
    with serve(in_turn(fault, fault, "ok")) as server, connect(server.url) as client:
        assert client.get().body == b"ok"
    assert client.gate.budget.requests == len(asked(server)) == 3


def test_a_stall_is_retried(monkeypatch):
    monkeypatch.setattr(limits, "MIN_SILENCE_SECONDS", 0.1)
    over = threading.Event()
    with serve(in_turn(lambda hit: over.wait(60) and "late", "ok")) as server, connect(server.url) as client:
        assert client.get().body == b"ok"
        over.set()


def test_a_retry_goes_on_from_the_hop_that_failed():
    with serve(in_turn(redirect("/results"), Reply("", 500), "ok")) as server, connect(server.url) as client:
        client.run(client.send(Request(server.url, "POST", b"q=1", FORM)))
    assert [hit.method for hit in asked(server)] == ["POST", "GET", "GET"]


def test_a_query_that_always_breaks_the_server_is_a_cheap_page():
    with (
        serve(lambda hit: Reply("broken", 500) if hit.path == "/bad" else "ok") as server,
        connect(server.url) as client,
    ):
        assert client.get("bad").status == 500
        for _ in range(50):
            client.get()
        assert client.get("bad").body == b"broken"
    assert sum(hit.path == "/bad" for hit in server.hits) == 4 + 3


@pytest.mark.parametrize("causes", [[500], [500, 503, "reset", "cut", "stall"]])
def test_one_failure_in_ten_practically_never_loses_a_request(causes):
    chance, host, lost = random.Random(1), Flakiness(), 0
    for _ in range(50_000):
        run = []
        while chance.random() < 0.1:
            run.append(chance.choice(causes))
            lost += host.is_lasting(run)
        host.succeeded_after(run)
    assert lost == 0


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (reset, "closed with no answer"),
        (CUT, "cut short"),
        (redirect("/"), "without end"),
        (Reply(b"not gzip", headers={"Content-Encoding": "gzip"}), "garbled|not valid HTTP"),
        (Reply(gzip.compress(random.Random(1).randbytes(9000))[:4000], headers={"Content-Encoding": "gzip"}), "cut"),
        (Reply(brotli.compress(random.Random(1).randbytes(900))[:400], headers={"Content-Encoding": "br"}), "cut"),
        (Reply(b"-", headers={"Content-Encoding": "zstd"}), "zstd"),
        (redirect("http://[bad"), "malformed"),
        (redirect("/x?" + "y" * limits.MAX_URL_LENGTH), "longer than"),
    ],
)
def test_a_lasting_failure_names_its_cause(fault, cause):
    with serve(in_turn(fault)) as server, connect(server.url) as client, pytest.raises(FetchFailed, match=cause):
        client.get()
    assert len(asked(server)) <= 8


def test_an_unreachable_host_is_a_failure_and_not_a_block():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with connect(f"http://127.0.0.1:{closed.getsockname()[1]}/") as client:
            with pytest.raises(FetchFailed, match="unreachable: connection refused"):
                client.get()
            assert client.gate.budget.requests == 0


def test_a_body_is_limited_after_decompression(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BODY_BYTES", 100_000)
    bomb, small = (Reply(gzip.compress(b"0" * size), headers={"Content-Encoding": "gzip"}) for size in (10**7, 100_000))
    with serve(in_turn(bomb, small)) as server, connect(server.url) as client:
        with pytest.raises(FetchFailed, match="larger than the limit"):
            client.get()
        assert len(client.get().body) == 100_000


def test_compressed_bodies_as_servers_really_send_them():
    content, packer = random.Random(1).randbytes(1000) * 2000, zlib.compressobj(wbits=31)
    never_ended = packer.compress(content) + packer.flush(zlib.Z_SYNC_FLUSH)
    sent = [("gzip", never_ended), ("GZIP", gzip.compress(content) + b"\n"), ("deflate", zlib.compress(content))]
    sent.append(("deflate", zlib.compress(content, wbits=-15)))
    sent.append(("gzip", b"\x1f\x8b\x08\0\0\0\0\0" + zlib.compress(content)[:-4]))  # as old PHP sites make it
    sent += [("br", brotli.compress(content, quality=1)), ("deflate, gzip", gzip.compress(zlib.compress(content)))]
    replies = [Reply(body, headers={"Content-Encoding": name}) for name, body in [*sent, ("utf-8", content)]]
    with serve(in_turn(*replies)) as server, connect(server.url) as client:
        assert all(client.get().body == content for _ in replies)
    assert len(asked(server)) == len(replies)


def test_the_budget_holds_in_the_middle_of_a_redirect():
    with serve(in_turn("ok", redirect("/b"))) as server, connect(server.url, budget=Budget(2)) as client:
        client.get()
        with pytest.raises(BudgetSpent, match="2 requests"):
            client.get()
    assert len(asked(server)) == 2


def test_a_wait_that_would_outlast_the_budget_is_not_begun():
    with serve(lambda hit: "ok") as server, connect(server.url, delay=600, budget=Budget(None, 300)) as client:
        client.gate.report(server.url, 200, 0.1)
        with pytest.raises(BudgetSpent, match="300 seconds"):
            client.get()


def test_a_download_appears_whole_or_not_at_all(tmp_path):
    content, path = random.Random(1).randbytes(300_000), tmp_path / "a.pdf"
    packed = Reply(gzip.compress(b"0" * 10**6), headers={"Content-Encoding": "gzip"})
    site = in_turn(redirect("/f"), CUT, Reply(content, content_type="application/pdf"), packed, None)
    with serve(site) as server, connect(server.url) as client:
        saved = client.run(client.download(server.url, path, 300_000))
        for cause in ("larger than the limit", "answers 404"):
            with pytest.raises(FetchFailed, match=cause):
                client.run(client.download(server.url, path, 300_000))
    assert asked(server)[0].headers["referer"] == server.url
    assert (saved.sha256, saved.size) == (hashlib.sha256(content).hexdigest(), 300_000)
    assert (saved.content_type, list(tmp_path.iterdir()), path.read_bytes()) == ("application/pdf", [path], content)
