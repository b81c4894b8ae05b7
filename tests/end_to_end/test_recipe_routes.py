"""A recipe gives the same table whichever way the pages come."""

import tomllib
from pathlib import Path

import pytest

from fixtures.permits import PERMITS, Permits
from fixtures.server import Reply, serve
from fixtures.town_permits import TownPermits
from formdiver.engine import UsageError, crawl, lookup
from formdiver.engine.fetch.browser.fetcher import BrowserFetcher

STEPS = """
[[steps]]                      # before the form is read, in each new session
click = "text=Advanced search" # also fill, select, check, wait
"""
LIST = r"""version = 2
pager = "a.next"
total = { css = ".count", regex = 'of ([\d,]+)' }
empty = "No permits match"
%s
[records]
selector = "table tr:has(td)"
key = ["id"]

[records.columns]
id = { css = "td a" }
link = { css = "td a", attribute = "href" }
year = { xpath = "td[4]", regex = '(\d{4})$' }
"""
DETAILS = r"""
[details.columns]
desk = { css = "dd.o", regex = 'Desk (\d+)' }
"""


def recipe(text):
    Path("site.toml").write_text(text, encoding="utf-8")
    return "site.toml"


def table(result):
    rows = ({name: text for name, text in row.items() if name[0] != "_"} for row in result.records())
    return sorted(rows, key=lambda row: sorted(row.items()))


def expected(server, **more):
    def row(one):
        plain = {"id": one["id"], "link": f"{server.url}permit/{one['id']}", "year": one["issued"][-4:]}
        return plain | {name: str(value(one)) for name, value in more.items()}

    return sorted(map(row, PERMITS), key=lambda row: sorted(row.items()))


@pytest.fixture
def in_browser(monkeypatch):
    """The steps that the browser has been asked for."""
    steps, visit = [], BrowserFetcher.visit
    monkeypatch.setattr(BrowserFetcher, "visit", lambda self, form, step: steps.append(step) or visit(self, form, step))
    return steps


@pytest.mark.parametrize(("entrance", "browser"), [("link", "never"), ("script", "auto")])
def test_a_recipe_of_every_part(harvest, entrance, browser):
    with serve(Permits(entrance)) as server:
        result = harvest(
            server, recipe=recipe(LIST % STEPS + DETAILS), browser=browser, record="c.warc.gz", out="t.csv"
        )
    assert table(result) == expected(server, desk=lambda one: one["desk"])
    assert Path("t.csv").read_text("utf-8-sig").startswith("id,link,year,desk,_id,")
    assert result.summary["coverage"] == 1
    assert table(crawl(replay="c.warc.gz", recipe="site.toml")) == table(result)


def test_steps_send_a_form_and_are_taken_again_in_a_new_session(harvest):
    steps = '[[steps]]\nselect = "text=County"\nvalue = "wold"\n[[steps]]\nclick = "button"\n'
    site = Permits("gate")

    def forgetful(hit):
        site.session += site.session == 1 and hit.values().get("page") == "3"
        return site(hit)

    with serve(forgetful) as server:
        assert table(harvest(server, recipe=recipe(LIST % steps))) == expected(server)
        found = lookup(server.url, ["Oak Fir Ltd"], recipe="site.toml", browser="never", delay=0, db="list.db")
    (row,) = found.records()
    assert (row["id"], row["year"], "Town" in row) == ("P1000", "1990", False)


@pytest.mark.parametrize(
    ("control", "said"),
    [
        ('<a href="/permit/delete?id=1">Go on</a>', "'delete' looks like a change"),
        ("<form method=post><textarea name=message></textarea><button>Go on</button>", "part of a form"),
        ("<button type=button>Go on</button>", "needs a browser"),
        ("<a href=/x>Go in</a>", "finds nothing"),
    ],
)
def test_a_step_passes_the_guards(harvest, control, said):
    with serve(lambda hit: Permits()(hit) + control if hit.path == "/" else None) as server:
        with pytest.raises(UsageError, match=said):
            harvest(server, recipe=recipe('[[steps]]\nclick = "text=Go on"'))
        assert {hit.path for hit in server.hits} == {"/", "/robots.txt"}


@pytest.mark.parametrize(
    ("step", "flag", "browser"),
    [
        ('select = "text=Town", value = "Ashby"', "Town=Ashby", "never"),
        ('fill = "[name=q]", value = "dyer"', "Holder=dyer", "never"),
        ('select = "text=Town", value = "Ashby"', "Town=Ashby", "always"),
    ],
)
def test_a_step_that_queries_would_undo_is_refused(harvest, step, flag, browser):
    with serve(TownPermits()) as server, pytest.raises(UsageError, match=f"step 1 .* --set '{flag}'"):
        harvest(server, recipe=recipe(f"steps = [{{ {step} }}]"), browser=browser)


