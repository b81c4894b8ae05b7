import asyncio
import threading
import time
from itertools import pairwise

import pytest

from fixtures.network import asked, connect, in_turn, redirect
from fixtures.server import Reply, serve
from formdiver.engine.base import limits
from formdiver.engine.base.errors import Blocked, UsageError
from formdiver.engine.fetch import pace
from formdiver.engine.fetch.pace import Pace, seconds_asked
from formdiver.engine.fetch.politeness import Politeness
from formdiver.engine.fetch.robots import Disallowed, Robots
from formdiver.forms.model import Request

RULES = "\ufeffUser-agent: formdiver\r\nDisallow: /*sort=\r\nDisallow: /private\r\n\r\nUser-agent: *\r\nDisallow: /"


def gaps(hits):
    return [later.at - earlier.at for earlier, later in pairwise(hits)]


def with_robots(*replies):
    robots = in_turn(*replies)
    return serve(lambda hit: robots(hit) if "robots" in hit.path else "ok", robots=None)


def together(client, url, count):
    async def send_all():
        return await asyncio.gather(*(client.send(Request(f"{url}{number}")) for number in range(count)))

    return client.run(send_all())


def test_robots_rules_bind_queries_and_hops_and_cost_no_budget():
    with serve(in_turn("ok", redirect("/private/x")), RULES) as server, connect(server.url) as client:
        client.get("s?q=a")
        for path in ("s?q=a&sort=b", "moved"):
            with pytest.raises(Disallowed, match="--ignore-robots"):
                client.get(path)
    assert [hit.path for hit in server.hits] == ["/robots.txt", "/s", "/moved"]
    assert client.gate.budget.requests == 2


def test_robots_can_be_lifted():
    with serve(lambda hit: "ok", RULES) as server, connect(server.url, ignore_robots=True) as client:
        client.get("private")
    assert [hit.path for hit in server.hits] == ["/private"]


@pytest.mark.parametrize(
    "replies",
    [
        [Reply(RULES, 404)],
        [Reply(RULES, 403)],
        [Reply("", 503), ""],
        [Reply("", 429), ""],
        [redirect("/robots.txt")],
        [redirect("ftp://127.0.0.1/robots.txt")],
    ],
)
def test_answers_to_robots_that_allow_everything(replies):
    with with_robots(*replies) as server, connect(server.url) as client:
        assert client.get("private").body == b"ok"


@pytest.mark.parametrize("replies", [[Reply("", 503)], [*(redirect(f"/robots{hop}") for hop in range(5)), RULES]])
def test_answers_to_robots_that_forbid(replies):
    with with_robots(*replies) as server, connect(server.url) as client, pytest.raises(Blocked, match="forbids"):
        client.get("private")
    assert all("robots" in hit.path for hit in server.hits)


def test_robots_is_read_up_to_its_limit_and_in_whole_lines():
    rules = b"User-agent: *\nDisallow: /early\n".ljust(limits.MAX_ROBOTS_BYTES - 12, b"#") + b"\nDisallow: /late\n"
    robots = Robots("", 200, rules)
    robots.check("http://example.org/late")
    with pytest.raises(Disallowed):
        robots.check("http://example.org/early")


@pytest.mark.parametrize(("delay", "robots"), [(0.1, ""), (0, "User-agent: *\nCrawl-delay: 0.1")])
def test_requests_keep_their_distance(delay, robots):
    with serve(lambda hit: "ok", robots) as server, connect(server.url, delay=delay) as client:
        together(client, server.url, 3)
    assert len(server.hits) == 4
    assert min(gaps(asked(server))) >= 0.1


def test_a_hop_does_not_wait_out_the_delay():
    host = Pace(delay=5, crawl_delay=1, last_contact=100)
    assert (host.wait(100), host.wait(100, hop=True)) == (5, 1)


@pytest.mark.parametrize("concurrency", [1, 3])
def test_concurrency_is_reached_and_not_passed(concurrency):
    everyone, inside, counts = threading.Barrier(concurrency, timeout=30), set(), []

    def site(hit):
        inside.add(hit.path)
        counts.append(len(inside))
        everyone.wait()
        time.sleep(0.01)
        inside.remove(hit.path)
        return "ok"

    with serve(site) as server, connect(server.url, concurrency=concurrency) as client:
        together(client, server.url, 6)
    assert max(counts) == concurrency


@pytest.mark.parametrize("status", [429, 403, 503])
def test_retry_after_is_honoured_with_no_delay(status):
    site = in_turn(Reply("", status, headers={"Retry-After": "0.3"}), "ok")
    with serve(site) as server, connect(server.url) as client:
        assert [page.status for page in together(client, server.url, 2)] == [200, 200]
    first, other, _ = asked(server)
    assert other.path != first.path
    assert other.at - first.at >= 0.3


@pytest.mark.parametrize("status", [429, 403])
def test_lasting_refusals_block(status, monkeypatch):
    monkeypatch.setattr(pace, "FIRST_PAUSE", 0.0001)
    with serve(in_turn("ok", Reply("", status))) as server, connect(server.url) as client:
        client.get()
        with pytest.raises(Blocked, match="in a row"):
            client.get("s?q=a")
    assert sum(hit.path == "/s" for hit in server.hits) == pace.MAX_REFUSALS


