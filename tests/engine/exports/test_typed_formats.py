"""Typed exports, read back by a reader other than the one that wrote them."""

import json
import random
import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime
from decimal import Decimal

import openpyxl
import pyarrow.parquet
import pytest

from formdiver.engine.base.table import Table
from formdiver.engine.exports import TypedTable, as_text, export, to_pandas, with_types

ROWS = [
    {"Code": "007", "Fee": "$1,234.10", "Staff": "12", "Issued": "13/02/2020", "Filed": "2020-02-13T09:30+08:00"},
    {"Code": "008", "Fee": "($0.20)", "Issued": "01/02/2020", "Filed": "2020-02-01T23:00+08:00"},
    {"Code": "=1+1", "Fee": "=waived", "Staff": "7"},
]
COLUMNS = ["Code", "Fee", "Fee_text", "Staff", "Issued", "Filed", "_units"]
UNITS = "Fee: $ | Filed: UTC+08:00"


def table_of(rows):
    return Table(list(dict.fromkeys(name for row in rows for name in row)), lambda: iter(rows))


def typed(**columns):
    """Of lists of texts."""
    return with_types(table_of([dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]))


@pytest.fixture
def written(tmp_path):
    def write(format, table=None, **more):
        export(table or with_types(table_of(ROWS)), path := tmp_path / f"r.{format}", **more)
        return path

    return write


def test_json_has_exact_numbers_and_iso_dates(written):
    assert written("jsonl").read_text().splitlines() == [
        f'{{"Code":"007","Fee":1234.10,"Staff":12,"Issued":"2020-02-13","Filed":"2020-02-13T09:30:00+08:00","_units":"{UNITS}"}}',
        f'{{"Code":"008","Fee":-0.20,"Issued":"2020-02-01","Filed":"2020-02-01T23:00:00+08:00","_units":"{UNITS}"}}',
        f'{{"Code":"=1+1","Fee_text":"=waived","Staff":7,"_units":"{UNITS}"}}',
    ]


def test_csv_has_plain_numbers_and_no_formula(written):
    assert written("csv").read_text("utf-8-sig").splitlines()[2:] == [
        f"008,-0.20,,,2020-02-01,2020-02-01T23:00:00+08:00,{UNITS}",
        f"'=1+1,,'=waived,7,,,{UNITS}",
    ]


def test_parquet_has_its_own_types(written):
    table = pyarrow.parquet.read_table(written("parquet"))
    assert table.column_names == COLUMNS
    assert table["Fee"].to_pylist() == [Decimal("1234.10"), Decimal("-0.20"), None]
    assert table["Staff"].to_pylist() == [12, None, 7]
    assert table["Issued"].to_pylist() == [date(2020, 2, 13), date(2020, 2, 1), None]
    assert table["Filed"][0].as_py() == datetime(2020, 2, 13, 1, 30, tzinfo=UTC)
    assert table.schema.field("Fee").metadata == {b"unit": b"$"}


def test_sqlite_sums_and_sorts(written):
    with closing(sqlite3.connect(written("sqlite"))) as database:
        asked = "SELECT round(sum(Fee), 2), max(Staff), min(Issued), min(datetime(Filed)), min(Code) FROM records"
        assert database.execute(asked).fetchone() == (1233.9, 12, "2020-02-01", "2020-02-01 15:00:00", "007")


def test_a_data_frame_has_its_own_types():
    frame = to_pandas(with_types(table_of(ROWS)))
    kinds = ["string", "Float64", "string", "Int64", "datetime64[us]", "datetime64[us, UTC]", "string"]
    assert list(map(str, frame.dtypes)) == kinds
    assert (frame["Staff"].sum(), frame["Issued"].min()) == (19, datetime(2020, 2, 1))


def test_a_workbook_is_ready_to_read(written):
    book = openpyxl.load_workbook(written("xlsx", about=[("Source", "=HYPERLINK(1)")]))
    sheet = book.active
    assert book.sheetnames == ["Records", "About"]
    assert list(sheet.values)[1] == (
        "007",
        1234.1,
        None,
        12,
        datetime(2020, 2, 13),
        datetime(2020, 2, 13, 9, 30),
        UNITS,
    )
    assert (sheet.freeze_panes, sheet.auto_filter.ref, sheet["B2"].number_format) == ("A2", "A1:G4", '"$"#,##0.00')
    assert (
        sheet.column_dimensions["F"].width > len("2020-02-13 09:30:00 UTC+08:00") > sheet.column_dimensions["A"].width
    )
    assert {cell.data_type for one in book for row in one.rows for cell in row} == {"s", "n", "d"}


def test_days_that_excel_lacks_keep_their_order_as_text(written):
    table = typed(Born=["3 May 1851", "1 May 1951"], Since=["1900-01-01", "1900-03-01"])
    assert list(openpyxl.load_workbook(written("xlsx", table)).active.values)[1:] == [
        ("1851-05-03", datetime(1900, 1, 1)),
        ("1951-05-01", datetime(1900, 3, 1)),
    ]


