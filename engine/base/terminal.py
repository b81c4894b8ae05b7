"""What may reach a terminal: a site's text, but none of its control characters."""

import re
import shlex
import sys
from collections.abc import Iterable

_CONTROLS = r"\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069"
_IN_A_LINE = re.compile(rf"[\t\r\n{_CONTROLS}]")
_IN_A_FILE = re.compile(rf"[{_CONTROLS}]|\r(?!\n)")


def plain(text: object) -> str:
    """As one line."""
    return _IN_A_LINE.sub(" ", str(text))


def quoted(word: str) -> str:
    """For a command that the user is to type. Windows's prompt knows only double quotes."""
    if sys.platform == "win32":
        return word if re.fullmatch(r"[\w.:/\\-]+", word) else f'"{word}"'
    return shlex.quote(word)


def write_out(parts: Iterable[str]) -> None:
    """A file's text, on stdout. A pipe gets it as it is, and a terminal with JSON's escapes for what it would obey."""
    if sys.stdout.isatty():
        parts = (_IN_A_FILE.sub(lambda control: f"\\u{ord(control[0]):04x}", part) for part in parts)
    sys.stdout.flush()
    sys.stdout.buffer.writelines(part.encode("utf-8", "backslashreplace") for part in parts)
    sys.stdout.buffer.flush()
