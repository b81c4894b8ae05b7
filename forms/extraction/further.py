"""Patterns for lists that the wrapper does not read: the known list in a new place, or another kind of list."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import replace

from .candidates import Candidate
from .kinds import share
from .links import Resolver, fits
from .patterns import Namer, learn_pattern
from .rows import read_rows
from .sources import LINK
from .survey import Survey
from .wrapper import Pattern, Wrapper


def _moved_pattern(wrapper: Wrapper, survey: Survey, candidate: Candidate) -> Pattern | None:
    """Known records in a new place keep their columns, and so their ids."""
    for known in wrapper.patterns:
        if known.locator.headed == candidate.locator.headed and len(known.usual) > 1:
            pattern = replace(deepcopy(known), locator=candidate.locator)
            rows = read_rows(survey.root, pattern, Resolver(survey.document))
            whole = [row for row in rows if share(known.usual, row.sources.__contains__) >= 0.8]
            if len(whole) > len(candidate.blocks) / 2:
                return pattern
    return None


def further_pattern(wrapper: Wrapper, survey: Survey, candidate: Candidate, *, beside_others: bool) -> Pattern | None:
    """A pattern for a list that the wrapper does not read, if the list evidently holds the same site's results."""
    around = (item for element in candidate.blocks[0].elements[:1] for item in element.iterancestors())
    if beside_others and any(map(survey.is_frame, around)):
        return None
    if not beside_others and (moved := _moved_pattern(wrapper, survey, candidate)):
        return moved
    pattern, (rows,) = learn_pattern(candidate.locator, [survey])
    fields = [Namer(pattern)(row) for row in rows]
    if not fields or len(pattern.columns) < 2:
        return None
    links = (column for column in pattern.columns if column.sources[0].endswith(LINK))
    own = next((c for c in links if all(fits(row.get(c.name, ""), wrapper.link_shape) for row in fields)), None)
    names = {column.name for column in pattern.columns}
    shared = len(names.intersection(wrapper.columns())) >= max(2, len(names) / 2)
    heeds = share([" ".join(row.values()).lower() for row in fields], survey.heeded_by) >= 0.7
    if (own is not None) + shared + heeds + (len(fields) > 4) + (shared and candidate.locator.headed) < 2:
        return None
    if beside_others and not (own and heeds):
        return None
    if own and wrapper.link not in names:
        for column in pattern.columns:
            if f"{column.name}_url" == own.name and wrapper.link.removesuffix("_url") not in names:
                column.name = wrapper.link.removesuffix("_url")
        own.name = wrapper.link
    return pattern
