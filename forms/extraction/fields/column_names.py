"""Chooses a column's name from all that the page says of it, the most direct word first."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from ...words.fields import CONNECTIVES, FIELD_NOUNS
from ..markup.runs import stem
from ..markup.sources import HEADINGS, INSTANT, LINK, Sources, site_name, texts_of
from .naming import VAGUE_ROLES, Clues, lead_name, markup_name, menu_name, role_name, worded_name
from .pieces import lead_of, line_of
from .survey import Survey

_SPACED_OUT = r"(?<=[\u4e00-\u9fff]) (?=[\u4e00-\u9fff（])"  # to the width of the other labels, or by a line break

Neighbours = dict[str, Counter[str]]  # by source, the wording that stands on one side of it


class ColumnNames:
    def __init__(self, survey: Survey, whole_rows: Sequence[Sources], clues: Clues) -> None:
        """The `whole_rows` still have the words that only join values."""
        self._survey, self._clues = survey, clues
        self._leads: Neighbours = defaultdict(Counter)
        self._units: Neighbours = defaultdict(Counter)
        self._companions: Neighbours = defaultdict(Counter)  # by the source of the wording, the values beside it
        for row in whole_rows:
            for (first, before), (second, after) in pairwise(texts_of(row).items()):
                if (
                    before in clues.leads
                    and before not in clues.units
                    and row.get(first + LINK) in (None, row.get(second + LINK))
                ):
                    self._leads[second][before] += 1
                    self._companions[first][second] += bool(lead_name(before)) or before.lower() in CONNECTIVES
                if after in clues.units:
                    self._units[first][after.lower()] += 1
                    self._companions[second][first] += 1

    def goes_with_a_value(self, source: str) -> bool:
        """Whether the words come and go with the value beside them. A badge stands before only some."""
        table = self._survey.table
        beside = self._companions[source].items()
        return any(count >= 0.9 * max(len(table[source]), len(table.get(one, ()))) for one, count in beside)

    def of(self, source: str) -> str:
        pattern, texts = self._survey.pattern, self._survey.texts(source)
        if name := site_name(source) or pattern.captions.get(source, ""):
            return "author" if name == "by" else re.sub(_SPACED_OUT, "", name)
        if len(set(texts)) == 1 and markup_name(source) == texts[0].lower():
            return "category"  # the class name is the value, not its name
        if len(set(texts)) == 1 and self._survey.has_alternative(source):
            return "status"
        name = (
            menu_name(texts, self._clues.menus)
            or lead_name(lead_of(pattern, source))
            or self._clues.hints.get(source)
            or self._inferred(source, texts)
        )
        return _under_header(source, name)

    def _inferred(self, source: str, texts: list[str]) -> str:
        """What an element is called says nothing of one value among several in it."""
        others = [other for other in self._survey.table if " @" not in other and other != source]
        is_shared = any(line_of(other) == line_of(source) for other in others)
        places = {stem(other) for other in others if other not in self._survey.pattern.constants} - {stem(source)}
        name = role_name("" if is_shared else source, texts, places)
        if source + INSTANT in self._survey.table and name in ("date", "duration"):
            return "age"
        if name in FIELD_NOUNS and name not in ("date", *VAGUE_ROLES):
            return name
        lead, unit = (_usual(side[source], len(texts)) for side in (self._leads, self._units))
        links = list(self._survey.table.get(source + LINK, {}).values())
        is_plain = name in ("text", "category") and source not in HEADINGS
        return lead_name(lead) or unit or (worded_name(texts, links) if is_plain else "") or name


def _usual(texts: Counter[str], count: int) -> str:
    """One that most records have, give or take a plural."""
    text = max(texts, key=lambda one: (texts[one] + texts[one.removesuffix("s")], len(one)), default="")
    return text if sum(texts[form] for form in {text, text.removesuffix("s")}) >= 0.8 * count else ""


def _under_header(source: str, name: str) -> str:
    """A further value in a cell is named after its header too, or after the second half of "Title/District"."""
    header = site_name(line_of(source)) or site_name(source.partition(" > ")[0].rpartition("]")[0] + "]")
    if name in ("text", "category") and len(halves := header.split("/")) == 2 and halves[1].strip():
        return halves[1].strip()
    is_apart = name == "date" and line_of(source).endswith(":") and not source.endswith(INSTANT)
    return f"{header} {name}" if header and not is_apart else name
