"""Schema matching: finds the known column for each value of records that are laid out anew."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from ..markup.links import fits
from ..markup.sources import HEADINGS, IMAGE, LINK, outline, site_name
from ..markup.traits import fit
from ..texts.kinds import is_date, share
from ..wrapper import Wrapper
from .naming import markup_name

SAME_NAME = 10.0
LIKELY = 1.0  # the values look alike
SURE = 2.5  # they are the same values, or of the same pattern
_NEAR = 0.75  # scores this close do not outweigh the order in which the values stand


@dataclass(frozen=True)
class NewField:
    """Of the new layout."""

    source: str
    name: str  # that the site gives it, or ""
    values: Sequence[str]
    links: Sequence[str] = ()


@dataclass(frozen=True)
class _Known:
    name: str
    source: str
    traits: str
    is_named: bool  # by the site


def match_columns(
    wrapper: Wrapper, fields: Sequence[NewField], least: float, vacant: Collection[str] | None = None
) -> dict[str, str]:
    """The name of a known column for each source that has one. Only `vacant` ones are considered."""
    vacant = wrapper.columns() if vacant is None else vacant
    known = [column for column in _known(wrapper) if column.name in vacant]
    texts = [field for field in fields if not field.source.endswith((LINK, IMAGE))]
    scores = {
        (new, old): score
        for new, field in enumerate(texts)
        for old, column in enumerate(known)
        if (score := _score(field, column, wrapper)) >= least
    }
    names = {texts[new].source: known[old].name for new, old in _assigned(scores).items()}
    return names | _addresses(wrapper, fields, names, vacant)


def _known(wrapper: Wrapper) -> list[_Known]:
    found: dict[str, _Known] = {}
    for pattern in wrapper.patterns:
        for column in pattern.columns:
            source = column.sources[0]
            if not source.endswith((LINK, IMAGE)):
                is_named = bool(site_name(source)) or source in pattern.captions
                found.setdefault(column.name, _Known(column.name, source, pattern.traits.get(source, ""), is_named))
    return [
        *found.values(),
        *(_Known(name, f"{name}:", "", True) for name in wrapper.page_columns if name not in found),
    ]


def _score(field: NewField, column: _Known, wrapper: Wrapper) -> float:
    new, old = _plain(field.name), _plain(site_name(column.source) or column.name)
    if (new and new == old) or field.source in HEADINGS or column.source in HEADINGS:
        return SAME_NAME * (new == old or field.source == column.source)
    values = field.values[:30]
    score = fmean(fit(text, column.traits) for text in values) if column.traits else 0.0
    is_own = bool(field.links) and all(fits(url, wrapper.link_shape) for url in field.links)
    score += 1.5 * (is_own and f"{column.name}_url" == wrapper.link)
    if new and column.is_named:
        # Two names are two fields, unless one is short for the other or the values leave no doubt, as dates do.
        is_worded = share(values, lambda text: any(map(str.isalpha, text)) and not is_date(text)) == 1
        return score + 1.5 if new in old or old in new else score * (is_worded and score >= SURE)
    marked = new or _plain(markup_name(field.source))
    is_marked_alike = bool(marked) and marked in (old, _plain(markup_name(column.source)))
    return score + 2 * is_marked_alike + 1.0 * (outline(field.source) == outline(column.source))


def _assigned(scores: Mapping[tuple[int, int], float]) -> dict[int, int]:
    """The best pairs first. Where it makes little difference, values keep their order."""
    pairs: dict[int, int] = {}
    for new, old in sorted(scores, key=lambda pair: (-scores[pair], pair)):
        if new not in pairs and old not in pairs.values():
            pairs[new] = old
    for first, second in combinations(sorted(pairs), 2):
        one, other = pairs[first], pairs[second]
        if one > other and (first, other) in scores and (second, one) in scores:
            loss = scores[first, one] + scores[second, other] - scores[first, other] - scores[second, one]
            if loss < _NEAR:
                pairs[first], pairs[second] = other, one
    return pairs


def _addresses(
    wrapper: Wrapper, fields: Sequence[NewField], texts: Mapping[str, str], vacant: Collection[str]
) -> dict[str, str]:
    """The record's own link is known by its shape, and any other by its text."""
    links = [field for field in fields if field.source.endswith(LINK)]
    own = (field for field in links if all(fits(url, wrapper.link_shape) for url in field.values))
    wishes = [(field.source, wrapper.link) for field in own]
    wishes += [(field.source, f"{texts.get(field.source.removesuffix(LINK))}_url") for field in links]
    images = [one.name for pattern in wrapper.patterns for one in pattern.columns if one.sources[0].endswith(IMAGE)]
    wishes += [(field.source, name) for field in fields if field.source.endswith(IMAGE) for name in images]
    found: dict[str, str] = {}
    for source, name in wishes:
        if name in vacant and source not in found and name not in found.values():
            found[source] = name
    return found


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
