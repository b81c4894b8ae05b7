"""Seeds are ways into a site, and a crawl drops them once it needs none. A user who meant them as a list is told."""

from collections.abc import Callable, Sequence

from ..base.wording import counted
from ..store import SearchStore


def tell_of_unasked_seeds(seeds: Sequence[str], search: SearchStore, notify: Callable[[str], None]) -> None:
    if seeds and (asked := len(search.values_asked().intersection(seeds))) < len(seeds):
        notify(
            f"the crawl searched for {asked:,} of the {counted(len(seeds), 'seed')}, since it takes seeds only as ways"
            " in. To search for each value of a list, use formdiver lookup URL --from FILE"
        )
