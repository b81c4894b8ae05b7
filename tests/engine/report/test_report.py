import pytest
from playwright.sync_api import sync_playwright

from fixtures.server import serve
from fixtures.small_register import MARKUP, firms, register
from formdiver.engine import UsageError, crawl
from formdiver.engine.fetch.browser.launch import QUIET_FLAGS, find_browser
from formdiver.engine.report.records import cell

QUICK = {"delay": 0, "browser": "never"}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    with serve(register(firms())) as server:
        return crawl(server.url, db=tmp_path_factory.mktemp("report") / "whole.db", **QUICK)


def text_of(result, folder):
    result.report(folder / "report.html")
    return (folder / "report.html").read_text(encoding="utf-8")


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

        assert page.locator(".verdict").inner_text().split()[:5] == ["Complete", "137", "records", "100%", "coverage,"]
        assert "Town: 杭州\t45\t45\tcomplete" in " ".join(page.locator("#slices").inner_text().split("\n")).replace(
            " \t", "\t"
        )
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        shown, box = page.locator(".sample tbody tr:visible"), page.get_by_role("searchbox")
        assert shown.count() == 137
        box.fill("POTTER firm")
        assert shown.count() == 12
        box.fill("onerror")
        assert shown.locator("td").nth(1).inner_text() == MARKUP
        assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
        assert (troubles, requests) == ([], [file.as_uri()])


@pytest.mark.parametrize("address", ["javascript:alert(1)", "data:text/html,x", "//site.test/", "file:///x"])
def test_only_a_web_address_is_a_link(address):
    assert cell({"Name": "A", "Name_url": address}, "Name") == "A"
    assert "<a " not in cell({"Page_url": address}, "Page_url")


def test_an_address_cannot_leave_its_attribute():
    assert 'href="https://site.test/&quot;&gt;"' in cell({"Name": "A", "Name_url": 'https://site.test/">'}, "Name")


def test_a_short_crawl_of_two_sites_is_not_called_complete(tmp_path):
    with serve(register(firms(13))) as first, serve(register(firms())) as second:
        crawl(first.url, db=tmp_path / "two.db", **QUICK)
        page = text_of(crawl(second.url, db=tmp_path / "two.db", max_requests=5, **QUICK), tmp_path)
    assert all(words in page for words in ("Stopped at a budget", "Site 2", first.url, "not proved complete"))
    assert "holds every record" not in page


def test_a_site_that_was_never_entered(tmp_path):
    with serve(register(firms()), robots="User-agent: *\nDisallow: /") as server:
        page = text_of(crawl(server.url, db=tmp_path / "blocked.db", **QUICK), tmp_path)
    assert all(words in page for words in ("Blocked", "(the whole site)", "Do not take this table for the whole"))


@pytest.mark.parametrize("ending", ["", "-wal"])
def test_it_is_never_written_over_a_store(whole, ending):
    with pytest.raises(UsageError, match="store"):
        whole.report(whole.summary["store"] + ending)
    assert whole.summary["records"] == 137


def test_a_large_table_is_sampled_and_says_so(whole, tmp_path, monkeypatch):
    monkeypatch.setattr("formdiver.engine.report.facts.SAMPLE", 40)
    monkeypatch.setattr("formdiver.engine.report.facts.LEAST_SAMPLE", 10)
    page = text_of(whole, tmp_path)
    assert ("random sample of 40" in page, "40 of the 137 records" in page, page.count("<time>")) == (True, True, 40)
