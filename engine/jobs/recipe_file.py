"""Reads a recipe's TOML, and names the cause where an editor or a keyboard has spoilt it."""

import re
import tomllib
from pathlib import Path

from ...forms.recipe import Mismatch, Recipe
from ...lvs.reading.source import Unreadable, read_text
from ..base.errors import UsageError

MAX_RECIPE_BYTES = 1 << 20
_CAUSES = {
    "^```": "it is the fence of a code block, and no part of the recipe; delete it and the closing one",
    "[“”‘’„«»]": "it has curly quotes, as a word processor writes them; type straight ones (\" or ')",
    "[＝，［］｛｝＂]": "it has full-width punctuation; type = , [ ] { } and quotes in their ASCII forms",
    "[\xa0\u3000\u200b\u202f]": "it has a space of a special kind, as pasted text may; type the line again",
    r'"[^"]*\\': "in double quotes a backslash is special; put the pattern in single quotes",
    r"=\s*(?:True|False|TRUE|FALSE|yes|no)\b": "write true or false, in lower case",
    r"=\s*(?!true|false)[^\s\"'\[{\d]": "text goes in quotes",
    r"^\s*[\w.]*[^\x00-\x7f][^=\"']*=|^\s*\w+ +\w[^=\"']*=": "a name with a space, or not in ASCII, goes in quotes",
    r"\{[^}]*$": "what stands in braces has to be on one line",
    r"^\s*[\w-]+\s*:": "a setting is written name = value",
}


def read_recipe(path: Path, encoding: str | None) -> Recipe:
    try:
        if path.stat().st_size > MAX_RECIPE_BYTES:
            raise Mismatch("it is larger than 1 MB")
        return parse_recipe(read_text(path, encoding))
    except (OSError, Unreadable, Mismatch) as error:
        raise UsageError(f"cannot use the recipe {path}: {getattr(error, 'strerror', None) or error}") from None


def parse_recipe(text: str) -> Recipe:
    """Raises Mismatch."""
    try:
        return Recipe.from_data(tomllib.loads(text))
    except RecursionError:
        raise Mismatch("it is nested too deeply") from None
    except tomllib.TOMLDecodeError as error:
        raise Mismatch(_explained(str(error), text)) from None


def _explained(fault: str, text: str) -> str:
    place, lines = re.search(r" \(at line (\d+), column (\d+)\)", fault), text.rstrip().split("\n")
    number = min(int(place[1]), len(lines)) if place else len(lines)
    line, fault = lines[number - 1], fault.partition(" (at ")[0]
    causes = (cause for sign, cause in _CAUSES.items() if re.search(sign, line[:500]))
    is_repeated = fault.startswith("Cannot")
    return f"line {number}, {line.strip()[:60]!r}: {'it is given twice' if is_repeated else next(causes, fault)}"
