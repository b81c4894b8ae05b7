"""The one judgement of wholeness: from the answers so far, a ground for it and the obligations that are still open.

It changes nothing. `Checks` turns obligations into moves, and the statement of coverage turns them into gaps.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from math import inf, lcm

from ....lvs.terms import common_terms
from ...model import Step
from ...model.outcome import ABOUT_A_TAB
from ...model.purposes import CHECK, NONSENSE, RECOUNT, STARTER
from ..behaviour.caps import ROUGH, State, is_round
from ..facts import CATCH_UPS, Listing, Slice
from ..facts.listing import SUSPECT_SHARE
from ..site_model import SiteModel
from ..splitting.arrangements import Arrangements
from ..splitting.roots import Roots
from ..splitting.tree import Tree
from .check_queries import CheckQueries
from .clearance import Clearance
from .estimates import Missing, few
from .omissions import Omissions
from .refused import RefusedSlices
from .round_total import RoundTotal
from .tallies import Tallies

SMALLEST_CAP = 10
SCORE = 20  # rows: a cap of so many pages ends a list at a multiple of it
LISTS_SUSPECTED = 3
NEAR_CAPS_CHECKED = 20
NEARLY_LONGEST = 0.8  # a cap may vary
STARTERS = "ae1"
FEWER_THAN_COUNTED = "its pages held fewer records than the site counts"


@dataclass(frozen=True)
class Obligation:
    part: Slice
    cause: str  # why no proof stands while it is open
    room: Missing  # what it leaves unknown
    step: Step | None = None  # what goes towards meeting it, if anything can
    is_urgent: bool = False


@dataclass(frozen=True)
class Proof:
    ground: str | None  # why the records look complete, if they do
    obligations: tuple[Obligation, ...]


@dataclass(frozen=True)
class Evidence:
    """All that a proof may consult."""

    model: SiteModel
    tree: Tree
    roots: Roots
    arrangements: Arrangements
    tallies: Tallies

    @cached_property
    def omissions(self) -> Omissions:
        return Omissions(self.model)

    @property
    def is_size_met(self) -> bool:
        """The size that the form's page states for the collection, where no list shows it whole."""
        model = self.model
        is_listed = model.state(model.ledger.root) in (State.READING, State.WHOLE)
        is_met = model.priors.size == len(model.ledger.known) >= model.facets.least(model.ledger.root)
        return is_met and not model.priors.held and not is_listed


def prove(evidence: Evidence, *, has_doubts: bool = False) -> Proof:
    """`has_doubts` while answers that were not believed are yet to be asked again."""
    model, ground = evidence.model, _ground(evidence)
    obligations = [*_presets(model), *_unaccounted(model), *_counts(evidence, ground), *_caps(evidence, ground)]
    obligations += [
        *_overcounts(model),
        *_round_total(model),
        *_near_caps(evidence),
        *_refused(evidence, ground),
        *_omissions(evidence, ground),
        *_teaser(model, ground),
        *_initials(model, ground),
    ]
    is_awaited = ground and not obligations and any(listing.busy for listing in model.ledger.open.values())
    if ground and (has_doubts or is_awaited):
        obligations.append(Obligation(model.ledger.root, "some answers are still in doubt", _UNLIKELY))
    return Proof(ground, tuple(obligations))


_UNLIKELY = Missing(0, 0.5, inf, is_counted=False)  # probably nothing, though nothing bounds it
_UNKNOWN = Missing(0, inf, inf, is_counted=False)


def _ground(evidence: Evidence) -> str | None:
    model, roots = evidence.model, evidence.roots.all()
    if not model.ledger.known:
        return None
    if evidence.is_size_met:
        return "the size that the site states for its collection was met"
    if model.required or evidence.roots.has_untried or not all(_is_read(evidence, root) for root in roots):
        return None
    if all(model.caps.unmet(root) == 0 for root in roots):
        return "the site's own total was met, and narrower queries bear it out"
    return "every slice was read to its end"


def _is_read(evidence: Evidence, root: Slice) -> bool:
    status = evidence.tree.status(root)
    if status.is_proved:
        return True
    # The list ended near an announced cap, but splitting it brought nothing more.
    is_met = any(own.total == len(own.ids) == len(root.ids) for own in root.listings.values())
    return is_met and evidence.model.state(root) is State.SUSPECT and not (status.is_busy or status.is_loose)


def _presets(model: SiteModel) -> Iterator[Obligation]:
    for cause, step in model.presets.unsettled():
        yield Obligation(model.ledger.root, cause, _UNKNOWN, step, is_urgent=True)


