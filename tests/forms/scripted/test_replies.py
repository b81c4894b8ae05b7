import json
import random
from base64 import b64encode
from urllib.parse import quote, unquote

import pytest

from formdiver.forms.extraction.extractor import Extractor
from formdiver.forms.model import Page, Record, Request, Verdict
from formdiver.forms.model.query import Query, Step
from formdiver.forms.parser import Document
from formdiver.forms.response import analyze_response
from formdiver.forms.scripted.data import data_in, fields_of
from formdiver.forms.scripted.layout import learn_layout, match_rows
from formdiver.forms.scripted.paging import Batch, facts_of, learn_paging
from formdiver.forms.scripted.patterns import fit, render
from formdiver.forms.scripted.replies import read_reply
from formdiver.forms.scripted.slots import Slots
from formdiver.forms.viewing import PageView

URL = "http://site.test/api"
NAMES = ["Wick", "Thurso", "Fowey", "Looe", "Oban", "Mallaig"]


def packed(page):
    return quote(b64encode(b'{"q":"a","page":%d}' % page), safe="")


def read(body, status=200, **hints):
    text = body if isinstance(body, str) else json.dumps(body)
    return read_reply(Page(Request(URL), URL, status, "application/json", text.encode(), hints=hints), str)


@pytest.mark.parametrize(
    ("values", "shown"),
    [
        ([1234, 99000.5, 12, 7000000, 45.25, 1], lambda value: f"{value:,} m"),
        ([1.256, -20.5, 3, 4.001, 55.999, 6.1], lambda value: f"{value:.2f}"),
        ([f"2021-0{month}-1{month}T10:00:00Z" for month in range(1, 7)], lambda v: f"2021年{v[6]}月{v[8:10]}日"),
        ([["a", "bb"], ["cc"], ["d", "e", "f", "g"], [], ["hh", "i"], ["jj"]], "、".join),
        ([f"<em>{name}</em> &amp; co" for name in "uvwxyz"], lambda value: f"{value[4]} & co"),
        ([f"{name} harbour" for name in NAMES], lambda value: value[:12] + "..." * (len(value) > 12)),
        ([True, False, True, True, False, False], lambda value: "Open" if value else "Closed"),
        ([696800, 50, 1234567, 10000, 99950, 5], lambda value: f"{value / 10000:.2f}万"),
        ([f"2021-03-04T{hour}:05:00" for hour in range(10, 16)], lambda v: f"3/4/2021, {v[11:13]}:05"),
        ([1614700800000 + day * 86400000 for day in range(6)], lambda v: f"2021-03-0{v // 86400000 - 18685}"),
        ([[2021, month, 9] for month in range(1, 7)], lambda value: f"09/0{value[1]}/2021"),
        (
            [f"/Date({1614700800000 + day * 86400000}+0800)/" for day in range(6)],
            lambda v: f"2021-03-0{int(v[6:19]) // 86400000 - 18685}",
        ),
        (["x1", False, "y2", "z3", 0, "w4"], lambda value: value or ""),
        (["x1", None, "y2", "z3", None, "w4"], lambda value: value or "—"),
        (
            ["a b", "c/d", "é", "f", "g&h", "i"],
            lambda v: "/p/" + "".join(c if c in "abcdfghi" else "".join(f"%{b:02X}" for b in c.encode()) for c in v),
        ),
    ],
    ids=[
        "thousands",
        "decimals",
        "date",
        "list",
        "markup",
        "shortened",
        "flag",
        "unit",
        "time",
        "midnight in China",
        "date in parts",
        "date with its zone",
        "false for nothing",
        "dash",
        "link",
    ],
)
def test_values_come_out_as_the_page_shows_them(values, shown):
    data = {"data": {"items": [{"name": name, "value": value} for name, value in zip(NAMES, values, strict=True)]}}
    expected = [{"Port": row["name"], "Shown": shown(row["value"])} for row in data["data"]["items"]]
    expected = [{name: text for name, text in fields.items() if text} for fields in expected]
    layout = learn_layout(*match_rows(data, [Record(str(fields), fields) for fields in expected]), [])
    reply = read(data, layout=json.loads(json.dumps(layout)))
    assert [record.fields for record in reply.records] == expected


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (lambda name: {"street": f"{len(name)} {name} Quay", "town": f"{name}ton"}, "{street}\n{town}".format_map),
        (
            lambda name: f"{name} harbour.\r\n\r\n  It has a quay.",
            lambda text: text.replace("\r", "").replace("  ", ""),
        ),
        (lambda name: f"{name} harbour.\nIt has a quay.", lambda text: text.replace("\n", " ")),
        (lambda name: f"{name} Ltd<br>{name} Council", lambda text: text.replace("<br>", "\n")),
        (lambda name: [f"{name} Ltd", f"{name} Council"], "\n".join),
    ],
    ids=["template", "kept by the page", "folded by the page", "markup", "list"],
)
def test_lines_break_as_on_the_page(value, shown):
    data = [{"name": name, "value": value(name)} for name in NAMES]
    expected = [{"Port": row["name"], "Shown": shown(row["value"])} for row in data]
    layout = learn_layout(*match_rows(data, [Record.showing(str(one), one) for one in expected[:4]]), [])
    assert [record.shown for record in read(data, layout=layout).records] == expected


