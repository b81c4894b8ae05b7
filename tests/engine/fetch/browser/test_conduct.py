"""The browser's requests obey the rules of all others, and its failures lose nothing."""

import gzip
import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from itertools import count

import pytest

from fixtures.script_sites import BOATS, as_json, framed, names, services, site
from fixtures.server import Reply, serve
from formdiver.engine.base.errors import Blocked, BudgetSpent, FetchFailed
from formdiver.engine.capture import Recorder
from formdiver.engine.fetch.access import Access
from formdiver.engine.fetch.browser import previews, tab
from formdiver.engine.fetch.browser.launch import BrowserMissing
from formdiver.engine.fetch.browser.login import sign_in
from formdiver.engine.fetch.budget import Budget
from formdiver.forms.model import Query, Request, Step, Verdict
from formdiver.forms.parser import parse


def with_extra(markup, answers=None):
    def answer(hit):
        if hit.path == "/":
            return services.scripted("show({ q });", markup)
        return (answers or {}).get(hit.path) or site(hit)

    return answer


def test_only_documents_and_data_count_and_nothing_else_is_asked(visit):
    markup = """<img src="/a.png"><video src="/a.mp4"></video><link rel="stylesheet" href="/a.css"><script>
      navigator.sendBeacon("/beacon"); new EventSource("/events"); fetch("/boat/1", { method: "DELETE" });
      fetch("/graphql", { method: "POST", body: JSON.stringify({ query: "mutation { sink }" }) });
      new WebSocket(`ws://${location.host}/socket`);</script>"""
    budget = Budget()
    visitor = visit("", with_extra(markup), budget=budget)
    visitor.names(q="tern")
    assert {hit.path for hit in visitor.server.hits} == {"/robots.txt", "/", "/kit.js", "/a.css", "/api/search"}
    assert budget.requests == 2
    assert {hit.headers["user-agent"] for hit in visitor.server.hits} == {visitor.client.user_agent}


def test_scope_binds_frames_workers_and_redirects(visit):
    with serve(site) as other:
        away = other.url.replace("127.0.0.1", "localhost")
        markup = f'<iframe src="{away}"></iframe><script>fetch("/hop"); new Worker("/w.js")</script>'
        hop = Reply(status=302, headers={"Location": away})
        worker = Reply(f'fetch("{away}")', content_type="text/javascript")
        visitor = visit("", with_extra(markup, {"/hop": hop, "/w.js": worker}))
        assert visitor.names(q="tern") == names(q="tern")
        with pytest.raises(FetchFailed, match="private address"):
            visitor.open("hop")
    assert visitor.hits("/w.js") and other.hits == []


def test_the_browsers_cookies_go_with_the_users_and_can_be_deleted_over_http(visit):
    answers = {
        "/set": Reply("<p>set", headers={"Set-Cookie": "sid=1"}),
        "/delete": Reply(headers={"Set-Cookie": "sid=; Max-Age=0"}),
    }
    visitor = visit("set", with_extra("", answers), access=Access(headers=(("Cookie", "consent=1"),)))
    visitor.open("")
    visitor.run(visitor.client.send(Request(f"{visitor.server.url}delete")))
    visitor.open("")
    assert [hit.headers["cookie"] for hit in visitor.hits("/")] == ["consent=1; sid=1", "consent=1"]


def test_secrets_go_to_their_own_origin_only(visit):
    with serve(site) as other:
        access = Access(headers=(("X-Key", "secret"),))
        visitor = visit("", with_extra(f'<script src="{other.url}kit.js"></script>'), access=access)
    assert all(hit.headers["x-key"] == "secret" for hit in visitor.server.hits)
    assert other.hits and all("x-key" not in hit.headers for hit in other.hits)


def test_robots_rules_bind_a_scripts_request(visit):
    visitor = visit("loose.html", robots="User-agent: *\nDisallow: /api/")
    with pytest.raises(Blocked):
        visitor.page_of(Boat_name="tern")
    assert not visitor.hits("/api/search")


