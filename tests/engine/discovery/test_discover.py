import csv
import json
import re
import subprocess
import sys
from pathlib import Path
from threading import Event

import networkx
import pytest

from fixtures.linked_sites import RINGS, page, portal, redirect, search_form, static
from fixtures.server import Reply, serve
from formdiver.engine import FormdiverError, UsageError, discover, open_crawl
from formdiver.engine.frontier.traps import PATIENCE

PROGRAM = [sys.executable, "-X", "importtime", "-c", "from formdiver.engine.cli import main; main()"]
QUICK = {"topic": "birds", "delay": 0, "browser": "never"}


@pytest.fixture(autouse=True)
def in_a_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def server():
    with serve(portal) as server:
        yield server


def table(found, name):
    found.export("table.json", table=name)
    return json.loads(Path("table.json").read_bytes())


def asked(server):
    return [hit.target for hit in server.hits if hit.path != "/robots.txt"]


def test_harvest_exports_the_form_on_the_topic_and_submits_no_other(server, tmp_path):
    command = ["discover", server.url, "--topic", "birds", "--harvest", "-o", "x.csv", "--json", "--delay", "0"]
    done = subprocess.run([*PROGRAM, *command, "--browser", "never"], capture_output=True, text=True, check=True)
    summary = json.loads(done.stdout)
    assert (summary["status"], summary["coverage_basis"]) == ("finished", "proved")
    assert (summary["discovery"]["forms"], summary["discovery"]["relevant_forms"]) == (6, 1)
    assert "On the topic: 2 of 7 pages, and 1 of 6 search forms." in done.stderr
    rows = csv.DictReader((tmp_path / "x.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [(row["Ring"], row["Name"]) for row in rows] == RINGS
    assert {hit.path for hit in server.hits if hit.method != "GET" or "?" in hit.target} == {"/rings"}


def test_a_plain_crawl_loads_nothing_of_discovery(server):
    command = [*PROGRAM, "crawl", f"{server.url}birds/ringing", "--form", "1", "--delay", "0", "--browser", "never"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "Complete: 15 records" in loaded
    assert not re.search(r"engine\.discovery|linking|frontier\.strategies|lvs\.relevance|trafilatura|snowball", loaded)


def test_chinese_in_gbk_from_an_example_page(tmp_path):
    (tmp_path / "example.html").write_text(
        "<meta charset=utf-8><title>候鳥遷徙</title>候鳥每年遷徙。", encoding="utf-8"
    )
    story = "每年秋天，成千上万的候鸟开始迁徙，途中在湿地休息。"
    pages = {
        "/": page("首页", ("/1", "交通"), ("/2", "候鸟")),
        "/1": page("交通", body=search_form("/bus", "线路")),
        "/2": f"<title>候鸟迁徙</title><nav>栏目</nav><article><p>{story}</article>{search_form('/q', '名称')}",
    }
    with serve(lambda hit: Reply(pages[hit.path].encode("gbk"), content_type="text/html; charset=gbk")) as server:
        found = discover(server.url, example="example.html", delay=0)
    assert asked(server) == ["/", "/2", "/1"]
    (best,) = table(found, "pages")
    assert (best["title"], story in best["text"], "栏目" in best["text"]) == ("候鸟迁徙", True, False)
    assert [(form["labels"], form["relevant"]) for form in table(found, "forms")] == [("名称", "yes"), ("线路", "no")]


def test_a_box_on_every_page_is_not_on_the_topic_of_one():
    box = search_form("/everything", "Search")
    with serve(static({"/": page("Birds", "/a", body=box), "/a": page("Buses", body=box)})) as server:
        assert discover(server.url, harvest=True, **QUICK).summary["discovery"]["relevant_forms"] == 0
    assert asked(server) == ["/", "/a"]


@pytest.mark.parametrize("strategy", ["online", "opic", "fish"])
def test_resuming_page_by_page_is_the_same_crawl(server, db, strategy):
    whole = discover(server.url, strategy=strategy, db="whole.db", **QUICK)
    expected = asked(server)
    server.hits.clear()
    statuses = [
        discover(server.url, strategy=strategy, db=db, max_pages=1, **QUICK).summary["status"] for _ in expected
    ]
    assert statuses == ["budget"] * (len(expected) - 1) + ["finished"]
    assert table(discover(server.url, strategy=strategy, db=db, **QUICK), "nodes") == table(whole, "nodes")
    assert asked(server) == expected


def test_links_leave_part_of_a_budget_to_the_harvest():
    def site(hit):
        if hit.path == "/":
            return page("Home", ("/birds/ringing", "Birds"), *(f"/n{number}" for number in range(60)))
        return portal(hit) or page(hit.path)

    with serve(site) as server:
        summary = discover(server.url, harvest=True, max_requests=30, **QUICK).summary
    assert (summary["status"], summary["requests"], summary["records"]) == ("budget", 30, len(RINGS))


def test_a_replay_needs_no_site(tmp_path):
    with serve(portal) as server:
        discover(server.url, record="x.warc.gz", db="live.db", max_pages=3, **QUICK)
        live = discover(server.url, record="x.warc.gz", db="live.db", harvest=True, **QUICK)
    for _ in range(2):
        again = discover(replay="x.warc.gz", **QUICK)
        assert all(table(again, name) == table(live, name) for name in ("records", "pages", "forms", "nodes", "links"))
    with pytest.raises(FormdiverError, match="has no answer"):
        discover(f"{server.url}other", replay="x.warc.gz", **QUICK)


def test_what_must_not_be_followed_is_not_and_is_counted():
    links = ["/logout", "/items/3/delete", "/secret", "/a.pdf", "http://other.invalid/", "/quiet", "/missing"]
    pages = {
        "/": page("Home", *links, '<a rel="nofollow" href="/ad">Ad</a>'),
        "/quiet": Reply(page("Quiet", "/behind"), headers={"X-Robots-Tag": "nofollow"}),
    }
    with serve(static(pages), robots="User-agent: *\nDisallow: /secret") as server:
        found = discover(server.url, **QUICK).summary["discovery"]
    assert sorted(asked(server)) == ["/", "/missing", "/quiet"]
    assert found["skipped"] == {"nofollow": 2, "not a page": 1, "out of scope": 1, "would change the site": 2}
    assert found["failed"] == 2


def test_a_busy_host_does_not_hold_up_another():
    has_other_been_asked = Event()
    with (
        serve(lambda hit: has_other_been_asked.wait(8) and page("Slow")) as slow,
        serve(lambda hit: has_other_been_asked.set() or page("Quick")) as quick,
    ):
        other = quick.url.replace("127.0.0.1", "localhost")
        found = discover([slow.url, f"{slow.url}more", other], concurrency=1, **QUICK)
    assert [node["url"] for node in table(found, "nodes") if node["outcome"] == "read"] == [slow.url, other]


def test_a_wall_blocks_and_its_pages_are_tried_again():
    wall = '<title>Security check</title><p>Please verify that you are a human.<div class="g-recaptcha"></div>'
    home = page("Home", *(f"/{number}" for number in range(15)))
    with serve(lambda hit: home if hit.path == "/" else wall) as server:
        assert discover(server.url, **QUICK).summary["status"] == "blocked"
        assert len(asked(server)) == 11
        server.site = lambda hit: page(hit.path)
        found = discover(server.url, **QUICK).summary["discovery"]
    assert (found["pages"], found["failed"]) == (16, 0)


def test_a_calendar_is_given_up():
    def site(hit):
        day = int(hit.values().get("day", 0))
        return f'<title>Events</title><p>No events on day {day}. <a href="/?day={day + 1}">Next</a>'

    with serve(site) as server:
        summary = discover(server.url, max_depth=1000, **QUICK).summary
    assert (summary["status"], summary["discovery"]["skipped"]) == ("finished", {"trap": 1})
    assert len(asked(server)) == PATIENCE + 1


def test_copies_and_redirects_give_one_page_and_one_node():
    birds = page("Birds", "/")
    pages = {"/": page("Home", "/old", "/new", "/copy"), "/old": redirect("/new"), "/new": birds, "/copy": birds}
    with serve(static(pages)) as server:
        found = discover(server.url, strategy="breadth", **QUICK)
    assert asked(server) == ["/", "/old", "/new", "/copy"]
    assert [row["url"] for row in table(found, "pages")] == [f"{server.url}new"]
    assert [row["outcome"] for row in table(found, "nodes")] == ["read", "read", "duplicate"]


def test_sitemaps_lead_to_pages_that_no_link_does():
    pages = {
        "/": page("Home"),
        "/maps.xml": "<sitemapindex><sitemap><loc>/map1.xml</loc></sitemap></sitemapindex>",
        "/map1.xml": "<urlset><url><loc>/trees</loc></url><url><loc>/birds</loc></url></urlset>",
        "/birds": page("Birds"),
    }
    with serve(static(pages), robots="Sitemap: /maps.xml") as server:
        found = discover(server.url, sitemaps=True, **QUICK)
    assert asked(server)[-2:] == ["/birds", "/trees"]
    assert found.summary["discovery"]["relevant"] == 1


def test_the_graph_and_the_report(tmp_path):
    title = "Birds \x01&lt;script&gt;"
    with serve(static({"/": page("Home", "/a", "/b"), "/a": page(title, "/b"), "/b": page("B", "/")})) as server:
        found = discover(server.url, **QUICK)
    found.export("x.graphml")
    graph = networkx.read_graphml("x.graphml")
    assert set(graph.edges) == {(row["source"], row["target"]) for row in table(found, "links")}
    ranks = [graph.nodes[server.url + path]["pagerank"] for path in ("", "a", "b")]
    assert ranks == pytest.approx([0.38779, 0.21481, 0.39740], abs=1e-5)
    found.report("x.html")
    assert "&lt;script&gt;</a>" in (tmp_path / "x.html").read_text(encoding="utf-8")


def test_a_strategy_of_one_s_own(server, tmp_path):
    source = "class Mine:\n def rank(self, visit):\n  return {to.url: 1 for to in visit.links if to.text[0] in 'NT'}"
    (tmp_path / "mine.py").write_text(source)
    discover(server.url, strategy="mine.py:Mine", **QUICK)
    assert asked(server) == ["/", "/nature", "/trees"]


@pytest.mark.parametrize("strategy", ["reinforcement", "context-graph", "learnable"])
def test_learners_train_on_a_store(server, db, strategy):
    with pytest.raises(UsageError, match="give its store with --train"):
        discover(server.url, strategy=strategy, **QUICK)
    discover(server.url, db=db, **QUICK)
    assert discover(server.url, strategy=strategy, train=db, **QUICK).summary["discovery"]["relevant"] == 2


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"topic": None}, "a topic is needed"),
        ({"topic": "the, of"}, "no word to look for"),
        ({"example": "none.html"}, "cannot read the example"),
        ({"strategy": "random"}, "must be one of breadth"),
        ({"strategy": "none.py:Mine"}, "cannot load"),
        ({"strategy": "json:JSONDecoder"}, "method rank"),
        ({"strategy": "learnable", "train": "none.db"}, "there is no store"),
        ({"train": "none.db"}, "serves only"),
        ({"include": "("}, "regular expression"),
        ({"max_pages": 0}, "1 or more"),
    ],
)
def test_wrong_usage_sends_and_writes_nothing(server, tmp_path, options, words):
    with pytest.raises(UsageError, match=words):
        discover(server.url, **QUICK | options)
    assert (server.hits, list(tmp_path.iterdir())) == ([], [])


def test_another_topic_needs_another_store(server):
    discover(server.url, db="x.db", max_pages=1, **QUICK)
    with pytest.raises(UsageError, match=r"other settings \(topic, terms\)"):
        discover(server.url, db="x.db", **QUICK | {"topic": "trees"})


def test_a_start_that_cannot_be_read_fails_and_one_that_is_forbidden_blocks(tmp_path):
    with serve(static({})) as server, pytest.raises(FormdiverError, match="it answers 404"):
        discover(server.url, **QUICK)
    assert not list(tmp_path.iterdir())
    with serve(portal, robots="User-agent: *\nDisallow: /") as server:
        assert discover(server.url, db="x.db", **QUICK).summary["status"] == "blocked"
        discover(server.url, db="x.db", ignore_robots=True, **QUICK)
    assert open_crawl("x.db").summary["discovery"]["pages"] == 7
