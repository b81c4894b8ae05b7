"""What the user asked of a refresh, with what its store remembers of the crawl."""

from dataclasses import replace
from typing import cast

from ...forms.refreshing.policies import DEFAULT, POLICIES
from ..base.errors import FormdiverError, UsageError
from ..store import Store
from ..store.page_versions import PageVersions
from ..store.revisits import Refreshes
from .job import RefreshJob
from .options import File, Options, RefreshOptions, Words, refuse_unknown, seconds_in
from .resuming import crawl_settings, prepare_as_before

DAY = 86400.0


def prepare_refresh(
    db: File,
    options: Options,
    everything: bool,
    policy: str | None,
    every: float | str | None,
    on_change: Words | None = None,
) -> RefreshJob:
    """The crawl's delay, browser mode, seeds, LVS table and limit of inputs serve unless others are given."""
    if policy is not None and policy not in POLICIES:
        raise UsageError(f"--policy must be one of {', '.join(POLICIES)}, not {policy!r}")
    if on_change is not None and not "".join(on_change).strip():
        raise UsageError("--on-change takes a command, and this one is empty")
    interval = seconds_in(every, "--every")
    with Store(db) as store:
        urls = [site.url for site in store.searches() if site.form]
        with store.reading():
            urls += PageVersions(store.database).starts()
        crawls = crawl_settings(store)
    if not urls:
        raise FormdiverError(f"{store.place} holds nothing to refresh: it has no search form and no page")
    if crawls[-1]["replay"]:
        raise FormdiverError(f"{store.place} was filled from a capture; refresh the store of a live crawl")
    given = options | {"db": db}
    if options.get("max_requests") and options.get("hosts_at_once") is None:
        given["hosts_at_once"] = 1  # each site chooses what to read from what the ones before it have left
    job = prepare_as_before(urls, crawls[-1], given)
    refresh = RefreshJob(**vars(job), everything=everything, policy=policy, interval=interval)
    return replace(refresh, on_change=on_change, owns_stdout=str(job.out) == "-")


def refresh_as_asked(db: File, options: RefreshOptions) -> RefreshJob:
    refuse_unknown(options, RefreshOptions)
    rest = cast(Options, {name: value for name, value in options.items() if name in Options.__annotations__})
    everything, on_change = options.get("all", False), options.get("on_change")
    return prepare_refresh(db, rest, everything, options.get("policy"), options.get("every"), on_change)


def policy_and_interval(job: RefreshJob, refreshes: Refreshes) -> tuple[str, float]:
    policy, interval = next(((one.policy, one.interval) for one in reversed(refreshes.all())), (DEFAULT, DAY))
    return job.policy or policy, job.interval or interval
