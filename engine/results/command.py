"""The command that a store was filled by, or else one that asks for the same."""

from ...forms.model.scope import scope_from
from ..base.terminal import quoted
from ..jobs.command_line import command_words
from ..jobs.resuming import crawl_settings
from ..store import Store


def command_of(store: Store, db: str) -> str:
    """`db` is what the store is to be called. Empty if it has had no run."""
    crawls = crawl_settings(store)
    words = crawls and (crawls[-1].get("command") or _reconstructed(store, crawls[-1]["seeds"]))
    return " ".join(map(quoted, ["formdiver", *words, "--db", db])) if words else ""


def _reconstructed(store: Store, seeds: list[str]) -> list[str]:
    """An older store kept no command, and nor did it keep the names of the files that were given."""
    if store.is_discovery() or not (searches := store.searches()):
        return []
    asked = searches[0].asked
    flags = {"seed": seeds, "set": scope_from(asked["set"]), "selector": asked["selector"], "key": asked["key"]}
    return command_words("crawl", [search.url for search in searches], flags)
