"""A user's file as text, and what every reader of one shares."""

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader, TextIOWrapper
from pathlib import Path
from typing import NamedTuple

MAX_BYTES = 10_000_000
_SAVE_AS = "save it as UTF-8, or name its encoding, as in"
_INVISIBLE = dict.fromkeys(map(ord, "\0\ufeff\u200b\u200e\u200f\u202a\u202c"))


class Unreadable(Exception):
    """What is wrong with a file and how to mend it. The caller adds the file's name."""


class Row(NamedTuple):
    number: int
    cells: list[str]  # trimmed, without the empty ones at the end
    sheet: str = ""

    @property
    def place(self) -> str:
        return f"sheet {self.sheet!r}, row {self.number}" if self.sheet else f"line {self.number}"

    @property
    def has_data(self) -> bool:
        return bool(self.cells) and not is_comment(self.cells[0])

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


def row_of(number: int, cells: list[str], sheet: str = "") -> Row:
    cells = [clean(cell) for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return Row(number, cells, sheet)


def clean(text: str) -> str:
    """White space folded, and without the invisible characters that come along with pasted text."""
    return " ".join(unicodedata.normalize("NFC", text.translate(_INVISIBLE)).split())


def is_comment(text: str) -> bool:
    """A remark or a Markdown fence. "#tag" and "# of rooms" are neither."""
    return re.match(r"# (?!of )|```", text) is not None


def quoted(text: object) -> str:
    return repr(str(text)[:60])


@contextmanager
def opened(path: Path, limit: int) -> Iterator[BufferedReader]:
    try:
        with path.open("rb") as file:
            _check_size(os.fstat(file.fileno()).st_size, limit)
            yield file
    except OSError as error:
        raise Unreadable(f"{error.strerror}; check the path") from error


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise Unreadable(f"larger than the limit of {limit // 1_000_000} MB; keep only the values to search for")


def read_text(path: Path, encoding: str | None) -> str:
    return "".join(text_lines(path, encoding))


def text_lines(path: Path, encoding: str | None, limit: int = MAX_BYTES) -> Iterator[str]:
    """In the encoding that a byte-order mark states, else the one named, else UTF-8. They end in "\\n"."""
    from w3lib.encoding import read_bom

    with opened(path, limit) as file:
        codec, number, size = read_bom(file.peek(4))[0] or encoding or "utf-8", 1, 0
        try:
            with TextIOWrapper(file, codec) as text:
                while line := text.readline(limit + 1):
                    _check_size(size := size + len(line), limit)  # a pipe states no size
                    if "\0" in line:
                        raise Unreadable(f"holds zero bytes; {_SAVE_AS} --file-encoding utf-16-le")
                    yield (line.removeprefix("\ufeff") if number == 1 else line).removesuffix("\x1a")
                    number += 1
        except LookupError as error:
            raise Unreadable(f"--file-encoding {codec} is not known; try gb18030, big5, shift_jis or cp1252") from error
        except UnicodeError as error:
            number += getattr(error, "object", b"").count(b"\n", 0, getattr(error, "start", 0))
            raise Unreadable(
                f"line {number}: not {codec} text; {_SAVE_AS} --file-encoding gb18030 or --file-encoding cp1252"
            ) from error


def weight_of(text: str, place: str) -> float | None:
    if not text:
        return None
    try:
        number = unicodedata.normalize("NFKC", text).replace(",", ".")
        weight = float(number[:-1]) / 100 if number.endswith("%") else float(number)
    except ValueError:
        weight = -1
    if not 0 <= weight <= 1:
        raise Unreadable(f"{place}: the weight {quoted(text)} should be a number from 0 to 1, or left out")
    return weight
