from datetime import datetime

import openpyxl
import pytest

from formdiver.lvs.files import InputFileError, read_list
from formdiver.lvs.reading.listed import of_values

TABLE = ["Licence no.", "Firm"], [["00123", "Oak, Fir & Co"], ["00045", "杭州茶厂"]]
NUMBERS, NAMES = [["00123"], ["00045"]], [["Oak, Fir & Co"], ["Kansas City"]]


def read(folder, name, content, encoding=None):
    (path := folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    listed = read_list(path, encoding)
    return listed.columns, list(listed.rows())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.csv", 'Licence no.,Firm\n00123,"Oak, Fir & Co"\n00045,杭州茶厂'),
        ("excel.csv", '\ufeffLicence no.,Firm,,\r\n00123,"Oak, Fir & Co",,\r\n,,,\r\n00045,杭州茶厂,,\r\n,,,\r\n'),
        ("german.csv", "sep=;\nLicence no.;Firm\n00123;Oak, Fir & Co\n00045;杭州茶厂\n"),
        ("titled.csv", 'To check in May,\n,\nLicence no.,Firm\n00123,"Oak, Fir & Co"\n00045,杭州茶厂\n'),
        ("guarded.csv", 'Licence no.,Firm\n"=""00123""","Oak, Fir & Co" \n\'00045, 杭州茶厂 \n'),
        ("joined.tsv", "Licence no.\tFirm\n00123\tOak, Fir & Co\nLicence no.\tFirm\n00045\t杭州茶厂\n"),
        ("unicode.txt", "Licence no.\tFirm\r\n00123\tOak, Fir & Co\r\n00045\t杭州茶厂\r\n".encode("utf-16")),
    ],
)
def test_a_table_is_read_however_it_was_saved(tmp_path, name, content):
    assert read(tmp_path, name, content) == TABLE


@pytest.mark.parametrize(
    ("name", "content", "column", "rows"),
    [
        ("list.txt", "00123\n\n00045\n", "value", NUMBERS),
        ("list.txt", "# to check\n- 00123\n- 00045\n", "value", NUMBERS),
        ("list.txt", "Licences held\n00123\n00045\n", "Licences held", NUMBERS),
        ("list.txt", "Oak, Fir & Co\nKansas City\n", "value", NAMES),
        ("list.txt", "Kansas City\nOak\n", "value", [["Kansas City"], ["Oak"]]),
        ("list.txt", "1. FC Köln\nOak\nElm\n", "value", [["1. FC Köln"], ["Oak"], ["Elm"]]),
        ("list.csv", "00123\n00045\n", "value", NUMBERS),
        ("list.csv", '"Oak, Fir & Co"\nKansas City\n', "value", NAMES),
        ("list.csv", 'wanted\n"Oak, Fir & Co"\nKansas City\n', "wanted", NAMES),
        ("list.csv", "企业名称\n杭州茶厂\n", "企业名称", [["杭州茶厂"]]),
    ],
)
def test_a_single_column_has_a_header_only_if_that_stands_out(tmp_path, name, content, column, rows):
    assert read(tmp_path, name, content) == ([column], rows)


def test_carried_cells_stay_as_they_are_and_every_column_gets_a_name(tmp_path):
    content = ',Firm,Firm\n1,"Oak\nFir",# 7\n2,Elm  Ltd,#N/A\n'
    assert read(tmp_path, "list.csv", content) == (
        ["column1", "Firm", "Firm_3"],
        [["1", "Oak\nFir", "# 7"], ["2", "Elm  Ltd", "#N/A"]],
    )


def test_a_workbook_gives_its_cells_as_they_are_shown(tmp_path):
    book = openpyxl.Workbook()
    for row in (["To check"], [], [None, "Number", "Day"], [None, 123, datetime(2021, 2, 3)], [None, "00045", 1e17]):
        book.active.append(row)
    book.active["B4"].number_format = "00000"
    book.create_sheet("Notes").append(["From the clerk"])
    book.save(tmp_path / "list.xlsx")
    listed = read_list(tmp_path / "list.xlsx")
    assert (listed.columns, listed.remark) == (["Number", "Day"], "only the sheet 'Sheet' is read")
    assert list(listed.rows()) == [["00123", "2021-02-03"], ["00045", "1.00000000000000E+17"]]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "holds nothing"),
        ("Licence number\n", "nothing under its header"),
        ("Name\nOak\nSmith, John\n", "line 3: 'John' has no header"),
        ('Name\n"Oak\nElm\n', "line 2: a quotation mark"),
        ("Name\n杭州茶厂\n".encode("gbk"), "line 2: not utf-8 text.*--file-encoding"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(tmp_path, content, words):
    with pytest.raises(InputFileError, match=words):
        read(tmp_path, "list.csv", content)


def test_a_program_gives_values_or_mappings():
    listed = of_values([{"a": 12.0}, {"b": "x", "a": float("nan")}])
    assert (listed.columns, list(listed.rows())) == (["a", "b"], [["12", ""], ["", "x"]])
