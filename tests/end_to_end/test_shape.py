"""Line breaks, paragraphs and child tables, from the site to each kind of export."""

import asyncio
import json
import logging
import shutil
import sqlite3
from contextlib import closing
from datetime import date, datetime
from pathlib import Path

import openpyxl
import pytest

from fixtures.dockets import court, dockets
from fixtures.server import serve
from formdiver.engine import UsageError, crawl, open_crawl
from formdiver.engine.jobs.refresh import prepare_refresh
from formdiver.engine.runner import run_job
from formdiver.engine.runs.progress import Watcher

OPTIONS = {"delay": 0, "browser": "never", "details": True}


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    with serve(court(listed := dockets())) as server:
        crawl(server.url, db=(db := tmp_path_factory.mktemp("shape") / "crawl.db"), **OPTIONS)
        yield server.url, db, listed


@pytest.fixture
def result(crawled):
    """Of a copy of the store."""
    shutil.copy(crawled[1], "crawl.db")
    yield open_crawl("crawl.db")
    crawled[2][:] = dockets()


def refresh(**options):
    asyncio.run(run_job(prepare_refresh("crawl.db", options, True, None, None), Watcher()))
    summary = open_crawl("crawl.db").summary
    return [summary[name] for name in ("added", "changed", "removed")]


def test_values_keep_their_lines_and_a_text_its_paragraphs(result):
    for record, docket in zip(result.records(), dockets(), strict=True):
        assert (record["Parties"].split("\n"), record["Address"].split("\n")) == (docket["parties"], docket["address"])
        assert record["Counsel"].endswith(f" and Partners\nChambers {docket['number'][2:]}")
        assert record["text"].split("\n\n") == docket["text"]


def test_a_child_table_has_each_item_under_its_records_id(result):
    numbers = {record["_id"]: record["Docket"] for record in result.records()}
    found = [(numbers[row.pop("_id")], *row.values()) for row in result.records(table="hearings")]
    assert found == [(one["number"], day, kind, f"£{sum}") for one in dockets() for day, kind, sum in one["hearings"]]
    assert next(result.records())["Officers"] == "Ash Smith | Judge; Birch Smith | Clerk"
    assert not any("_tables" in record for record in result.records())
    with pytest.raises(UsageError, match="choose from records, Hearings, Officers"):
        result.export("r.csv", table="Appeals")


def test_a_workbook_states_its_source_and_has_a_sheet_for_each_child(result, crawled):
    assert result.export("r.xlsx", provenance=False, rename={"_id": "key"}) == 14
    book = openpyxl.load_workbook("r.xlsx")
    assert book.sheetnames == ["Records", "About", "Hearings", "Officers"]
    about, (header, first, *_) = dict(book["About"].values), book["Records"].values
    assert (about["Source"], about["Records"], about["Coverage"]) == (crawled[0], "14", "100%, proved.")
    assert {"Date", "Scope"} <= about.keys()
    record = dict(zip(header, first, strict=True))
    assert (record["Filed"], record["Claim"]) == (datetime(2021, 1, 3), 50.25)
    assert [row[:4] for row in book["Hearings"].values][:2] == [
        ("key", "Day", "Kind", "Costs"),
        (record["key"], datetime(2022, 3, 12), "Plea", 0),
    ]
    result.export("r.xlsx", typed=False)
    assert {cell.data_type for row in openpyxl.load_workbook("r.xlsx").active.rows for cell in row if cell.value} == {
        "s"
    }


def test_sqlite_joins_a_child_to_its_records(result):
    result.export("r.sqlite", typed=True)
    with closing(sqlite3.connect("r.sqlite")) as database:
        asked = "SELECT sum(Hearings.Costs) FROM Hearings JOIN records USING (_id) WHERE Docket = 'D-101'"
        assert database.execute(asked).fetchone() == (10 + 11 + 12,)


def test_either_database_gives_child_tables(crawled, db):
    result = crawl(crawled[0], db=db, **OPTIONS)
    assert sum(row["Costs"] for row in result.records(table="Hearings", site=crawled[0], typed=True)) == sum(
        costs for one in dockets() for *_, costs in one["hearings"]
    )


def test_a_format_of_one_table_names_the_others(result, caplog):
    with caplog.at_level(logging.WARNING, "formdiver"):
        result.export("r.csv")
    assert caplog.messages == [
        "the records' own pages have tables, which export --table NAME gives: Hearings, Officers"
    ]


def test_a_crawl_writes_its_output_typed(crawled, result):
    crawl(crawled[0], db="crawl.db", out="r.jsonl", typed=True, **OPTIONS)
    rows = list(map(json.loads, Path("r.jsonl").read_bytes().splitlines()))
    assert [row.get("Claim", row.get("Claim_text")) for row in rows[3:5]] == [2750.25, "waived"]


def test_a_store_without_line_breaks_gains_them_and_no_change(result):
    ids = [record["_id"] for record in result.records()]
    with closing(sqlite3.connect("crawl.db")) as database, database:
        database.execute(r"UPDATE record SET fields = replace(fields, '\n', ' ')")
    assert refresh() == [0, 0, 0]
    assert [(record["_id"], record["Address"].count("\n")) for record in result.records()] == [(one, 1) for one in ids]


def test_own_pages_that_were_read_in_part_gain_their_tables_and_only_real_changes_count(result, crawled):
    with closing(sqlite3.connect("crawl.db")) as database, database:
        for key, stored in database.execute("SELECT key, details FROM record").fetchall():
            details = {name: " ".join(text.split()) for name, text in json.loads(stored).items() if name != "_tables"}
            details["Officers"] = details["Officers"].partition("; ")[0]
            database.execute("UPDATE record SET details = ? WHERE key = ?", (json.dumps(details), key))
    crawled[2][1]["hearings"].append(("20/04/2022", "Appeal", 5))
    assert refresh(details=True) == [0, 1, 0]
    assert len(list(result.records(table="Officers"))) == 28


def test_changes_have_the_types_of_the_records(result, crawled):
    """By itself, 01/02/2021 has no order."""
    crawled[2][0] |= {"filed": "01/02/2021", "claim": "struck out"}
    assert refresh() == [0, 1, 0]
    result.export("c.json", changes=True, typed=True, provenance=False)
    (row,) = json.loads(Path("c.json").read_bytes())
    assert (row["Filed"], row["_old_Filed"]) == (str(date(2021, 2, 1)), str(date(2021, 1, 3)))
    assert (row["Claim_text"], row["_old_Claim"], row["_changed_columns"]) == ("struck out", 50.25, "Filed | Claim")
    assert "_id" not in row
