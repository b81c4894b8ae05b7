"""`formdiver ui` as a process, worked through a browser."""

import csv
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from fixtures.dressed_register import dressed
from fixtures.server import serve
from fixtures.small_register import MARKUP, TOWNS, firms, register
from fixtures.terms import CONTROLS, ROWS, guarded
from formdiver.engine.fetch.browser.launch import find_browser

PATIENCE = 90_000


@contextmanager
def program(folder):
    """Gives its address. It is killed at the end, with no time to put anything in order."""
    words = [sys.executable, "-m", "formdiver.engine", "ui", "--no-open", "--dir", folder]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.kill()


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser())


@pytest.fixture
def page(browser):
    """Fails a test in which a script errs or speaks, or the page asks for anything but our own server."""
    mishaps = []

    def note(request):
        if not request.is_navigation_request() and request.url.split("/")[2] != page.url.split("/")[2]:
            mishaps.append(request.url)

    with browser.new_context(viewport={"width": 1024, "height": 700}, reduced_motion="reduce") as context:
        context.set_default_timeout(PATIENCE)
        page = context.new_page()
        page.on("pageerror", mishaps.append)
        page.on("dialog", lambda dialog: (mishaps.append(dialog.message), dialog.dismiss()))
        page.on("request", note)
        yield page
    assert mishaps == []


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    with program(tmp_path_factory.mktemp("harvests")) as address:
        yield address


