import json
import tomllib
from pathlib import Path

import pytest
from typer.testing import CliRunner

from fixtures.notes import Notes
from fixtures.permits import PERMITS, Permits
from fixtures.register import Register
from fixtures.server import serve
from formdiver.engine import UsageError, crawl
from formdiver.engine.cli import app


def test_an_edited_recipe_is_applied_to_a_capture_at_no_cost_to_the_site(harvest):
    site = Register(size=130, inputs=("colour", "style"), cap=40)
    with serve(site) as server:
        harvest(server, record="crawl.warc.gz", save_recipe="site.toml")
    text = Path("site.toml").read_text()
    saved = tomllib.loads(text)
    assert (saved["form"], saved["cap"], saved["inputs"]) == (0, 40, {"colour": "filter", "style": "sort"})
    assert "Next page" in saved["pager"]
    Path("site.toml").write_text(text.replace("\nGrams = ", "\nWeight = "))
    records = list(crawl(replay="crawl.warc.gz", recipe="site.toml").records())
    assert "Grams" not in records[0]
    assert {record["Number"]: record["Weight"] for record in records} == {
        one["number"]: one["grams"] for one in site.records
    }


def test_what_a_recipe_leaves_out_is_learned_and_what_it_says_is_obeyed(harvest):
    Path("site.toml").write_text('\ufeffcap = 40\r\n[inputs]\r\nColour = "fixed"\r\n', encoding="utf-8")
    with serve(Register(size=130, inputs=("colour", "shape", "shore"), cap=40)) as server:
        assert harvest(server, recipe="site.toml", leave="shore").summary["records"] == 130
    assert not any(hit.values().get("colour") or hit.values().get("shore") for hit in server.hits)


def test_a_selector_and_a_key(harvest):
    site = Register(size=45, inputs=("order",))
    with serve(site) as server:
        result = harvest(server, selector="tbody > tr", key="Colour")
    assert sorted(record["Colour"] for record in result.records()) == sorted({one["colour"] for one in site.records})


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"selector": "li.hit"}, "'li.hit' matches nothing"),
        ({"key": "Price"}, "'Price' is not a column"),
        ({"recipe": 'pager = "a.onwards"'}, "'a.onwards' matches nothing"),
        ({"recipe": 'page = "a"'}, "no setting 'page'"),
        ({"recipe": 'cap = "40"'}, "'cap' must be a whole number"),
        ({"recipe": "version = 99"}, "newer formdiver"),
        ({"recipe": '[inputs]\ncolour = "ignore"'}, "must be one of"),
        ({"recipe": "records.columns.price = 'td.price'"}, "records.columns.price: css 'td.price' matches nothing"),
        ({"recipe": "records.columns.n = { label = 'Numbre' }"}, "did you mean 'Number'"),
        ({"recipe": "records.columns.n = { label = 'Name', regex = '\\d' }"}, "the pattern .* matches nothing"),
        ({"recipe": "total = '.count'"}, "total: css '.count' finds no number"),
    ],
)
def test_a_correction_that_does_not_fit_is_an_error(harvest, options, said):
    Path("site.toml").write_text(options.get("recipe", ""))
    with serve(Register(size=45)) as server, pytest.raises(UsageError, match=said):
        harvest(server, **options | {"recipe": "site.toml"})


def test_a_saved_recipe_is_short_and_gives_the_same_table(harvest):
    with serve(Register(size=60, inputs=("colour",), missing=0.2)) as server:
        first = harvest(server, save_recipe="site.toml")
        second = harvest(server, recipe="site.toml", db="second.db")
    text = Path("site.toml").read_text()
    records = tomllib.loads(text)["records"]
    assert records["learn_more"] and len(text.splitlines()) < 30
    assert records["columns"]["Number"] == {"label": "Number"}
    assert records["columns"]["Shape"] == {"label": "Shape", "optional": True}
    assert f"# {next(first.records())['Number']}" in text
    assert [dict(list(row.items())[:-4]) for row in first.records()] == [
        dict(list(row.items())[:-4]) for row in second.records()
    ]


def test_a_saved_recipe_asks_the_same_words_and_so_gets_the_same_snippets(harvest):
    with serve(Notes()) as server:
        first = harvest(server, seed="water", save_recipe="site.toml")
        asked = [hit.values() for hit in server.hits]
        server.hits.clear()
        second = harvest(server, seed="water", recipe="site.toml", db="second.db")
    assert [hit.values() for hit in server.hits] == asked
    assert [list(row.items())[:-4] for row in first.records()] == [list(row.items())[:-4] for row in second.records()]


