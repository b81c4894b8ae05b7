"""Sends a table to stdout, or to a file that is replaced whole or not at all."""

import errno
import os
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from ..base.errors import FormdiverError
from ..base.table import DoesNotFit, Table
from ..base.terminal import write_out
from .target import TEXT_FORMATS, check_target
from .text import BOM_FORMATS, lines
from .typed import Book, TypedRow, TypedTable, as_text


def export(
    table: Table | TypedTable,
    target: Path | None,
    *,
    format: str | None = None,
    children: Mapping[str, TypedTable] | None = None,
    about: Sequence[tuple[str, str]] = (),
) -> int:
    """Write every row and return how many there were. With no target they go to stdout, as JSON Lines by default.

    XLSX and SQLite also take the `children`, and XLSX the facts `about` the table.
    """
    chosen = check_target(target, format)
    written = 0

    def counted() -> Iterator[TypedRow]:
        nonlocal written
        for row in table.rows():
            written += 1
            yield row

    book = Book(replace(as_text(table), rows=counted), children or {}, about)
    try:
        if target is None:
            _to_stdout(chosen, book)
        else:
            with _replacing(target) as draft:
                _to_file(chosen, book, draft)
    except (OSError, DoesNotFit) as error:
        cause = getattr(error, "strerror", None) or error
        raise FormdiverError(f"cannot write {target or 'to stdout'}: {cause}") from error
    return written


def write_text(text: str, target: Path | None) -> None:
    """With no target it goes to stdout."""
    check_target(target, "json")  # the checks of any text file
    try:
        if target is None:
            write_out([text])
        else:
            with _replacing(target) as draft:
                draft.write_bytes(text.encode("utf-8", "replace"))
    except OSError as error:
        raise FormdiverError(f"cannot write {target or 'to stdout'}: {error.strerror}") from None


@contextmanager
def _replacing(target: Path) -> Iterator[Path]:
    """A path in a folder of its own beside the target, so that a writer's scratch files are removed with it."""
    real = target.resolve()
    with TemporaryDirectory(dir=real.parent, prefix=".formdiver-") as folder:
        draft = Path(folder, "draft")
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(real, draft)
        draft.replace(real)


def _to_file(format: str, book: Book, path: Path) -> None:
    if format in TEXT_FORMATS:
        with path.open("wb") as file:
            file.write("\ufeff".encode() if format in BOM_FORMATS else b"")
            file.writelines(line.encode("utf-8", "backslashreplace") for line in lines(format, book.records))
    else:  # each has a module of its name, which loads its library
        import_module(f".{format}", __package__).write(book, path)


def _to_stdout(format: str, book: Book) -> None:
    try:
        sys.stdout.flush()
        if format in TEXT_FORMATS:
            write_out(lines(format, book.records))
        else:
            with TemporaryDirectory(prefix="formdiver-") as folder:
                _to_file(format, book, draft := Path(folder, "draft"))
                with draft.open("rb") as file:
                    shutil.copyfileobj(file, sys.stdout.buffer)
        sys.stdout.buffer.flush()
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # the second is Windows's word for the first
            raise
        # The reader has all it wants. Without this, Python complains when it flushes stdout at exit.
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), sys.stdout.fileno())
