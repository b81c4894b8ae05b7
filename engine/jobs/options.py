"""The keywords of the Python interface, which mirror the flags, and the forms in which their values may be given."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from ..base.errors import UsageError

if TYPE_CHECKING:  # `--help` reads this module, and should not wait for lxml
    from ...forms.model.scope import Scope

File = str | PathLike[str]
Words = str | Sequence[str]
Held = Mapping[str, object] | Words  # by label: a value, or a list of them
Browser = Literal["auto", "always", "never"]

_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}


class RunOptions(TypedDict, total=False):
    """Those of every command that fills a store. None means that one is not given."""

    out: File | None
    typed: bool | None
    max_requests: int | None
    max_time: float | str | None
    delay: float | None
    concurrency: int | None
    contact: str | None
    ignore_robots: bool
    accept_terms: bool
    browser: Browser
    headed: bool
    cookies: File | None
    storage_state: File | None
    header: Words | None
    auth: str | None
    proxy: str | None
    ca_bundle: File | None
    hosts_at_once: int | None
    workers: int | None
    scheduler: str | None
    peer: str | None
    peers: Words | None


class CommonOptions(RunOptions, total=False):
    """Those of both `crawl` and `discover`."""

    sites: File | None
    file_encoding: str | None
    db: File | None
    per_site: bool
    max_records: int | None
    record: File | None
    replay: File | None


class Options(CommonOptions, total=False):
    """The flags of `formdiver crawl`."""

    seed: Words | None
    seeds: File | Sequence[str] | None
    lvs: File | None
    set: Held | None
    max_inputs: int | None
    details: bool
    attachments: File | None
    recipe: File | None
    save_recipe: File | None
    form: int | None
    leave: Words | None
    selector: str | None
    example: Mapping[str, str] | Words | None
    key: Words | None
    encoding: str | None


class LookupOptions(Options, total=False):
    """The flags of `formdiver lookup`."""

    map: Mapping[str, str] | Sequence[str] | None


# Those of a crawl that choose its queries, or that are for several sites.
NOT_FOR_LOOKUPS = frozenset(
    "seed seeds lvs max_inputs sites per_site replay hosts_at_once workers scheduler peer peers".split()
)


class RefreshOptions(RunOptions, total=False):
    """The flags of `formdiver refresh`."""

    all: bool
    every: float | str | None
    policy: str | None
    details: bool
    on_change: Words | None


def refuse_unknown(options: Mapping[str, Any], known: type) -> None:
    if unknown := options.keys() - known.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")


def path_in(file: File | None) -> Path | None:
    return None if file is None else Path(file).expanduser()


def words_in(words: Words | None) -> list[str]:
    return [words] if isinstance(words, str) else list(words or ())


def count_in(number: int | None, flag: str, least: int = 1) -> int | None:
    if number is not None and number < least:
        raise UsageError(f"{flag} must be {least} or more, not {number}")
    return number


def seconds_in(duration: float | str | None, flag: str) -> float | None:
    if duration is None:
        return None
    text, part = str(duration).lower().replace(" ", ""), r"(\d+(?:\.\d+)?)([smhd]?)"
    parts = re.findall(part, text) if re.fullmatch(rf"(?:\d+(?:\.\d+)?[smhd])*(?:{part})?", text) else []
    if not (seconds := sum(float(number) * _SECONDS[unit] for number, unit in parts)):
        raise UsageError(f"{flag} takes a duration such as 90s, 30m or 1h30m, not {duration!r}")
    return seconds


def held_in(given: Held | None, flag: str = "--set", shape: str = "LABEL=VALUE") -> "Scope":
    held: Scope = {}
    for label, value in _labelled(given, flag) if isinstance(given, Mapping) else _split(given, flag, shape):
        usual = next((one for one in held if one.casefold() == label.casefold()), label)
        held[usual] = list(dict.fromkeys([*held.get(usual, ()), value]))
    return held


def _labelled(given: Mapping[str, object], flag: str) -> Iterator[tuple[str, str]]:
    for label, value in given.items():
        values = sorted(value, key=str) if isinstance(value, Set) else value
        listed = list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
        if not listed:
            raise UsageError(f"{flag} gives {label!r} no value")
        yield from ((label, str(one)) for one in listed)


def _split(given: Words | None, flag: str, shape: str) -> Iterator[tuple[str, str]]:
    for text in words_in(given):
        label, equals, value = text.replace("＝", "=").partition("=")
        if not equals or not label.strip():
            raise UsageError(f"{flag} takes {shape}, not {text!r}")
        yield label.strip(), value.strip()
