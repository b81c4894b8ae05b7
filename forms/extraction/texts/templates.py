"""A line's template, such as "Filed {date}, No. {code}": the site's constant text around the slots of the values.

A slot takes a kind of value, or lists those that it was seen to take: `{Open|Closed}`. `{text}` and `{name}` take
anything, and `{text}` takes the more. Words within the braces stay with the value: `{Case No. code}`.
A line may lack any slot, with the words before it. Its separator may stay behind, or a dash may stand for it.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from string import ascii_lowercase

from ...words.quantities import NO_VALUE
from .citations import CITATION, NAMES, parts_of
from .spans import SHAPES, is_of_kind

TEXT, NAME, CHOICE = "text", "name", "choice"
LONGEST_LINE = 300  # characters
MOST_CUTS = 40  # places at which a value may end
FITTING, LED, PARTED = 3.0, 2.0, 1.0  # the worth of a value of its slot's kind, of words before it, of a separator
_SLOT = re.compile(r"([^\w{}#№(\[（【]*)([^{}]*)\{([^{}]+)\}([)\]）】]?)")
_SIGNS = re.compile(r"[,;:，；]+(?!\d)")
_OPENING = "([（【 "

Reading = tuple[float, tuple[tuple[str, str], ...]]  # how much of a line it explains, and each slot's key and value


@dataclass(frozen=True)
class Slot:
    key: str  # its kind, numbered if the kind comes again
    kind: str
    options: frozenset[str]
    separator: str  # from the slot before
    opening: str  # the words and the bracket before the value
    close: str
    mark: str = ""  # the words with which the value itself starts

    @property
    def lead(self) -> str:
        return (self.opening + self.mark).strip(_OPENING)

    def worth(self, value: str, *, is_first: bool) -> float | None:
        """None if the slot cannot hold the value."""
        if not value.lower().startswith(self.mark.lower()):
            return None
        value = value[len(self.mark) :]
        joint = LED * bool(self.lead) + PARTED * bool(self.close or (not is_first and self.separator.strip()))
        if self.kind in (TEXT, NAME):
            return joint - (self.kind == NAME) * len(value) / LONGEST_LINE / 10
        if value in self.options or (self.kind != CHOICE and is_of_kind(value, self.kind)):
            is_date = self.kind == "code" and is_of_kind(value, "date")  # which is rather a date slot's
            return joint + FITTING - is_date * PARTED / 2 + len(value) / LONGEST_LINE / 10
        if value.lower() in NO_VALUE or not value.strip("-–—"):
            return joint + PARTED / 2
        if self.kind == CHOICE:
            return joint - PARTED / 2 - len(value) / LONGEST_LINE / 10
        return joint - PARTED if self.lead else None


class LineTemplate:
    def __init__(self, text: str) -> None:
        """Raises ValueError for a text that is no template."""
        self.slots: list[Slot] = []
        counts: Counter[str] = Counter()
        end = 0
        while found := _SLOT.match(text, end):
            separator, opening, kind, close = found.groups()
            mark = "" if "|" in kind else kind.rstrip(ascii_lowercase)
            kind = kind.removeprefix(mark)
            kind, options = (CHOICE, kind.split("|")) if "|" in kind else (kind, [])
            if not options and kind not in (kinds := (TEXT, NAME, *SHAPES)):
                raise ValueError(f"the template {text!r} has a slot {{{kind}}}; there are {', '.join(kinds)}")
            counts[kind] += 1
            key = f"{kind}{counts[kind]}" if counts[kind] > 1 else kind
            self.slots.append(Slot(key, kind, frozenset(options), separator, opening, close, mark))
            end = found.end()
        if not self.slots:
            raise ValueError(f"the template {text!r} needs a slot, such as {{text}}")
        self._tail = text[end:]
        has_signs = any(_SIGNS.match(slot.separator) for slot in self.slots)
        self._left_behind = re.compile(f"(?:{_SIGNS.pattern})?" if has_signs else "")  # by slots that a line lacks
        # It takes the whole of a line that does not fit, so that no text is lost.
        self.home = min(self.slots, key=lambda slot: (slot.kind != TEXT, slot.kind != CHOICE))

    def divide(self, line: str) -> dict[str, str]:
        """The values, by their slots' keys."""
        return dict(_reading(self, line)[1])

    def read(self, line: str) -> Reading:
        """The reading that explains the most of the line."""
        body = line.removesuffix(self._tail)
        cuts = sorted(self._cuts(body))
        whole = 0.0, ((self.home.key, line),)
        if len(self.slots) > 1 and (len(line) > LONGEST_LINE or len(cuts) > MOST_CUTS):
            return whole
        best: dict[int, Reading] = {0: (PARTED * (body != line), ())}  # by how far it has come
        for slot in self.slots:
            for start, (worth, values) in list(best.items()):
                for end, value, gain in self._values(slot, body, start, cuts):
                    if end not in best or worth + gain > best[end][0]:
                        best[end] = worth + gain, (*values, (slot.key, value))
        endings = (reading for end, reading in best.items() if self._left_behind.fullmatch(body, end))
        found = max(endings, key=lambda reading: reading[0], default=whole)
        return found if found[0] > 0 and found[1] else whole

    def _cuts(self, line: str) -> set[int]:
        found = {len(line)}
        for slot in self.slots[1:]:
            joint = re.escape(slot.separator + slot.opening + slot.mark) or SHAPES.get(slot.kind, "$")
            found.update(one.start() for one in re.finditer(joint, line, re.IGNORECASE))
        found.update(one.start() for one in self._left_behind.finditer(line) if one[0])
        dates = [one.span() for one in re.finditer(SHAPES["date"], line, re.IGNORECASE) if "," in one[0]]
        return {cut for cut in found if not any(start < cut < end for start, end in dates)}

    def _past_separator(self, slot: Slot, line: str, start: int) -> int | None:
        left, separator = self._left_behind.match(line, start), slot.separator
        if left and left[0] and not (separator and line.startswith(separator, start)):
            start, separator = left.end(), self._left_behind.sub("", separator, count=1)
        return start + len(separator) if line.startswith(separator, start) else None

    def _values(self, slot: Slot, line: str, start: int, cuts: list[int]) -> Iterator[tuple[int, str, float]]:
        """Where the slot's value may end if its joint stands at `start`, with the value and its worth."""
        begin = self._past_separator(slot, line, start)
        is_parted, begin = begin is not None, start if begin is None else begin
        if (start and not is_parted) or line[begin : begin + len(slot.opening)].lower() != slot.opening.lower():
            return
        for end in cuts:
            value = line[begin + len(slot.opening) : end - len(slot.close)].strip()
            if value and line.endswith(slot.close, 0, end) and (not slot.close or _is_balanced(value)):
                worth = slot.worth(value, is_first=not begin)
                if worth is not None:
                    yield end, value, worth


def _is_balanced(value: str) -> bool:
    return not re.match(r"[^(\[（【]*[)\]）】]", value)


class CitationTemplate:
    """Written "{citation title}", with the part that also takes a line that is no reference."""

    def __init__(self, home: str) -> None:
        self.slots = [Slot(name, TEXT, frozenset(), "", name, "") for name in NAMES]
        self.home = self.slots[NAMES.index(home)]

    def divide(self, line: str) -> dict[str, str]:
        return dict(_parts(line)) or {self.home.key: line}


@lru_cache(maxsize=256)
def template_of(text: str) -> LineTemplate | CitationTemplate:
    home = text.removeprefix(f"{{{CITATION} ").removesuffix("}")
    return CitationTemplate(home) if home in NAMES and text.startswith("{") else LineTemplate(text)


_parts = lru_cache(maxsize=2048)(parts_of)
_reading = lru_cache(maxsize=2048)(LineTemplate.read)  # a row is divided to see if it is known, and again to be named
