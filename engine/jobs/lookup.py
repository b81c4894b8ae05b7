"""What the user asked of a look-up, with the list read."""

from collections.abc import Iterable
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
from .options import NOT_FOR_LOOKUPS, File, Held, LookupOptions, Options, held_in, refuse_unknown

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
    given = _one_each(options.get("map"), "--map", "COLUMN=LABEL")
    listed = listed.headed_by(given)
    named = {_column(listed, wording): label for wording, label in given.items()}
    fixed = _one_each(options.get("set"), "--set", "LABEL=VALUE")
    rest = cast(Options, {name: value for name, value in options.items() if name not in ("map", "set")})
    # An edited list finds the store of its earlier self, and only its new rows are asked.
    job = prepare(url, rest, prepare(url, rest).asked | {"lookup": [path and path.name, named, fixed]})
    check_outputs(job, [path] if path else [])
    job = replace(job, command=command_words("lookup", url, {"from": path or "LIST", **options}))
    return LookupJob(**vars(job), listed=listed, named=named, fixed=fixed)


def _one_each(given: Held | None, flag: str, shape: str) -> dict[str, str]:
    held = held_in(given, flag, shape)
    if several := next((name for name, values in held.items() if len(values) > 1), None):
        raise UsageError(f"{flag} gives {several!r} several values; a look-up's row is one query")
    return {name: value for name, (value,) in held.items()}


def _column(listed: UserList, wording: str) -> str:
    """By its header in any case, or by its position from 1."""
    known = {str(number): name for number, name in enumerate(listed.columns, 1)}
    known |= {name.casefold(): name for name in listed.columns} | {name: name for name in listed.columns}
    if column := known.get(clean(wording)) or known.get(clean(wording).casefold()):
        return column
    raise UsageError(f"--map: the list has no column {wording!r}; it has {', '.join(map(repr, listed.columns))}")
