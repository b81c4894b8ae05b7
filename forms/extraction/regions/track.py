"""What several pages show of one reading: whether its list changes with the query, and is as long as stated."""

from collections.abc import Hashable, Sequence
from functools import cached_property

from ...html.text import lies_in
from .blocks import heads_of
from .candidates import Candidate
from .signs import HEEDED
from .statistics import PageStatistics

UNCHANGED = 0.1  # share of its records that vary, below which a list stays the same


class Track:
    def __init__(self, found: Sequence[tuple[PageStatistics, Candidate]]) -> None:
        self._found = {page: candidate for page, candidate in found if candidate.score}

    @cached_property
    def change(self) -> float | None:
        """The share of the records that some answer lacks. None until the site has been asked two things."""
        answers: dict[Hashable, set[tuple[str, ...]]] = {}
        for page, candidate in self._found.items():
            asked = page.typed, page.stated.span.first if page.stated.span else 1
            answers.setdefault(asked, set()).update(tuple(page.measure(block).texts) for block in candidate.blocks)
        if len(answers) < 2:
            return None
        change = 1 - len(set.intersection(*answers.values())) / len(set().union(*answers.values()))
        return None if change < UNCHANGED and self._heeds_queries else change  # two queries may match alike

    def _share(self, sign: str) -> float:
        """Of the pages that state a range."""
        signs = [candidate.signs.get(sign, 0) for page, candidate in self._found.items() if page.stated.span]
        return sum(signs) / len(signs) if signs else 0.0

    @property
    def _heeds_queries(self) -> bool:
        """With more than the one link that a list of related searches has."""
        asked = [candidate.signs for page, candidate in self._found.items() if page.terms]
        return len(asked) > 1 and all(signs.get("query", 0) >= HEEDED and signs["fields"] > 0 for signs in asked)

    def refutes(self, other: "Track") -> bool:
        """Whether the site's answers bear this reading out and not the other, however much better that one looks."""
        if (self.change or 0) < 0.5 or self._share("not_as_stated"):
            return False
        is_as_stated = self._share("as_stated") == 1
        if other.change is not None and other.change < UNCHANGED:
            return is_as_stated or self._heeds_queries
        return is_as_stated and other._share("not_as_stated") > 0.5 and not self._is_a_field_of(other)

    def _is_a_field_of(self, other: "Track") -> bool:
        """The titles of the records are as many as is stated too, where the records stand among other things."""
        page = next((page for page in self._found if page in other._found), None)
        if page is None or len(other._found[page].blocks) < len(self._found[page].blocks):
            return False
        own, outer = self._found[page].blocks, other._found[page].blocks
        holders = {element for block in outer for element in block.elements}
        return all(lies_in(head.getparent(), holders) for head in heads_of(own))
