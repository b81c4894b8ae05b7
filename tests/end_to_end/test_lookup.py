import asyncio
import csv
from datetime import date
from pathlib import Path

import openpyxl
import pytest

from fixtures.licences import Licences, licence, shown
from fixtures.register import Register
from fixtures.server import Reply, serve
from fixtures.town_permits import TownPermits
from formdiver.engine import UsageError, alookup, crawl, lookup, open_crawl, refresh

NUMBERS = [licence(place)["number"] for place in range(400)]
ABSENT = [f"{37 * place + 12:06}" for place in range(400)]
COLUMNS = ("Licence", "Holder", "Town", "Issued")
QUICKLY = {"db": "l.db", "delay": 0, "browser": "never"}


def look_up(site, rows, **options):
    with serve(site) as server:
        return lookup(server.url, rows, **QUICKLY | options)


def answers(result, *columns):
    return [tuple(row.get(name) for name in columns or ("_match",)) for row in result.records()]


def matches(result):
    return [row["_match"] for row in result.records()]


def values_of(place):
    return tuple(shown(licence(place)).values())


def refreshed(db="l.db"):
    return refresh(db, all=True, out="changes.csv"), read("changes.csv")


def read(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_every_row_comes_back_in_order_with_what_it_found(caplog):
    rows = ["ref,Licence number,Firm,town", "007,000048,,", "008,,oak,BEXLEY", "009,000012,,", "010,,,", "011,000048,,"]
    Path("list.csv").write_text("\n".join([*rows, "012,,,Atlantis"]))
    result = look_up(site := Licences(), "list.csv", map="firm=Holder", out="out.csv")
    oaks = [one["number"] for one in site.matching({"holder": "oak", "town": "t1"})]
    table = read("out.csv")
    assert list(table[0])[:5] == ["input_ref", "input_Licence number", "input_Firm", "input_town", "Licence"]
    assert [(row["input_ref"], row["Licence"], row["_match"], row["_matches"]) for row in table] == [
        ("007", "000048", "found", "1"),
        *(("008", number, "found", str(len(oaks))) for number in oaks),
        ("009", "", "none", "0"),
        ("010", "", "failed", "0"),
        ("011", "000048", "found", "1"),
        ("012", "", "failed", "0"),
    ]
    assert len(oaks) > 1 and "no value" in table[-3]["_note"] and "no option" in table[-1]["_note"]
    assert site.searches.count({"number": "000048"}) == 1
    assert "column 'Firm' fills 'Holder'" in caplog.text and "only carried along: 'ref'" in caplog.text
    summary = result.summary
    assert summary["lookups"] == {"found": 3, "none": 1, "failed": 2, "pending": 0}
    assert (summary["records"], summary["coverage"], len(summary["gaps"])) == (1 + len(oaks), None, 2)
    open_crawl("l.db").export("again.csv")
    assert Path("again.csv").read_bytes() == Path("out.csv").read_bytes()
    result.export("bare.csv", provenance=False)
    assert list(read("bare.csv")[0])[-3:] == ["_match", "_matches", "_note"]


def test_a_lone_column_goes_to_the_box_that_finds_its_first_values():
    with serve(Licences()) as server:
        result = asyncio.run(alookup(server.url, ["Nobody", "Elm Cafe"], details=True, **QUICKLY))
    assert answers(result, "_match", "Licence", "Desk") == [("none", None, None), ("found", NUMBERS[24], "Desk 99")]
    assert [hit.path for hit in server.hits if "licence" in hit.path] == [f"/licence/{NUMBERS[24]}"]
    assert result.summary["coverage_basis"] == "proved"


@pytest.mark.parametrize(
    ("rows", "options", "words"),
    [
        ([{"colour": "red", "size": "9"}], {}, r"no column .* 'Licence number' \(number\), 'Holder' \(holder\)"),
        (["Nobody", "No one"], {}, "no input finds anything for 'Nobody', 'No one'; name one with --map"),
        (["Oak"], {"map": "value=Colour"}, "no input 'Colour'"),
        (["Oak"], {"map": "firm=Holder"}, "no column 'firm'"),
        (["Oak"], {"set": {"Town": ["Bexley", "Corfe"]}}, "several values"),
        (["Oak"], {"set": ["Town=Bexley", "town=Corfe"]}, "several values"),
        (["Oak"], {"set": "Date issued=2019..2020"}, "takes one value"),
    ],
)
def test_a_list_that_fits_nothing_is_wrong_usage(rows, options, words):
    with pytest.raises(UsageError, match=words):
        look_up(Licences(), rows, **options)


@pytest.mark.parametrize("period", [{"Issued": "2021..2022"}, {"Issued from": "2021", "Issued to": "2022-12"}])
def test_set_is_read_as_in_a_crawl(period):
    result = look_up(site := TownPermits(size=60), [{"Holder": "er"}], set={"Town": ["Ashby"], **period})
    within = site.numbers(["Ashby"], "2021", "2023")
    wanted = {one["Number"] for one in site.records if one["Number"] in within and "er" in one["Holder"]}
    assert wanted and {row["Number"] for row in result.records()} == wanted


def test_a_workbooks_zeros_and_dates_reach_the_site_as_it_wants_them():
    book = openpyxl.Workbook()
    for row in (["Licence number", "Date issued"], [48, None], [None, licence(4)["issued"]], [None, date(2019, 2, 3)]):
        book.active.append(row)
    book.active["A2"].number_format = "000000"
    book.save("list.xlsx")
    result = look_up(site := Licences(), "list.xlsx")
    assert answers(result, "input_Licence number", "input_Date issued", "_match", "Licence") == [
        ("000048", None, "found", "000048"),
        (None, "2019-02-02", "found", NUMBERS[4]),
        (None, "2019-02-03", "none", None),
    ]
    assert {"issued": "02/03/2019"} in site.searches


def test_dates_that_a_spreadsheet_saved_its_own_way_are_never_a_false_none():
    result = look_up(Licences(), [{"Date issued": "2019/2/2"}, {"Date issued": "2019/2/3"}])
    assert answers(result, "_match", "Licence") == [("found", NUMBERS[4]), ("none", None)]
    assert matches(look_up(Licences(), ["02/03/2019"], db="unclear.db")) == ["failed"]


@pytest.mark.parametrize(
    "traits",
    [
        {"redirects": True},
        {"layout": "cards", "lists_all": False},
        {"inputs": ("number",), "lists_all": False, "redirects": True},
        {"inputs": ("number",), "lists_all": False, "layout": "cards", "says_nothing": True, "states_total": False},
    ],
    ids=str,
)
def test_single_hits_give_the_right_columns(traits):
    result = look_up(Licences(**traits), [{"number": one} for one in (NUMBERS[3], ABSENT[0], *NUMBERS[50:56])])
    rows = list(result.records())
    assert matches(result) == ["found", "none", *["found"] * 6]
    holder = next(name for name, text in rows[0].items() if text == licence(3)["holder"])
    found = [tuple(row.get(name) for name in ("Licence", holder, "Town", "Issued")) for row in rows if "_id" in row]
    assert found == [values_of(place) for place in (3, *range(50, 56))]


def test_two_hits_that_share_all_but_the_value_stay_two_records():
    def site(hit):
        form = '<title>Permits</title><form><label>Permit <input name="n"></label><button>Search</button></form>'
        if (number := hit.values().get("n")) not in ("P-1001", "P-1002"):
            return form + "<p>No results found.</p>" * bool(number)
        cells = f'<td>{number}</td><td><a href="/firm/7">Riverside Trading Company</a></td><td>Open</td>'
        return f"{form}<table><tr><th>Permit</th><th>Firm</th><th>Status</th></tr><tr>{cells}</tr></table>"

    assert answers(look_up(site, ["P-1001", "P-1002"]), "Permit") == [("P-1001",), ("P-1002",)]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (Reply("<h1>Internal Server Error</h1>", 500), "error"),
        (Reply("<h1>Licence register</h1><p>Your session has expired.</p>"), "expired"),
        (Reply("<h1>Licence register</h1><p>Back shortly.</p>"), "is not the one that the site gives"),
    ],
    ids=["error", "expired", "neither"],
)
def test_a_fault_fails_its_row_until_a_later_run_gets_an_answer(fault, cause, monkeypatch):
    monkeypatch.setattr("formdiver.engine.fetch.retries.MAX_ATTEMPTS", 1)
    site, rows = Licences(faults={NUMBERS[1]: fault}), [{"number": one} for one in (*NUMBERS[:3], ABSENT[0])]
    with serve(site) as server:
        result = lookup(server.url, rows, **QUICKLY)
        assert matches(result) == ["found", "failed", "found", "none"]
        assert cause in answers(result, "_note")[1][0] == result.summary["gaps"][0]["cause"]
        site.faults, site.searches = {}, []
        assert matches(lookup(server.url, rows, **QUICKLY)) == ["found", "found", "found", "none"]
    assert site.searches == [{"number": NUMBERS[1]}]


