"""Goes on with a crawl of which nothing is left but its store."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

from ...forms.model.scope import scope_from
from ...lvs.table import Origin
from ..base.errors import UsageError
from ..store import Store
from .command_line import ACCESS_FLAGS
from .job import CrawlJob, prepare
from .options import File, Options, words_in


def crawl_settings(store: Store) -> list[dict[str, Any]]:
    """Of each run that was no refresh, the oldest first."""
    return [run.settings for run in store.runs() if "refresh" not in run.settings]


def prepare_as_before(urls: Sequence[str], settings: Mapping[str, Any], options: Options) -> CrawlJob:
    """That run's delay, browser mode, seeds, LVS table and limit of inputs serve unless others are given."""
    earlier: Options = {"delay": settings["delay"], "browser": settings["browser"], "seed": settings["seeds"]}
    earlier["max_inputs"] = settings.get("max_inputs")
    job = prepare(urls, earlier | cast(Options, {name: one for name, one in options.items() if one is not None}))
    for label, value, weight in settings.get("lvs", ()):
        job.lvs.add(label, value, Origin.USER, weight)
    return job


def was_given(store: Store, *flags: str) -> bool:
    return any(word in flags for settings in crawl_settings(store) for word in settings.get("command", ()))


def needs_its_command(store: Store) -> bool:
    """Whether the site was reached by a proxy or with credentials, which no store keeps. An older one may have been."""
    return was_given(store, *ACCESS_FLAGS) or not all(settings.get("command") for settings in crawl_settings(store))


def is_resumable(store: Store) -> bool:
    """Not where the job goes by files of the user's, or by more than the store has kept of it."""
    asked = [search.asked for search in store.searches()]
    is_plain = all(not one.get("replay") and one.keys().isdisjoint(("lookup", "example")) for one in asked)
    is_kept = not (store.is_discovery() or was_given(store, "--attachments") or needs_its_command(store))
    return bool(asked) and is_plain and is_kept


def prepare_resumption(db: File, options: Options) -> CrawlJob:
    """Seeds are added to the crawl's own."""
    with Store(db) as store:
        if not is_resumable(store):
            raise UsageError(f"{store.place} can be resumed only by the command that made it")
        searches, last, details = store.searches(), crawl_settings(store)[-1], was_given(store, "--details")
    given = options | {"db": db, "seed": [*last["seeds"], *words_in(options.get("seed"))]}
    job = prepare_as_before([search.url for search in searches], last, given).as_asked(searches[0].asked)
    details = details or bool(job.recipe.details)
    return replace(job, held=scope_from(last["set"]), details=details, command=last["command"])
