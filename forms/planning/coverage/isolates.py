"""Records that share no word with any other. Words drawn from known records never reach them, so no sample shows them.

Their number follows from those that only one or two shared words tie to the rest, by Chao's lower bound.
"""

from collections import Counter
from itertools import chain, islice
from math import log

from ...model import Values
from ..behaviour.boxes import Box, Match
from ..behaviour.caps import State
from ..facts import Slice
from ..site_model import SiteModel
from .recapture import never_seen

FEWEST_ROWS = 40
MANY_WORDS = 12  # to a record: then nearly all share one
GROWTH = 1.1  # of the known records, before they are counted again
SHRINKAGE = 0.75  # fitted on simulated sites


class Isolates:
    def __init__(self, model: SiteModel) -> None:
        self._model = model
        self._counted: dict[Values, tuple[object, float]] = {}

    def odds(self, part: Slice) -> float:
        """For each known record of a slice that only whole words reach."""
        model, box = self._model, self._model.main_box
        is_by_words = box and box.match is Match.WORD and not box.searches_unshown and len(model.boxes) == 1
        if not (box and is_by_words) or model.state(part) is not State.UNLISTED or len(part.ids) < FEWEST_ROWS:
            return 0
        count = int(GROWTH ** int(log(len(part.ids), GROWTH)))
        stamp, kept = (count, box.key, box.columns()), self._counted.get(part.filters)
        if not kept or kept[0] != stamp:
            rows = filter(None, map(model.ledger.rows.get, islice(part.ids, count)))
            kept = self._counted[part.filters] = stamp, _odds([row.fields for row in rows], box)
        return kept[1]


def _odds(rows: list[dict[str, str]], box: Box) -> float:
    if not rows or sum(len(box.candidates(row)) for row in rows[:FEWEST_ROWS]) > MANY_WORDS * FEWEST_ROWS:
        return 0
    worded = list(map(box.candidates, rows))
    holders = Counter(chain.from_iterable(worded))
    return SHRINKAGE * never_seen(sum(holders[word] > 1 for word in words) for words in worded) / len(rows)
