"""What the user asked for, checked and with its files read, before anything is sent or written."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, cast, get_args
from urllib.parse import urlsplit

from ...forms.model.scope import Scope, scope_data, scope_from
from ...forms.recipe import Recipe
from ...forms.recipe.format_1 import as_format_1
from ...lvs.table import LvsTable
from ..base.errors import UsageError
from ..base.wording import NEEDS_A_NAME
from ..exports import check_target
from ..fetch.access import Access, load_access
from ..fetch.politeness import Politeness
from ..frontier.traps import LONGEST_URL
from ..store.store_address import StoreAddress, store_address
from .cluster import ClusterSettings, cluster_in
from .command_line import command_words
from .inputs import input_files, lvs_in, recipe_in, seeds_in, starts_in
from .options import Browser, Options, Words, count_in, held_in, path_in, refuse_unknown, seconds_in, words_in

if TYPE_CHECKING:
    from ...forms.linking.visits import Strategy
    from ...lvs.reading.listed import UserList
    from ...lvs.relevance import Topic


@dataclass(frozen=True)
class CrawlJob:
    urls: list[str]
    seeds: list[str]
    lvs: LvsTable
    held: Scope
    recipe: Recipe
    politeness: Politeness
    access: Access
    cluster: ClusterSettings
    db: StoreAddress
    out: Path | None
    per_site: bool
    typed: bool | None  # None leaves it to the format
    record: Path | None
    replay: Path | None
    attachments: Path | None
    save_recipe: Path | None
    details: bool
    accept_terms: bool
    browser: Browser
    headed: bool
    max_requests: int | None
    max_seconds: float | None
    max_records: int | None
    max_inputs: int
    max_pages: int | None  # links to follow
    command: list[str]  # the words that ask for the same, secrets aside

    @property
    def asked(self) -> dict[str, Any]:
        return _asked(self.held, self.recipe, self.replay)

    def as_asked(self, asked: dict[str, Any]) -> Self:
        """With the held values and the corrections under which a site was crawled."""
        recipe = replace(Recipe.from_data(asked["recipe"]), selector=asked["selector"], key=asked["key"])
        return replace(self, recipe=recipe, held=scope_from(asked["set"]))


@dataclass(frozen=True)
class DiscoverJob(CrawlJob):
    settings: dict[str, Any]  # those that must be the same for a discovery to be resumed
    topic: Topic
    strategy: Strategy
    sitemaps: bool
    harvest: bool


@dataclass(frozen=True)
class LookupJob(CrawlJob):
    listed: UserList
    named: dict[str, str]  # the label of the input for a column, as typed; empty for one that is only carried along
    fixed: dict[str, str]  # values for every row, by label or name

    @property
    def asked(self) -> dict[str, Any]:
        """Each query is stored with its values, so the list and its mapping may change from run to run."""
        return super().asked | {"lookup": True}


@dataclass(frozen=True)
class RefreshJob(CrawlJob):
    """None leaves a setting as the last refresh had it."""

    everything: bool
    policy: str | None
    interval: float | None
    on_change: Words | None = None  # for a shell, or a program and its arguments
    owns_stdout: bool = False  # so the command's output goes to stderr


def prepare(urls: Words, options: Options, asked: dict[str, Any] | None = None) -> CrawlJob:
    """`asked` names the default store, where that goes by other settings than a crawl's."""
    refuse_unknown(options, Options)
    replay, held, recipe = path_in(options.get("replay")), held_in(options.get("set")), recipe_in(options)
    starts, db = starts_in(urls, options), options.get("db")
    if not starts and not replay:
        raise UsageError("give the address of a search form, a list with --sites, or a capture with --replay")
    if replay and (options.get("record") or options.get("attachments")):
        raise UsageError("--replay uses no network, so it cannot go with --record or --attachments")
    if (browser := str(options.get("browser", "auto"))) not in get_args(Browser):
        raise UsageError(f"--browser must be auto, always or never, not {options.get('browser')!r}")
    asked = asked or _asked(held, recipe, replay)
    job = CrawlJob(
        urls=starts,
        seeds=seeds_in(options),
        lvs=lvs_in(options),
        held=held,
        recipe=recipe,
        politeness=_politeness(options),
        access=_access(options),
        cluster=cluster_in(options),
        db=_default_store(starts, asked, replay) if db is None else store_address(db),
        out=path_in(options.get("out")),
        per_site=options.get("per_site", False),
        typed=options.get("typed"),
        record=path_in(options.get("record")),
        replay=replay,
        attachments=path_in(options.get("attachments")),
        save_recipe=path_in(options.get("save_recipe")),
        details=options.get("details", False) or bool(recipe.details),
        accept_terms=options.get("accept_terms", False),
        browser=cast(Browser, browser),
        headed=options.get("headed", False),
        max_requests=count_in(options.get("max_requests"), "--max-requests"),
        max_seconds=seconds_in(options.get("max_time"), "--max-time"),
        max_records=count_in(options.get("max_records"), "--max-records"),
        max_inputs=count_in(options.get("max_inputs"), "--max-inputs") or 4,
        max_pages=None,
        command=command_words("crawl", urls, options),
    )
    if not job.db.path and (long := next((url for url in starts if len(url) > LONGEST_URL), None)):
        raise UsageError(f"{long[:80]}... is longer than the {LONGEST_URL:,} characters that a PostgreSQL store takes")
    check_outputs(job, input_files(options))
    return job


