"""How one form was asked: the course of the crawl, the values that it typed, and the tree of its slices."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from heapq import nsmallest
from typing import Any

from ...forms.model.purposes import NONSENSE
from ..base.wording import QueryWords
from ..store.history import PageFacts
from ..store.store import SearchFacts
from .curve import curve_of

SHOWN_KEYWORDS = 40


class Workings:
    def __init__(self, search: SearchFacts, visits: Iterable[PageFacts]) -> None:
        """Goes through the pages once, and keeps little of each."""
        boxes, requests, records = search.plan.get("boxes", {}), array("q", [0]), array("q", [0])
        yields: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self.varied: dict[str, None] = {}  # the inputs' names
        for visit in visits:
            requests.append(requests[-1] + visit.requests)
            records.append(records[-1] + visit.new)
            self.varied |= dict.fromkeys(visit.filters)
            for name in visit.filters.keys() & boxes if visit.purpose != NONSENSE else ():
                yields[name, visit.filters[name]].update(new=visit.new, requests=visit.requests, rows=visit.rows)
        self.pages, self.typed = len(requests) - 1, len(yields)
        self.curve = curve_of(requests, records, search.plan.get("stated_total"))
        fruitful = (item for item in yields.items() if item[1]["new"])
        self.keywords = nsmallest(SHOWN_KEYWORDS, fruitful, key=lambda item: (-item[1]["new"], item[1]["requests"]))


def slice_tree(parts: list[dict[str, Any]], words: QueryWords) -> Iterator[dict[str, Any]]:
    """Each is named by what it adds to the one that it was split from."""
    path: list[list[str]] = []
    for part, following in zip(parts, [*parts[1:], {"depth": 0}], strict=False):
        del path[part["depth"] :]
        pairs = words.pairs(part["query"])
        added = [pair for pair in pairs if not path or pair not in path[-1]]
        path.append(pairs)
        yield part | {"name": ", ".join(added or pairs), "is_split": following["depth"] > part["depth"]}