def test_a_403_that_means_429_loses_no_page():
    with serve(in_turn("form", Reply("", 403), Reply("", 403), "rows")) as server, connect(server.url) as client:
        client.get()
        assert client.get("s?q=a").body == b"rows"


def test_a_forbidden_page_is_a_page_even_just_after_a_refusal():
    forbidden = in_turn(Reply("", 429), Reply("no", 403))
    with serve(lambda hit: "form" if hit.path == "/" else forbidden(hit)) as server, connect(server.url) as client:
        client.get()
        assert [client.get("secret").status for _ in range(3)] == [403, 403, 403]


FRAME = "<form><input name=q></form><p>{}</p>"
HINT = FRAME.format("Please wait 5 seconds between searches")


@pytest.mark.parametrize(
    "notice",
    [
        FRAME.format("You are searching <b>too quickly</b>."),
        Reply("<script>alert('操作过于频繁');history.back()</script>".encode("gbk"), 200, "text/html; charset=gbk"),
        Reply('{"code": 7, "msg": "\\u8bf7\\u6c42\\u8fc7\\u591a", "data": []}', 200, "application/json"),
    ],
)
def test_a_notice_to_slow_down_is_a_refusal_whatever_its_status(notice):
    with serve(in_turn("form", notice, "rows")) as server, connect(server.url) as client:
        client.get()
        assert client.get("s?q=a").body == b"rows"
    assert gaps(asked(server))[-1] >= pace.FIRST_PAUSE


def test_a_search_that_was_sent_to_a_notice_is_made_again():
    search = in_turn(redirect("/wait"), "rows")
    with serve(lambda hit: "Too many requests" if hit.path == "/wait" else search(hit)) as server:
        with connect(server.url) as client:
            assert client.get("s?q=a").body == b"rows"
        assert [hit.path for hit in asked(server)] == ["/s", "/wait", "/s"]


@pytest.mark.parametrize(
    ("notice", "message"), [("Too many requests", "in a row"), ("访问过于频繁，请 30 分钟后再试", "30 minutes")]
)
def test_a_lasting_notice_blocks(notice, message, monkeypatch):
    monkeypatch.setattr(pace, "FIRST_PAUSE", 0.0001)
    with serve(in_turn(notice)) as server, connect(server.url) as client, pytest.raises(Blocked, match=message):
        client.get()


@pytest.mark.parametrize(
    ("first", "later", "requests"),
    [
        (HINT, HINT, 3),
        ("form", FRAME.format("Too many requests crash the server. " + "It is a long report. " * 50), 3),
        ("form", Reply('{"hits": [{"title": "Too many requests"}]}', 200, "application/json"), 3),
        ("form", FRAME.format("Bug 7: too many requests"), pace.MAX_REFUSALS + 2),
    ],
)
def test_a_hint_or_a_record_in_such_words_is_a_page(first, later, requests, monkeypatch):
    monkeypatch.setattr(pace, "FIRST_PAUSE", 0.0001)
    with serve(in_turn(first, later)) as server, connect(server.url) as client:
        assert [client.get().status for _ in range(3)] == [200] * 3
    assert len(asked(server)) == requests


def test_a_long_retry_after_ends_the_run():
    site = in_turn(Reply("", 429, headers={"Retry-After": 7200}))
    with serve(site) as server, connect(server.url) as client, pytest.raises(Blocked, match="120 minutes"):
        client.get()


@pytest.mark.parametrize(("delay", "slowed"), [(1, True), (0, False)])
def test_the_pace_follows_the_server_unless_the_delay_is_lifted(delay, slowed):
    host = Pace(delay)
    for _ in range(5):
        host.answered(0, 200, 8, None)
    assert host.gap > 7 if slowed else host.gap == 0
    for _ in range(30):
        host.answered(0, 200, 0.1, None)
    assert host.gap == delay


def test_refusals_that_were_in_flight_together_count_once():
    host = Pace(0)
    for now in (10.0, 10.1, 10.2):
        assert host.answered(now, 429, 1, None)
    assert host.refusals == 1


def test_a_long_run_of_403s_is_a_refusal():
    host = Pace(0)
    assert [host.answered(now, 403, 0.1, None) for now in range(pace.FORBIDDEN_RUN)][-2:] == [False, True]


@pytest.mark.parametrize(
    ("header", "seconds"),
    [("120", 120), ("Thu, 01 Jan 1970 00:02:00 GMT", 100), ("-5", 0), ("soon", None), ("nan", None), (None, None)],
)
def test_retry_after_is_seconds_or_a_date(header, seconds):
    assert seconds_asked(header, now=20) == seconds


@pytest.mark.parametrize("wrong", [{"delay": -1}, {"delay": float("nan")}, {"concurrency": 0}])
def test_impossible_politeness_are_refused(wrong):
    with pytest.raises(UsageError):
        Politeness(**wrong)


def test_a_contact_cannot_add_a_header():
    assert Politeness(contact="李\r\nX: y").user_agent.endswith("(+%E6%9D%8E%0D%0AX: y)")