def _politeness(options: Options) -> Politeness:
    given: dict[str, Any] = dict(options)
    return Politeness(**{name: given[name] for name in Politeness.__annotations__ if given.get(name) is not None})


def _access(options: Options) -> Access:
    cookies, storage_state = path_in(options.get("cookies")), path_in(options.get("storage_state"))
    headers, ca_bundle = words_in(options.get("header")), path_in(options.get("ca_bundle"))
    return load_access(cookies, storage_state, headers, options.get("auth"), options.get("proxy"), ca_bundle)


def _asked(held: Scope, recipe: Recipe, replay: Path | None) -> dict[str, Any]:
    """The settings that must be the same for a crawl to be resumed."""
    rest = replace(recipe, selector=None, key=()).to_data()
    corrections = {"recipe": as_format_1(rest) or rest, "selector": recipe.selector, "key": list(recipe.key)}
    examples = {"example": dict(recipe.examples)} if recipe.examples else {}
    return {"set": scope_data(held), **corrections, "replay": bool(replay), **examples}


def _default_store(urls: list[str], asked: dict[str, Any], replay: Path | None) -> StoreAddress:
    """The same command finds the same store, and another command another."""
    name = replay.name.partition(".")[0] if replay else urlsplit(urls[0]).hostname or ""
    mark = blake2b(repr((urls, asked, replay and replay.name)).encode(), digest_size=3).hexdigest()
    return StoreAddress(Path(f"{re.sub(r'[^0-9A-Za-z.-]+', '-', name).strip('.-')[:60] or 'crawl'}-{mark}.db"))


def check_outputs(job: CrawlJob, inputs: Iterable[Path]) -> None:
    if job.per_site and str(job.out or "-") == "-":
        raise UsageError(NEEDS_A_NAME)
    if job.out and str(job.out) != "-":
        check_target(job.out)
    written = [path for path in (job.db.path, job.out, job.record, job.save_recipe) if path and str(path) != "-"]
    taken = {path.resolve() for path in inputs}
    for path in written:
        if path.resolve() in taken:
            raise UsageError(f"{path} is named twice, and would be overwritten")
        if path.is_dir() or (path is not job.record and not path.absolute().parent.is_dir()):
            raise UsageError(f"cannot write {path}: it is a folder, or its folder does not exist")
        taken.add(path.resolve())
    if job.attachments and job.attachments.is_file():
        raise UsageError(f"--attachments takes a folder, and {job.attachments} is a file")
