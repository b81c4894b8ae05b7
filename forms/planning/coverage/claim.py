"""The statement of completeness. Only a proof may say 1.0."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil, floor, inf

from ...model import FAULTS, Basis, Coverage, Gap, describe
from ..behaviour.caps import State
from ..facts import Ending, Slice
from ..site_model import SiteModel
from .estimates import WIDEST, Estimator, Missing
from .proof import FEWER_THAN_COUNTED, Evidence, Proof

ALMOST = 0.9999
UNBOUNDED_SHARE = 0.05  # of the records: with more than this in slices of unknown size, no figure is given


def unproved(
    evidence: Evidence, proof: Proof, loose: Sequence[Slice], estimator: Estimator, *, has_trouble: bool
) -> Coverage:
    """`loose` are the slices that only guesses can reach further into."""
    model = evidence.model
    gaps = _unread(evidence, loose)
    missing = Missing() if proof.ground else _estimated(evidence, estimator, has_trouble)
    reason = proof.obligations[0].cause if proof.ground else _reason(model, gaps)
    for obligation in proof.obligations:
        if proof.ground or obligation.room != Missing():
            gaps.append(_gap(model, obligation.part, obligation.cause))
            missing += obligation.room
    return _measured(len(model.ledger.known), missing, reason, list(dict.fromkeys(gaps)))


def _estimated(evidence: Evidence, estimator: Estimator, has_trouble: bool) -> Missing:
    model, roots = evidence.model, evidence.roots.all()
    records = len(model.ledger.known)
    by_root = {root: estimator.missing(root) for root in roots}
    missing = sum(by_root.values(), Missing())
    if model.required:  # a record with no value for such a menu cannot be asked for
        missing += Missing(0, 0, 0.25 * records, is_counted=False)
    is_in_doubt = not missing.likely if missing.is_counted else has_trouble
    if evidence.roots.has_untried or is_in_doubt:
        return missing + Missing(0, records, inf, is_counted=False)
    if len(roots) < 2:
        return missing
    # Roots may overlap, so what one lacks may be among the others' records.
    least = max(0, *(own.least - (records - len(root.ids)) for root, own in by_root.items()))
    return replace(missing, least=least, is_counted=False)


def _reason(model: SiteModel, gaps: list[Gap]) -> str:
    if not model.ledger.known:
        held = describe(tuple(model.priors.held.items()))
        return f"no record matches {held}" if model.priors.held else "no query found any record"
    if gaps:
        return "further queries stopped bringing new records"
    if model.caps.unmet(model.ledger.root) or model.caps.overcounts.are_shown:
        return FEWER_THAN_COUNTED
    return "every slice was read to its end, but the site states no total that would show a record outside them all"


def _measured(records: int, missing: Missing, reason: str, gaps: Sequence[Gap]) -> Coverage:
    if not records or (missing.most == inf and missing.likely > UNBOUNDED_SHARE * records):
        return Coverage.unknown(reason, *gaps)
    low, share, high = (records / (records + count) for count in (missing.most, missing.likely, missing.least))
    if not missing.is_counted and missing.likely > UNBOUNDED_SHARE * records and high - low > WIDEST:
        return Coverage.unknown(reason, *gaps)
    share = min(floor(share * 1e4) / 1e4, ALMOST)
    if missing.is_counted:
        return Coverage(share, Basis.TOTAL, (share, min(ceil(high * 1e4) / 1e4, ALMOST)), reason, tuple(gaps))
    return Coverage(share, Basis.ESTIMATED, (floor(low * 1e4) / 1e4, ceil(high * 1e4) / 1e4), reason, tuple(gaps))


def _unread(evidence: Evidence, loose: Sequence[Slice]) -> list[Gap]:
    model = evidence.model
    failed = (own for own in model.ledger.listings.values() if own.verdict in FAULTS and own.pages)
    broken = [model.ledger.slices[own.query.filters] for own in failed] if loose else []
    busy = [root for root in evidence.roots.all() if evidence.tree.status(root).is_busy]
    gaps = [_gap(model, part, _cause(model, part)) for part in dict.fromkeys([*loose, *broken])]
    return gaps + [_gap(model, root, "the crawl stopped before this slice was read") for root in busy]


def _gap(model: SiteModel, part: Slice, cause: str) -> Gap:
    return Gap(describe(part.filters), cause, len(part.ids), model.caps.total(part))


def _cause(model: SiteModel, part: Slice) -> str:
    state, listings = model.state(part), model.views.current(part)
    failed = next((own for own in listings if own.verdict in FAULTS), None)
    said = next((f": {own.message}" for own in [*([failed] if failed else []), *listings] if own.message), "")
    if failed and (part.filters or failed.pages):
        return f"page {failed.pages + 1} could not be read{said}"
    if state is State.UNLISTED or (state is State.WHOLE and not part.ids):
        return f"the site lists nothing for this query, so only records that a guess matches can be reached{said}"
    if state is State.UNSTABLE:
        return "the order of the rows changes between pages, so some may have been skipped"
    if state is State.SUSPECT:
        return f"the list ends near the site's cap of {model.caps.cap}, and could not be split to make sure"
    if state is not State.OVERFLOW:
        return "not read to its end"
    if any(own.ending is Ending.REPEATED for own in listings):
        return "the site repeats itself in place of further pages, and no input splits this slice whole"
    return f"more records match than the site will list, and no input splits this slice whole{said}"
