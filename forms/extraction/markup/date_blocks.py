"""A date that is drawn as a calendar's leaf, with its day apart from its month and year."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from ...html.text import fold
from ...words.fields import MONTH
from .runs import Place, TextRun

# Of the pieces, in any order. "09/07" may have the day first, and is left as it is.
_YEAR, _MONTH, _DAY = r"(?P<year>(?:19|20)\d\d)年?", r"(?P<month>0?[1-9]|1[0-2])", r"(?P<day>[0-2]?\d|3[01])日?"
_NAME = rf"(?P<month>{MONTH})\.?"
_PIECES = (
    rf"{_YEAR}[-./]?(?<!\d){_MONTH}月?",
    rf"{_MONTH}[-月]{_DAY}",
    rf"{_NAME},? {_YEAR}",
    rf"{_NAME} {_DAY}",
    rf"{_DAY} {_NAME}",
    rf"{_MONTH}月",
    *(_YEAR, _NAME, _DAY),
)


def date_of(pieces: Sequence[str]) -> str:
    """The whole date, or "" unless the pieces give its day, month and year once each."""
    parts: list[tuple[str, str]] = []
    for piece in pieces if 1 < len(pieces) < 4 and all(len(piece) < 16 for piece in pieces) else ():
        if not (found := next(filter(None, (re.fullmatch(one, piece.strip("/-., "), re.I) for one in _PIECES)), None)):
            return ""
        parts += found.groupdict().items()
    if len(parts) != 3 or len(date := dict(parts)) != 3:
        return ""
    return ("{year}-{month:0>2}-{day:0>2}" if date["month"].isdigit() else "{day} {month} {year}").format(**date)


def learn_date_blocks(records: Sequence[list[TextRun]]) -> set[str]:
    """The paths of the elements that hold such a date and no more, in most records."""
    counts = Counter(path for runs in records for path in set(_blocks_in(runs)))
    found = {path for path, count in counts.items() if count >= 0.8 * len(records)}
    return {path for path in found if not any(other.startswith(f"{path} > ") for other in found)}


def _blocks_in(runs: list[TextRun]) -> Iterator[str]:
    years = (_path(run) for run in runs if len(run.text.strip()) < 16 and re.search(r"(?:19|20)\d\d", run.text))
    for path in {one for own in years for one in (own, own.rpartition(" > ")[0]) if one}:
        if date_of(_texts([run for run in runs if _is_within(run, path)])):
            yield path


def with_dates(runs: list[TextRun], paths: set[str]) -> list[TextRun]:
    found: list[TextRun] = []
    for path, group in groupby(runs, lambda run: next((one for one in paths if _is_within(run, one)), "")):
        own = list(group)
        date = path and date_of(_texts(own))
        found += [TextRun(date, own[0].line, Place(path, None), (), own[0].link)] if date else own
    return found


def _path(run: TextRun) -> str:
    return (run.inlines[-1] if run.inlines else run.block).path


def _is_within(run: TextRun, path: str) -> bool:
    return f"{_path(run)} > ".startswith(f"{path} > ")


def _texts(runs: list[TextRun]) -> list[str]:
    return [text for run in runs if (text := fold(run.text)).strip("/-.,|")]
