"""Replies that break the rules of HTTP, and that Chromium opens all the same."""

import time
from email.utils import formatdate

import pytest

from fixtures.network import asked, connect, in_turn
from fixtures.server import Raw, Reply, serve
from formdiver.engine.base import limits
from formdiver.engine.base.errors import FetchFailed
from formdiver.forms.model import Request

PAGE = b"<html>ok</html>"
OK, TYPE, LENGTH = b"HTTP/1.1 200 OK\r\n", b"Content-Type: text/html\r\n", b"Content-Length: 15\r\n"
CHUNKED, CHUNKS = b"Transfer-Encoding: chunked\r\n", b"f\r\n" + PAGE + b"\r\n0\r\n\r\n"


def reply(lines=b"", status=OK, framing=LENGTH, body=PAGE, closes=False):
    return Raw([status + lines + TYPE + framing + b"\r\n" + body], closes)


SLOPPY = {
    "space before the colon": reply(framing=b"Content-Length : 15\r\n"),
    "no colon": reply(b"Cache-Control no-cache\r\n"),
    "no name": reply(b": a\r\n"),
    "odd names": reply(b"X Y: a\r\n\xb1\xb1: b\r\n"),
    "a second status line": reply(OK),
    "folded": reply(b"X: a\r\n\tb\r\n"),
    "indented first field": reply(b" X: a\r\n"),
    "control characters": reply(b"X: a\x01\x7fb\r\n"),
    "lone carriage return": reply(b"X: a\rY: b\r\r\n"),
    "many fields": reply(b"X: a\r\n" * 500),
    "line feeds alone": Raw([(OK + TYPE + LENGTH + b"\r\n").replace(b"\r", b"") + PAGE]),
    "length twice": reply(LENGTH),
    "length as a list": reply(framing=b"Content-Length: 15, 15\r\n"),
    "length that is none": reply(framing=b"Content-Length: -1\r\n", closes=True),
    "length beside chunks": reply(CHUNKED, body=CHUNKS),
    "chunked twice": reply(framing=CHUNKED * 2, body=CHUNKS),
    "padded chunk size": reply(framing=CHUNKED, body=CHUNKS.replace(b"f", b"f  ")),
    "chunks with line feeds": reply(framing=CHUNKED, body=CHUNKS.replace(b"\r", b"")),
    "odd extension and trailer": reply(framing=CHUNKED, body=CHUNKS.replace(b"f", b'f ; "')[:-2] + b"a b\r\n\r\n"),
    "chunks claimed by 1.0": reply(CHUNKED, status=b"HTTP/1.0 200 OK\r\n"),
    "unknown coding": reply(b"Transfer-Encoding: binary\r\n"),
    "junk after the body": reply(body=PAGE + b"\r\n<!-- 3 ms -->"),
    "junk after the chunks": reply(framing=CHUNKED, body=CHUNKS + b"junk"),
    "junk before the status": reply(status=b"\r\n" + OK),
    "lower case": reply(status=b"http/1.1 200 ok\r\n"),
    "no reason": reply(status=b"HTTP/1.1  200\r\n"),
    "no code": reply(status=b"HTTP/1.1 OK\r\n"),
    "odd version": reply(status=b"HTTP/2 200 OK\r\n"),
    "interim replies": reply(status=b"HTTP/1.1 103 Early\r\nLink\r\n\r\n" + OK),
    "an earlier type": reply(b"Content-Type: text/plain\r\n"),
    "byte by byte": Raw([bytes([byte]) for byte in reply(b"X\r\n", framing=CHUNKED, body=CHUNKS).pieces[0]]),
}


@pytest.mark.parametrize("name", SLOPPY)
def test_a_sloppy_reply_is_read_and_so_is_the_next(name):
    with serve(lambda hit: SLOPPY[name]) as server, connect(server.url, ignore_robots=True) as client:
        pages = [client.get(), client.get()]
    assert [(page.status, page.content_type, page.body) for page in pages] == [(200, "text/html", PAGE)] * 2
    assert len(server.hits) == 2


