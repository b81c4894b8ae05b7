"""Patterns for lists that the wrapper does not read: the known list in a new place, or another kind of list."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace

from ..html.text import text_of
from ..model import Record
from ..words import vocabulary
from .fields.matching import LIKELY, SURE, NewField, match_columns
from .fields.naming import unused
from .fields.patterns import Namer, learn_pattern
from .fields.rows import read_rows
from .markup.elements import is_chrome
from .markup.links import Resolver, fits
from .markup.sources import IMAGE, LINK, Sources, site_name
from .regions.candidates import Candidate
from .regions.statistics import PageStatistics
from .texts.kinds import share
from .wrapper import Pattern, Wrapper


def _moved_pattern(wrapper: Wrapper, statistics: PageStatistics, candidate: Candidate) -> Pattern | None:
    """Known records in a new place keep their columns, and so their ids."""
    for known in wrapper.patterns:
        if known.locator.headed == candidate.locator.headed and len(known.usual) > 1:
            pattern = replace(deepcopy(known), locator=candidate.locator)
            rows = read_rows(statistics.root, pattern, Resolver(statistics.document))
            whole = [row for row in rows if share(known.usual, row.sources.__contains__) >= 0.8]
            if len(whole) > len(candidate.blocks) / 2:
                return pattern
    return None


def further_pattern(
    wrapper: Wrapper, statistics: PageStatistics, candidate: Candidate, beside: Sequence[Record], *, is_due: bool
) -> Pattern | None:
    """A pattern for a list that the wrapper does not read, if the list evidently holds the same site's results.

    `beside` are the records that were read on its page. It `is_due` if the page is known to hold more.
    """
    around = [item for element in candidate.blocks[0].elements[:1] for item in element.iterancestors()]
    if beside and any(map(statistics.is_frame, around)):
        return None
    if (is_due or not beside) and (moved := _moved_pattern(wrapper, statistics, candidate)):
        return moved
    pattern, (rows,) = learn_pattern(candidate.locator, [statistics])
    if not rows or len(pattern.columns) < 2:
        return None
    fields = _fields(pattern, rows)
    links = (field.values for field in fields if field.source.endswith(LINK) and len(field.values) == len(rows))
    own = any(all(fits(url, wrapper.link_shape) for url in urls) for urls in links)
    sure = match_columns(wrapper, fields, SURE)
    shared = len(sure) >= max(2, len(fields) / 2)
    has_most = shared and len(sure) >= max(3, len(wrapper.columns()) / 2)
    is_the_same = has_most or (shared and candidate.locator.headed)
    heeds = share([" ".join(Namer(pattern)(row).values()).lower() for row in rows], statistics.heeded_by) >= 0.7
    if own + shared + is_the_same + heeds + (len(rows) > 4) < 2:
        return None
    if not (is_due or heeds or has_most) and any(map(is_chrome, around)):
        return None  # a menu of the records that were seen last may be most of an empty page
    is_answer = has_most and (heeds if statistics.terms else len(rows) > 1) and not _is_aside(candidate)
    is_second = is_answer and not statistics.stated.agrees_with(len(beside)) and not _is_copy(fields, beside)
    is_second |= own and heeds and bool(wrapper.link_shape.strip("/*"))  # any address fits a shape with no words
    if beside and not (is_second or (is_due and (own or is_the_same))):
        return None
    _rename(pattern, match_columns(wrapper, fields, LIKELY))
    return pattern


def _is_aside(candidate: Candidate) -> bool:
    firsts = candidate.blocks[0].elements[:1]
    headings = (
        text_of(one).lower() for first in firsts for one in first.xpath("(preceding::h2 | preceding::h3)[last()]")
    )
    return bool(candidate.signs.get("aside")) or any(
        word in text for text in headings for word in vocabulary.ASIDE_HEADINGS
    )


def _is_copy(fields: list[NewField], read: Sequence[Record]) -> bool:
    """As a list for small screens is."""
    known = {value for record in read for value in record.fields.values()}
    telling = (field.values for field in fields if not field.source.endswith((LINK, IMAGE)))
    return all(share(values, known.__contains__) >= 0.5 for values in telling if len(set(values)) == len(values))


def _fields(pattern: Pattern, rows: list[Sources]) -> list[NewField]:
    named = [Namer(pattern)(row) for row in rows]

    def values(name: str) -> list[str]:
        return [row[name] for row in named if name in row]

    first = ((column.sources[0], column.name) for column in pattern.columns if values(column.name))
    return [
        NewField(source, site_name(source) or pattern.captions.get(source, ""), values(name), values(f"{name}_url"))
        for source, name in first
    ]


def _rename(pattern: Pattern, names: dict[str, str]) -> None:
    taken = {*names.values(), *(column.name for column in pattern.columns)}
    for column in pattern.columns:
        if column.sources[0] in names:
            column.name = names[column.sources[0]]
        elif column.name in names.values():
            base, suffix = (column.name[:-4], "_url") if column.name.endswith("_url") else (column.name, "")
            column.name = unused(base, {name.removesuffix(suffix) for name in taken}) + suffix
            taken.add(column.name)