def test_the_budget_binds_a_scripts_request(visit):
    visitor = visit("script-pager.html", budget=Budget(max_requests=2))
    visitor.page_of(q="ar")
    with pytest.raises(BudgetSpent):
        visitor.page_of(2, q="ar")
    assert len(visitor.hits("/api/search")) == 1


def test_a_page_that_polls_and_redraws_is_read_and_its_polls_are_seldom_sent(visit):
    visitor = visit("", services.polling)
    assert visitor.names(q="ll") == names(q="ll")
    page = visitor.run(visitor.fetcher.fetch(visitor.form, Step(Query())))
    answered = int(parse(page).root.find(".//time").get("title"))
    assert 0 < len(visitor.hits("/status")) < answered / 2


def test_a_list_that_fetches_the_page_of_every_hit_gets_only_the_first_few(visit):
    script = """$("#out").innerHTML = table((await get("/api/all")).filter((boat) => boat.name.includes(q)));
      for (const link of document.querySelectorAll("#out a")) fetch(link.getAttribute("href"));"""

    def quoting(hit):
        return "A fine boat." if hit.path.startswith("/boat/") else site(hit) or services.scripted(script)

    visitor = visit("", quoting)
    assert visitor.names() == names()
    assert sum(hit.path.startswith("/boat/") for hit in visitor.server.hits) == previews.MOST_SENT
    assert len(visitor.notices) == 1 and "--details" in visitor.notices[0]


@pytest.mark.parametrize(("control", "times"), [("public", 1), ("no-cache", 2)])
def test_a_file_of_data_is_fetched_once_if_a_browser_would_keep_it(visit, control, times):
    index = as_json(BOATS, **{"Last-Modified": "Mon, 03 Mar 2025 10:00:00 GMT", "Cache-Control": control})
    script = """const boats = await (await fetch("/index.json")).json();
      $("#out").innerHTML = table(boats.filter((boat) => boat.name.includes(q)));"""
    visitor = visit("", lambda hit: index if hit.path == "/index.json" else site(hit) or services.scripted(script))
    assert [visitor.names(q=word) for word in ("Tern", "Coot")] == [names(q="tern"), names(q="coot")]
    assert len(visitor.hits("/index.json")) == times


def test_passing_faults_are_retried_and_lasting_ones_show_no_old_results(visit):
    turns = count()

    def flaky(hit):
        is_broken = hit.path == "/api/search" and (next(turns) % 2 == 0 or hit.values()["q"] == "coot")
        return Reply("Try later", 503) if is_broken else site(hit)

    visitor = visit("script-pager.html", flaky)
    assert visitor.names(q="tern") == names(q="tern")
    outcome = visitor.page_of(q="coot")
    assert (outcome.verdict, outcome.records) == (Verdict.ERROR, ())


def test_an_expired_token_is_renewed_by_reloading(visit):
    service = services.Guarded()

    def strict(hit):
        reply = service(hit)
        return Reply("No", 401) if hit.path == "/guarded" and "401" in reply.body[:14] else reply

    visitor = visit("", strict)
    visitor.names(q="tern")
    service.expire()
    assert visitor.names(q="coot") == names(q="coot")


def test_nothing_is_confirmed_and_no_other_button_is_pressed(visit):
    page = framed("""<form action="/results"><button formaction="/wipe">Delete all</button>
      <input type="search" name="q" aria-label="Search"><button>Search</button></form>
      <div role="dialog" style="position: fixed">Terms of use <button onclick="fetch('/agree')">I agree</button></div>
      <script>confirm("Sure?") && fetch("/wipe")</script>""")
    visitor = visit("", lambda hit: site(hit) or page)
    assert visitor.names(q="tern") == names(q="tern")
    assert not visitor.hits("/wipe") and not visitor.hits("/agree")


