"""Splits a slice by the first characters of a name, going one character deeper wherever that overflows."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import islice, product, takewhile
from string import ascii_lowercase, digits

from ...model import Values, with_values
from ..behaviour.boxes import Box
from ..behaviour.caps import State
from ..facts import Slice
from ..site_model import SiteModel

DEEPEST = 12


class PrefixSplit:
    is_sequential = False

    def __init__(self, model: SiteModel, whole: Slice, box: Box) -> None:
        self.dimension = box.name
        self._model, self._whole, self._box = model, whole, box
        asked = ((box.term_in(part.filters), part) for part in model.ledger.parts(whole, box.name))
        self._asked = {term: part for term, part in asked if (box.name, box.value_for(term)) in part.filters}
        self._in_order = sorted(self._asked)
        names = [name for row in model.ledger.sample(whole.ids, 3000) for name in box.beginnings(row)]
        seen = Counter("".join(names))
        usual = [alphabet for alphabet in (ascii_lowercase, digits) if any(character in seen for character in alphabet)]
        self._alphabet = sorted({*filter(str.isalnum, seen), *"".join(usual)}, key=lambda one: (-seen[one], one))
        # Where any word of a text may begin so, a record lies under several prefixes, and one will do to find it.
        self._overlaps = box.can_sample
        self.has_holes = False  # prefixes that no known word has were left out
        self.parts: list[Slice] = []
        self.presumed: set[str] = set()  # names that end where their prefix does, which no longer prefix reaches
        self._pending: list[str] = []
        self._descend("", names, box.min_length)

    def pending(self) -> Iterator[Values]:
        values = map(self._box.value_for, self._pending)
        return (with_values(self._whole.filters, {self.dimension: value}) for value in values)

    def _descend(self, stem: str, names: list[str], step: int = 1) -> None:
        """`names` are the known ones that begin with the stem."""
        for prefix in self._extensions(stem, names, step):
            part = self._asked.get(prefix)
            if part is None:
                self._pending.append(prefix)
            elif self._model.state(part) not in (State.OVERFLOW, State.SUSPECT) or len(prefix) >= DEEPEST:
                self.parts.append(part)
            elif (total := self._model.caps.total(part)) and len(found := self._found_under(prefix)) >= total:
                self.presumed |= found
            elif len(set(own := [name for name in names if name.startswith(prefix)])) < 2 and self._overlaps:
                self.parts.append(part)  # one word fills it, and a longer prefix would only find that again
            else:
                self.has_holes |= self._overlaps
                self._descend(prefix, own)

    def _extensions(self, stem: str, names: list[str], step: int) -> list[str]:
        """Those that known names have come first. A site may trim a space, so one is never left at the end."""
        length = len(stem) + step
        known = Counter(name[: length + (name[length - 1] == " ")] for name in names if len(name) >= length)
        endings = () if stem and self._overlaps else product(self._alphabet, repeat=step)
        others = (stem + "".join(ending) for ending in endings)
        return list(dict.fromkeys([*(prefix for prefix, _ in known.most_common()), *others]))

    def _found_under(self, prefix: str) -> set[str]:
        later = islice(self._in_order, bisect_left(self._in_order, prefix), None)
        under = takewhile(lambda value: value.startswith(prefix), later)
        return set().union(*(self._asked[value].ids for value in under))