def test_a_step_may_switch_the_search_form_or_widen_it(harvest):
    site = TownPermits(size=8)
    switch = """<label>Register <select name=kind onchange="more.hidden = false"><option>Permits<option>Archive</select>
    </label><p id=more hidden><label>Shelf <input name=shelf></label></p><button>"""
    steps = 'steps = [{ select = "text=Register", value = "Archive" }, { select = "text=Town", value = "Any" }]'
    with serve(lambda hit: site(hit).replace("<p><button>", switch) if hit.path == "/" else site(hit)) as server:
        assert harvest(server, recipe=recipe(steps), browser="auto").summary["records"] == site.size


def test_a_step_agrees_to_terms_only_when_the_user_does(harvest):
    site, notice = Permits(), '<footer>Our terms of use bind you. <a href="/advanced">I agree</a></footer>'
    with serve(lambda hit: site(hit) + notice if hit.path == "/" else site(hit)) as server:
        summary = harvest(server, recipe=recipe('[[steps]]\nclick = "footer a"')).summary
        assert summary["status"] == "blocked" and "--accept-terms" in summary["reason"]
        assert "/advanced" not in {hit.path for hit in server.hits}
        assert harvest(server, recipe="site.toml", accept_terms=True).summary["records"] == len(PERMITS)


def test_each_kind_of_step_works_in_a_browser_and_what_a_script_then_sends_is_judged(harvest):
    page = """<label>Code <input id=a></label><select id=b><option>One<option value=2>Two</select>
    <label><input id=c type=checkbox onchange="setTimeout(() => (d.hidden = false), 100)"> Lapsed too</label>
    <button id=d hidden onclick="fetch(`/${a.value}/${b.value}/remove`, {method: 'POST'})">More</button>"""
    steps = """steps = [{ fill = "text=Code", value = 7 }, { select = "#b", value = "Two" }, { check = "text=Lapsed" },
        { wait = "#d" }, { click = "button" }]"""
    with serve(lambda hit: page if hit.path == "/" else Reply()) as server:
        with pytest.raises(UsageError, match=r"step 5 .*/7/2/remove is not sent"):
            harvest(server, recipe=recipe(steps), browser="auto")
        assert not any(hit.method == "POST" for hit in server.hits)


def test_columns_hold_in_a_learned_request_and_in_its_capture(harvest):
    clerk = 'clerk = { json = "staff.code" }\n'
    with serve(Permits(script="get")) as server:
        options = {"browser": "auto", "record": "c.warc.gz", "save_recipe": "saved.toml"}
        result = harvest(server, recipe=recipe(LIST % "" + clerk), **options)
        assert table(result) == expected(server, clerk=lambda one: one["staff"]["code"])
        assert table(harvest(server, recipe="saved.toml", db="again.db")) == table(result)  # with no browser at all
    corrected = recipe(LIST % "" + "town = 'td:nth-child(3)'")
    assert table(crawl(replay="c.warc.gz", recipe=corrected)) == expected(server, town=lambda one: one["town"])


def test_a_saved_request_holds_no_token_and_is_vouched_for_by_the_page(harvest, in_browser):
    def pages_of_the_whole_list():
        """The checks that type into the box find nothing, and so teach no request."""
        return sum(not step.query.filters for step in in_browser)

    site = Permits(script="post")
    with serve(site) as server:
        first = harvest(server, browser="auto", save_recipe="saved.toml", record="c.warc.gz")
        replayed = crawl(replay="c.warc.gz", recipe=recipe("records.columns.clerk.json = 'staff.code'"))
        assert sorted(row["clerk"] for row in replayed.records()) == sorted(one["staff"]["code"] for one in PERMITS)
        text = Path("saved.toml").read_text()
        assert "request" in tomllib.loads(text)["learned"] and site.token not in text
        lesson, site.token = pages_of_the_whole_list(), "t0k3n-of-another-session"
        in_browser.clear()
        assert table(harvest(server, browser="auto", recipe="saved.toml", db="again.db")) == table(first)
        assert pages_of_the_whole_list() == 1 < lesson
        with pytest.raises(UsageError, match="'delete' looks like a change"):
            harvest(server, recipe=recipe(text.replace("/api", "/api/delete")), db="third.db")