def test_a_block_fails_its_row_and_leaves_the_rest_pending():
    challenge = Reply("<title>Just a moment</title><h1>Please verify that you are human</h1>", 403)
    site, rows = Licences(faults={NUMBERS[2]: challenge}), [{"number": one} for one in NUMBERS[:5]]
    with serve(site) as server:
        result = lookup(server.url, rows, out="out.csv", **QUICKLY)
        assert result.summary["status"] == "blocked"
        assert [row["_match"] for row in read("out.csv")] == ["found", "found", "failed", "pending", "pending"]
        assert matches(lookup(server.url, rows, **QUICKLY)) == ["found", "found", "failed", "found", "found"]


@pytest.mark.parametrize("lists_all", [True, False])
def test_a_value_that_the_site_ignores_has_failed(lists_all):
    rows = [{"number": NUMBERS[0]}, {"number": ABSENT[0]}, {"number": ABSENT[1], "holder": "Oak"}, {"holder": "Oak C"}]
    result = look_up(Licences(ignored=("number",), lists_all=lists_all), rows)
    assert matches(result) == ["failed", "failed", "failed", "found"]
    assert all("ignores this value in 'Licence number'" in note for (note,) in answers(result, "_note")[:3])
    assert result.summary["records"] == 1


@pytest.mark.parametrize("is_renewable", [True, False])
def test_a_lost_session_that_finds_nothing_gives_no_false_none(is_renewable):
    site, numbers = Licences(session_lasts=6), [*NUMBERS[:10], ABSENT[0]]

    def site_without_new_sessions(hit):
        hit.headers["cookie"] = "sid=s0"
        return site(hit) if hit.path != "/" or not site.searches else Licences()(hit)

    result = look_up(site if is_renewable else site_without_new_sessions, [{"number": one} for one in numbers])
    expected = ["found"] * 10 + ["none"] if is_renewable else ["found"] * 4 + ["failed"] * 7
    assert matches(result) == expected


