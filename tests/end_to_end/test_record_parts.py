"""A record's facts may lie beyond the page that its link brings."""

import pytest

from fixtures.server import Reply, serve
from formdiver.engine import crawl, refresh

TRADES = "baker cooper dyer farrier glazier hatter joiner mason potter saddler tanner weaver".split() * 2
FORM = '<form action="/find"><label>Name <input name="q"></label><button>Search</button></form>'
TABS = {
    "Summary": "summary",
    "Further information": "facts",
    "Print view": "print",
    "Discussion": "talk",
    "Delete": "del",
}
WANTED = {f"L-{700 + n}": (f"{31 * n + 5} crowns", f"Ward {n % 5}", f"K{n}") for n in range(len(TRADES))}


def summary(n):
    return f"<h1>Licence {n} of the {TRADES[n]}</h1><dl><dt>Number<dd>L-{700 + n}<dt>Fee<dd>{31 * n + 5} crowns</dl>"


def facts(n):
    return f"<dl><dt>Number<dd>L-{700 + n}<dt>Ward<dd>Ward {n % 5}<dt>Keeper<dd>K{n}</dl>"


def register(own_page):
    def site(hit):
        values = hit.values()
        if hit.path == "/licence":
            return own_page(int(values["key"]) - 700, values.get("tab", ""))
        found = [n for n, trade in enumerate(TRADES) if values.get("q", "?") in trade]
        rows = "".join(f'<tr><td>L-{700 + n}<td><a href="/licence?key={700 + n}">{TRADES[n]}</a>' for n in found)
        return FORM + (f"<p>{len(found)} results</p><table><tr><th>Number<th>Trade{rows}</table>" if found else "")

    return site


def tabbed(n, tab):
    tab = tab or "summary"
    links = (
        f'<li class="{"active" * (tab == name)}"><a href="?key={700 + n}&tab={name}">{caption}</a>'
        for caption, name in TABS.items()
    )
    shown = {"summary": summary(n), "facts": facts(n), "talk": f"<p>{'What a fine trade this is. ' * 9}</p>"}
    return Reply(f'<ul class="tabs">{"".join(links)}</ul>{shown.get(tab, summary(n))}', headers={"ETag": '"one"'})


def read(result):
    return {one["Number"]: (one.get("Fee"), one.get("Ward"), one.get("Keeper")) for one in result.records()}


def tabs_asked(server):
    return [hit.values()["tab"] for hit in server.hits if "tab" in hit.values()]


def test_the_tabs_that_add_facts_are_read_and_the_others_given_up(harvest):
    with serve(register(tabbed)) as server:
        result = harvest(server, details=True, record="site.warc.gz")
    assert read(result) == read(crawl(replay="site.warc.gz", db="replay.db")) == WANTED
    assert not any("fine trade" in str(record) for record in result.records())
    assert sorted(tabs_asked(server)) == ["facts"] * len(TRADES) + ["talk"] * 3


def test_a_row_of_commands_is_left_alone(harvest):
    commands = (
        '<div><span>Tools</span> <a href="?key={0}&tab=claim">Claim</a> <a href="?key={0}&tab=alert">Alert me</a></div>'
    )
    with serve(register(lambda n, tab: summary(n) + commands.format(700 + n))) as server:
        harvest(server, details=True)
    assert not tabs_asked(server)


def test_a_record_whose_tab_fails_is_a_gap_until_it_is_read(harvest):
    failing = {(13, "facts")}
    with serve(register(lambda *asked: Reply("", 501) if asked in failing else tabbed(*asked))) as server:
        (gap,) = harvest(server, details=True).summary["gaps"]
        assert gap["cause"] == "its page's part “Further information” failed: it answers 501"
        failing.clear()
        assert read(harvest(server, details=True)) == WANTED


