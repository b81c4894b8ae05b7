"""The one judgement of wholeness: from the answers so far, a ground for it and the obligations that are still open.

It changes nothing. `Checks` turns obligations into moves, and the statement of coverage turns them into gaps.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import inf

from ..outcome import NONSENSE
from ..query import Step
from .arrangements import Arrangements
from .caps import SUSPECT_SHARE, State, is_round
from .check_queries import CheckQueries
from .clearance import Clearance
from .estimates import Missing
from .ledger import Slice
from .listing import CATCH_UPS, Listing
from .purposes import RECOUNT
from .roots import Roots
from .survey import Survey
from .tallies import Tallies
from .terms import TermIndex
from .tree import Tree

SMALLEST_CAP = 10
LISTS_SUSPECTED = 3
NEARLY_LONGEST = 0.8  # a cap may vary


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

    survey: Survey
    tree: Tree
    roots: Roots
    arrangements: Arrangements
    indexes: Mapping[str, TermIndex]
    tallies: Tallies

    @property
    def is_size_met(self) -> bool:
        """The size that the form's page states for the collection, where no list shows it whole."""
        survey = self.survey
        is_listed = survey.state(survey.ledger.root) in (State.READING, State.WHOLE)
        return survey.brief.size == len(survey.ledger.known) and not survey.brief.held and not is_listed


def prove(evidence: Evidence, *, has_doubts: bool = False) -> Proof:
    """`has_doubts` while answers that were not believed are yet to be asked again."""
    survey, ground = evidence.survey, _ground(evidence)
    obligations = [*_presets(survey), *_unaccounted(survey), *_counts(evidence, ground), *_caps(evidence, ground)]
    is_awaited = ground and not obligations and any(listing.busy for listing in survey.ledger.open.values())
    if ground and (has_doubts or is_awaited):
        obligations.append(Obligation(survey.ledger.root, "some answers are still in doubt", _UNLIKELY))
    return Proof(ground, tuple(obligations))


_UNLIKELY = Missing(0, 0.5, inf, is_counted=False)  # probably nothing, though nothing bounds it
_UNKNOWN = Missing(0, inf, inf, is_counted=False)


def _few(records: int) -> Missing:
    return Missing(0, 0.5, 0.1 * records + 1, is_counted=False)


def _ground(evidence: Evidence) -> str | None:
    survey, roots = evidence.survey, evidence.roots.all()
    if not survey.ledger.known:
        return None
    if evidence.is_size_met:
        return "the size that the site states for its collection was met"
    if survey.required or evidence.roots.has_untried or not all(_is_read(evidence, root) for root in roots):
        return None
    if all(survey.caps.unmet(root) == 0 for root in roots):
        return "the site's own total was met, and narrower queries bear it out"
    return "every slice was read to its end"


def _is_read(evidence: Evidence, root: Slice) -> bool:
    standing = evidence.tree.standing(root)
    if standing.is_proved:
        return True
    # The list ended near an announced cap, but splitting it brought nothing more.
    is_met = any(own.total == len(own.ids) == len(root.ids) for own in root.listings.values())
    return is_met and evidence.survey.state(root) is State.SUSPECT and not (standing.is_busy or standing.is_loose)


def _presets(survey: Survey) -> Iterator[Obligation]:
    for cause, step in survey.presets.unsettled():
        yield Obligation(survey.ledger.root, cause, _UNKNOWN, step, is_urgent=True)


def _unaccounted(survey: Survey) -> Iterator[Obligation]:
    """Pages that hold more than was read from them, or that moved while they were read."""
    unsettled = survey.ledger.unsettled.values()
    listings = [own for own in unsettled if own.purpose != NONSENSE and not survey.views.is_outdated(own)]
    said: set[str] = set()
    for listing in listings:
        part, known = survey.ledger.slices[listing.query.filters], len(survey.ledger.known)
        if listing.is_rereading:
            step = None if listing.busy else listing.next_step()
            yield Obligation(part, "some of its pages are yet to be read again", _few(known), step, is_urgent=True)
        if listing.is_shifted:
            yield Obligation(part, "its pages shifted as records left the site, and some were passed over", _UNLIKELY)
        for step, causes in listing.flaws.values():
            fresh = [cause for cause in causes if cause not in said] if len(said) < 20 else []
            said.update(fresh)
            room = _UNLIKELY if survey.caps.unmet(part) == 0 else _UNKNOWN
            yield from (Obligation(part, f"page {step.page}: {cause}", room) for cause in fresh)
    if any(own.totals.has_fallen for own in listings) and any(own.totals.risen for own in listings):
        cause = "records came and went during the crawl, so the site's total cannot show that none was missed"
        yield Obligation(survey.ledger.root, cause, _few(len(survey.ledger.known)))


