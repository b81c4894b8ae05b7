"""A user's files of seeds, of values by label, of sites and of rows to look up, as they are really saved or typed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .reading import addresses, layouts, listed
from .reading.delimited import SEPARATORS, delimited_rows
from .reading.nested import json_pairs, toml_pairs
from .reading.source import Row, Unreadable, clean, is_comment, read_text
from .reading.workbook import workbook_sheets
from .table import LvsTable, Origin

_WORKBOOKS = (".xlsx", ".xlsm")
_OTHER_DOCUMENTS = (".xls", ".xlsb", ".ods", ".numbers", ".et", ".doc", ".docx", ".rtf", ".pdf", ".yaml", ".yml")
_NESTED = {".json": json_pairs, ".toml": toml_pairs}


class InputFileError(ValueError):
    """One line that names the file, the place in it and the fix."""


def read_seeds(path: Path | str, encoding: str | None = None) -> list[str]:
    """Each seed once, in the file's order."""
    path = Path(path)
    with _naming(path):
        seeds = [seed for seed in dict.fromkeys(_seeds(path, encoding)) if seed]
        if not seeds:
            raise Unreadable("holds no seeds; write one on each line")
    return seeds


def read_lvs(path: Path | str, encoding: str | None = None) -> LvsTable:
    path = Path(path)
    table = LvsTable()
    with _naming(path):
        for label, value, weight in _pairs(path, encoding):
            if value:
                table.add(label, value, Origin.USER, weight)
        if not table.labels():
            raise Unreadable("holds no values; give at least one label a value")
    return table


def read_addresses(path: Path, encoding: str | None = None) -> list[tuple[str, str]]:
    """Each with its place in the file."""
    with _naming(path):
        if path.suffix.lower() in _NESTED:
            raise Unreadable(f"sites are not read from {path.suffix} files; write one on each line of a .txt file")
        if path.suffix.lower() in (".csv", ".tsv", *_WORKBOOKS):
            tables = _tables(path, encoding, addresses.header)
        else:
            text = read_text(path, encoding)
            tables = [delimited_rows(text, "\t") if _has_tabs(text) else addresses.line_rows(text)]
        if not (found := [pair for rows in tables for pair in addresses.addresses(rows)]):
            raise Unreadable("holds no address; write one on each line")
    return found


def read_list(path: Path, encoding: str | None = None) -> listed.UserList:
    """The rows to look up."""
    with _naming(path):
        suffix = path.suffix.lower()
        if suffix in _NESTED:
            raise Unreadable(f"rows are not read from {suffix} files; save them as .csv or .xlsx")
        return listed.of_workbook(path) if suffix in _WORKBOOKS else listed.of_text(path, encoding)


def _has_tabs(text: str) -> bool:
    """Excel's "Unicode Text" is TSV in a .txt."""
    return any("\t" in line.strip() for line in text.split("\n"))


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        if path.suffix.lower() in _OTHER_DOCUMENTS:
            raise Unreadable(f"{path.suffix} files are not read; save it as .csv or .xlsx")
        yield
    except Unreadable as error:
        raise InputFileError(f"{path}: {error}") from error


def _seeds(path: Path, encoding: str | None) -> list[str]:
    suffix = path.suffix.lower()
    if suffix in _NESTED:
        raise Unreadable(f"seeds are not read from {suffix} files; write one on each line of a .txt file")
    if suffix in (".csv", ".tsv", *_WORKBOOKS):
        tables = _tables(path, encoding, layouts.seed_header)
    else:
        if not _has_tabs(text := read_text(path, encoding)):
            return [seed for seed in map(clean, text.split("\n")) if not is_comment(seed)]
        tables = [delimited_rows(text, "\t")]
    return [seed for rows in tables if rows for seed in layouts.seeds(rows)]


def _pairs(path: Path, encoding: str | None) -> Iterator[layouts.Pair]:
    if reader := _NESTED.get(path.suffix.lower()):
        return reader(read_text(path, encoding))
    return (pair for rows in _tables(path, encoding, layouts.pair_header) if rows for pair in layouts.pairs(rows))


def _tables(path: Path, encoding: str | None, header: Callable[[list[Row]], int | None]) -> list[list[Row]]:
    """Of several sheets, those with a header that we know: the others may be notes."""
    suffix = path.suffix.lower()
    if suffix not in _WORKBOOKS:
        return [delimited_rows(read_text(path, encoding), "\t" if suffix == ".tsv" else SEPARATORS)]
    sheets = workbook_sheets(path)
    if len(sheets) <= 1:
        return sheets
    if headed := [rows for rows in sheets if header(rows) is not None]:
        return headed
    names = ", ".join(repr(rows[0].sheet) for rows in sheets)
    raise Unreadable(f"has several sheets ({names}); hide or delete all but the one to read")
