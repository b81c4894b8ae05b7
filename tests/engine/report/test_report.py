import re
from html import unescape
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from fixtures.server import Reply, serve
from fixtures.small_register import FORM, MARKUP, firms, register
from formdiver.engine import UsageError, crawl, lookup, open_crawl
from formdiver.engine.fetch.browser.launch import QUIET_FLAGS, find_browser
from formdiver.engine.report.rendering import environment
from formdiver.engine.report.sites import Room
from formdiver.engine.results.explaining.language import LANGUAGES
from formdiver.engine.store import Store
from formdiver.engine.store.search import enrol, search_at

QUICK = {"delay": 0, "browser": "never"}
JARGON = r"(?i)\b(template|slice|quer(y|ies)|wrapper|cap|crawl|budget|LVS|ISIT)s?\b"


def titled(rows, title):
    site = register(rows)
    return lambda hit: f"<title>{title}</title>{FORM}" if hit.path == "/" else site(hit)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    with serve(titled(firms(), "Firms &lt;b&gt; of the county")) as server:
        return crawl(server.url, db=tmp_path_factory.mktemp("report") / "whole.db", **QUICK)


@pytest.fixture(scope="module")
def two_sites(tmp_path_factory):
    db = tmp_path_factory.mktemp("report") / "two.db"
    with serve(titled(firms(13), "Small")) as first, serve(titled(firms(), "Large")) as second:
        crawl(first.url, db=db, **QUICK)
        return crawl(second.url, db=db, max_requests=5, **QUICK)


@pytest.fixture(scope="module")
def blocked(tmp_path_factory):
    with serve(register(firms()), robots="User-agent: *\nDisallow: /") as server:
        return crawl(server.url, db=tmp_path_factory.mktemp("report") / "blocked.db", **QUICK)


@pytest.fixture
def html_of(tmp_path):
    def written(result, **options):
        result.report(tmp_path / "report.html", **options)
        return (tmp_path / "report.html").read_text(encoding="utf-8")

    return written


def words_of(html):
    return " ".join(unescape(re.sub(r"<(style|script|code)>.*?</\1>|<[^>]+>", " ", html, flags=re.S)).split())


def test_in_a_browser(whole, tmp_path):
    whole.report(file := tmp_path / "report.html")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser(), args=list(QUIET_FLAGS))
        page = browser.new_page(viewport={"width": 360, "height": 700})
        troubles, requests = [], []
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda trouble: troubles.append(str(trouble)))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(file.as_uri())

        assert page.locator("h1").inner_text() == "Firms <b> of the county"
        assert page.locator(".verdict").inner_text().split()[:4] == ["Complete", "137", "records", "100%"]
        assert not re.search(JARGON, page.locator("body").inner_text())
        assert not page.locator(".slices").is_visible()
        page.get_by_text("How the records were collected").click()
        assert "Town: 杭州\t45\t45\tcomplete" in page.locator(".slices").inner_text()
        assert page.evaluate("document.documentElement.scrollWidth") == 360

        shown, box = page.locator(".sample tbody tr:visible"), page.get_by_role("searchbox")
        assert shown.count() == 137
        box.fill("POTTER firm")
        assert (shown.count(), page.locator("output").inner_text()) == (12, "12 of 137 rows")
        box.fill("onerror")
        assert shown.locator("td").nth(1).inner_text() == MARKUP
        assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
        assert (troubles, requests) == ([], [file.as_uri()])


def cell(row, name):
    return environment(LANGUAGES["en"]).get_template("parts.html").module.cell(row, name)


@pytest.mark.parametrize("address", ["javascript:alert(1)", "data:text/html,x", "//site.test/", "file:///x"])
def test_only_a_web_address_is_a_link(address):
    assert cell({"Name": "A", "Name_url": address}, "Name") == "<td>A</td>"
    assert "<a " not in cell({"Page_url": address}, "Page_url")


def test_an_address_cannot_leave_its_attribute():
    assert 'href="https://site.test/&#34;&gt;"' in cell({"Name": "A", "Name_url": 'https://site.test/">'}, "Name")


def test_each_column_has_a_profile(whole, html_of):
    words = words_of(html_of(whole))
    assert "Town Text 100% filled 3 different values Commonest North 46 South 46 杭州 45" in words
    assert "Number Text 100% filled all 137 different" in words


def test_an_unread_search_under_a_proof_says_why_it_does_not_matter(whole, html_of, tmp_path):
    (db := tmp_path / "copy.db").write_bytes(Path(whole.summary["store"]).read_bytes())
    with Store(db) as store:
        (search,) = store.searches()
        unread = {"query": "t=n", "depth": 1, "state": "reading", "stated": 46, "found": 46}
        search_at(store, search.url).describe(plan=search.plan | {"slices": [*search.plan["slices"], unread]})
    page = html_of(open_crawl(db))
    assert "not read to its end; no matter, since other searches brought all its records" in page
    assert 'class="partial"' not in page


def test_a_short_crawl_of_two_sites_is_not_called_complete(two_sites, html_of):
    words = words_of(html_of(two_sites))
    assert all(part in words for part in ("Stopped early", "1 of the 2 sites", "Small", "Large", "not proved complete"))
    assert "holds every record" not in words


