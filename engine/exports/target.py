"""Whether an export can go where the user asks, and in which format."""

import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from ..base.errors import UsageError
from ..base.extras import require_extra
from ..base.product import STORE_APPLICATION_ID

TEXT_FORMATS = ("jsonl", "json", "csv", "tsv")
FORMATS = (*TEXT_FORMATS, "xlsx", "parquet", "sqlite")
IN_USE = "is open in another program; close it or export to another file"


def check_target(path: Path | None, format: str | None = None) -> str:
    """The format to write, or a `UsageError` now rather than after hours of crawling. No path means stdout."""
    if path is not None:
        try:
            _check_path(path)
        except OSError as error:
            raise UsageError(f"cannot write {path}: {error.strerror}") from error
    chosen = _format_of(path, format)
    if chosen == "parquet":
        require_extra("pyarrow", "parquet", "Parquet export")
    if path is None and chosen not in TEXT_FORMATS and sys.stdout.isatty():
        raise UsageError(f"{chosen} is not text and would garble the terminal; name a file with -o")
    return chosen


def _format_of(path: Path | None, format: str | None) -> str:
    chosen = (format or (path.suffix if path else "jsonl")).lower().removeprefix(".")
    if chosen in FORMATS:
        return chosen
    if format:
        raise UsageError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")
    raise UsageError(f"cannot tell the format of {path}; end its name with one of .{' .'.join(FORMATS)}")


def _check_path(path: Path) -> None:
    real = Path(os.path.realpath(path))
    if real.is_dir():
        raise UsageError(f"{path} is a folder; name a file, such as {path / 'records.csv'}")
    if path.exists() and not path.is_file():
        raise UsageError(f"{path} is not an ordinary file; use -o - to write to stdout")
    if not real.parent.is_dir():
        raise UsageError(f"cannot write {path}: there is no folder {real.parent}")
    if not os.access(real.parent, os.W_OK) or (real.exists() and not os.access(real, os.W_OK)):
        raise UsageError(f"cannot write {path}: permission denied")
    if real.exists():
        _check_replaceable(real)


def _check_replaceable(path: Path) -> None:
    if sys.platform == "win32":  # where a spreadsheet bars others from the file that it shows
        try:
            path.open("r+b").close()
        except PermissionError:
            raise UsageError(f"{path} {IN_USE}") from None
    # SQLite is asked rather than the header read: a live store's header may still be in its log, and closing a file
    # that we opened ourselves would drop this process's locks on it.
    try:
        with closing(sqlite3.connect(path, timeout=1)) as database:
            (application,) = database.execute("PRAGMA application_id").fetchone()
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB:
            return
        raise UsageError(f"cannot tell whether {path} is a crawl's store ({error}); export to another file") from error
    if application == STORE_APPLICATION_ID:
        raise UsageError(f"{path} is a crawl's store and is never overwritten; export to another file")
    if Path(f"{path}-wal").exists():  # the old database's log would be applied to the new one
        raise UsageError(f"{path} {IN_USE}")
