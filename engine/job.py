"""What the user asked for, checked and with its files read, before anything is sent or written."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict, get_args
from urllib.parse import urlsplit

from ..forms.model import Role
from ..forms.recipe import Mismatch, Recipe
from ..lvs.files import InputFileError, read_lvs, read_seeds
from ..lvs.table import LvsTable
from .errors import UsageError
from .exports import check_target
from .fetch.access import Access, load_access
from .fetch.manners import Manners
from .frontier.urls import check_start_url

if TYPE_CHECKING:
    from .discovery.quest import Quest

File = str | PathLike[str]
Words = str | Sequence[str]
Browser = Literal["auto", "always", "never"]

MAX_RECIPE_BYTES = 1 << 20
_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}


class Options(TypedDict, total=False):
    """The flags of `formdiver crawl`. None means that one is not given."""

    seed: Words | None
    seeds: File | Sequence[str] | None
    lvs: File | None
    set: Mapping[str, str] | Sequence[str] | None
    db: File | None
    out: File | None
    max_requests: int | None
    max_time: float | str | None
    max_records: int | None
    max_inputs: int | None
    delay: float | None
    concurrency: int | None
    contact: str | None
    ignore_robots: bool
    browser: Browser
    headed: bool
    details: bool
    attachments: File | None
    record: File | None
    replay: File | None
    recipe: File | None
    save_recipe: File | None
    form: int | None
    leave: Words | None
    selector: str | None
    key: Words | None
    encoding: str | None
    cookies: File | None
    storage_state: File | None
    header: Words | None
    auth: str | None
    proxy: str | None
    ca_bundle: File | None


@dataclass(frozen=True)
class Job:
    urls: list[str]
    seeds: list[str]
    lvs: LvsTable
    held: dict[str, str]  # by label or name, as typed
    recipe: Recipe
    manners: Manners
    access: Access
    db: Path
    out: Path | None
    record: Path | None
    replay: Path | None
    attachments: Path | None
    save_recipe: Path | None
    details: bool
    browser: Browser
    headed: bool
    max_requests: int | None
    max_seconds: float | None
    max_records: int | None
    max_inputs: int
    quest: Quest | None = None  # of a discovery

    @property
    def asked(self) -> dict[str, Any]:
        return _asked(self.held, self.recipe, self.replay)


def prepare(urls: Words, options: Options, quest: Quest | None = None) -> Job:
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    starts = list(dict.fromkeys(map(check_start_url, _words(urls))))
    replay, held, recipe = _path(options.get("replay")), _held(options.get("set")), _recipe(options)
    if not starts and not replay:
        raise UsageError("give the address of a search form, or a capture with --replay")
    if replay and (options.get("record") or options.get("attachments")):
        raise UsageError("--replay uses no network, so it cannot go with --record or --attachments")
    if options.get("browser", "auto") not in get_args(Browser):
        raise UsageError(f"--browser must be auto, always or never, not {options.get('browser')!r}")
    manners = {name: value for name in Manners.__annotations__ if (value := dict(options).get(name)) is not None}
    cookies, storage_state = _path(options.get("cookies")), _path(options.get("storage_state"))
    headers, ca_bundle = _words(options.get("header")), _path(options.get("ca_bundle"))
    job = Job(
        starts,
        *_inputs(options, recipe.encoding),
        held,
        recipe,
        Manners(**manners),  # type: ignore[arg-type]
        load_access(cookies, storage_state, headers, options.get("auth"), options.get("proxy"), ca_bundle),
        store_path(options.get("db"))
        or _default_store(starts, quest.asked if quest else _asked(held, recipe, replay), replay),
        _path(options.get("out")),
        _path(options.get("record")),
        replay,
        _path(options.get("attachments")),
        _path(options.get("save_recipe")),
        options.get("details", False),
        options.get("browser", "auto"),
        options.get("headed", False),
        _count(options.get("max_requests"), "--max-requests"),
        seconds_in(options.get("max_time"), "--max-time"),
        _count(options.get("max_records"), "--max-records"),
        _count(options.get("max_inputs"), "--max-inputs") or 4,
        quest,
    )
    _check_outputs(
        job, [options.get("lvs"), options.get("recipe"), cookies, storage_state, _seeds_file(options.get("seeds"))]
    )
    return job


def _asked(held: dict[str, str], recipe: Recipe, replay: Path | None) -> dict[str, Any]:
    """The settings that must be the same for a crawl to be resumed."""
    corrections = {"recipe": recipe.to_data(), "selector": recipe.selector, "key": list(recipe.key)}
    return {"set": held, **corrections, "replay": bool(replay)}


def store_path(db: File | None) -> Path | None:
    if isinstance(db, str) and "://" in db:
        if not db.startswith("sqlite:///"):
            raise UsageError(
                f"--db takes the path of an SQLite file; {db.partition('://')[0]} stores are not supported"
            )
        db = db.removeprefix("sqlite:///")
    return _path(db)


def _default_store(urls: list[str], asked: dict[str, Any], replay: Path | None) -> Path:
    """The same command finds the same store, and another command another."""
    name = replay.name.partition(".")[0] if replay else urlsplit(urls[0]).hostname or ""
    mark = blake2b(repr((urls, asked, replay and replay.name)).encode(), digest_size=3).hexdigest()
    return Path(f"{re.sub(r'[^0-9A-Za-z.-]+', '-', name).strip('.-')[:60] or 'crawl'}-{mark}.db")


def _path(file: File | None) -> Path | None:
    return None if file is None else Path(file).expanduser()


def _words(words: Words | None) -> list[str]:
    return [words] if isinstance(words, str) else list(words or ())


def _count(number: int | None, flag: str) -> int | None:
    if number is not None and number < 1:
        raise UsageError(f"{flag} must be 1 or more, not {number}")
    return number


def seconds_in(duration: float | str | None, flag: str) -> float | None:
    if duration is None:
        return None
    text, part = str(duration).lower().replace(" ", ""), r"(\d+(?:\.\d+)?)([smhd]?)"
    parts = re.findall(part, text) if re.fullmatch(rf"(?:\d+(?:\.\d+)?[smhd])*(?:{part})?", text) else []
    if not (seconds := sum(float(number) * _SECONDS[unit] for number, unit in parts)):
        raise UsageError(f"{flag} takes a duration such as 90s, 30m or 1h30m, not {duration!r}")
    return seconds


def _held(given: Mapping[str, str] | Sequence[str] | None) -> dict[str, str]:
    if isinstance(given, Mapping):
        return {label: str(value) for label, value in given.items()}
    held: dict[str, str] = {}
    for text in _words(given):
        label, equals, value = text.replace("＝", "=").partition("=")
        if not equals or not label.strip():
            raise UsageError(f"--set takes LABEL=VALUE, not {text!r}")
        if held.setdefault(label.strip(), value.strip()) != value.strip():
            raise UsageError(f"--set gives {label.strip()!r} two values; crawl once for each")
    return held


def _seeds_file(seeds: File | Sequence[str] | None) -> File | None:
    return seeds if isinstance(seeds, str | PathLike) else None


def _inputs(options: Options, encoding: str | None) -> tuple[list[str], LvsTable]:
    seeds, lvs = options.get("seeds"), _path(options.get("lvs"))
    try:
        listed = read_seeds(Path(seeds).expanduser(), encoding) if isinstance(seeds, str | PathLike) else seeds or ()
        table = read_lvs(lvs, encoding) if lvs else LvsTable()
    except InputFileError as error:
        raise UsageError(str(error)) from None
    words = (" ".join(word.split()) for word in (*_words(options.get("seed")), *listed))
    return list(dict.fromkeys(filter(None, words))), table


def _recipe(options: Options) -> Recipe:
    path = _path(options.get("recipe"))
    try:
        recipe = _read_recipe(path) if path else Recipe()
    except (OSError, ValueError) as error:
        raise UsageError(f"cannot use the recipe {path}: {getattr(error, 'strerror', None) or error}") from None
    roles = {**recipe.roles, **dict.fromkeys(_words(options.get("leave")), Role.FIXED)}
    flags = {name: value for name in ("form", "selector", "encoding") if (value := dict(options).get(name)) is not None}
    try:
        return replace(recipe, roles=roles, key=_words(options.get("key")), **flags)  # type: ignore[arg-type]
    except Mismatch as error:
        raise UsageError(str(error)) from None


def _read_recipe(path: Path) -> Recipe:
    if path.stat().st_size > MAX_RECIPE_BYTES:
        raise Mismatch("it is larger than 1 MB")
    try:
        return Recipe.from_data(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except UnicodeDecodeError:
        raise Mismatch("it is not UTF-8 text; save it as UTF-8") from None


def _check_outputs(job: Job, inputs: Iterable[File | None]) -> None:
    if job.out and str(job.out) != "-":
        check_target(job.out)
    written = [path for path in (job.db, job.out, job.record, job.save_recipe) if path and str(path) != "-"]
    taken = {path.resolve() for path in map(_path, (*inputs, job.replay)) if path}
    for path in written:
        if path.resolve() in taken:
            raise UsageError(f"{path} is named twice, and would be overwritten")
        if path.is_dir() or (path is not job.record and not path.absolute().parent.is_dir()):
            raise UsageError(f"cannot write {path}: it is a folder, or its folder does not exist")
        taken.add(path.resolve())
    if job.attachments and job.attachments.is_file():
        raise UsageError(f"--attachments takes a folder, and {job.attachments} is a file")
