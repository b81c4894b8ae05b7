"""Each strategy on a small site that sets it apart, through the explorer and the URL list."""

import random
import re
from heapq import nlargest
from itertools import islice
from pathlib import Path

import pytest

from fixtures.linked_sites import page
from formdiver.engine.cli.discovering import STRATEGY_HELP
from formdiver.engine.discovery.explorer import Explorer
from formdiver.engine.frontier.bounds import Bounds
from formdiver.engine.frontier.strategies import DEFAULT, NAMES, online
from formdiver.engine.frontier.strategies.base import Ranking, built_in
from formdiver.engine.frontier.url_list import UrlList
from formdiver.engine.store.web import VisitStatus
from formdiver.forms.linking.outline import Outline, outline_of
from formdiver.forms.linking.visits import PastCrawl
from formdiver.forms.parser import Document
from formdiver.lvs.relevance import Topic, word_queries

HOME = "http://www.example.org"


def explore(name, pages, words="birds", pasts=(), budget=100, max_depth=20):
    """A page that is not given is a leaf on no topic, unless its name starts with /gone."""
    topic = Topic(word_queries(words), words=words)
    strategy = built_in(name, topic, pasts)
    explorer = Explorer(topic, strategy, Bounds([HOME]), UrlList(max_depth))
    explorer.start_from([HOME, *strategy.seeds])
    visits = []
    for waiting in islice(iter(explorer.urls.pop, None), budget):
        path = waiting.url.removeprefix(HOME)
        if path.startswith("/gone"):
            judgement = explorer.judge(waiting, Outline(), waiting.url, VisitStatus.UNUSABLE)
        else:
            outline = outline_of(Document(pages.get(path) or page(f"Leaf {path}"), waiting.url))
            judgement = explorer.judge(waiting, outline, waiting.url)
        explorer.enter(judgement)
        visits.append(judgement.sighting.visit)
    return PastCrawl(topic, visits)


def order(*arguments, **options):
    return [visit.url.removeprefix(HOME) for visit in explore(*arguments, **options).visits][1:]


def many(stem, count):
    return [f"/{stem}{number}" for number in range(count)]


TREE = {"/": page("Home", "/a", "/b"), "/a": page("A", "/a1", "/a2"), "/b": page("B", "/b1"), "/a1": page("A1", "/a11")}


def lodge(words, rooms):
    """A site on which "Collections" leads to the topic, by way of a page that speaks of holdings."""
    pages = {
        "/": page("Home", *((url, f"About {url}") for url in many("about", 6)), ("/c", "Collections")),
        "/c": page("Holdings", *((url, "Catalogue entry") for url in many(rooms, 6))),
    }
    pages |= {url: page(f"Staff {url}", *((f"{url}-{n}", "Biography") for n in "ab")) for url in many("about", 6)}
    return pages | {url: page(f"{words} {url}") for url in many(rooms, 6)}


@pytest.fixture(scope="module")
def past():
    return explore("breadth", lodge("Fossils", "case"), "fossils")


@pytest.mark.parametrize("name", NAMES)
def test_each_visits_a_small_site_once_and_is_documented(name, past):
    pages = TREE | {
        "/b1": page("Birds", "/", "/a", "/gone"),
        "/a2": page("Birds too"),
        "/a": page("Bird", "/a1", "/a2"),
    }
    assert sorted(order(name, pages, pasts=[past])) == ["/a", "/a1", "/a11", "/a2", "/b", "/b1", "/gone"]
    assert f"| `{name}` |" in (Path(__file__).parents[3] / "docs/discover.md").read_text(encoding="utf-8")
    assert name in re.split("[, ]", STRATEGY_HELP)
    assert f"[default: {DEFAULT}]" in STRATEGY_HELP


def test_breadth_and_depth():
    assert order("breadth", TREE) == ["/a", "/b", "/a1", "/a2", "/b1", "/a11"]
    assert order("depth", TREE) == ["/a", "/a1", "/a11", "/a2", "/b", "/b1"]
    assert order("depth", TREE, max_depth=2) == ["/a", "/a1", "/a2", "/b", "/b1"]


def test_best_first_follows_anchors_and_then_the_relevant_page():
    pages = TREE | {"/": page("Home", "/a", ("/b", "Birds")), "/b": page("Birds", "/b1")}
    assert order("best-first", pages)[:3] == ["/b", "/b1", "/a"]


def test_a_fish_line_dies_unless_it_feeds():
    chain = {"/": page("Birds", "/0")} | {f"/{n}": page(f"Step {n}", f"/{n + 1}") for n in range(9)}
    assert order("fish", chain) == many("", 3)
    assert order("fish", chain | {"/2": page("More birds", "/3")}) == many("", 6)