def test_a_short_value_is_not_found_by_chance_in_an_address():
    rows = [{"id": 31800 + place, "kind": kind, "floor": 1, "code": "hn"} for place, kind in enumerate("127121")]
    pattern = fit([(fields_of(row), f"http://127.0.0.1:7212/{row['kind']}/notice?id={row['id']}") for row in rows])
    assert render(pattern, fields_of({"id": 5, "kind": "4", "floor": 30})) == "http://127.0.0.1:7212/4/notice?id=5"


@pytest.mark.parametrize(
    "body",
    [
        {"total": 9, "pageSize": 2, "items": [{"name": "Wick", "at": {"x": 1}}, {"name": "Oban", "at": {"x": 2}}]},
        {"count": 9, "columns": ["name", "at.x"], "rows": [["Wick", 1], ["<b>Oban</b>", 2]]},
        {
            "hits": {
                "total": {"value": 9},
                "hits": [{"_source": {"name": n, "at": {"x": x}}} for n, x in (("Wick", 1), ("Oban", 2))],
            }
        },
        'cb12({"totalCount": "9", "list": [{"name": "Wick", "at": {"x": 1}}, {"name": "Oban", "at": {"x": 2}}]});',
    ],
    ids=["objects", "arrays", "nested", "jsonp"],
)
def test_a_reply_with_no_layout_is_named_by_its_keys(body):
    reply = read(body)
    assert [record.fields for record in reply.records] == [{"name": "Wick", "at.x": "1"}, {"name": "Oban", "at.x": "2"}]
    assert reply.response.total == 9


PORTS = [{"name": "Wick"}, {"name": "Oban"}]
FACETS = [{"label": name, "count": 3} for name in NAMES]


@pytest.mark.parametrize(
    "body",
    [
        {"items": PORTS, "coasts": FACETS},
        {"items": PORTS, "facets": {"coast": [{"code": name, "label": name} for name in NAMES]}},
        {"results": [{"hits": PORTS, "nbHits": 2, "query": "a"}, {"hits": [], "nbHits": 7, "query": "b"}]},
        [{"version": 1}, 7, {"ok": True}, 8, {"tables": [{"rowCount": 2, "id": "t", "resultRows": PORTS}]}],
    ],
    ids=["counts", "facets", "several-answers", "mixed-list"],
)
def test_neither_facets_nor_envelopes_are_the_rows(body):
    assert [record.fields for record in read(body).records] == PORTS