def press(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()


def paste(page, home, url):
    page.goto(home)
    page.get_by_text("Settings").click()
    page.get_by_label("Pause between requests").fill("0")
    page.get_by_label("Read pages in a browser").select_option("never")
    page.get_by_label("Address of the search page").fill(url)
    page.keyboard.press("Enter")


def downloaded(page, name):
    with page.expect_download() as download:
        press(page, name)
    return Path(download.value.path())


def table_in(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def take_tool(page, name):
    with page.expect_navigation():
        press(page, name)


def correct_by_pointing(page):
    headings = page.locator("#sheet th")
    take_tool(page, "Correct it by pointing")
    expect(page.locator(".picture .record")).to_have_count(20)
    assert page.evaluate("document.documentElement.scrollWidth") <= 1024
    take_tool(page, "Pick another list")
    page.get_by_role("button", name="Office moves").click()
    expect(page.locator("#sheet tbody tr")).to_have_count(3)
    press(page, "Undo all")
    expect(headings).to_have_text(["Number", "Name", "Town"])
    take_tool(page, "Add a column")
    press(page, "Leave out “Town”")
    expect(headings).to_have_text(["Number", "Name"])
    page.locator(".spot[tabindex='0']").focus()
    for key in ("ArrowDown", "ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_label("Name of the column “Town”")).to_be_focused()
    page.keyboard.type("Seat\n")
    expect(headings).to_have_text(["Number", "Name", "Seat"])


def use_the_table(page):
    first = page.locator("#rows tbody tr").first
    press(page, "Number")
    expect(page.locator("[aria-sort=ascending]")).to_have_text("Number")
    page.keyboard.press("Enter")
    expect(first).to_contain_text("0136")
    press(page, "Next")
    expect(first).to_contain_text("0086")
    page.get_by_label("Search the table").fill("ONERROR")
    expect(page.locator("#rows td")).to_have_text(["0004", MARKUP, "South"])


def test_the_whole_job_on_a_site_whose_values_are_markup_with_a_kill_in_the_midst(page, harvest):
    rows, folder, is_free, may_pass = firms(), Path("harvests"), threading.Event(), []
    answer = dressed(rows)

    def site(hit):
        if may_pass and len(server.hits) > may_pass[0]:
            is_free.wait()
        return answer(hit)

    with serve(site) as server:
        with program(folder) as home:
            paste(page, home, server.url)
            expect(page.locator(".summons")).to_contain_text("it has 137 records")
            expect(page.locator("h1")).to_have_text("Firms <script>alert(3)</script>")
            expect(page.get_by_role("cell", name=MARKUP)).to_be_visible()
            asked = len(server.hits)
            correct_by_pointing(page)
            assert len(server.hits) == asked
            recipe = downloaded(page, "Download the recipe")
            press(page, "Done")
            may_pass.append(asked + 6)
            press(page, "Start collecting")
            expect(page.locator("[data-poll] th")).to_have_text(["Number", "Name", "Seat"])
            expect(page.locator(".chart")).to_be_visible()
            press(page, "Pause")
            expect(page.locator(".verdict h2")).to_have_text("Paused")
            may_pass[0] = len(server.hits) + 3
            press(page, "Resume")
            expect(page.locator(".doing")).to_contain_text("Now asking for")
        expect(page.locator("#offline")).to_be_visible()
        page.goto("about:blank")
        is_free.set()
        with program(folder) as home:
            page.goto(home)
            press(page, "Firms")
            expect(page.locator(".verdict h2")).to_have_text("Complete")
            use_the_table(page)
            found = {(row["Number"], row["Name"], row["Seat"]) for row in table_in(downloaded(page, "Download CSV"))}
            assert found == {(number, name, TOWNS[town]) for number, name, town in rows}
            assert downloaded(page, "Download for Excel").read_bytes().startswith(b"PK")
            with page.expect_popup() as report:
                press(page, "Open the report")
            expect(report.value.locator(".verdict")).to_contain_text("137")

            rows[7] = ("0007", "Firm 7 weaver", "s")
            press(page, "Check for changes")
            press(page, "What changed")
            expect(page.locator("#rows ins")).to_have_text("Firm 7 weaver")

            press(page, "Delete this harvest")
            expect(page.locator("main")).to_contain_text("137 records will be gone")
            assert list(folder.glob("*.db"))
            press(page, "Delete it")
            expect(page.locator(".empty")).to_contain_text("Nothing here yet")
            assert [path.name for path in folder.rglob("*")] == [".formdiver"]
        by_recipe = harvest(server, recipe=recipe, max_requests=4)
    assert [name for name in next(by_recipe.records()) if name[0] != "_"] == ["Number", "Name", "Seat"]


def test_an_unreachable_address_and_then_a_page_with_no_form_say_what_to_do(page, home):
    with serve(lambda _: "<h1>Annual report</h1><p>There is nothing to search here.") as server:
        with serve(register([])) as closed:
            pass
        paste(page, home, closed.url)
        expect(page.get_by_role("alert")).to_contain_text("The site could not be reached")
        page.get_by_label("Address of the search page").fill(server.url)
        press(page, "Try again")
        expect(page.get_by_role("alert")).to_contain_text("No search form was found")
    press(page, "中文")
    expect(page.get_by_role("alert")).to_contain_text("没有找到查询表单")


def test_terms_wait_for_the_user_and_then_a_list_in_gbk_is_looked_up(page, home):
    Path("mine.csv").write_text(f"Name,备注\n{ROWS[30][1]},甲\nNobody at all,乙\n", encoding="gbk")
    with serve(guarded(CONTROLS["buttons"])) as server:
        paste(page, home, server.url)
        expect(page.get_by_role("link", name="Read the terms")).to_have_attribute("href", server.url)
        assert "/ok" not in [hit.path for hit in server.hits]
        press(page, "I agree to the terms")
        page.get_by_label("Look up my list").check()
        page.set_input_files("[name=list]", "mine.csv")
        expect(page.get_by_role("alert")).to_contain_text("another encoding")
        page.select_option("[name=list-encoding]", "gb18030")
        page.set_input_files("[name=list]", "mine.csv")
        expect(page.get_by_label("Field for “Name”")).to_have_value("q")
        press(page, "Start collecting")
        expect(page.locator("#rows .badge")).to_have_text(["found", "no match"])
    answers = [(row["input_备注"], row["Number"]) for row in table_in(downloaded(page, "Download CSV"))]
    assert answers == [("甲", "0030"), ("乙", "")]
