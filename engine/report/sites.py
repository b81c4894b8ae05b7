"""One site as the report shows it."""

from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from ..results.explaining.gaps import SearchWords
from ..results.explaining.language import Language
from ..results.profiles import MOST_CELLS, Profile, profile_matches, profile_site
from ..store import Store
from ..store.history import History
from ..store.store import SearchFacts
from .records import first_rows, shown_columns, within
from .workings import Workings, slice_tree


class Room(NamedTuple):
    rows: int
    row_bytes: int
    slices: int
    profiled_cells: int


ALONE, AMONG_MANY = Room(2000, 1_200_000, 3000, MOST_CELLS), Room(100, 60_000, 100, MOST_CELLS // 10)


@dataclass(frozen=True)
class Site:
    search: SearchFacts
    words: SearchWords
    columns: list[str]
    rows: list[dict[str, str]]
    profiles: list[Profile]
    workings: Workings
    slices: list[dict[str, Any]]


def read_site(store: Store, search: SearchFacts, room: Room, language: Language) -> Site:
    history, words = History(store, search.id), SearchWords(search.form, language)
    if "lookup" in search.learned:
        columns, rows = first_rows(store, room.rows, room.row_bytes, language)
        profiles = profile_matches(store, history)
    else:
        columns = shown_columns(history.columns)
        rows, profiles = (
            within(room.row_bytes, history.drawn(room.rows), columns),
            profile_site(history, room.profiled_cells),
        )
    slices = list(islice(slice_tree(search.plan.get("slices", []), words), room.slices))
    return Site(search, words, columns, rows, profiles, Workings(search, history.visits()), slices)


def name_of(search: SearchFacts) -> str:
    """An older store has no title, and nor has a site that was never entered."""
    return search.form.get("title") or urlsplit(search.url).netloc or search.url


def looked_up_by(searches: list[SearchFacts]) -> list[str]:
    """The labels of the inputs that a look-up fills."""
    return [label for search in searches for label in search.learned.get("lookup", {}).get("inputs", {}).values()]
