"""The settings of a form that each need words of their own, such as the options of a menu that has no "any".

One of them may hold too few records to tell which words to ask, or how many are left. But they draw on one vocabulary,
so the others' records show what the words that were asked under it would miss.
"""

from itertools import islice

from ...model import Values
from ..behaviour.caps import State
from ..facts import Slice
from ..site_model import SiteModel
from ..splitting.roots import Roots
from .recapture import Catch

PEERS = 300  # the latest records
OWN_HITS = 15  # a smaller sample is made up to this from the other strata's


class Strata:
    def __init__(self, model: SiteModel, roots: Roots) -> None:
        self._model, self._roots = model, roots
        self._all: tuple[object, list[Slice]] = None, []
        self._escaping: dict[Values, tuple[object, set[str], int]] = {}

    def all(self) -> list[Slice]:
        """Empty unless the site is in several, or lists nothing by its default."""
        model = self._model
        if not (model.modes and model.boxes):
            return []
        if self._all[0] != (stamp := (model.ledger.version, model.epoch)):
            found = [root for root in self._roots.all() if model.state(root) is State.UNLISTED and not root.own_ids]
            self._all = stamp, [] if found == [model.ledger.root] else found
        return self._all[1]

    def escaping(self, part: Slice) -> set[str]:
        """The other strata's records that no word asked under this one would have found."""
        return self._compared(part)[0]

    def _compared(self, part: Slice) -> tuple[set[str], int]:
        """Gives the number of those records too, whether they escape or not."""
        model, ledger = self._model, self._model.ledger
        stamp, kept = (part.version, len(ledger.known), model.epoch), self._escaping.get(part.filters)
        if not kept or kept[0] != stamp:
            peers = list(islice((key for key in reversed(ledger.rows) if key not in part.ids), PEERS))
            left = set(peers)
            for name, index in model.indexes.items():
                read = [child for child in ledger.parts(part, name) if model.state(child) is State.WHOLE]
                left = index.unmatched(left, [dict(child.filters)[name] for child in read])
            kept = self._escaping[part.filters] = stamp, left, len(peers)
        return kept[1], kept[2]

    def unasked(self, part: Slice) -> float:
        """The records to expect of the words that it has not been given. With none, it is of the mean size."""
        escaping, peers = self._compared(part)
        share = len(escaping) / peers if peers else 0
        mean = max(len(self._model.ledger.known) / sum(bool(one.ids) or one is part for one in self.all()), 1)
        return share * (len(part.ids) + 1) / (1 - share + 1 / mean)


def borrowed_share(own: Catch) -> float:
    return max(1 - own.size / OWN_HITS, 0)


def blended(own: Catch, pooled: Catch, weight: float) -> Catch:
    """A stratum's catch, as if the whole site were like it, since the errors of many small ones cancel out.

    `weight` is its share of the known records.
    """
    size = max(own.size, OWN_HITS)
    lone = own.lone / size + borrowed_share(own) * pooled.lone / (pooled.size or 1)
    size = min(size / weight, pooled.size) if weight else pooled.size
    return Catch(lone * size, (1 - lone) * size, own.brevity)
