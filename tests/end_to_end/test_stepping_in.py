import gzip
import json
import shlex
import socket
from pathlib import Path
from urllib.request import urlopen

import pytest

from fixtures.register import Register
from fixtures.server import Reply, serve
from fixtures.walls import CHECK, SIGN_IN, Walled
from formdiver.engine.fetch.browser.launch import find_browser
from formdiver.forms.parser import Document
from formdiver.forms.response import is_past_wall


@pytest.fixture(autouse=True)
def close_window(tmp_path, monkeypatch):
    """The windows need no screen, and can be closed from outside."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    program, remote = tmp_path / "browser", f"http://127.0.0.1:{port}/json"
    browser = shlex.quote(find_browser(headed=True))
    program.write_text(f'#!/bin/sh\nexec {browser} --headless --remote-debugging-port={port} "$@"')
    program.chmod(0o755)
    monkeypatch.setenv("FORMDIVER_BROWSER", str(program))

    def close():
        with urlopen(remote) as targets:
            window = next(target for target in json.load(targets) if target["type"] == "page")
        urlopen(f"{remote}/close/{window['id']}").close()

    return close


def test_a_sign_in_of_two_stages_lets_the_crawl_in_and_is_not_recorded(harvest):
    site = Walled(Register(size=25), SIGN_IN)
    with serve(site) as server:
        summary = harvest(server, headed=True, browser="auto", record="c.warc.gz").summary
    assert (summary["status"], summary["records"], summary["coverage_basis"]) == ("finished", 25, "proved")
    assert site.passes == 1
    assert b"password=" not in gzip.decompress(Path("c.warc.gz").read_bytes())


@pytest.mark.parametrize("status", [200, 403])
def test_a_verification_in_the_middle_loses_no_record(harvest, status):
    site = Walled(Register(size=90), CHECK, status=status, free_searches=3)
    with serve(site) as server:
        summary = harvest(server, headed=True).summary
    assert (summary["status"], summary["records"], summary["gaps"], site.passes) == ("finished", 90, [], 1)


def test_the_window_sends_the_users_headers_to_their_site_alone(harvest):
    with serve(lambda _: "") as other:
        site = Walled(Register(size=25), f'<img src="/moved">{CHECK}')
        moved = Reply("", 302, headers={"Location": other.url})
        with serve(lambda hit: moved if hit.path == "/moved" else site(hit)) as server:
            assert harvest(server, headed=True, header=["X-Key: 7"]).summary["records"] == 25
    assert {hit.headers.get("x-key") for hit in server.hits if hit.path in ("/picture", "/pass")} == {"7"}
    assert {hit.headers.get("x-key") for hit in other.hits} == {None}


def test_a_wall_that_stays_waits_for_the_person_as_long_as_the_budget_allows(harvest):
    site = Walled(Register(size=25), CHECK.replace('action="/pass"', 'action="/"'))
    with serve(site) as server:
        summary = harvest(server, headed=True, max_time=2).summary
    assert (summary["status"], summary["records"]) == ("budget", 0)


def test_a_person_whose_pass_is_no_good_closes_the_window_and_the_crawl_is_blocked(harvest, close_window):
    site = Walled(Register(size=25), CHECK, searches=0)
    with serve(lambda hit: close_window() if hit.path == "/picture" and site.passes else site(hit)) as server:
        summary = harvest(server, headed=True, max_time=60).summary
    assert (summary["status"], site.passes) == ("blocked", 1)
    assert sum(hit.path == "/picture" for hit in server.hits) == 2


def test_without_a_window_nobody_is_waited_for(harvest):
    site = Walled(Register(size=25), CHECK)
    with serve(site) as server:
        assert (harvest(server).summary["status"], site.passes) == ("blocked", 0)


@pytest.mark.parametrize(
    ("html", "status", "is_past"),
    [
        (CHECK, 200, False),
        (SIGN_IN, 200, False),
        ("<title>安全验证</title><p>请拖动滑块完成验证</p>", 200, False),
        ('<p>Your code</p><form method="post"><input name="otp"><button>Go on</button></form>', 200, False),
        ("<p>Forbidden</p>", 403, False),
        ("<div id=app></div>", 200, False),
        ("<p>Welcome back.</p>", 200, True),
        ('<form><input name="q"><button>Search</button></form>', 200, True),
    ],
)
def test_which_pages_show_that_the_person_is_through(html, status, is_past):
    assert is_past_wall(Document(html, "http://127.0.0.1/"), status) is is_past