def test_a_fed_fish_has_more_children():
    for title, ahead in (("Birds", 15), ("Trees", 10)):
        pages = {"/": page("Home", "/a", "/b"), "/a": page(title, *many("a", 20)), "/b": page("B", "/last")}
        assert order("fish", pages).index("/last") == 2 + ahead


def test_shark_reads_the_words_around_a_link():
    home = page("Home", "/a", body='<p>Our birds are listed <a href="/b">here</a>.')
    pages = {"/": home.replace("<ul>", "<ul><li>Staff")}
    assert (order("shark", pages)[0], order("best-first", pages)[0]) == ("/b", "/a")


def test_shark_inherits_across_an_irrelevant_page():
    pages = {"/": page("Home", "/a", "/b"), "/a": page("Birds", "/a1"), "/a1": page("Gap", "/a11")}
    assert (order("shark", pages)[2], order("best-first", pages)[2]) == ("/a11", "/b")


def test_pagerank_and_opic_weigh_a_link_where_backlinks_counts_it():
    crowded = {url: page(url, *many("x", 8)) for url in ("/a", "/b")}
    pages = {"/": page("Home", "/c", "/a", "/b"), "/c": page("C", "/only")} | crowded
    assert order("backlinks", pages)[-1] == "/only"
    for name in ("pagerank", "opic"):
        assert order(name, pages).index("/only") < order(name, pages).index("/x0")


def test_backlinks_takes_the_most_cited():
    pages = {"/": page("Home", "/a", "/b", "/c"), "/a": page("A", "/c")}
    assert order("backlinks", pages) == ["/a", "/c", "/b"]


def test_hits_takes_what_the_hubs_of_the_topic_agree_on():
    hubs = {url: page(f"Birds {url}", f"{url}-own", "/agreed") for url in many("hub", 3)}
    pages = {"/": page("Home", *hubs), **hubs, "/hub0": page("Birds", *many("own", 3), "/agreed")}
    assert order("hits", pages)[3] == "/agreed"
    assert order("best-first", pages).index("/own0") < order("best-first", pages).index("/agreed")


def test_large_sites_go_first():
    small, large = "http://small.example.org/", [f"http://large.example.org/{n}" for n in range(3)]
    pages = {"/": page("Home", small, large[0], large[1]), large[0]: page("Large", large[2])}
    assert order("large-sites", pages) == [*large, small]


def test_reinforcement_knows_from_another_topic_which_anchors_pay_later(past):
    pages = lodge("Birds", "cage")
    assert order("reinforcement", pages, pasts=[past], budget=8) == ["/c", *many("cage", 6)]
    assert not set(order("best-first", pages, budget=8)) & set(many("cage", 6))


def test_context_graph_knows_a_page_that_is_one_link_from_a_target(past):
    pages = lodge("Birds", "cage")
    assert order("context-graph", pages, pasts=[past])[7:13] == many("cage", 6)
    assert order("best-first", pages)[7] == "/about0-a"


def test_online_learns_which_words_of_an_address_pay():
    links = [f"/{kind}/{number}" for number in range(10) for kind in ("news", "aves", "shop")]
    pages = {"/": page("Home", *links)} | {url: page(f"Birds {url}") for url in links if "aves" in url}
    found = {name: sum("aves" in url for url in order(name, pages, budget=14)) for name in ("online", "best-first")}
    assert found == {"online": 10, "best-first": 4}


def test_online_learns_which_list_of_a_page_pays():
    names = ["wren", "lark", "kite", "rook", "swan"]
    second = "".join(f'<tr><td><a href="/{name}">more</a>' for name in names)
    pages = {"/": page("Home", *many("n", 10), body=f"<table>{second}</table>")}
    pages |= {f"/{name}": page(f"Birds: {name}") for name in names}
    assert {f"/{name}" for name in names} <= set(order("online", pages, budget=9))


def listing(*entries):
    """Each entry is a path and its text, and perhaps the entries under it."""
    items = (f'<li><a href="{path}">{text}</a>{listing(*under) if under else ""}' for path, text, *under in entries)
    return f"<ul>{''.join(items)}</ul>"


@pytest.mark.parametrize(
    ("words", "titles"),
    [
        (
            "watching birds: owls, gulls, counting them",
            ["Barn owls", "Gulls", "Wrens", "Aves", "Sea gulls", "Counting"],
        ),
        ("观察鸟类：猫头鹰、海鸥、统计", ["猫头鹰", "海鸥", "鹪鹩", "飞禽", "黑尾海鸥", "统计"]),
    ],
)
def test_online_finds_a_worded_topic_in_a_section_and_beyond_it(words, titles):
    owls, gulls, wrens, section, stray, counting = titles
    others = [(f"/{n}", f"{counting} {n}" if n % 3 else f"Room {n}") for n in range(100, 160)]
    entries = [*others[:30], ("/7", section, ("/1", owls), ("/2", gulls), ("/3", wrens)), *others[30:], ("/9", stray)]
    pages = {"/": page("Home", body=listing(*entries)), "/7": page(section, body=listing(*entries[30][2:]))}
    pages |= {
        path: page(title) for path, title in zip(("/1", "/2", "/3", "/9"), (owls, gulls, wrens, stray), strict=True)
    }
    assert {"/1", "/2", "/3", "/7", "/9"} <= set(order("online", pages, words, budget=10))
    assert "/3" not in order("best-first", pages, words, budget=10)