def test_a_site_whose_empty_answers_are_sometimes_false_is_asked_again():
    site = Register(size=120, match="exact", inputs=("name",), false_empties=0.25)
    result = look_up(site, [*(record["name"] for record in site.records[:16]), "no such name"])
    assert matches(result) == ["found"] * 16 + ["none"]


def test_a_site_that_reads_another_encoding_than_it_declares_gives_no_false_none():
    firms = [f"{town}{trade}" for town in ("杭州", "宁波", "温州") for trade in ("茶厂", "丝绸公司", "印刷厂")]

    def site(hit):
        form = '<title>企业查询</title><form><label>企业名称 <input name="q"></label><button>查询</button></form>'
        found = [firm for firm in firms if hit.values("gbk").get("q", "?") in firm]
        rows = "".join(f"<tr><td>ZJ-{firms.index(firm)}07</td><td>{firm}</td><td>存续</td></tr>" for firm in found)
        table = f"<table><tr><th>注册号</th><th>名称</th><th>状态</th></tr>{rows}</table>"
        return form + (table if found else "<p>没有找到相关结果</p>" * bool(hit.values()))

    assert matches(look_up(site, ["绍兴酒厂", "杭州茶厂", "温州印刷厂"])) == ["none", "found", "found"]


def test_a_list_of_absent_values_is_believed_only_if_the_site_says_so():
    options = {"inputs": ("number",), "lists_all": False}
    told = look_up(Licences(**options), ABSENT[:2])
    assert matches(told) == ["none"] * 2 and "no value has been seen" in answers(told, "_note")[0][0]
    assert matches(look_up(Licences(**options, says_nothing=True), ABSENT[:2], db="silent.db")) == ["failed"] * 2
    shown_to_work = look_up(Licences(inputs=("number",), says_nothing=True), ABSENT[:2], db="listed.db")
    assert answers(shown_to_work, "_match", "_note") == [("none", None)] * 2