def test_one_site_of_several_has_its_own_verdict(two_sites, html_of):
    small, large = (words_of(html_of(two_sites, site=site["url"])) for site in two_sites.summary["sites"])
    assert ("Complete 13 records 100%" in small, "Large" in small) == (True, False)
    assert ("Stopped early" in large, "holds every record" in large) == (True, False)


def test_a_share_says_which_part_it_is_of_also_beside_a_whole_site(html_of, tmp_path):
    db = tmp_path / "parts.db"
    with serve(register(firms(30))) as first, serve(register(firms(7))) as second:
        words = words_of(html_of(crawl(first.url, db=db, set={"Town": ["North", "South"]}, **QUICK)))
        assert "20 records 100% of those with Town “North” or “South”" in words
        both = crawl(second.url, db=db, **QUICK)
    words = words_of(html_of(both))
    assert "100% of what was asked for" in words and words.count("Only the records with Town “North” or") == 1
    assert "范围：Town为“North”或“South”" in html_of(both, site=first.url, lang="zh")


def test_a_look_up_shows_its_four_counts_and_each_entry_with_its_answer(html_of, tmp_path):
    site = register(firms(30))
    with serve(lambda hit: Reply("", 500) if "mason" in hit.target else site(hit)) as server:
        result = lookup(server.url, ["dyer", "astronaut", "mason", "hatter"], db=tmp_path / "list.db", **QUICK)
    words = words_of(html_of(result))
    assert "Incomplete 2 found 1 no match 1 failed 0 yet to be asked" in words
    assert all(part in words for part in ("looked up by “Name”", "dyer found 0002", "astronaut no match", "all 6 diff"))
    assert "2 查到记录 1 查无记录 1 查询失败 0 尚未查询" in words_of(html_of(result, lang="zh"))


def test_a_site_that_was_never_entered(blocked, html_of):
    words = words_of(html_of(blocked))
    assert all(part in words for part in ("Blocked", "The whole site", "does not show that the site has no such"))
    assert not re.search(JARGON, words)


def test_a_store_without_titles_goes_by_the_host(whole, html_of, tmp_path):
    with Store(tmp_path / "old.db", create=True) as store:
        enrol(store, "https://old.example/search", {})
    assert "<h1>old.example</h1>" in html_of(open_crawl(tmp_path / "old.db"))


@pytest.mark.parametrize("store", ["whole", "two_sites", "blocked"])
def test_in_chinese_nothing_is_english_but_the_sites_own_words(store, request, html_of):
    page = html_of(request.getfixturevalue(store), lang="zh")
    own = f"{FORM} {MARKUP} {firms()} North South Number Small Large of the county".lower()
    names = "formdiver utc robots txt isit lvs"
    words = re.findall(r"[a-z]{3,}", re.sub(r"http\S+", "", words_of(page)).lower())
    assert '<html lang="zh-Hans">' in page
    assert {word for word in words if word not in own and word not in names.split()} == set()


def test_a_chinese_site_is_reported_in_chinese_unless_asked_otherwise(html_of, tmp_path):
    rows = [(f"{n:04}", f"杭州第{n}食品有限公司", "h") for n in range(8)]
    with serve(titled(rows, "企业登记查询")) as server:
        result = crawl(server.url, db=tmp_path / "zh.db", **QUICK)
    assert "完整 8 条记录" in words_of(html_of(result))
    assert "完整" in result._repr_html_()
    assert "Complete 8 records" in words_of(html_of(result, lang="en"))
    with pytest.raises(UsageError, match="en or zh, not 'fr'"):
        html_of(result, lang="fr")


def test_a_notebook_shows_the_verdict_and_the_first_rows_as_text(whole):
    view = whole._repr_html_()
    assert "Firms <b> of the county" in words_of(view)
    assert "Complete · 137 records · 100%" in words_of(view)
    assert (view.count("<tr>"), MARKUP in words_of(view)) == (6, True)
    assert not re.search("<(img|script|style)", view)


@pytest.mark.parametrize("ending", ["", "-wal"])
def test_it_is_never_written_over_a_store(whole, ending):
    with pytest.raises(UsageError, match="store"):
        whole.report(whole.summary["store"] + ending)
    assert whole.summary["records"] == 137


def test_a_large_table_is_sampled_and_says_so(whole, html_of, monkeypatch):
    monkeypatch.setattr("formdiver.engine.report.page.ALONE", Room(40, 10**6, 10, 3 * 50))
    monkeypatch.setattr("formdiver.engine.results.profiles.FEWEST_ROWS", 10)
    page = html_of(whole)
    assert ("random sample of 50" in page, "40 of the 137 records" in page, page.count("<time>")) == (True, True, 40)


def test_of_many_sites_only_the_largest_are_described(two_sites, html_of, monkeypatch):
    monkeypatch.setattr("formdiver.engine.report.page.DESCRIBED_BYTES", 1)
    page = html_of(two_sites)
    assert (page.count('<details class="site"'), "report --site" in page, "Small" in page) == (1, True, True)
