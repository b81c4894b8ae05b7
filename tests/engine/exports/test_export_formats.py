"""Each format, read back by a reader other than the one that wrote it."""

import json
import sqlite3
from contextlib import closing

import openpyxl
import pandas
import pyarrow.parquet
import pytest
from openpyxl.utils.escape import unescape

from formdiver.engine.base.errors import FormdiverError
from formdiver.engine.base.table import Table
from formdiver.engine.exports import FORMATS, export, parquet, to_pandas, xlsx

COLUMNS = ["Code", "名称", 'Say "when", please', "_id"]
ROWS = [
    {"Code": "007", "_id": "1"},
    {"Code": "12345678901234567890", "名称": "臺灣 河流 😀", "_id": "2"},
    {"Code": "-12.50", 'Say "when", please': 'a,b;"c"\td\ne', "_id": "3"},
    {"Code": "1e5", "名称": "<r><t>markup</t></r>", 'Say "when", please': "https://example.org/?a=1&b=2", "_id": "4"},
    {"Code": "NA", "名称": "<r></is></c><c><f>1+1</f></r>", "_id": "5"},
]
FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1", "\r=1", "-2+3+cmd|' /C calc'!A0", "＝1+1", "-A1"]


def table_of(rows, columns=None):
    return Table(list(rows[0]) if columns is None else columns, lambda: iter(rows))


def filled(rows):
    return [{name: value for name, value in row.items() if value} for row in rows]


def read_sheet(sheet):
    header, *rows = ([unescape(value) if value else value for value in row] for row in sheet.values)
    return filled(dict(zip(header, row, strict=True)) for row in rows)


def read_sqlite(path):
    with closing(sqlite3.connect(path)) as database:
        database.row_factory = sqlite3.Row
        cursor = database.execute("SELECT * FROM records")
        return filled(dict(zip(row.keys(), row, strict=True)) for row in cursor)


def read_delimited(path, separator):
    return filled(pandas.read_csv(path, sep=separator, dtype=str, keep_default_na=False).to_dict("records"))


READERS = {
    "jsonl": lambda path: [json.loads(line) for line in path.read_bytes().splitlines()],
    "json": lambda path: json.loads(path.read_bytes()),
    "csv": lambda path: read_delimited(path, ","),
    "tsv": lambda path: read_delimited(path, "\t"),
    "xlsx": lambda path: read_sheet(openpyxl.load_workbook(path).active),
    "parquet": lambda path: filled(pyarrow.parquet.read_table(path).to_pylist()),
    "sqlite": read_sqlite,
}


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("rows", [ROWS, []], ids=["awkward", "empty"])
def test_values_come_back_equal(tmp_path, format, rows):
    path = tmp_path / f"records.{format}"
    assert export(table_of(rows, COLUMNS), path) == len(rows)
    assert READERS[format](path) == rows
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("format", FORMATS)
def test_a_crawl_that_found_nothing_still_exports(tmp_path, format):
    path = tmp_path / f"records.{format}"
    assert export(table_of([], []), path) == 0
    assert path.is_file()


def test_csv_has_one_mark_one_header_and_windows_line_ends(tmp_path):
    export(table_of([{"城市": "北京"}, {"b": "2"}], ["城市", "b"]), path := tmp_path / "r.csv")
    assert path.read_bytes() == "\ufeff城市,b\r\n北京,\r\n,2\r\n".encode()


@pytest.mark.parametrize("format", ["csv", "tsv"])
def test_formulas_are_made_inert_and_negative_numbers_are_not(tmp_path, format):
    harmless = ["-1", "-1,234.50", "-0,5", "-.5", "-1.5e-7", "-12%", "-", "a=b"]
    export(table_of([{"=head": value} for value in FORMULAS + harmless]), path := tmp_path / f"r.{format}")
    assert [row["'=head"] for row in READERS[format](path)] == ["'" + value for value in FORMULAS] + harmless


def test_every_xlsx_cell_is_text(tmp_path):
    rows = [{"=head": value} for value in [*FORMULAS, "{=1+1}", "007", "bell\x07"]]
    export(table_of(rows), path := tmp_path / "r.xlsx")
    sheet = openpyxl.load_workbook(path).active
    assert {cell.data_type for (cell,) in sheet.rows} == {"s"}
    assert read_sheet(sheet) == rows


@pytest.mark.parametrize(("count", "sheets"), [(6, 2), (7, 3)])
def test_xlsx_rows_go_on_in_the_next_sheet(tmp_path, monkeypatch, count, sheets):
    monkeypatch.setattr(xlsx, "SHEET_ROWS", 4)
    rows = [{"n": str(number)} for number in range(count)]
    export(table_of(rows), path := tmp_path / "r.xlsx")
    book = openpyxl.load_workbook(path)
    assert book.sheetnames == ["Records", "Records 2", "Records 3"][:sheets]
    assert [row for sheet in book for row in read_sheet(sheet)] == rows


@pytest.mark.parametrize("long", ["0123456" * 10_000, "😀" * 20_000], ids=["digits", "two-unit characters"])
def test_an_over_long_xlsx_cell_goes_on_in_another_sheet(tmp_path, long):
    export(table_of([{"fits": "x" * 32_767, "long": long}]), path := tmp_path / "r.xlsx")
    book = openpyxl.load_workbook(path)
    (row,), parts = read_sheet(book["Records"]), read_sheet(book["Long values"])
    assert row["fits"] == "x" * 32_767
    assert row["long"].endswith(xlsx.CONTINUED)
    assert {(part["Sheet"], part["Cell"]) for part in parts} == {("Records", "B2")}
    assert row["long"].removesuffix(xlsx.CONTINUED) + "".join(part["Continuation"] for part in parts) == long


def test_sqlite_keeps_columns_that_differ_only_in_case(tmp_path):
    row = {"Name": "a", "name": "b", "NAME_2": "c", '"); DROP TABLE records; --': "d", "É": "e", "é": "f"}
    export(table_of([row]), path := tmp_path / "r.sqlite")
    assert read_sqlite(path) == [{"name_3" if name == "name" else name: value for name, value in row.items()}]


@pytest.mark.parametrize("format", ["xlsx", "sqlite"])
def test_too_many_columns_are_refused(tmp_path, format):
    with pytest.raises(FormdiverError, match="columns"):
        export(table_of([], [f"c{number}" for number in range(33_000)]), tmp_path / f"r.{format}")
    assert not list(tmp_path.iterdir())


def test_parquet_is_written_in_groups(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "GROUP_BYTES", 800)
    export(table_of(ROWS, COLUMNS), path := tmp_path / "r.parquet")
    assert pyarrow.parquet.read_metadata(path).num_row_groups == 3
    assert READERS["parquet"](path) == ROWS


def test_a_data_frame_holds_text():
    frame = to_pandas(table_of(ROWS, COLUMNS))
    assert list(frame.columns) == COLUMNS
    assert frame["Code"].tolist() == [row["Code"] for row in ROWS]
    assert frame["名称"].isna().tolist() == [True, False, True, False, False]
