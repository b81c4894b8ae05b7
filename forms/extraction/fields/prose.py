"""Finds the lines and paragraphs that only carry on the text before them, and so share its column."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise

from ..markup.runs import is_further_line, stem
from ..markup.sources import LINK, Sources, site_name, texts_of
from ..texts.kinds import ends_sentence, is_excerpt

FULL_LINE = 45  # bytes, below which a line did not end for lack of room
_PARAGRAPHS = ("p", "div", "li", "dd", "blockquote")

Step = tuple[str, str, str]  # the source before, its text, and this source's text


def continuations(rows: Sequence[Sources], running: Collection[str] = ()) -> dict[str, str]:
    """The source that each one carries on. Those in `running` are known to carry on another."""
    steps: dict[str, list[Step]] = defaultdict(list)
    for row in rows:
        for (before, start), (source, text) in pairwise(texts_of(row).items()):
            if not site_name(source):
                steps[source].append((before, "" if {before + LINK, source + LINK} & row.keys() else start, text))
    counts = Counter(source for row in rows for source in row)
    found = {source: before for source, own in steps.items() if (before := _carried_on(source, own, counts[source]))}

    def is_sure(source: str, before: str) -> bool:
        """Two paragraphs may be two fields, but not if a sentence runs across, or records have any number of them."""
        if sum(_breaks_off(start, text) for _, start, text in steps[source]) >= 0.3 * len(steps[source]):
            return True
        if counts[source] == counts[before] and before not in found:
            return False
        return is_further_line(source) or before in found or before in running or source in found.values()

    sure = {source: before for source, before in found.items() if is_sure(source, before)}
    return _rest_of_paragraphs(sure, steps) | sure


def _rest_of_paragraphs(sure: dict[str, str], steps: dict[str, list[Step]]) -> dict[str, str]:
    """A line may happen to end with its sentence, or the next start with a figure, where most lines run on."""
    paragraphs: dict[str, list[str]] = defaultdict(list)
    for source in filter(is_further_line, steps):
        paragraphs[source.rpartition(":")[0]].append(source)
    wrapped = (own for own in paragraphs.values() if len(own) > 3 and 2 * len(sure.keys() & own) > len(own))
    return {source: steps[source][0][0] for own in wrapped for source in own if _is_full(steps[source][0][1])}


def _carried_on(source: str, steps: list[Step], count: int) -> str:
    """Among like elements, the one that most records have may be the second of those that have two."""
    fitting = [before for before, start, text in steps if _may_follow(before, source) and _runs_on(start, text)]
    after_its_like = sum(stem(before) == stem(source) for before, _, _ in steps)
    return Counter(fitting).most_common(1)[0][0] if len(fitting) >= 0.6 * (after_its_like or count) else ""


def _may_follow(before: str, source: str) -> bool:
    if before.endswith(":") or (site_name(before) and source.startswith(before)):
        return True
    tag = stem(source).rpartition(" > ")[2].partition(".")[0]
    if stem(source) == f"{stem(before)} > p":
        return True
    return stem(before) == stem(source) and (is_further_line(source) or tag in _PARAGRAPHS)


def _runs_on(start: str, text: str) -> bool:
    return _is_full(start) and (_breaks_off(start, text) or (ends_sentence(start) and _is_sentence(text)))


def _is_sentence(text: str) -> bool:
    return ends_sentence(text) or (_is_full(text) and text.count(" ") > 8)


def _is_full(text: str) -> bool:
    return len(text.encode(errors="replace")) >= FULL_LINE


def _breaks_off(start: str, text: str) -> bool:
    if not _is_full(start) or not (" " in text or ends_sentence(text) or not text.isascii()):
        return False
    if is_excerpt(start) and is_excerpt(text[-3:]):
        return True
    return not ends_sentence(start) and (text[0].islower() or start.endswith((",", ";", "，", "、", "；")))
