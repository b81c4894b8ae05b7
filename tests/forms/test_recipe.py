"""A recipe and a page give rows, with no request."""

import json
import tomllib

import pytest

from fixtures.permits import HEAD, PERMITS, row
from formdiver.engine.jobs.recipe_file import parse_recipe
from formdiver.forms.effect import effect_of
from formdiver.forms.model import Page, Request, Verdict
from formdiver.forms.recipe import Mismatch, Recipe
from formdiver.forms.recipe.format_1 import as_format_1
from formdiver.forms.recipe.guards import change_in
from formdiver.forms.recipe.writing import toml_of

URL = "http://127.0.0.1/list/find"
TABLE = f"<table>{HEAD}{''.join(map(row, PERMITS[:6]))}</table>"
CARD = """<div class="card"><h3><a href="../p/{0}?jsessionid=1">Well {0}</a></h3>
<p><b>Depth:</b> {0}0 m <b>Rock:</b> chalk</p>
<p>持 证 人：王{0} | 地址：东街{0}号</p><dl><dt>Owner</dt><dd><a href="/o/{0}">Ann {0}</a></dd></dl>
<i class="tag">wet</i><i class="tag">deep</i><a class="js" href="javascript:show({0}7)">more</a></div>"""
CARDS = "<h2>Wells</h2>" + "".join(CARD.format(number) for number in range(1, 5))


def effect(recipe, body, kind="text/html; charset=utf-8"):
    recipe = parse_recipe(recipe) if isinstance(recipe, str) else recipe
    return effect_of(recipe, Page(Request(URL), URL, 200, kind, body.encode()))


@pytest.mark.parametrize(
    ("column", "value"),
    [
        ('"h3"', "Well 2"),
        ('"h3 a::text"', "Well 2"),
        ('"h3 a::attr(href)"', "http://127.0.0.1/p/2"),
        ("{ xpath = './/a/@href' }", "http://127.0.0.1/p/2"),
        ("{ css = 'h3', type = 'link' }", "http://127.0.0.1/p/2"),
        (r"{ css = 'a.js', attribute = 'href', regex = '\d+' }", "27"),
        ("{ css = 'h3 a', attribute = 'href', regex = '^[^?]+' }", "http://127.0.0.1/p/2"),
        ("{ attribute = 'class' }", "card"),
        (r"{ regex = '(\d+) m' }", "20"),
        ("{ css = 'i', regex = 'd.*' }", "deep"),
        ("{ css = 'i', all = true }", "wet; deep"),
        ("{ xpath = 'count(i)' }", "2"),
        ("{ xpath = 'preceding::h2[1]' }", "Wells"),
        ("{ label = 'depth' }", "20 m"),
        ("{ label = 'Rock:' }", "chalk"),
        ("{ label = '持证人' }", "王2"),
        ("{ label = '地址' }", "东街2号"),
        ("{ label = 'Owner', attribute = 'href' }", "http://127.0.0.1/o/2"),
    ],
)
def test_a_column(column, value):
    found = effect(f"[records]\nselector = '.card'\ncolumns.it = {column}", CARDS)
    assert (len(found.rows), found.rows[1], found.faults, found.outcome.unexplained) == (4, {"it": value}, [], ())


def test_learned_columns_are_added_unless_they_say_the_same():
    found = effect("[records]\nlearn_more = true\ncolumns.who = 'td:nth-child(2)'", TABLE)
    assert found.columns == ["who", "Permit", "Permit_url", "Town", "Issued"]


def test_a_value_keeps_its_lines():
    found = effect("[records]\nselector = 'li'\ncolumns.to = 'p'", "<li>A<p>1 Mill Lane<br>Ayle</p><li>B<p>Crag</p>")
    assert [record.shown["to"] for record in found.outcome.records] == ["1 Mill Lane\nAyle", "Crag"]


def test_json_fields():
    body = json.dumps({"n": "46", "menu": [{"a": "x" * 999, "b": 2}] * 9, "found": {"all": PERMITS[:2]}})
    recipe = "total.json = 'n'\n[records]\njson = 'found.all'\ncolumns.clerk.json = 'staff.code'"
    found = effect(recipe, body, "application/json")
    assert (found.rows, found.outcome.response.total) == ([{"clerk": "S-0"}, {"clerk": "S-37"}], 46)
    assert "did you mean 'staff.code'" in effect(recipe.replace("staff.", "stuff."), body, "application/json").faults[0]


@pytest.mark.parametrize(
    ("selector", "page", "is_void"),
    [
        ("tr:has(td)", TABLE, False),
        ("tr:nth-child(even)", TABLE, True),
        ("tr:nth-child(2)", TABLE, True),
        ("table:first-of-type tr", TABLE * 2, True),
        ("table:first-of-type tr", TABLE + TABLE.replace("Holder", "Lapsed holder"), False),
        ("tr:has(a)", TABLE.replace("</table>", "<tr><td>Total<td>6<td>3<td>6</table>"), False),
        (".card", CARDS + '<div class="pages"><a href="?p=2">2</a></div>', False),
        (".card", CARDS.replace('"card"', '"featured"', 1), True),
        ("tr:has(a)", f"<table><tr><td>{TABLE}</table>", False),
    ],
)
def test_records_that_are_left_out_are_noticed(selector, page, is_void):
    found = effect(f"[records]\nselector = '{selector}'\ncolumns.id = 'a'", page)
    assert bool(found.outcome.unexplained) == is_void
    assert len({row["id"] for row in found.rows}) == len(found.rows) > 0