def _unaccounted(model: SiteModel) -> Iterator[Obligation]:
    """Pages that hold more than was read from them, or that moved while they were read."""
    unsettled = model.ledger.unsettled.values()
    listings = [own for own in unsettled if own.purpose != NONSENSE and not model.views.is_outdated(own)]
    said: set[str] = set()
    for listing in listings:
        part, known = model.ledger.slices[listing.query.filters], len(model.ledger.known)
        if listing.is_rereading:
            step = None if listing.busy else listing.next_step()
            yield Obligation(part, "some of its pages are yet to be read again", few(known), step, is_urgent=True)
        if listing.is_shifted:
            yield Obligation(part, "its pages shifted as records left the site, and some were passed over", _UNLIKELY)
        for step, causes in listing.flaws.values():
            fresh = [cause for cause in causes if cause not in said] if len(said) < 20 else []
            said.update(fresh)
            is_counted = model.caps.overcounts.are_shown  # what such pages lack is in the figure already
            room = Missing() if is_counted else _UNLIKELY if model.caps.unmet(part) == 0 else _UNKNOWN
            for cause in fresh:
                is_apart = cause.startswith(ABOUT_A_TAB)  # one list's total says nothing of another's
                yield Obligation(part, f"page {step.page}: {cause}", _UNKNOWN if is_apart else room)
    if any(own.totals.has_fallen for own in listings) and any(own.totals.risen for own in listings):
        cause = "records came and went during the crawl, so the site's total cannot show that none was missed"
        yield Obligation(model.ledger.root, cause, few(len(model.ledger.known)))


def _counts(evidence: Evidence, ground: str | None) -> Iterator[Obligation]:
    """The table must have exactly as many rows as the site now says that it has."""
    model = evidence.model
    for root in evidence.roots.all():
        stating = [own for own in model.views.current(root) if own.total]
        if not (listing := max(stating, key=lambda own: (own.total, own.recounts), default=None)):
            continue
        found, total = len(root.ids), listing.total or 0
        if found >= total and _is_stale(model, listing, root):
            step = None if listing.busy else Step(listing.query, purpose=RECOUNT)
            yield Obligation(root, "the site's total may have moved since it was read", few(found), step, True)
        elif ground and found > total + listing.twins and not _is_cap_in_disguise(model, listing, root):
            cause = f"the table has {found:,} rows where the site counts {total:,}: some have left it, or stand twice"
            yield Obligation(root, cause, few(found) if found <= ROUGH * total else _UNKNOWN)
        elif ground and (unmet := model.caps.unmet(root)):
            yield Obligation(root, FEWER_THAN_COUNTED, Missing(unmet, unmet, unmet))
        elif ground and _may_count_the_departed(model, root):
            cause = "records left the site during the crawl, so meeting its total cannot show that none was missed"
            yield Obligation(root, cause, few(found))


def _overcounts(model: SiteModel) -> Iterator[Obligation]:
    """Where no total covers the whole site, those of its parts still count records that were never read."""
    if model.caps.overcounts.are_shown and model.caps.unmet(model.ledger.root) is None:
        likely = model.caps.overcounts.unlisted * len(model.ledger.known)
        yield Obligation(model.ledger.root, FEWER_THAN_COUNTED, Missing(0, likely, 2 * likely, is_counted=False))


def _is_cap_in_disguise(model: SiteModel, listing: Listing, root: Slice) -> bool:
    """The windows of a held range need no total, so one that stops at the cap takes nothing from them."""
    is_at_cap = listing.total == model.caps.cap and model.state(root) is State.OVERFLOW
    return is_at_cap and bool(model.priors.held_ranges)


def _may_count_the_departed(model: SiteModel, root: Slice) -> bool:
    """A record that has left still counts towards the total, in the place of one that was never found."""
    listings = model.views.current(root)
    is_listed_whole = any(not (own.is_open or own.is_unstable) and len(own.ids) == len(root.ids) for own in listings)
    return not is_listed_whole and any(own.totals.has_fallen for own in listings)


def _is_stale(model: SiteModel, listing: Listing, root: Slice) -> bool:
    """Whether other queries have brought records since. A total that stood still once is not asked again."""
    may_move = not listing.recounts or (bool(listing.totals.risen) and listing.recounts < CATCH_UPS)
    return may_move and len(root.ids) > max(listing.known_at_count, len(listing.ids)) and not listing.is_rereading


def _caps(evidence: Evidence, ground: str | None) -> Iterator[Obligation]:
    model = evidence.model
    for part in _suspects(evidence):
        clearance, found = Clearance(model, evidence.tree, evidence.tallies, part), len(part.ids)
        checks = CheckQueries(model, evidence.arrangements, clearance)
        if step := next(checks.wanted(for_proof=bool(ground)), None):
            is_bounded = clearance.reaches_far_end and not RoundTotal(model, part).is_doubted
            is_bounded &= bool(model.caps.total(part)) or not is_round(found)  # a site may sort what it has cut
            room = Missing() if not ground else few(found) if is_bounded else _UNKNOWN
            yield Obligation(part, "narrower queries have not yet borne out the count", room, step)
        elif may_be_cap(model, clearance):
            # How the number looks proves nothing, but it does say which is likelier.
            is_whole_pages = found % lcm(SCORE, model.views.size.default_rows or 1) == 0
            room = _UNKNOWN if is_round(found) or is_whole_pages else _UNLIKELY
            yield Obligation(part, f"the list ends at {found:,}, which may be a cap that no query could test", room)