@pytest.mark.parametrize("text", ["Site map", "网站地图"])
def test_online_looks_in_the_contents_when_no_link_has_the_scent(text):
    pages = {"/": page("Home", *many("n", 20), ("/77", text)), "/77": page("All", *many("m", 20), ("/9", "Birds"))}
    assert order("online", pages, budget=3) == ["/77", "/9"]


def test_online_reads_one_site_map_before_links_that_have_an_example():
    links = [
        *((f"/{n}", f"Owls, birds {n}") for n in range(2)),
        *many("n", 40),
        ("/77", "Site map"),
    ]
    pages = {"/": page("Home", *links)}
    assert order("online", pages, "birds of prey: owls, hawks", budget=2) == ["/77"]


def test_online_leaves_translations_for_last_but_not_a_foreign_source():
    body = (
        '<html lang="en"><title>Birds</title><nav><a href="/fr/birds" hreflang="fr">fr</a></nav>'
        '<p><a href="/de/birds" hreflang="de" rel="alternate">de</a><p><a href="/staff">Staff</a>'
        '<p>Birds are counted in <a href="/census/birds" hreflang="fr">this census</a>.'
    )
    assert order("online", {"/": body})[:2] == ["/census/birds", "/staff"]


def test_online_sees_a_word_within_a_compound():
    pages = {"/": page("Home", *many("n", 9), "/seabirds", *many("m", 9))}
    assert order("online", pages, budget=2) == ["/seabirds"]


def test_online_is_not_held_up_where_every_address_ends_like_a_folder():
    links = [*((f"/{n}/", f"Post {n}") for n in range(300)), ("/x/", "Geese")]
    assert "/x/" in order("online", {"/": page("Home", *links)}, "geese of the far north", budget=8)


def test_online_loses_no_address_when_it_starts_afresh(monkeypatch):
    monkeypatch.setattr(online, "MOST_LEADS", 2)
    assert sorted(order("online", TREE)) == ["/a", "/a1", "/a11", "/a2", "/b", "/b1"]


def test_online_ranks_a_long_list_again_only_a_few_times(monkeypatch):
    ranked, promise = [], online.Online.promise
    monkeypatch.setattr(online.Online, "promise", lambda self, lead: ranked.append(lead.url) or promise(self, lead))
    birds = {f"/birds/{number}": f"Birds of the {number}th isle" for number in range(200)}
    pages = {path: page(title) for path, title in birds.items()} | {"/": page("Home", *birds.items())}
    assert len(order("online", pages, budget=201)) == 200
    assert len(ranked) < 60 * 200


def test_tunnel_crosses_an_irrelevant_stretch_that_best_first_gives_up_on():
    nests = "<p>" + "Nests, feathers and eggs. " * 8
    pages = {
        "/": page("Birds", "/x0", "/t0", body=nests),
        "/x0": page("Parking", *many("y", 30)),
        "/t0": page("Nests", "/t1", body=nests),
        "/t1": page("Feathers", "/t2", body=nests),
        "/t2": page("Eggs", "/far", body=nests),
        "/far": page("Birds of the coast"),
    }
    assert "/far" in order("tunnel", pages, budget=6)
    assert "/far" not in order("best-first", pages, budget=30)


def test_learnable_starts_from_what_the_last_crawl_found():
    pages = lodge("Birds", "cage")
    first = explore("learnable", pages)
    again = order("learnable", pages, pasts=[first], budget=8)
    assert set(again) == {"/c", *many("cage", 6)}
    assert not any(visit.relevant for visit in first.visits[:8])


def test_learnable_carries_the_topic_s_other_words_to_new_pages():
    earlier = explore("breadth", {"/": page("Home", ("/a", "Waders")), "/a": page("Birds: waders")})
    pages = {"/": page("Home", "/n0", "/n1", ("/new", "Waders"))}
    assert order("learnable", pages, pasts=[earlier])[:2] == ["/a", "/new"]


def test_a_ranking_gives_the_best_however_its_ranks_have_moved():
    dice, ranking, waiting = random.Random(1), Ranking(), [str(number) for number in range(100)]
    while len(waiting) > 10:
        ranking.put({url: dice.randrange(6) for url in dice.sample(waiting, 10)})
        assert ranking.best(7) == nlargest(7, ranking, key=ranking.get)
        if dice.random() < 0.2:
            ranking.pop(waiting.pop(dice.randrange(len(waiting))), None)