def test_the_total_and_the_words_for_nothing():
    recipe = "total = { css = '#n', regex = '\\[(.*)\\]' }\nempty = ['0 hits', 'Nix da']"
    assert effect(recipe, f"<p>99 results</p><p id=n>10 hits [1.204]</p>{TABLE}").outcome.response.total == 1204
    suggested = effect(recipe, f"<p>NIX  da. Try these:</p>{TABLE}")
    assert (suggested.outcome.verdict, suggested.rows) == (Verdict.EMPTY, [])


@pytest.mark.parametrize(
    ("examples", "page", "count", "last"),
    [
        ({"Town": "Brook"}, TABLE, 6, {"Town": "Crag"}),
        ({"name": "Well 2", "m": "20", "人": "王2"}, CARDS, 4, {"name": "Well 4", "m": "40", "人": "王4"}),
        (
            {"word": "fen", "sense": "wet land"},
            "<p>Results for fen</p><dl><dt>fen<dd>wet land<dt>tor<dd>a hill<dt>rill<dd>a brook</dl>",
            3,
            {"word": "rill", "sense": "a brook"},
        ),
    ],
)
def test_examples(examples, page, count, last):
    rows = effect(Recipe(examples=examples), page).rows
    assert (len(rows), rows[-1]) == (count, last)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("pagr = 'a'", "a recipe has no setting 'pagr'; did you mean 'pager'"),
        ("[records.columns]\nid = { css = 'a', attr = 'href' }", "records.columns.id has no .* mean 'attribute'"),
        ("[records]\npager = 'a'", "pager belongs at the top"),
        ("[records.columns]\nid = { css = 'td >' }", r"records.columns.id.css: 'td >' is not a valid selector"),
        ("[records.columns]\nid = { xpath = 'td[contain(., 1)]' }", "did you mean 'contains'"),
        ("[records.columns]\nid = { xpath = 'td[contains(.)]' }", "not a valid selector"),
        ("[records.columns]\nid = { regex = '(' }", "records.columns.id.regex: .* not a valid pattern"),
        ("[records.columns]\nid = { type = 'intger' }", "did you mean 'integer'"),
        ("[records.columns]\nid = { css = 'a', label = 'b' }", "both css and label"),
        ("[records]\nkey = 'ID'\ncolumns.id = 'a'", "did you mean 'id'"),
        ("[[steps]]\nclik = 'a'", "step 1 has no setting 'clik'; did you mean 'click'"),
        ("[[steps]]\nfill = '#q'", "need one"),
        ("[inputs]\nfrom = { date_format = 'day' }", "inputs.from.date_format"),
        ("pager = “a.next”", "line 1.*curly quotes"),
        ("cap ＝ 5", "full-width"),
        ('total = { regex = "\\d+" }', "single quotes"),
        ("[records.columns]\n姓名 = 'td'", "line 2.*goes in quotes"),
        ("learned.request = '{}'", "learned.request: it is damaged"),
        ("records.columns.id.regex = '((a{999}){999}){999}'", "too large"),
        ("records.selector = '//*[count(//*[count(//*) > 0]) > 0]'", "could take hours"),
        ("records.selector = '//a[re:test(., \"(a+)+$\")]'", "cut values with regex"),
    ],
)
def test_a_fault_is_named_with_its_place(text, said):
    with pytest.raises(Mismatch, match=said):
        parse_recipe(text)


def test_a_pattern_cannot_hang():
    with pytest.raises(Mismatch, match=r"records\.columns\.it\.regex: .* takes too long"):
        effect("[records]\nselector = 'li'\ncolumns.it.regex = '(a|aa)+$'", f"<li>{'a' * 99}!")


def test_an_xpath_that_takes_every_value_from_the_first_record_is_refused():
    with pytest.raises(Mismatch, match=r"write '\.//td\[2\]'"):
        effect("[records]\nselector = 'tr'\ncolumns.it.xpath = '//td[2]'", TABLE)


@pytest.mark.parametrize(
    ("sent", "word"),
    [
        (Request("http://127.0.0.1/api/find?q=delete&sort=updated"), None),
        (Request("http://127.0.0.1/api/deleteAll"), "delete"),
        (Request("http://127.0.0.1/index.php?action=remove&id=1"), "remove"),
        (Request("http://127.0.0.1/api/find", "DELETE"), "DELETE"),
        (Request("http://127.0.0.1/api", "POST", b'{"query": "mutation Drop { all }"}'), "mutation"),
        (Request("http://127.0.0.1/api", "POST", b"_method=PUT"), "put"),
    ],
)
def test_a_request_that_changes_a_site(sent, word):
    assert change_in(sent) == word


def test_what_is_written_reads_back_and_holds_no_secret():
    column = {"xpath": 'td[.="it\'s"]', "regex": "\\d'", "type": "date"}
    data = {
        "version": 2,
        "steps": [{"fill": "#q", "value": ""}],
        "records": {"columns": {"名 字": column, "to": {"css": "a"}}},
    }
    samples = {"名 字": "one\n[two] hunter2hunter2", "to": "http://127.0.0.1/?id=4&auth_token=abcdefgh"}
    text = toml_of(Recipe.from_data(data), samples, (), ["hunter2hunter2"])
    assert tomllib.loads(text) == data
    assert "# one [two]" in text and "hunter2" not in text and "abcdefgh" not in text


def test_a_store_is_told_of_a_recipe_of_format_1_as_it_always_was():
    wrapper = {"key": ["n"], "patterns": [{"selector": "li", "columns": [{"name": "n", "from": ["a"]}]}]}
    for first in ({"version": 1, "pager": "auto"}, {"version": 1, "form": 0, "pager": "a", "records": wrapper}):
        assert repr(as_format_1(Recipe.from_data(first).to_data())) == repr(first)
