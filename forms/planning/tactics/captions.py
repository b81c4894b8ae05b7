"""The form's page may link to records itself, as a table of contents does. Each caption is a query for its record."""

import re
from collections.abc import Iterator

from ...extraction.markup.links import FRAGMENT, canonical, fits, template
from ...model import Outcome
from ...model.purposes import CAPTION
from ..facts import Listing, Move, Tactic
from ..site_model import SiteModel
from ..splitting.branches import Branches

FEWEST_MET = 3  # of the page's links among the records, before the others are taken for records too
LARGE_SITE = 5000  # records, beside which those that one page links to hardly count
MISSES = 5  # more than there were hits
_NUMBERING = re.compile(r"^\d+(?:\.\d+)*\.?\s+")


class Captions(Tactic):
    def __init__(self, model: SiteModel, branches: Branches) -> None:
        self._model, self._branches = model, branches
        self._unmet = {_page_of(url): (url, _NUMBERING.sub("", text)) for url, text in model.priors.links.items()}
        self._met: list[str] = []
        self._hits = self._misses = 0

    def observe(self, outcome: Outcome, listing: Listing, new: int) -> None:
        is_of_use = new and self._unmet and len(self._model.ledger.known) <= LARGE_SITE
        urls = (record.url for record in outcome.records if record.url) if is_of_use else ()
        self._met += [link[0] for url in urls if (link := self._unmet.pop(_page_of(url), None))]
        if listing.purpose == CAPTION and outcome.step.page == 1 and not outcome.step.attempt:
            self._hits, self._misses = self._hits + bool(new), self._misses + (not new)

    def moves(self) -> Iterator[Move]:
        model, box, root = self._model, self._model.main_box, self._model.ledger.root
        is_promising = len(self._met) >= FEWEST_MET and self._misses < MISSES + self._hits
        if box and is_promising and len(model.ledger.known) <= LARGE_SITE and root in self._branches.loose():
            shape = template(self._met)
            alike = (text for url, text in self._unmet.values() if not shape or fits(url, shape))
            fitting = (text for text in alike if box.min_length <= len(text) <= box.max_length)
            gain = (self._hits + 1) / (self._hits + self._misses + 2)
            yield from model.propose_first(root, box.name, fitting, CAPTION, gain)


def _page_of(url: str) -> str:
    return canonical(url, [FRAGMENT])