@pytest.mark.parametrize("kind", ["silent", "announced", "too-many"])
def test_a_capped_list_is_read_past_its_cap(kind):
    site = Register(size=130, cap=20, cap_kind=kind, match="substring", states_total=kind != "silent")
    result = look_up(site, ["ba", "qui", "nothing"])
    for word in ("ba", "qui"):
        found = sorted(row["Number"] for row in result.records() if row["input_value"] == word)
        assert found == sorted(record["number"] for record in site.records if word in record["name"])
    assert result.summary["records"] > 20


def test_a_capped_list_that_cannot_be_split_says_so():
    result = look_up(Licences(inputs=("holder",), cap=20), ["a", "Oak Cafe"])
    assert answers(result, "_match", "_matches")[19:] == [("found", "20"), ("found", "1")]
    assert "cap" in answers(result, "_note")[0][0] and answers(result, "_note")[-1] == (None,)
    assert [gap["query"] for gap in result.summary["gaps"]] == ["holder=a"]


def test_300_rows_cost_at_most_340_requests_though_stopped_once():
    numbers = [*ABSENT[:100], *sorted([*NUMBERS[:100], *ABSENT[100:200]], key=lambda number: number[::-1])]
    with serve(Licences(size=400)) as server:
        rows = [{"number": number} for number in numbers]
        stopped = lookup(server.url, rows, max_requests=150, **QUICKLY).summary
        assert stopped["status"] == "budget" and 150 < stopped["lookups"]["pending"] < 175
        result = lookup(server.url, rows, **QUICKLY)
    assert matches(result) == ["found" if number in NUMBERS else "none" for number in numbers]
    assert len(server.hits) <= 340


def test_an_edited_list_asks_only_its_new_rows_and_another_is_refused():
    with serve(site := Licences(inputs=("number",))) as server:
        lookup(server.url, NUMBERS[:3], **QUICKLY)
        site.searches.clear()
        result = lookup(server.url, NUMBERS[3:0:-1], **QUICKLY)
        assert site.searches == [{"number": NUMBERS[3]}]
        assert answers(result, "Licence") == [(number,) for number in NUMBERS[3:0:-1]]
        with pytest.raises(UsageError, match="another list"):
            lookup(server.url, NUMBERS[5:7], **QUICKLY)
        with pytest.raises(UsageError, match="other settings"):
            crawl(server.url, **QUICKLY)
    assert result.summary["records"] == 3


def test_a_mended_recipe_can_be_given_the_same_store():
    recipe, options = Path("r.toml"), QUICKLY | {"recipe": "r.toml"}
    with serve(Licences(inputs=("number",))) as server:
        recipe.write_text("records.columns.id.css = 'td b'")
        with pytest.raises(UsageError, match="id"):
            lookup(server.url, NUMBERS[:4], **options)
        recipe.write_text("records.columns.id.css = 'td a'")
        result = lookup(server.url, NUMBERS[:4], **options)
    assert answers(result, "_match", "id") == [("found", number) for number in NUMBERS[:4]]


def test_a_capture_of_a_look_up_is_not_replayed_as_a_crawl():
    look_up(Licences(inputs=("number",)), NUMBERS[:2], record="l.warc.gz")
    with pytest.raises(UsageError, match="capture of a look-up"):
        crawl(replay="l.warc.gz")