@pytest.mark.parametrize(
    "broken",
    [
        reply(b"Content-Length: 9\r\n"),
        reply(b"X: " + b"a" * limits.MAX_HEADER_BYTES + b"\r\n"),
        Raw([b"SSH-2.0-OpenSSH_9.2p1\r\n"]),
    ],
    ids=["two lengths", "endless head", "another protocol"],
)
def test_what_no_browser_opens(broken):
    with (
        serve(lambda hit: broken) as server,
        connect(server.url) as client,
        pytest.raises(FetchFailed, match="not valid HTTP"),
    ):
        client.get()


@pytest.mark.parametrize(
    "unended",
    [reply(framing=b"Content-Length: 99\r\n", closes=True), reply(framing=CHUNKED, body=CHUNKS[:-5], closes=True)],
)
def test_a_page_that_http_does_not_end_is_taken_only_as_a_habit(unended):
    with serve(in_turn(unended, "whole", unended)) as server, connect(server.url) as client:
        assert [client.get().body for _ in range(3)] == [b"whole", PAGE, PAGE]
    assert len(asked(server)) == 2 + 2 + 1


def test_a_reset_does_not_end_a_body():
    site = in_turn(Raw([OK + TYPE + b"\r\n<p>half"], resets=True), "whole")
    with serve(site) as server, connect(server.url) as client:
        assert client.get().body == b"whole"


MOVED = b"HTTP/1.1 302 Found\r\nLocation: /b\r\n"


@pytest.mark.parametrize(
    "moving",
    [
        reply(status=MOVED, framing=b""),
        reply(status=MOVED, framing=b"Content-Length: 99\r\n"),
        reply(b"Content-Encoding: gzip\r\n", MOVED),
        reply(status=MOVED, framing=CHUNKED),
        Raw([MOVED], closes=True),
        reply(b"Refresh: 0; URL='/b'\r\n"),
    ],
)
def test_a_sloppy_redirect_is_followed(moving):
    with serve(lambda hit: "ok" if hit.path == "/b" else moving) as server, connect(server.url) as client:
        assert client.get().body == b"ok"
    assert len(asked(server)) == 2


def test_an_empty_location_leads_nowhere():
    with serve(lambda hit: reply(status=MOVED.replace(b"/b", b""))) as server, connect(server.url) as client:
        assert client.get().body == PAGE


def test_a_garbled_chunk_is_a_passing_fault():
    site = in_turn(reply(framing=CHUNKED, body=b"3\r\nabc\r\nxyz\r\n"), "ok")
    with serve(site) as server, connect(server.url) as client:
        assert client.get().body == b"ok"


@pytest.mark.parametrize("value", [b"K\xf6ln", "北京".encode("gbk"), "北京\uf7f6".encode(), b"\xa0a b\x85"])
@pytest.mark.parametrize("body", [None, b"q=1"])
def test_a_cookie_goes_back_in_its_own_bytes(value, body):
    with serve(lambda hit: reply(b"Set-Cookie: a=" + value + b"\r\n")) as server, connect(server.url) as client:
        client.get()
        client.run(client.send(Request(server.url, "POST" if body else "GET", body)))
    last = server.hits[-1]
    assert (last.headers["cookie"].encode("latin-1"), last.body) == (b"a=" + value, body or b"")


@pytest.mark.parametrize(("days", "lifetime", "sent"), [(-3, 3600, "a=1"), (3, -3600, None), (3, 0, None)])
def test_a_cookie_expires_by_the_servers_clock(days, lifetime, sent):
    date, expires = (formatdate(int(time.time()) + days * 86400 + later, usegmt=True) for later in (0, lifetime))
    site = in_turn(Reply(headers={"Date": date, "Set-Cookie": f"a=1; Expires={expires}"}))
    with serve(site) as server, connect(server.url) as client:
        client.get()
        client.get()
    assert asked(server)[1].headers.get("cookie") == sent
