from operator import itemgetter

import pytest

from fixtures.script_sites import KINDS, matching, names, services
from formdiver.forms.analyzer import analyze_forms, choose_form
from formdiver.forms.parser import Document


@pytest.mark.parametrize(
    ("markup", "pager", "windowed"),
    [("boxes", "buttons", True), ("unmarked", "buttons", True), ("twins", "items", False), ("frozen", "icons", False)],
)
def test_a_grid_is_one_table_and_its_own_controls_are_no_inputs(visit, markup, pager, windowed):
    visitor = visit("", services.grid(markup, pager, windowed=windowed))
    assert [item.name for item in visitor.form.inputs] == ["q"]
    visitor.assert_exact(q="heron")
    assert visitor.hits("/api/search")[-1].values()["size"] == "50"


@pytest.mark.parametrize(
    "page",
    [
        *("styled-grid.html", "styled-grid.html?editable", "styled-grid.html?wrapping"),
        *("shown-values.html", "shown-values.html?ticks"),
    ],
)
def test_cells_with_no_rows_or_with_controls_are_values_and_ticks_for_columns_are_no_inputs(visit, page):
    visitor = visit(page)
    assert [item.name for item in visitor.form.inputs] == ["q"]
    shown = [{"Name": boat["name"], "Kind": KINDS[boat["kind"]], "Port": boat["port"]} for boat in matching(q="heron")]
    assert [record.fields for record in visitor.page_of(q="heron").records] == shown


@pytest.mark.parametrize("page", ["banded-grid.html", "banded-grid.html?boxes"])
def test_folded_groups_of_rows_are_opened_and_name_their_records(visit, page):
    visitor = visit(page)
    shown = [{"group": KINDS[boat["kind"]], "Name": boat["name"], "Port": boat["port"]} for boat in matching(q="heron")]
    for _ in range(2):  # the groups stay open for the next search
        found = [record.fields for record in visitor.page_of(q="heron").records]
        assert sorted(found, key=itemgetter("Name")) == sorted(shown, key=itemgetter("Name"))
    assert not visitor.hits("/drop")


@pytest.mark.parametrize(("mode", "stride"), [("aria", 1), ("classes", 1), ("unmarked", 1), ("details", 4)])
def test_the_branches_of_a_tree_are_opened_and_a_rows_own_details_are_not(visit, mode, stride):
    visitor = visit(f"tree-grid.html?{mode}")
    for _ in range(2):
        shown = [{"Name": boat["name"], "Port": boat["port"]} for boat in matching(q="heron")]
        assert [record.fields for record in visitor.page_of(q="heron").records] == shown[::stride]


def test_a_tree_with_no_end_is_left_with_a_gap(visit):
    outcome = visit("endless-tree.html").page_of(q="tender")
    assert len(outcome.records) > 3
    assert outcome.unexplained == ("it has more folded rows than can be opened",)


@pytest.mark.parametrize("mode", ["shut", "open", "fixed"])
def test_columns_that_a_narrow_grid_has_no_room_for_are_read(visit, mode):
    kinds = [{} if mode == "fixed" else {"Kind": KINDS[boat["kind"]]} for boat in matching(q="heron")]
    shown = [
        {"Name": boat["name"], "Port": boat["port"]} | kind
        for boat, kind in zip(matching(q="heron"), kinds, strict=True)
    ]
    assert [record.fields for record in visit(f"narrow-grid.html?{mode}").page_of(q="heron").records] == shown


def test_a_header_apart_may_hold_tables_that_lay_out_its_filters(visit):
    shown = [{"Name": boat["name"], "Port": boat["port"]} for boat in matching(q="heron")]
    assert [record.fields for record in visit("column-filters.html").page_of(q="heron").records] == shown


def test_panes_that_are_not_drawn_do_not_part_a_grid_from_its_captions(visit):
    shown = [{"Name": boat["name"], "Kind": KINDS[boat["kind"]], "Port": boat["port"]} for boat in matching(q="heron")]
    assert [record.fields for record in visit("panes.html").page_of(q="heron").records] == shown


def test_frozen_row_numbers_under_a_blank_header_hide_no_column(visit):
    assert visit("", services.grid("numbered", "icons")).names(q="heron") == names(q="heron")


def test_a_row_of_sums_is_no_record(visit):
    visit("", services.grid("split", sums=True)).assert_exact(q="heron")


def test_a_window_on_a_growing_list_misses_no_row(visit):
    visitor = visit("", services.grid("plain", "none", "scrolling", windowed=True))
    assert visitor.names(q="ll") == names(q="ll")


def test_the_file_behind_a_grid_is_read_instead_of_its_pages(visit):
    visitor = visit("", services.grid("split", "buttons", "file"), mode="auto")
    visitor.page_of()
    visitor.reader.extractor.learning = False
    visitor.assert_exact()
    assert visitor.routes == {"browser": 3, "api": 1}
    assert visitor.names(q="ea") == names(q="ea")


@pytest.mark.parametrize("word", ["heron", "er"])
def test_a_grid_on_a_canvas_is_read_from_what_it_tells_screen_readers(visit, word):
    shown = [{"Name": boat["name"], "Kind": KINDS[boat["kind"]], "Port": boat["port"]} for boat in matching(q=word)]
    assert [record.fields for record in visit("painted-grid.html").records(q=word).values()] == shown


def test_a_rows_own_button_is_not_the_search_button():
    rows = "".join(f"<tr><td>{name}<td><button>View</button>" for name in ("Wick", "Oban"))
    page = f"<input type=search name=q><button type=button>Search</button><table><thead><tr><th>Port<th></thead>{rows}"
    assert choose_form(analyze_forms(Document(page, "http://site.test/"))).button.element.text == "Search"
