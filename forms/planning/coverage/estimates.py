"""How many records a slice still hides: counted against a total where there is one, and otherwise estimated."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import dropwhile, pairwise
from math import inf, prod, sqrt

from ...model import Outcome, Values
from ..behaviour.boxes import Box, Match
from ..behaviour.caps import State
from ..facts import Listing, Slice
from ..site_model import SiteModel
from ..splitting.branches import Branches
from ..splitting.facets import FacetSplit
from ..splitting.prefixes import PrefixSplit
from ..splitting.sweep import Sweep
from ..splitting.tree import SliceStatus, Split, Tree, strays
from ..values import LvsValues
from .clearance import Clearance
from .control_queries import ControlQueries
from .isolates import Isolates
from .recapture import Catch, Recaptures, never_seen
from .round_total import RoundTotal
from .strata import Strata, blended, borrowed_share
from .tallies import Tallies

FEWEST_HITS, FEWEST_RECAPTURES = 25, 4  # in a sample that is to bound anything
SLACK = 0.03  # of the known records, either way: samples say little of the last few
SHYNESS = 1.15  # records with few words evade every sample, so more may be missing than chance alone allows
WIDEST = 0.36  # a wider range of coverage says nothing
SMALL_ERROR = 0.04  # of the share recaptured: further samples would hardly narrow the range


@dataclass(frozen=True, slots=True)
class Missing:
    least: float = 0
    likely: float = 0
    most: float = 0
    is_counted: bool = True  # from the site's own totals

    def __add__(self, other: Missing) -> Missing:
        is_counted = self.is_counted and other.is_counted
        return Missing(self.least + other.least, self.likely + other.likely, self.most + other.most, is_counted)

    def less(self, known: int) -> Missing:
        """Records that were met in a wider list are probably among those that its parts have yet to show."""
        return replace(self, least=max(self.least - known, 0), likely=max(self.likely - known, min(self.likely, 1)))


def few(records: int) -> Missing:
    return Missing(0, 0.5, 0.1 * records + 1, is_counted=False)


def _about(likely: float, spread: float, slack: float = 0) -> Missing:
    return Missing(max(likely / spread - 3 - slack, 0), likely, likely * spread + slack, is_counted=False)


class Estimator:
    def __init__(self, model: SiteModel, tree: Tree, branches: Branches, values: LvsValues, strata: Strata) -> None:
        self.strata = strata
        self._model, self._tree, self._branches, self._values = model, tree, branches, values
        self._recaptures, self.controls, self.tallies = Recaptures(model), ControlQueries(model), Tallies(model)
        self._isolates = Isolates(model)
        self._catches: dict[Values, tuple[tuple[int, int], Catch]] = {}

    def observe(self, outcome: Outcome, listing: Listing, new: int) -> None:
        self._recaptures.observe(outcome, listing)

    def stated_size(self) -> int | None:
        """What the form's page says the collection holds, while the harvest does not contradict it."""
        size, priors = self._model.priors.size, self._model.priors
        least = max(len(self._model.ledger.known), self._model.facets.least(self._model.ledger.root))
        return size if size and not priors.held and size >= least else None

    def unseen(self, part: Slice) -> float:
        """A figure to plan by, even where none could be reported."""
        if counted := self._counted(part):
            return max(counted.likely, 1)
        if (lacking := self._model.facets.least(part) - len(part.ids)) > 0:
            return lacking
        if (catch := self._catch(part)).recaptured >= 2:
            likely = catch.odds * len(part.ids) + self._unasked_words(part)
            return max(likely, self._largest_total(part) - len(part.ids), 1 / max(len(self.strata.all()), 1))
        is_root = self._model.ledger.is_root(part)
        return max(len(part.ids), 5 * self._model.page_rows) if is_root else max(len(part.ids) / 2, 1)

    def wants_samples(self, part: Slice) -> bool:
        """A slice within a root is only a share of the figure, so any bound will do for it."""
        if any(map(self._counted, self._model.ledger.enclosing(part.filters))):
            return False
        is_rough = self._model.ledger.is_root(part) and self._catch(part).error > SMALL_ERROR
        return is_rough or self._catch(part).size < FEWEST_HITS or not self._by_recapture(part)

    def _catch(self, part: Slice) -> Catch:
        own, strata = self._own_catch(part), self.strata.all()
        if part not in strata:
            return own
        pooled = sum(map(self._own_catch, strata), Catch(0, 0, 0))
        return blended(own, pooled, len(part.ids) / max(len(self._model.ledger.known), 1))

    def _unasked_words(self, part: Slice) -> float:
        """What a borrowed sample overlooks: a stratum may have had fewer words than those that lent it."""
        share = borrowed_share(self._own_catch(part)) if part in self.strata.all() else 0
        return share and share * self.strata.unasked(part)

    def _own_catch(self, part: Slice) -> Catch:
        stamp, kept = (part.version, self._model.epoch), self._catches.get(part.filters)
        if not kept or kept[0] != stamp:
            kept = self._catches[part.filters] = stamp, self._recaptures.catch(part)
        return kept[1]

    def _counted(self, part: Slice) -> Missing | None:
        unmet = self._model.caps.unmet(part)
        if unmet is None and not part.filters and (size := self.stated_size()):
            unmet = size - len(self._model.ledger.known)
        return None if unmet is None else Missing(unmet, unmet, unmet)

    def missing(self, part: Slice) -> Missing:
        """`most` is infinite where nothing bounds it."""
        missing, lacking = self._missing(part), self._model.facets.least(part) - len(part.ids)
        if missing.is_counted or lacking <= missing.least:
            return missing
        return Missing(lacking, max(missing.likely, lacking), max(missing.most, 2 * lacking), is_counted=False)

    def _missing(self, part: Slice) -> Missing:
        model = self._model
        if self.controls.is_idle(part) and (self._tree.status(part).is_loose or self.controls.compared(part)):
            return self._beside_default(part)
        if model.state(part) is State.WHOLE:
            return Missing()
        if counted := self._counted(part):
            is_doubted = RoundTotal(model, part).is_doubted
            return counted + Missing(0, len(part.ids), inf, is_counted=False) if is_doubted else counted
        rough = max((listing.rough_total or 0 for listing in part.listings.values()), default=0)
        status = self._tree.status(part)
        estimate = self._by_text(part) if status.is_loose else None
        if not estimate and status.splits:
            estimate = self._by_splits(part, self._telling_splits(status), status.is_loose)
        if (not estimate or estimate.most == inf) and rough > len(part.ids):
            return Missing(max(0.75 * rough - len(part.ids), 0), rough - len(part.ids), 1.5 * rough, is_counted=False)
        # Another setting of the form may hold as much as the default, however little has been found under it.
        size = len(model.ledger.known if model.ledger.is_root(part) else part.ids)
        size = max(size, model.page_rows, *(listing.total or 0 for listing in part.listings.values()))
        return estimate or Missing(0, size / 2, inf, is_counted=False)

    def _by_text(self, part: Slice) -> Missing | None:
        closed = [box for box in self._model.boxes.values() if box.match is Match.EXACT]
        by_values = next(filter(None, (self._by_values(part, box) for box in closed)), None)
        return by_values or self._by_recapture(part) or self._by_clearance(part)

    def _by_clearance(self, part: Slice) -> Missing | None:
        is_suspect = self._model.state(part) is State.SUSPECT
        is_cleared = is_suspect and Clearance(self._model, self._tree, self.tallies, part).reaches_most
        return few(len(part.ids)) if is_cleared else None

    def _by_recapture(self, part: Slice) -> Missing | None:
        catch, known, is_stratum = self._catch(part), len(part.ids), part in self.strata.all()
        whole = len(self._model.ledger.known)
        if (
            catch.size < min(FEWEST_HITS, whole / 2 if is_stratum else known / 2)
            or catch.recaptured < FEWEST_RECAPTURES
        ):
            return None
        floor = max(self._largest_total(part) - known, 0)
        missing = _about(max(catch.odds * known + self._unasked_words(part), floor), catch.spread, SLACK * known)
        missing = replace(missing, least=max(missing.least, floor))
        isolated = self._isolates.odds(part) * known
        missing = replace(
            missing, likely=missing.likely + isolated, most=max(missing.most, missing.likely + 1.5 * isolated)
        )
        is_telling = whole / (whole + missing.least) - whole / (whole + missing.most) <= WIDEST
        return replace(missing, most=SHYNESS * missing.most) if is_telling else None

    def _beside_default(self, part: Slice) -> Missing:
        known, compared = len(self._model.ledger.known), self.controls.compared(part)
        return Missing(0, 0, known / compared, False) if compared else Missing(0, known, inf, False)

    def _largest_total(self, part: Slice) -> int:
        narrower = (child for name in self._model.boxes for child in self._model.ledger.parts(part, name)[-200:])
        return max((listing.total or 0 for child in narrower for listing in child.listings.values()), default=0)

    def _by_values(self, part: Slice, box: Box) -> Missing | None:
        """Values are like a menu's options, if a column other than the box's own tells which there are."""
        model = self._model
        asked = model.ledger.parts(part, box.name)
        if sum(bool(child.ids) for child in asked) < 5 or not (mentions := self._values.mentions(box, part)):
            return None
        known = {*mentions, *self._values.given(box)}
        unasked = sum(model.narrowed(part, {box.name: value}) is not None for value in known)
        unknown = never_seen(mentions.values())
        recent = asked[-max(len(asked) // 4, 5) :]
        each = (sum(own.new for child in recent for own in child.listings.values()) + 0.5) / len(recent)
        unfinished = (child for child in self._branches.unsettled() if child in asked)
        return sum(map(self._bounded, unfinished), _about((unasked + unknown / 2) * each, 2.5, 0.02 * len(part.ids)))

    def _bounded(self, part: Slice) -> Missing:
        """One unfinished part among many finished ones is taken to be no giant, unless it counts up to the cap."""
        missing = self.missing(part)
        if any(self._model.caps.is_suspect(listing.total or 0) for listing in part.listings.values()):
            return missing
        is_reading = self._model.state(part) is State.READING or self._tree.status(part).is_busy
        return _about(missing.likely, 8) if missing.most == inf and is_reading else missing

    def _telling_splits(self, status: SliceStatus) -> list[Split]:
        """A split that has left nothing over speaks alone, and none speaks that was replaced before its end."""
        *earlier, last = status.splits
        if status.is_loose or not earlier:
            return status.splits
        if not status.is_busy and all(self.missing(child).most < inf for child in last.parts):
            return [last]
        return [*dropwhile(lambda split: split.has_holes and not any(split.pending()), earlier), last]

    def _by_splits(self, part: Slice, splits: list[Split], is_loose: bool) -> Missing | None:
        first = splits[0]
        unasked = self._unasked(part, first)
        if unasked is None or not part.ids:
            return None
        if isinstance(first, Sweep) and unasked.likely:  # that figure takes in the windows that are being read
            missing = sum(map(self._bounded, self._finished(first)), unasked)
        else:
            met = strays(part, first)
            if is_loose:  # its parts were read as far as they go, so only guesses can have shown more of their records
                met = met.difference(part.own_ids, *(child.ids for split in splits for child in split.parts))
            missing = sum(map(self._bounded, first.parts), unasked).less(len(met))
        sample = part.own_ids.keys()
        if unasked.likely or not (is_loose or len(splits) > 1):
            return missing + _about(
                0, 1, len(part.ids) * min(3 / max(len(sample) + self._cross_checked(part), 1), 0.25)
            )
        # The slice's own rows are a sample of it, and show what share has no value for each input.
        left = [strays(part, first), *(self._unassured(part, one) for one in splits[1:] if not any(one.pending()))]
        shares = [max(len(found & sample) / max(len(sample), 1), len(found) / len(part.ids)) for found in left]
        valueless = prod(shares) * len(part.ids) / max(1 - prod(shares), 0.2)
        return missing + _about(max(valueless - len(set.intersection(*left)), 0.5), 2.5, 0.02 * len(part.ids))

    def _unassured(self, part: Slice, split: Split) -> set[str]:
        """Known records whose like the split may have missed: those of no part, and of parts that still hide some."""
        return strays(part, split).union(*(child.ids for child in split.parts if self._tree.status(child).loose))

    def _cross_checked(self, part: Slice) -> int:
        """Rows that came by another way than the splits, and could have shown a record that those miss."""
        ledger = self._model.ledger
        split = {split.dimension for split in self._tree.status(part).splits}
        others = (name for name in self._model.dimensions if name not in split)
        return sum(len(child.ids) for name in others for child in ledger.parts(part, name))

    def _unasked(self, part: Slice, split: Split) -> Missing | None:
        pending = sum(1 for _ in split.pending())
        if not pending and not split.has_holes:
            return Missing()
        if isinstance(split, FacetSplit):
            counted = split.unasked()
            return None if counted is None else Missing(counted, counted, counted, is_counted=False)
        if len(split.parts) < 3:
            return None
        if isinstance(split, Sweep):
            return self._unswept(part, split)
        size = sum(len(child.ids) + self._bounded(child).likely for child in split.parts)
        if isinstance(split, PrefixSplit) and size < len(part.ids) / 2:
            return None  # its finished parts are the rarest prefixes, and no sample of the rest
        return _about(max(pending * size / len(split.parts), 1), 1.5 + 4 / sqrt(len(split.parts)))

    def _finished(self, sweep: Sweep) -> list[Slice]:
        return [child for child in sweep.parts if self._model.state(child) is not State.READING]

    def _unswept(self, part: Slice, sweep: Sweep) -> Missing | None:
        """Unless the slice's own rows come sorted along the range, the share of them passed is the share of all."""
        sample, read = part.own_ids.keys(), set().union(*(child.ids for child in self._finished(sweep)))
        steps = list(pairwise(self._model.ranges[sweep.dimension].positions(sample)))
        passed = len(read & sample)
        if passed < 3 or not 0.2 < sum(left < right for left, right in steps) / max(len(steps), 1) < 0.8:
            return None
        likely = max(len(read) * len(sample) / passed - len(part.ids), 1)
        return _about(likely, 1.2 + 3 / sqrt(passed), 2 * len(part.ids) / sqrt(passed))
