"""Which columns go where, and what is left when an export fails."""

import io
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import openpyxl
import pytest

from formdiver.engine.base.errors import UsageError
from formdiver.engine.base.table import Table
from formdiver.engine.exports import FORMATS, check_target, export

TABLE = Table(["Name", "City", "_id"], lambda: iter([{"Name": "Ann", "City": "北京", "_id": "1"}, {"_id": "2"}]))

EXPORT_MANY = """
import hashlib, pathlib, resource, sys
from formdiver.engine.base.errors import FormdiverError
from formdiver.engine.base.table import Table
from formdiver.engine.exports import export
table = Table(["a"], lambda: ({"a": hashlib.sha256(bytes(n)).hexdigest()} for n in range(5000)))
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[2]),) * 2)
try:
    export(table, pathlib.Path(sys.argv[1]) if sys.argv[1] != "-" else None)
except FormdiverError as error:
    print(error, file=sys.stderr)
"""


@pytest.mark.parametrize(
    ("columns", "rename", "provenance", "expected"),
    [
        (None, {}, True, {"Name": "Ann", "City": "北京", "_id": "1"}),
        (None, {}, False, {"Name": "Ann", "City": "北京"}),
        (["City", "Name"], {}, True, {"City": "北京", "Name": "Ann"}),
        (["_id"], {"_id": "key"}, False, {"key": "1"}),
        (None, {"Name": "City", "City": "Name"}, False, {"City": "Ann", "Name": "北京"}),
    ],
)
def test_select(columns, rename, provenance, expected):
    table = TABLE.select(columns, rename, provenance)
    assert list(table.columns) == list(expected)
    assert next(table.rows()) == expected


@pytest.mark.parametrize(
    ("columns", "rename", "message"),
    [
        (["Town"], {}, "no column 'Town'; the columns are 'Name', 'City', '_id'"),
        (None, {"Town": "T"}, "no column 'Town'"),
        (None, {"Name": "City"}, "two columns would be named 'City'"),
        (["Name"], {"City": "Town"}, "left out"),
        (None, {"Name": " "}, "needs a new name"),
    ],
)
def test_a_bad_selection_is_refused(columns, rename, message):
    with pytest.raises(UsageError, match=message):
        TABLE.select(columns, rename, True)


@pytest.mark.parametrize(
    ("name", "format", "message"),
    [
        ("r.xls", None, r"\.jsonl \.json \.csv"),
        ("r.csv", "yaml", "unknown format 'yaml'"),
        ("missing/r.csv", None, "no folder"),
        (".", None, "is a folder"),
        ("pipe.csv", None, "not an ordinary file"),
        ("r" * 300 + ".csv", None, "too long"),
    ],
)
def test_a_bad_target_is_refused(tmp_path, name, format, message):
    os.mkfifo(tmp_path / "pipe.csv")
    with pytest.raises(UsageError, match=message):
        check_target(tmp_path / name, format)


def test_the_format_follows_the_flag_then_the_extension(tmp_path):
    assert check_target(tmp_path / "R.CSV") == "csv"
    assert check_target(tmp_path / "r.txt", "tsv") == "tsv"
    assert check_target(None) == "jsonl"


def test_parquet_without_its_extra_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(UsageError, match=r"pip install '\.\[parquet\]'"):
        check_target(tmp_path / "r.parquet")


@pytest.mark.parametrize("journal", ["delete", "wal"])
def test_a_store_is_never_overwritten(tmp_path, journal):
    with closing(sqlite3.connect(path := tmp_path / "crawl #1?.sqlite")) as store:
        store.executescript(f"PRAGMA journal_mode = {journal}; PRAGMA application_id = {0x46444956}")
        (link := tmp_path / "link.csv").symlink_to(path)
        for target in (path, link):
            with pytest.raises(UsageError, match="is a crawl's store"):
                export(TABLE, target)


@pytest.mark.parametrize("format", FORMATS)
def test_a_file_is_replaced_behind_its_link_and_keeps_its_mode(tmp_path, format):
    export(TABLE.select(["Name"], {}, False), path := tmp_path / f"r.{format}")
    before = path.read_bytes()
    path.chmod(0o600)
    (link := tmp_path / f"link.{format}").symlink_to(path)
    export(TABLE, link)
    assert link.is_symlink()
    assert path.read_bytes() != before
    assert path.stat().st_mode & 0o777 == 0o600


def test_an_interrupted_export_leaves_the_old_file(tmp_path):
    def rows():
        yield {"a": "1"}
        raise KeyboardInterrupt

    (path := tmp_path / "r.csv").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        export(Table(["a"], rows), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("format", ["csv", "xlsx", "parquet", "sqlite"])
def test_a_full_disk_leaves_the_old_file_and_one_line(tmp_path, format):
    (path := tmp_path / f"r.{format}").write_text("old")
    run = subprocess.run([sys.executable, "-Bc", EXPORT_MANY, path, "50000"], capture_output=True, text=True)
    (line,) = run.stderr.splitlines()
    assert line.startswith(f"cannot write {path}: ")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_disk_that_fills_while_a_workbook_is_packed_prints_no_traceback(tmp_path):
    (path := tmp_path / "r.xlsx").symlink_to("/dev/full")
    script = """
import pathlib, sys
from formdiver.engine.exports import typed, xlsx
table = typed.TypedTable(["a"], lambda: ({"a": str(n**5)} for n in range(9000)))
try:
    xlsx.write(typed.Book(table), pathlib.Path(sys.argv[1]))
except OSError as error:
    print(error.strerror, file=sys.stderr)
"""
    run = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True)
    assert run.stderr == "No space left on device\n"


def test_stdout(capsysbinary):
    assert export(TABLE, None) == 2
    assert capsysbinary.readouterr().out.decode() == '{"Name":"Ann","City":"北京","_id":"1"}\n{"_id":"2"}\n'
    export(TABLE, None, format="csv")
    assert capsysbinary.readouterr().out.decode() == "Name,City,_id\r\nAnn,北京,1\r\n,,2\r\n"
    export(TABLE, None, format="xlsx")
    assert openpyxl.load_workbook(io.BytesIO(capsysbinary.readouterr().out)).active["B2"].value == "北京"


def test_a_closed_pipe_ends_quietly():
    command = [sys.executable, "-Bc", EXPORT_MANY, "-", "50000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b'{"a":')
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0