def test_inner_lists_keep_their_values_apart():
    row = {
        "tags": ["tidal", "dredged"],
        "facts": [{"field": "depth", "value": 4}, {"field": "built", "value": "1803"}],
        "items": [{"quay": "North", "berths": 12}, {"quay": "South", "berths": 3}],
    }
    assert [record.fields for record in read({"total": 1, "ports": [row]}).records] == [
        {"tags": "tidal, dredged", "facts.depth": "4", "facts.built": "1803"}
        | {"items.quay": "North", "items.berths": "12", "items.2.quay": "South", "items.2.berths": "3"}
    ]


@pytest.mark.parametrize(
    ("body", "status", "verdict"),
    [
        ({"items": [], "coasts": FACETS}, 200, Verdict.EMPTY),
        ({"items": [], "total": 0, "collections": PORTS}, 200, Verdict.EMPTY),
        ({"items": [], "total": 0}, 200, Verdict.EMPTY),
        ({"errors": [{"message": "No such field"}]}, 200, Verdict.ERROR),
        ({"error": "Too short"}, 400, Verdict.REFUSED),
        ('{"items": [{"na', 200, Verdict.ERROR),
    ],
)
def test_a_failure_is_not_an_empty_list(body, status, verdict):
    assert read(body, status).response.verdict is verdict


def test_any_json_is_read_without_an_exception():
    dice = random.Random(1)

    def anything(depth):
        keys = dice.sample(["total", "node", "error", "columns", "", "*", "value", "html"], dice.randint(0, 4))
        if depth and dice.random() < 0.8:
            return (
                {key: anything(depth - 1) for key in keys}
                if dice.random() < 0.5
                else [anything(depth - 1) for _ in keys]
            )
        return dice.choice(
            [None, True, 3, 1e400, "", "x", "<a href='http://['>y</a>", "<html></b>", "[1]", "\ud800<i>"]
        )

    for _ in range(1500):
        reply = read(json.dumps(anything(4)))
        assert all(text.encode() for record in reply.records for text in record.fields.values())


@pytest.mark.parametrize(
    ("first", "second", "facts", "third"),
    [
        ("?q=a", "?q=a&page=2", {}, "?q=a&page=3"),
        ("?q=a&from=1&to=2", "?q=a&from=3&to=4", {}, "?q=a&from=5&to=6"),
        ("/a/0", "/a/2", {}, "/a/4"),
        ("?q=a", "?q=a&after=2", {}, "?q=a&after=19"),
        ("?q=a", "?q=a&c=k1", {"nextCursor": "k{}"}, "?q=a&c=k2"),
        ("?q=a", "?x=1", {"next": "/api?x={}"}, "?x=2"),
        ("?p=1&callback=f17", "?p=2&callback=f52", {}, "?p=3&callback=f52"),
        ("?q=%u79D1&p=1", "?q=%u79D1&p=2", {}, "?q=%u79D1&p=3"),
        (*(f"?q={quote(f'{{key:a,pageIndex:{page}}}')}" for page in (1, 2)), {}, "?q=%7Bkey%3Aa%2CpageIndex%3A3%7D"),
        ("?p=q%3Da%26page%3D0", "?p=q%3Da%26page%3D1", {}, "?p=q%3Da%26page%3D2"),
        (*(f"?d={packed(page)}" for page in (1, 2)), {}, f"?d={packed(3)}"),
    ],
    ids=[
        "number",
        "window",
        "offset-in-path",
        "last-id",
        "cursor",
        "address",
        "callback",
        "escape",
        "literal",
        "query-string",
        "base64",
    ],
)
def test_the_third_request_follows_from_the_first_two(first, second, facts, third):
    def batch(target, number, last_id):
        told = {key: text.format(number) for key, text in facts.items()}
        return Batch(Slots(Request(URL + target)), 2, facts_of(told, None, [{"id": last_id}]))

    paging = learn_paging(batch(first, 1, 2), Slots(Request(URL + second)), 1)
    assert paging.following(batch(second, 2, 19)).request.url == URL + third
    assert paging.explains(batch(second, 2, 19), Slots(Request(URL + third.replace("f52", "f9"))))


