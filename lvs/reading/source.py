"""A user's file as text, and what every reader of one shares."""

import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

MAX_BYTES = 10_000_000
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


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise Unreadable(f"{error.strerror}; check the path") from error
    if len(data) > MAX_BYTES:
        raise Unreadable(f"larger than the limit of {MAX_BYTES // 1_000_000} MB; keep only the values to search for")
    return data


def read_text(path: Path, encoding: str | None) -> str:
    """In the encoding that a byte-order mark states, else the one named, else UTF-8. Lines end in "\\n"."""
    from w3lib.encoding import read_bom

    data = read_bytes(path)
    codec = read_bom(data)[0] or encoding or "utf-8"
    try:
        text = data.decode(codec)
    except LookupError as error:
        raise Unreadable(f"--file-encoding {codec} is not known; try gb18030, big5, shift_jis or cp1252") from error
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise Unreadable(
            f"line {line}: not {codec} text; save it as UTF-8, or name its encoding, as in "
            "--file-encoding gb18030 or --file-encoding cp1252"
        ) from error
    if "\0" in text:
        raise Unreadable("holds zero bytes; save it as UTF-8, or name its encoding, as in --file-encoding utf-16-le")
    return text.removeprefix("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")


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