def test_inert_frames_and_replaced_built_ins_do_no_harm(visit):
    markup = """<iframe sandbox src="/results?q=nothing"></iframe><iframe sandbox srcdoc="Hello"></iframe>
      <iframe style="display: none" src="/results?q=nothing"></iframe>
      <script>function Map() {} function Set() {}</script>"""
    assert visit("", with_extra(markup)).names(q="tern") == names(q="tern")


def test_a_form_that_the_browser_cannot_fill_is_sent_over_http(visit):
    stubborn = services.classic('<script>$("input").oninput = () => ($("input").value = "")</script>')
    visitor = visit("", stubborn, mode="auto")
    assert len(visitor.page_of(q="tern").records) == 10
    with pytest.raises(FetchFailed, match="does not take nothing"):
        visitor.page_of(q="nothing")


def test_true_bytes_are_recorded(visit, tmp_path):
    body = '<meta charset="gbk"><form><input name="q"><button>搜索</button></form>'.encode("gbk")
    with Recorder(tmp_path / "crawl.warc.gz") as recorder:
        visitor = visit("", lambda hit: Reply(body, content_type="text/html"), recorder=recorder)
        visitor.page_of(q="北京")
    assert body in gzip.decompress((tmp_path / "crawl.warc.gz").read_bytes())
    assert visitor.server.hits[-1].target == "/?q=%B1%B1%BE%A9"


@pytest.mark.parametrize("victim", ["renderer", "browser"])
def test_a_crash_loses_no_page(visit, browsers, victim):
    visitor = visit("script-pager.html")
    first = visitor.page_of(q="tern")
    (chromium,) = browsers._lent
    for process in visitor.run(chromium.devtools.send("SystemInfo.getProcessInfo"))["processInfo"]:
        if process["type"] == victim:
            with suppress(ProcessLookupError):
                os.kill(process["id"], signal.SIGKILL)
    second = visitor.page_of(2, q="tern")
    assert sorted(record.fields["Name"] for record in first.records + second.records) == names(q="tern")


def test_a_page_that_hangs_is_replaced(visit, monkeypatch):
    loads = count()
    hang = '<script>addEventListener("input", () => { for (;;); })</script>'

    def hanging_once(hit):
        return site(hit) or services.scripted("show({ q });", "" if next(loads) else hang)

    visitor = visit("", hanging_once)
    monkeypatch.setattr(tab, "ACTION_SECONDS", 2)
    assert visitor.names(q="tern") == names(q="tern")


def test_without_a_browser_a_static_form_works_with_one_notice(visit, monkeypatch):
    monkeypatch.setenv("FORMDIVER_BROWSER", "no-such-browser")
    visitor = visit("", services.plain, mode="auto").open("")
    assert visitor.names(q="ar") == names(q="ar")
    assert len(visitor.notices) == 1 and set(visitor.routes) == {"http"}
    with pytest.raises(BrowserMissing, match=r" -m playwright install chromium$"):
        visitor.open("shadow.html")


def test_playwright_is_not_imported_until_it_is_needed():
    check = """
import sys
from formdiver.engine.fetch.adaptive.fetcher import AdaptiveFetcher
AdaptiveFetcher(None, None, None, mode="never", notify=print)
sys.exit("playwright" in sys.modules)"""
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_signing_in_saves_the_session_for_its_owner_alone(run, tmp_path):
    async def done():
        """The page signs in by itself."""

    page = Reply('<script>localStorage.token = "t"</script>', headers={"Set-Cookie": "member=1"})
    with serve(lambda hit: page) as server:
        run(sign_in(server.url, tmp_path / "state.json", done, headed=False))
    saved = json.loads((tmp_path / "state.json").read_text())
    assert [cookie["name"] for cookie in saved["cookies"]] == ["member"]
    assert saved["origins"][0]["localStorage"] == [{"name": "token", "value": "t"}]
    assert (tmp_path / "state.json").stat().st_mode & 0o777 == 0o600