def test_a_refresh_gives_each_rows_changes(db):
    rows = [{"number": NUMBERS[0]}, {"number": NUMBERS[1]}, {"number": NUMBERS[300]}, {"number": NUMBERS[2]}]
    with serve(site := Licences()) as server:
        lookup(server.url, [*rows, {"holder": "Zed"}], **QUICKLY | {"db": db})
        site.records[0]["town"], site.records[2]["holder"], site.records[3]["town"] = "Frome", "Zed Ltd", "Frome"
        site.records[1] = licence(300)
        result, changes = refreshed(db)
    assert [(row["_change"], row["input_number"], row["Licence"]) for row in changes] == [
        ("changed", NUMBERS[0], NUMBERS[0]),
        ("removed", NUMBERS[1], NUMBERS[1]),
        ("added", NUMBERS[300], NUMBERS[300]),
        ("changed", NUMBERS[2], NUMBERS[2]),
        ("added", "", NUMBERS[2]),
    ]
    assert [result.summary[name] for name in ("added", "changed", "removed", "records")] == [2, 2, 1, 3]
    assert matches(result) == ["found", "none", "found", "found", "found"]


def test_a_refresh_sees_a_change_on_the_own_page_that_a_lone_match_leads_to():
    with serve(site := Licences(inputs=("number",), redirects=True)) as server:
        lookup(server.url, [NUMBERS[0], NUMBERS[50], NUMBERS[51]], save_recipe="saved.toml", **QUICKLY)
        site.records[0]["town"] = site.records[50]["town"] = "Frome"
        changes = refreshed()[1]
    assert [(row["input_value"], row["_changed_columns"]) for row in changes] == [
        (NUMBERS[at], "Town") for at in (0, 50)
    ]
    assert "Holder" in (saved := Path("saved.toml").read_text()) and "input_value" not in saved


def test_a_refresh_finds_the_first_record_and_removes_nothing_while_the_site_is_broken():
    with serve(site := Licences(inputs=("number",), lists_all=False)) as server:
        assert matches(lookup(server.url, NUMBERS[300:302], **QUICKLY)) == ["none", "none"]
        site.records.append(licence(300))
        result, changes = refreshed()
        assert [(row["_change"], row["Holder"]) for row in changes] == [("added", licence(300)["holder"])]
        assert refreshed()[1] == []
        site.records = []
        result, changes = refreshed()
    assert (changes, answers(result, "_match", "Licence")) == ([], [("failed", NUMBERS[300]), ("failed", None)])


def test_a_crawl_says_that_it_has_not_asked_every_seed(caplog):
    with serve(Licences(size=30)) as server:
        crawl(server.url, seeds=NUMBERS[:100], **QUICKLY)
    assert "of the 100 seeds" in caplog.text and "formdiver lookup" in caplog.text


def test_a_script_driven_site_is_looked_up_and_refreshed():
    error = Reply('{"error": "Something went wrong. Please try again later."}', 200, "application/json")
    site = Licences(size=50, inputs=("number", "holder", "town"), is_scripted=True, cap=15, faults={"Broken": error})
    rows = [{"number": NUMBERS[0]}, {"number": NUMBERS[300]}, {"holder": "Broken"}, {"holder": "Cafe"}]
    with serve(site) as server:
        result = lookup(server.url, rows, db="l.db", delay=0)
        assert matches(result) == ["found", "none", "failed", *["found"] * 20]
        assert answers(result, *COLUMNS)[0] == values_of(0)
        assert sorted(answers(result, *COLUMNS)[3:]) == list(map(values_of, range(20, 40)))
        site.ignored = ("holder",)
        result = lookup(server.url, [*rows[:2], {"holder": "Oak", "town": "corfe"}], db="l.db", delay=0)
        assert matches(result) == ["found", "none", "failed"]
        site.records.append(licence(300))
        changes = refreshed()[1]
    assert [(row["_change"], row["input_number"]) for row in changes] == [("added", NUMBERS[300])]