@pytest.mark.parametrize(("status", "gaps"), [(403, 1), (404, 0)])
def test_a_tab_that_is_refused_is_a_gap_and_one_that_a_record_lacks_is_none(harvest, status, gaps):
    with serve(register(lambda *asked: Reply("", status) if asked == (13, "facts") else tabbed(*asked))) as server:
        assert len(harvest(server, details=True).summary["gaps"]) == gaps


def test_tabs_may_begin_late_say_little_at_first_and_hold_control_characters(harvest):
    def own_page(n, tab):
        if n < 11:
            return summary(n)
        shown = f"<p>Keeper: K{n}</p>" if n < 16 else f"<script></script>\x0b{facts(n)}"
        return tabbed(n, tab).body.replace(facts(n), shown)

    with serve(register(own_page)) as server:
        keepers = [keeper for _, _, keeper in read(harvest(server, details=True)).values()]
    assert keepers == [None] * 11 + [f"K{n}" for n in range(11, len(TRADES))]


def test_a_tab_that_repeats_a_label_gives_it_its_name(harvest):
    def own_page(n, tab):
        return tabbed(n, tab).body.replace(facts(n), f"<dl><dt>Fee<dd>{9000 + n} marks<dt>Ward<dd>Ward {n % 5}</dl>")

    with serve(register(own_page)) as server:
        record = next(iter(harvest(server, details=True).records()))
    assert (record["Fee"], record["Further information Fee"]) == ("5 crowns", "9000 marks")


def test_a_broken_frame_costs_no_record_its_page(harvest):
    frame = '<iframe src="?key={}&tab=map"></iframe>'
    with serve(register(lambda n, tab: Reply("", 501) if tab else summary(n) + frame.format(700 + n))) as server:
        assert all(fee for fee, _, _ in read(harvest(server, details=True)).values())


def test_a_refresh_sees_a_change_on_a_tab_though_the_page_is_the_same(harvest):
    keeper = ["K7"]

    def own_page(n, tab):
        reply = tabbed(n, tab)
        return Reply(reply.body.replace("K7", keeper[0]), headers=reply.headers)

    site = register(own_page)
    with serve(lambda hit: Reply("", 304) if "if-none-match" in hit.headers else site(hit)) as server:
        harvest(server, details=True)
        keeper[0] = "K99"
        assert read(refresh("crawl.db", details=True, delay=0, browser="never"))["L-707"][2] == "K99"


def boxes(n):
    pairs = {"Ward": f"Ward {n % 5}", "Keeper": f"K{n}"}.items()
    return "".join(f'<label>{name} <input readonly value="{value}"></label>' for name, value in pairs)


@pytest.mark.parametrize(
    "rest",
    [
        lambda n: f'<iframe src="?key={700 + n}&tab=facts"></iframe>',
        lambda n: f'<a href="#more">More</a><div id="more" style="display: none">{facts(n)}</div>',
        lambda n: f"{facts(n)}<div hidden>{summary(n)}</div><div hidden><dl><dt>A<dd>{{a}}<dt>B<dd>{{b}}</dl></div>",
        boxes,
    ],
    ids=["a frame", "a fold", "a copy and a model", "boxes"],
)
def test_other_places_of_facts(harvest, rest):
    with serve(register(lambda n, tab: facts(n) if tab else summary(n) + rest(n))) as server:
        result = harvest(server, details=True)
    assert read(result) == WANTED
    assert not any("A" in record for record in result.records())


@pytest.mark.parametrize(
    ("added", "is_drawn"), [(facts, True), (lambda n: f"<p>Visits: {n + 40}<p>Seen {n + 2} days ago", False)]
)
def test_facts_that_a_script_adds_take_the_browser_and_a_counter_does_not(harvest, added, is_drawn):
    script = "<div id=m></div><script>fetch(location+'&tab=1').then(async r => m.innerHTML = await r.text())</script>"
    with serve(register(lambda n, tab: added(n) if tab else summary(n) + script)) as server:
        result = harvest(server, details=True, browser="auto")
    assert (read(result) == WANTED, len(tabs_asked(server))) == (is_drawn, 2 + is_drawn * len(TRADES))