def test_a_sites_own_columns_keep_their_names():
    table = typed(Fee=["$5", "€6", "waived"], fee_text=["a", "b", "c"], Fee_unit=["x", "y", "z"])
    assert table.columns == ["Fee", "Fee_unit_2", "Fee_text_2", "fee_text", "Fee_unit"]
    assert list(table.rows())[1:] == [
        {"Fee": 6, "Fee_unit_2": "€", "fee_text": "b", "Fee_unit": "y"},
        {"Fee_text_2": "waived", "fee_text": "c", "Fee_unit": "z"},
    ]


def test_a_column_is_typed_by_the_sites_name_for_it():
    rows = [{"Reg. no.": "12", "Fee": "5 kg", "_id": "1234"}, {"Fee": "?", "_id": "12"}]
    table = with_types(table_of(rows), {"Reg. no.": "n", "Fee": "id", "_id": "key"}, has_units=False)
    assert list(table.rows()) == [{"n": "12", "id": 5, "key": "1234"}, {"id_text": "?", "key": "12"}]
    assert table.notices == ["the figures are in these units: id: kg"]


TITLES = ["records", "a/b:c*[d]?", "'quoted'", "History", "ABOUT", "sqlite_master", "😀" * 40, "😀" * 41, '"; --', "/"]


def test_a_sites_text_is_no_bad_name_of_a_sheet_or_table(written):
    children = {title: as_text(table_of([{"_id": str(at)}])) for at, title in enumerate(TITLES)}
    sheets = openpyxl.load_workbook(written("xlsx", children=children)).worksheets[1:]
    assert [sheet["A2"].value for sheet in sheets] == list("0123456789")
    assert [sheet.title for sheet in sheets[:5]] == ["records 2", "a b c d", "quoted", "History 2", "ABOUT 2"]
    assert max(len(sheet.title.encode("utf-16-le")) for sheet in sheets) <= 2 * 31
    with closing(sqlite3.connect(written("sqlite", children=children))) as database:
        names = [name for (name,) in database.execute("SELECT name FROM sqlite_master")]
    assert names == ["records", "records_2", *TITLES[1:5], "_sqlite_master", *TITLES[6:]]


def amounts(dice):
    """A way of spelling, which gives a text, its value and its unit."""
    marks, places = dice.choice([",.", ".,", " ,", "'.", "_."]), dice.choice([0, 1, 2, 3, None])
    settings = [
        ("{}", 0, ""),
        ("${}", 0, "$"),
        ("{} €", 0, "€"),
        ("{}%", 0, "%"),
        ("{} m2", 0, "m2"),
        ("{} m3", 0, "m3"),
    ]
    settings = dice.sample(
        settings + [("{}万元", 4, "元"), ("{}亿", 8, "")] * (marks[1] == "."), dice.choice([1, 1, 3])
    )
    if places == 3:  # no price has three decimals, and $1,234 is rightly read as thousands
        settings = [one for one in settings if one[2] not in ("$", "€")] or [("{}", 0, "")]

    def spell():
        digits = dice.randrange(3) if places is None else places
        value = Decimal(dice.randrange(10 ** dice.randrange(1, 8))).scaleb(-digits)
        figures = f"{value:,f}".translate({ord(","): marks[0].strip("_"), ord("."): marks[1]})
        (pattern, power, unit), sign = dice.choice(settings), dice.choice(["{}", "{}", "-{}", "({})"])
        return sign.format(pattern.format(figures)), value.scaleb(power) * (1 if sign == "{}" else -1), unit

    return spell


def dates(dice):
    layouts = "%d/%m/%Y|%m/%d/%Y|%d.%m.%Y %H:%M|%Y年%m月%d日|%b %d, %Y %I:%M %p|{}/%m/%d|民國{}年%m月%d日".split("|")
    layout = dice.choice(layouts)

    def spell():
        day = datetime(dice.randrange(2001, 2030), dice.randrange(1, 13), dice.randrange(1, 20))
        moment = day.replace(hour=dice.randrange(24), minute=dice.randrange(1, 60)) if "%M" in layout else day
        return moment.strftime(layout.format(day.year - 1911)), moment if "%M" in layout else day.date(), ""

    return spell


def test_no_value_is_lost_or_changed():
    """Each comes back as its own text, or as the value and the unit from which it was spelled."""
    dice, converted = random.Random(19), 0
    for _ in range(1500):
        spell = dice.choice([amounts, amounts, dates])(dice)
        odd = [(text, None, "") for text in ("waived", "-", "<5", "31/31/2020", "007", "9" * 16, "10-20", "面议")]
        cases = [spell() if dice.random() < 0.93 else dice.choice(odd) for _ in range(dice.choice([3, 8, 20]))]
        table: TypedTable = typed(X=[text for text, _, _ in cases])
        for (text, value, unit), row in zip(cases, table.rows(), strict=True):
            assert row.keys() <= set(table.columns)
            if text not in (row.get("X"), row.get("X_text")):
                converted += 1
                assert (row["X"], row.get("X_unit") or row.get("_units", "")[3:]) == (value, unit), cases
    assert converted > 10_000


def test_values_survive_json_as_they_are(written):
    table = typed(Sum=["999,999,999,999.999", "0.000000000001", "12.5万"])
    values = [row["Sum"] for row in json.loads(written("json", table).read_text(), parse_float=Decimal)]
    assert values == [Decimal("999999999999.999"), Decimal("1e-12"), 125000]
