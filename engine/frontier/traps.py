"""Parts of a site that have no end: calendars, paths that grow, filters in every combination."""

import re
from collections import Counter

PATIENCE = 30  # barren pages of one shape in a row
LONGEST_URL = 2000  # also about as much as PostgreSQL can index
_MOST_SEGMENTS, _MOST_REPEATS, _MOST_PARAMETERS = 20, 2, 15


def looks_endless(url: str) -> bool:
    path, _, query = url.partition("?")
    segments = [segment for segment in path.split("/")[3:] if segment]
    repeats = Counter(segment for segment in segments if not segment.isdigit())
    return (
        len(url) > LONGEST_URL
        or len(segments) > _MOST_SEGMENTS
        or max(repeats.values(), default=0) > _MOST_REPEATS
        or query.count("&") >= _MOST_PARAMETERS
    )


class Traps:
    """Gives up on a shape of address whose pages are off the topic and have stopped saying anything new."""

    def __init__(self) -> None:
        self._barren: Counter[str] = Counter()

    def note(self, url: str, is_barren: bool) -> None:
        if is_barren:
            self._barren[_shape(url)] += 1
        else:
            self._barren.pop(_shape(url), None)

    def holds(self, url: str) -> bool:
        return self._barren[_shape(url)] >= PATIENCE


def _shape(url: str) -> str:
    scheme, _, host, target = url.split("/", 3)
    path, _, query = target.partition("?")
    numberless = re.sub(r"(%[0-9A-F]{2})|\d+", lambda found: found[1] or "#", path)
    return f"{scheme}//{host}/{numberless}?{sorted({pair.partition('=')[0] for pair in query.split('&')})}"
