import tomllib
from pathlib import Path

import pytest

from fixtures.register import Register
from fixtures.server import serve
from formdiver.engine import UsageError, crawl


def test_an_edited_recipe_is_applied_to_a_capture_at_no_cost_to_the_site(harvest):
    site = Register(size=130, inputs=("colour", "style"), cap=40)
    with serve(site) as server:
        harvest(server, record="crawl.warc.gz", save_recipe="site.toml")
    text = Path("site.toml").read_text()
    saved = tomllib.loads(text)
    assert (saved["form"], saved["cap"], saved["inputs"]) == (0, 40, {"colour": "filter", "style": "sort"})
    assert "Next page" in saved["pager"]
    Path("site.toml").write_text(text.replace('name = "Grams"', 'name = "Weight"'))
    records = list(crawl(replay="crawl.warc.gz", recipe="site.toml").records())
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
    ],
)
def test_a_correction_that_does_not_fit_is_an_error(harvest, options, said):
    Path("site.toml").write_text(options.get("recipe", ""))
    with serve(Register(size=45)) as server, pytest.raises(UsageError, match=said):
        harvest(server, **options | {"recipe": "site.toml"})