def _round_total(model: SiteModel) -> Iterator[Obligation]:
    if step := RoundTotal(model, model.ledger.root).next_check():
        yield Obligation(model.ledger.root, "the site's total may be its cap", Missing(), step, is_urgent=True)


def _omissions(evidence: Evidence, ground: str | None) -> Iterator[Obligation]:
    roots = evidence.roots
    if ground or not roots.is_busy:
        is_read = bool(ground) or not (roots.has_untried or roots.loose())
        doubts = evidence.omissions.doubts(has_ground=bool(ground), is_read=is_read)
        yield from (Obligation(evidence.model.ledger.root, *doubt) for doubt in doubts)


def _teaser(model: SiteModel, ground: str | None) -> Iterator[Obligation]:
    """A site may answer the empty query with its form's page, whose news would pass for all that it holds."""
    teaser, ledger, box = model.priors.teaser, model.ledger, model.main_box
    if not (ground and teaser and box and box.answers.rejects_nonsense and len(teaser.records) == len(ledger.known)):
        return
    if not model.caps.total(ledger.root) and not any(part.own_ids for part in ledger.slices.values() if part.filters):
        words = (word for word in (*common_terms(model.priors.page_text)[:2], *STARTERS) if len(word) >= box.min_length)
        move = next(model.propose_first(ledger.root, box.name, words, STARTER, 0), None)
        cause = "the form's page shows these rows by itself, and no search has found any of them"
        yield Obligation(ledger.root, cause, _UNKNOWN, move.step if move else None)


def _initials(model: SiteModel, ground: str | None) -> Iterator[Obligation]:
    root = model.ledger.root
    if ground and model.priors.size != len(root.ids) and any(own.is_by_initials for own in model.views.current(root)):
        yield Obligation(root, "the site lists its records by initial, and some may start with no letter", _UNLIKELY)


def _near_caps(evidence: Evidence) -> Iterator[Obligation]:
    """Lists that end near the cap and cannot be split. The estimate says what they may hide."""
    model, roots = evidence.model, () if evidence.roots.is_busy else evidence.roots.all()
    loose = (part for root in roots for part in evidence.tree.status(root).loose)
    for part in islice((part for part in loose if model.state(part) is State.SUSPECT), NEAR_CAPS_CHECKED):
        clearance = Clearance(model, evidence.tree, evidence.tallies, part)
        if step := next(CheckQueries(model, evidence.arrangements, clearance).near_cap(), None):
            yield Obligation(part, "narrower queries have not yet borne out the count", Missing(), step)
            return


def _refused(evidence: Evidence, ground: str | None) -> Iterator[Obligation]:
    roots = () if ground or evidence.roots.is_busy else evidence.roots.all()
    refused = RefusedSlices(evidence.model, evidence.tree, roots)
    for part, step in islice(refused.checks(), 1):
        yield Obligation(part, "narrower queries have not yet borne out the count", Missing(), step)
    for part, likely in refused.beyond_reach():
        cause = "more records match than the site will list, and no input splits this slice whole"
        yield Obligation(part, cause, Missing(0, likely, 2 * likely + 2, is_counted=False))


def may_be_cap(model: SiteModel, clearance: Clearance) -> bool:
    """Any list may end at a cap, unless it was tested or the site has shown where its cap lies."""
    part, caps = clearance.whole, model.caps
    if not clearance.listing or model.state(part) is not State.WHOLE or caps.admits_cuts:
        return False
    length = clearance.listing.length
    is_below_cap = length < max(SMALLEST_CAP, SUSPECT_SHARE * (caps.cap or caps.longest_elsewhere))
    return not (is_below_cap or clearance.is_split_whole or clearance.reaches_far_end)


def _suspects(evidence: Evidence) -> list[Slice]:
    """A cap that nothing has shown yet would be hiding in the longest list, and a total met may be a cap too."""
    model = evidence.model
    if evidence.is_size_met:
        return [model.ledger.root]
    if evidence.roots.is_busy or evidence.roots.has_untried:
        return []
    roots = [root for root in evidence.roots.all() if root.ids and not evidence.tree.status(root).is_loose]
    whole = [root for root in roots if model.state(root) is State.WHOLE]
    if not roots or model.caps.is_observed or model.caps.admits_cuts:
        return sorted(roots, key=lambda root: -len(root.ids))[:1]
    relied_on = (part for part in model.ledger.slices.values() if part.purpose != CHECK)
    listed = whole or [part for part in relied_on if model.state(part) is State.WHOLE]
    longest = sorted(listed, key=lambda part: -len(part.own_ids))[:LISTS_SUSPECTED]
    near = [part for part in longest if len(part.own_ids) >= NEARLY_LONGEST * len(longest[0].own_ids)]
    return near if whole else [*near[:1], *([] if roots[0] in near[:1] else roots[:1])]