@pytest.mark.parametrize(
    ("first", "second", "larger"),
    [("?pn=0&rn=2", "?pn=2&rn=2", "?pn=50&rn=50"), ("?from=1&to=2", "?from=3&to=4", "?from=51&to=100")],
)
def test_a_page_is_made_larger(first, second, larger):
    earlier, later = (Slots(Request(URL + target)) for target in (first, second))
    paging = learn_paging(Batch(earlier, 2, {}), later, 1)
    resized = paging.resized(later, 50, 60)
    assert (resized.request.url, paging.size_of(resized), paging.rows_before(resized)) == (URL + larger, 50, 50)


def test_a_cursor_stays_whole_whatever_it_holds():
    assert Slots(Request(f"{URL}?after={packed(1)}")).parameters["query", "after"] == unquote(packed(1))


@pytest.mark.parametrize(
    "body",
    [
        """var found = {total: "1", rows: [{name: 'It\\'s "A, b: c"',},]};""",
        json.dumps(json.dumps({"total": "1", "rows": [{"name": 'It\'s "A, b: c"'}]})),
        """<?xml version="1.0" encoding="utf-8"?><r><total>1</total><rows><name>It's "A, b: c"</name></rows></r>""",
    ],
    ids=["literal", "string", "xml"],
)
def test_data_is_read_in_other_notations(body):
    data = data_in(Page(Request(URL), URL, 200, "text/plain", body.encode()))
    assert data == {"total": "1", "rows": [{"name": 'It\'s "A, b: c"'}]}


@pytest.mark.parametrize(
    ("status", "message", "verdict"),
    [
        (200, "Too many results. Please narrow your search.", Verdict.TOO_MANY),
        (200, "查询结果过多，请缩小查询范围", Verdict.TOO_MANY),
        (400, "Too many results. Please narrow your search.", Verdict.TOO_MANY),
        (200, "Your session has expired.", Verdict.EXPIRED),
        (200, "Your search term is too short.", Verdict.REFUSED),
        (200, "No results found.", Verdict.EMPTY),
        (200, "success", Verdict.EMPTY),
        (414, "", Verdict.REFUSED),
        (440, "", Verdict.EXPIRED),
        (451, "", Verdict.BLOCKED),
        (500, "", Verdict.ERROR),
    ],
)
def test_a_status_and_a_message_mean_the_same_in_json_as_on_a_page(status, message, verdict):
    on_a_page = analyze_response(Document(f"<p>{message}</p>", URL), status, (), (), 0, frozenset())
    assert read({"items": [], "message": message}, status).response.verdict is on_a_page.verdict is verdict


def test_a_learned_reply_may_say_too_many_in_words_or_by_a_flag():
    layout = {"rows": ["items"], "columns": {}, "blanks": {}, "url": ""}
    for said in ({"msg": "Too many results"}, {"tooMany": True}):
        assert read({"items": [], **said}, layout=layout).response.verdict is Verdict.TOO_MANY
    assert read({"items": [], "query": "too many results"}, layout=layout).response.verdict is Verdict.EMPTY


@pytest.mark.parametrize(
    "beside",
    [
        {"notice": "By using this service you agree to the terms and conditions"},
        {"hint": "Enter at least 3 characters", "tip": "Too many results? Add a filter"},
        {"query": {"status": "Error", "reason": "Access denied"}},
    ],
)
def test_what_any_reply_may_carry_is_no_verdict(beside):
    assert read({"items": [], "total": 0, **beside}).response.verdict is Verdict.EMPTY


def test_a_script_that_is_refused_may_only_need_a_new_token():
    assert read({"error": "Unauthorized"}, 401).response.verdict is Verdict.EXPIRED


def test_a_reply_that_keeps_breaking_off_gives_its_whole_rows_and_says_so():
    body = b'{"total": 3, "items": [{"name": "Ash", "tags": ["a"]}, {"name": "Elm ]}"}, {"name": "Oa'
    outcome = PageView(Extractor()).read(Step(Query()), Page(Request(URL), URL, 200, "application/json", body))
    assert [record.fields["name"] for record in outcome.records] == ["Ash", "Elm ]}"]
    assert "cut short" in outcome.unexplained[0]
