"""What the user asked of a look-up, with the list read."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import cast

from ...lvs.files import InputFileError, read_list
from ...lvs.reading.listed import UserList, of_values
from ...lvs.reading.source import Unreadable, clean
from ..base.errors import UsageError
from .command_line import command_words
from .job import LookupJob, check_outputs, prepare
from .options import NOT_FOR_LOOKUPS, File, LookupOptions, Options, refuse_unknown, words_in

Rows = File | Iterable[object]


def prepare_lookup(url: str, rows: Rows, options: LookupOptions) -> LookupJob:
    refuse_unknown(options, LookupOptions)
    if unfit := NOT_FOR_LOOKUPS & options.keys():
        raise TypeError(f"unexpected keyword argument {min(unfit)!r}")
    path = Path(rows).expanduser() if isinstance(rows, str | PathLike) else None
    try:
        listed = read_list(path, options.get("file_encoding")) if path else of_values(cast(Iterable[object], rows))
    except (InputFileError, Unreadable) as error:
        raise UsageError(str(error)) from None
    given = dict(_pairs(options.get("map"), "--map", "COLUMN=LABEL"))
    listed = listed.headed_by(given)
    named = {_column(listed, wording): label for wording, label in given.items()}
    fixed = dict(_pairs(options.get("set"), "--set", "LABEL=VALUE"))
    rest = cast(Options, {name: value for name, value in options.items() if name not in ("map", "set")})
    # An edited list finds the store of its earlier self, and only its new rows are asked.
    job = prepare(url, rest, prepare(url, rest).asked | {"lookup": [path and path.name, named, fixed]})
    check_outputs(job, [path] if path else [])
    job = replace(job, command=command_words("lookup", url, {"from": path or "LIST", **options}))
    return LookupJob(**vars(job), listed=listed, named=named, fixed=fixed)


def _pairs(given: Mapping[str, object] | Sequence[str] | None, flag: str, shape: str) -> list[tuple[str, str]]:
    if isinstance(given, Mapping):
        return [(str(name), str(value)) for name, value in given.items()]
    pairs: list[tuple[str, str]] = []
    for text in words_in(given):
        name, equals, value = text.replace("＝", "=").partition("=")
        if not equals or not name.strip():
            raise UsageError(f"{flag} takes {shape}, not {text!r}")
        if name.strip() in dict(pairs):
            raise UsageError(f"{flag} names {name.strip()!r} twice; a look-up's row is one query")
        pairs.append((name.strip(), value.strip()))
    return pairs


def _column(listed: UserList, wording: str) -> str:
    """By its header in any case, or by its position from 1."""
    known = {str(number): name for number, name in enumerate(listed.columns, 1)}
    known |= {name.casefold(): name for name in listed.columns} | {name: name for name in listed.columns}
    if column := known.get(clean(wording)) or known.get(clean(wording).casefold()):
        return column
    raise UsageError(f"--map: the list has no column {wording!r}; it has {', '.join(map(repr, listed.columns))}")
