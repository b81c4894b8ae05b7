"""Corrections by pointing, on the capture of a few requests, and then in a crawl."""

from dataclasses import replace

import pytest

from fixtures.dressed_register import dressed
from fixtures.server import serve
from fixtures.small_register import firms
from formdiver.engine import crawl
from formdiver.engine.results.specimen import Specimen
from formdiver.engine.store import Store
from formdiver.forms.extraction.wrapper import Wrapper
from formdiver.forms.html.text import text_of
from formdiver.forms.recipe import Recipe
from formdiver.forms.recipe.pointing import Objection
from formdiver.forms.recipe.writing import toml_of

QUICKLY = {"delay": 0, "browser": "never"}
ROWS = [(number, f"Firm {number} <b>{name.split()[-1]}</b> works", town) for number, name, town in firms(46)[5:]]


@pytest.fixture(scope="module")
def server():
    """The trade is a part of the name, and the pager has a number and an arrow with no words."""
    answer = dressed(ROWS)

    def site(hit):
        if not isinstance(page := answer(hit), str):
            return page
        page = page.replace("&lt;b&gt;", "<b>").replace("&lt;/b&gt;", "</b>").replace('rel="next"', 'class="on"')
        return page.replace(">Next</a>", '><i class="icon-right"></i></a> <a href="/find?page=2">2</a>')

    with serve(site) as server:
        yield server


@pytest.fixture(scope="module")
def specimen(server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("look")
    crawl(server.url, db=folder / "look.db", record=folder / "look.warc.gz", max_requests=4, **QUICKLY)
    with Store(folder / "look.db") as store:
        return Specimen(folder / "look.warc.gz", Wrapper.from_data(store.searches()[0].learned["records"]))


@pytest.fixture
def shown(specimen):
    return specimen.tried(Recipe()).shown


def at(shown, path):
    return shown.document.root.xpath(path)[0]


def test_each_value_is_traced_to_the_element_that_shows_it(shown):
    cells = [(name, text_of(element)) for name, element in shown.cells()]
    assert cells == [(name, record[name]) for record in shown.records for name in shown.columns]
    assert len(shown.rows) == 20


def test_a_crawl_gives_the_columns_that_were_pointed_at(specimen, server, shown, tmp_path):
    for correct in (
        lambda one: one.with_column(at(one, "//tr[3]//b"), "Column"),
        lambda one: one.renamed(one.columns[-1], "行业"),
        lambda one: one.without("Town"),
        lambda one: one.with_pager(at(one, "//i")),
    ):
        shown = specimen.tried(Recipe.from_data(correct(shown).to_data())).shown
    assert shown.columns == ["Number", "Name", "行业"]
    (recipe := tmp_path / "recipe.toml").write_text(toml_of(shown.recipe, {}, (), ()), encoding="utf-8")
    result = crawl(server.url, db=tmp_path / "crawl.db", recipe=recipe, **QUICKLY)
    rows = [{name: text for name, text in row.items() if name[0] != "_"} for row in result.records()]
    assert {tuple(row) for row in rows} == {tuple(shown.columns)}
    assert {row["Number"]: f"<b>{row['行业']}</b>" for row in rows} == {one[0]: one[1].split()[2] for one in ROWS}
    assert result.summary["coverage"] == 1


def test_another_list_brings_its_own_columns(specimen, shown):
    renamed = replace(shown, recipe=shown.renamed("Town", "Seat"))
    news = specimen.tried(renamed.with_list(at(shown, "//span[@class='day']"))).shown
    assert [{"Fees rise", "2024-01-11"} <= set(record.values()) for record in news.records] == [True, False, False]
    assert "Seat" not in news.columns


def test_a_list_beside_a_table_that_the_page_opens_with_can_be_picked(tmp_path):
    with serve(dressed(firms(25))) as server:
        crawl(server.url, db=tmp_path / "look.db", record=tmp_path / "look.warc.gz", max_requests=3, **QUICKLY)
    specimen = Specimen(tmp_path / "look.warc.gz", Wrapper())
    shown = specimen.tried(Recipe()).shown
    news = specimen.tried(shown.with_list(at(shown, "//a[.='Office moves']"), "Story")).shown
    assert [record["Story"] for record in news.records] == ["Fees rise", "Office moves", "New forms"]


def test_the_other_search_form_is_offered(specimen):
    assert [form.inputs[0].label for form in (specimen.form, *specimen.other_forms)] == ["Name", "Trade"]


@pytest.mark.parametrize(
    ("correct", "kind"),
    [
        (lambda shown: shown.with_column(at(shown, "//label"), "Column"), "outside"),
        (lambda shown: shown.with_column(at(shown, "//td"), "Column"), "known"),
        (lambda shown: shown.renamed("Town", " Name "), "taken"),
        (lambda shown: shown.renamed("Town", "_id"), "name"),
        (lambda shown: shown.with_list(at(shown, "//h1")), "no list"),
        (lambda shown: shown.with_pager(at(shown, "//a[.='2']")), "number"),
        (lambda shown: shown.with_pager(at(shown, "//a[@class='bin']")), "unsafe"),
    ],
)
def test_a_correction_that_cannot_be_made_says_why(shown, correct, kind):
    with pytest.raises(Objection, match=kind):
        correct(shown)
