"""Goes on with a crawl of which nothing is left but its store."""

from dataclasses import replace

from ...forms.model.scope import scope_from
from ...lvs.table import Origin
from ..base.errors import UsageError
from ..store import Store
from .job import CrawlJob, prepare
from .options import File, Options, words_in


def is_resumable(store: Store) -> bool:
    """Not where the job goes by files of the user's, or by more than the store has kept of it."""
    searches, words = store.searches(), {word for run in store.runs() for word in run.settings.get("command", ())}
    is_plain = all(
        not one.asked.get("replay") and one.asked.keys().isdisjoint(("lookup", "example")) for one in searches
    )
    return bool(searches) and is_plain and not store.is_discovery() and "--attachments" not in words


def prepare_resumption(db: File, options: Options) -> CrawlJob:
    """The latest crawl's settings serve unless others are given. Seeds are added to its own."""
    with Store(db) as store:
        if not is_resumable(store):
            raise UsageError(f"{store.place} can be resumed only by the command that made it")
        searches, last = store.searches(), [run.settings for run in store.runs() if "refresh" not in run.settings][-1]
    earlier: Options = {"delay": last["delay"], "browser": last["browser"], "max_inputs": last.get("max_inputs")}
    earlier["details"] = "--details" in last.get("command", ())
    seeds = [*last["seeds"], *words_in(options.get("seed"))]
    job = prepare([one.url for one in searches], earlier | options | {"db": db, "seed": seeds})
    for label, value, weight in last.get("lvs", ()):
        job.lvs.add(label, value, Origin.USER, weight)
    job = job.as_asked(searches[0].asked)
    return replace(job, held=scope_from(last.get("set", job.held)), command=last.get("command", []))