def test_leaving_columns_out_loses_no_record_and_voids_no_proof(harvest):
    Path("site.toml").write_text("[records.columns]\nshore = { label = 'Shore', regex = '^.' }")
    site = Register(size=130, cap=40, missing=0.0)
    with serve(site) as server:
        result = harvest(server, recipe="site.toml")
    assert sorted(row["shore"] for row in result.records()) == sorted(one["shore"][0] for one in site.records)
    assert {name for row in result.records() for name in row if name[0] != "_"} == {"shore"}
    assert result.summary["coverage"] == 1


@pytest.mark.parametrize("columns", ["", "[records.columns]\nid = 'td a'"])
def test_a_selector_that_leaves_records_out_voids_the_proof(harvest, columns):
    Path("site.toml").write_text(f"[records]\nselector = 'tr.ayle, tr.brook'\n{columns}")
    with serve(Permits(states_total=False)) as server:
        summary = harvest(server, recipe="site.toml", max_requests=30).summary
    assert summary["coverage"] != 1
    assert "the selector leaves out" in str(summary["gaps"])


def test_a_date_format_and_a_range_partner(harvest):
    class Cryptic(Register):
        def _input(self, name):
            return '<input name="found_from"> <p>Then</p> <input name="found_to">' if name == "found" else ""

    inputs = "found_from = { range_partner = 'found_to', date_format = 'YYYY|DD|MM' }"
    Path("site.toml").write_text(f"[inputs]\n{inputs}")
    with serve(Cryptic(size=90, inputs=("found",), cap=40, date_format="%Y|%d|%m")) as server:
        assert harvest(server, recipe="site.toml").summary["records"] == 90


def test_an_example_finds_the_list_and_the_columns(harvest):
    with serve(Permits()) as server:
        result = harvest(server, example=["Holder=larch yew ltd", "Year=2017"], save_recipe="site.toml")
        with pytest.raises(UsageError, match="'Holder=Pine Ltd' is on none"):
            harvest(server, example="Holder=Pine Ltd", db="other.db")
    assert sorted((row["Holder"], row["Year"]) for row in result.records()) == sorted(
        (one["holder"], one["issued"][-4:]) for one in PERMITS
    )
    assert list(tomllib.loads(Path("site.toml").read_text())["records"]["columns"]) == ["Holder", "Year"]


def test_a_refresh_keeps_to_the_recipe(harvest):
    Path("site.toml").write_text("[records.columns]\nNumber = {}\nweight = { label = 'Grams', type = 'decimal' }")
    site = Register(size=30, inputs=("colour",))
    with serve(site) as server:
        result = harvest(server, recipe="site.toml")
        site.records[0]["grams"], site.records[1]["name"] = "77777", "another name"
        done = CliRunner().invoke(app, ["refresh", "crawl.db", "--all", "--delay", "0", "--browser", "never"])
    assert done.exit_code == 0 and "change with the query" not in done.stderr
    result.export("changes.jsonl", changes=True, provenance=False)
    (change,) = map(json.loads, Path("changes.jsonl").read_text().splitlines())
    assert (change["Number"], change["weight"], "Name" in change) == (site.records[0]["number"], "77777", False)


def test_format_1_is_converted(harvest):
    pattern = "[[records.patterns]]\nselector = 'tbody > tr'\nheaded = true\ncolumns = [{ name = 'n', from = ['%s'] }]"
    with serve(Register(size=30, inputs=("colour",))) as server:
        Path("site.toml").write_text('version = 1\npager = "auto"\n' + pattern % "[Number]")
        assert len({row["n"] for row in harvest(server, recipe="site.toml").records()}) == 30
        Path("site.toml").write_text(pattern % "td.number")
        with pytest.raises(UsageError, match="'n' matches nothing"):
            harvest(server, recipe="site.toml", db="other.db")


def test_a_saved_recipe_reads_own_pages_too_and_a_mended_one_takes_the_same_store(harvest):
    with serve(Permits()) as server:
        first = harvest(server, details=True, save_recipe="site.toml")
        Path("wrong.toml").write_text("details.columns.desk = { label = 'Clark' }")
        with pytest.raises(UsageError, match=r"details\.columns\.desk: .* did you mean 'Clerk'"):
            harvest(server, recipe="wrong.toml", db="second.db")
        second = harvest(server, recipe="site.toml", db="second.db")
    assert "Clerk" in tomllib.loads(Path("site.toml").read_text())["details"]["columns"]
    assert [list(row.items())[:-4] for row in first.records()] == [list(row.items())[:-4] for row in second.records()]
