"""Where to look while no address smells of the topic: at pages that list others, then at one of each large family."""

import re
from math import inf, log

from ....forms.linking.visits import Link, Visit
from ....forms.words import concepts
from .leads import Lead

# As log odds, which an address must beat by its own promise.
CONTENTS, FRONT_PAGE, SAMPLE = -0.3, -1.3, -5.5
FIRST_CONTENTS = 2.3  # added until one has been read: one request is a small price for seeing the whole site
PER_LEVEL, PER_SIZE = -0.7, 0.4
FOUND = 0.4  # a page that is worth this much has put the crawl on the scent
_CONTENTS = re.compile(r"/(contents|toc|site[-_]?map)(\.\w+|/)?$", re.IGNORECASE)
_FRONT_PAGE = re.compile(r"/(((book|gen|site)?index|default|main|home)(\.\w+)?)?$", re.IGNORECASE)
_LONGEST_CAPTION = 30
_USUAL_HUBS = 20


class Scout:
    def __init__(self) -> None:
        self._hubs: dict[str, float] = {}
        self._tried = self._found = 0
        self._has_contents = False

    def note(self, visit: Visit, worth: float) -> None:
        self._tried += visit.url in self._hubs
        self._has_contents |= self._hubs.get(visit.url) == CONTENTS
        self._found += worth >= FOUND
        self._hubs |= {
            link.url: odds for link in visit.links if (odds := _as_hub(link)) > self._hubs.get(link.url, -inf)
        }

    def odds(self, lead: Lead) -> float:
        """Each hub promises less than the last, and all less once the topic is found or if most pages look like one."""
        weariness = log(1 + self._tried) * (0.3 + min(2, self._found / 2)) + log(max(1, len(self._hubs) / _USUAL_HUBS))
        as_hub = self._hubs.get(lead.url, -inf) + PER_LEVEL * (lead.depth - 1) - weariness
        as_hub += FIRST_CONTENTS * (self._hubs.get(lead.url) == CONTENTS and not self._has_contents)
        family = max((one.size for one in (*lead.by_address, *lead.by_list) if not one.visited), default=1)
        return max(as_hub, SAMPLE + PER_SIZE * log(family) - 2 * self._found)


def _as_hub(link: Link) -> float:
    said = concepts(link.text) if len(link.text) <= _LONGEST_CAPTION else frozenset()
    if _CONTENTS.search(link.url) or "contents" in said:
        return CONTENTS
    return FRONT_PAGE if _FRONT_PAGE.search(link.url) or "index" in said else -inf
