import asyncio
from itertools import count
from pathlib import Path

import pytest

from fixtures.register import Register
from fixtures.server import Reply, serve
from formdiver.engine.crawling.verify import verify


def counted(server):
    return sum(hit.path != "/robots.txt" for hit in server.hits)


def test_every_request_of_a_resumed_crawl_has_one_purpose(harvest):
    site, turns = Register(size=45, inputs=("name",), per_page=10), count(1)

    def flaky(hit):
        return Reply("busy", 502) if hit.path == "/find" and next(turns) == 2 else site(hit)

    with serve(flaky) as server:
        first = harvest(server, max_requests=4).summary
        assert sum(first["requests_by_purpose"].values()) == first["requests"] == 4
        crawl = harvest(server)
        summary, requests = crawl.summary, counted(server)
        asyncio.run(verify("crawl.db", {"delay": 0, "browser": "never"}, 2, print))
    spent = summary["requests_by_purpose"]
    assert sum(spent.values()) == summary["requests"] == requests
    assert (spent["harvest"], summary["requests_floor"], spent["waste"]) == (5, 5, 2)  # a retry, and the way back
    assert spent["learning"] >= 2 and summary["browser_searches"] == 0
    assert summary["robots_requests"] == 2
    checks = len(server.hits) - requests - 2
    for language, words in ("en", ("Retries: 1", f"took {checks} further")), ("zh", ("重试：1", f"发出了 {checks} 次")):
        crawl.report("report.html", lang=language)
        assert all(one in Path("report.html").read_text(encoding="utf-8") for one in words)


@pytest.mark.parametrize("has_session", [False, True])
def test_a_search_goes_straight_to_the_address_that_the_site_tidies_it_into(harvest, has_session):
    site = Register(size=45, inputs=("name",))

    def tidying(hit):
        if hit.path == "/":
            form = site(hit).replace("<button>", '<input type="hidden" name="skin" value=""><button>')
            return Reply(form, headers={"Set-Cookie": "visit=1"} if has_session else {})
        return (
            Reply("", 302, headers={"Location": hit.target.replace("&skin=", "")})
            if "skin" in hit.target
            else site(hit)
        )

    with serve(tidying) as server:
        assert harvest(server, concurrency=1).summary["coverage"] == 1
    searches = [hit for hit in server.hits if hit.path == "/find" and "page" not in hit.values()]
    redirected = sum("skin" in hit.target for hit in searches)
    assert len(searches) > 8
    assert redirected == (len(searches) / 2 if has_session else 2)