def _counts(evidence: Evidence, ground: str | None) -> Iterator[Obligation]:
    """The table must have exactly as many rows as the site now says that it has."""
    survey = evidence.survey
    for root in evidence.roots.all():
        stating = [own for own in survey.views.current(root) if own.total]
        if not (listing := max(stating, key=lambda own: (own.total, own.recounts), default=None)):
            continue
        found, total = len(root.ids), listing.total or 0
        if found >= total and _is_stale(survey, listing, root):
            step = None if listing.busy else Step(listing.query, purpose=RECOUNT)
            yield Obligation(root, "the site's total may have moved since it was read", _few(found), step, True)
        elif ground and found > total + listing.twins:
            cause = f"the table has {found:,} rows where the site counts {total:,}: some have left it, or stand twice"
            yield Obligation(root, cause, _few(found))
        elif ground and (unmet := survey.caps.unmet(root)):
            yield Obligation(root, "its pages held fewer records than the site counts", Missing(unmet, unmet, unmet))
        elif ground and _may_count_the_departed(survey, root):
            cause = "records left the site during the crawl, so meeting its total cannot show that none was missed"
            yield Obligation(root, cause, _few(found))


def _may_count_the_departed(survey: Survey, root: Slice) -> bool:
    """A record that has left still counts towards the total, in the place of one that was never found."""
    listings = survey.views.current(root)
    is_listed_whole = any(not (own.is_open or own.is_unstable) and len(own.ids) == len(root.ids) for own in listings)
    return not is_listed_whole and any(own.totals.has_fallen for own in listings)


def _is_stale(survey: Survey, listing: Listing, root: Slice) -> bool:
    """Whether other queries have brought records since. A total that stood still once is not asked again."""
    may_move = not listing.recounts or (bool(listing.totals.risen) and listing.recounts < CATCH_UPS)
    return may_move and len(root.ids) > max(listing.known_at_count, len(listing.ids)) and not listing.is_rereading


def _caps(evidence: Evidence, ground: str | None) -> Iterator[Obligation]:
    survey = evidence.survey
    for part in _suspects(evidence):
        clearance, found = Clearance(survey, evidence.tree, evidence.tallies, part), len(part.ids)
        step = next(iter(CheckQueries(survey, evidence.arrangements, evidence.indexes, clearance)), None)
        if step:
            room = Missing() if not ground else _few(found) if clearance.reaches_far_end else _UNKNOWN
            yield Obligation(part, "narrower queries have not yet borne out the count", room, step)
        elif may_be_cap(survey, clearance):
            # How the number looks proves nothing, but it does say which is likelier.
            room = _UNKNOWN if is_round(found) else _UNLIKELY
            yield Obligation(part, f"the list ends at {found:,}, which may be a cap that no query could test", room)


def may_be_cap(survey: Survey, clearance: Clearance) -> bool:
    """Any list may end at a cap, unless it was tested or the site has shown where its cap lies."""
    part, caps = clearance.whole, survey.caps
    if not clearance.listing or survey.state(part) is not State.WHOLE or caps.admits_cuts:
        return False
    length = clearance.listing.length
    is_below_cap = length < max(SMALLEST_CAP, SUSPECT_SHARE * (caps.cap or 0))
    return not (is_below_cap or clearance.is_split_whole or clearance.reaches_far_end)


def _suspects(evidence: Evidence) -> list[Slice]:
    """A cap that nothing has shown yet would be hiding in the longest list, and a total met may be a cap too."""
    survey = evidence.survey
    if evidence.is_size_met:
        return [survey.ledger.root]
    if evidence.roots.is_busy or evidence.roots.has_untried:
        return []
    roots = [root for root in evidence.roots.all() if root.ids and not evidence.tree.standing(root).is_loose]
    whole = [root for root in roots if survey.state(root) is State.WHOLE]
    if not roots or survey.caps.is_observed or survey.caps.admits_cuts:
        return sorted(roots, key=lambda root: -len(root.ids))[:1]
    listed = whole or [part for part in survey.ledger.slices.values() if survey.state(part) is State.WHOLE]
    longest = sorted(listed, key=lambda part: -len(part.own_ids))[:LISTS_SUSPECTED]
    near = [part for part in longest if len(part.own_ids) >= NEARLY_LONGEST * len(longest[0].own_ids)]
    return near if whole else [*near[:1], *([] if roots[0] in near[:1] else roots[:1])]
