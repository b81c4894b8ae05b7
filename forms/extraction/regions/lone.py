"""A list of one. Its record has no fellows, so the likeliest list on the page is the run of its own fields."""

from lxml.html import HtmlElement

from ...statements.totals import totals_in
from ..markup.selectors import tag_name
from ..texts.kinds import is_label
from ..wrapper import Locator
from .blocks import Block, heads_of
from .candidates import Candidate, candidate_for
from .evidence import Background
from .groups import Group
from .statistics import PageStatistics

MOST_FIELDS = 40


def lone_record(fields: Candidate, statistics: PageStatistics, background: Background) -> Candidate | None:
    """The element around the list, if the list is the labels and values of the one record that was searched for."""
    heads = heads_of(fields.blocks)
    if not statistics.typed or fields.locator.headed or not 1 < len(heads) <= MOST_FIELDS:
        return None
    if len(parents := {head.getparent() for head in heads}) > 1 or (inner := parents.pop()) is None:
        return None
    record = _widest_new(inner, statistics, background)
    if not _are_fields(fields.blocks, record, statistics) or (parent := record.getparent()) is None:
        return None
    found = candidate_for(Group(parent, Locator(tag_name(record)), [Block([record])]), statistics, background)
    return Candidate(found.locator, fields.score, found.blocks, found.signs) if len(found.blocks) == 1 else None


def _are_fields(blocks: list[Block], record: HtmlElement, statistics: PageStatistics) -> bool:
    """Each has a label of its own before its value. Either the page counts one, or what was typed stands there once."""
    measures = list(map(statistics.measure, blocks))
    labels = {one.texts[0].rstrip(":： ") for one in measures if len(one.texts) == 2 and not one.has_heading}
    is_linked = any(one.links and one.links[0][0] == 0 for one in measures)
    if is_linked or sum(map(is_label, labels)) < 0.7 * len(blocks) or statistics.stated.agrees_with(len(blocks)):
        return False
    if statistics.stated.agrees_with(1):
        return True
    typed, texts = set(map(str.casefold, statistics.typed)), statistics.measures[record].texts
    are_mixed = len({one.texts[-1][:1].isdigit() for one in measures if one.texts}) > 1
    have_colons = all(one.texts[0].endswith((":", "：")) for one in measures if one.texts)
    is_heeded = 2 * sum(statistics.heeded_by(" ".join(one.texts).lower()) for one in measures) > len(blocks)
    return (are_mixed or have_colons) and not is_heeded and any(text.casefold() in typed - labels for text in texts)


def _widest_new(element: HtmlElement, statistics: PageStatistics, background: Background) -> HtmlElement:
    """It takes in a title beside the fields, and stops short of the count and of what other pages show too."""
    for outer in element.iterancestors():
        inside, measure = statistics.measures[element].texts, statistics.measures[outer]
        added = [text for text in measure.texts if text not in inside]
        is_frame = any(
            background.shows(text) or any(totals_in(text, 1)) for text in added if " " in text or len(text) > 3
        )
        if outer.tag in ("body", "html") or measure.boxes or is_frame or len(added) > MOST_FIELDS:
            break
        element = outer if added else element
    return element
