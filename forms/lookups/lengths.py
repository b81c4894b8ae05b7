"""Which lengths of a list can be taken at their word, by what the site has shown of its cap."""

from collections import Counter
from dataclasses import dataclass, field
from math import ceil

from ..model import Outcome
from ..planning.behaviour.caps import is_round
from ..planning.coverage.proof import SMALLEST_CAP
from ..planning.facts.listing import SUSPECT_SHARE


@dataclass
class Lengths:
    announced: int | None = None
    cuts: list[int] = field(default_factory=list)  # at which a list was cut without a word
    admits_cuts: bool = False  # by a notice, or by a total beyond the list
    cleared: int = SMALLEST_CAP - 1  # no list up to this length was cut
    doubted: int = 0  # the longest list's, while that may be a cap
    is_tied: bool = False  # another list has that length too
    is_tested: bool = False  # narrower queries have been tried on it
    longest: dict[str, int] = field(default_factory=dict)  # by query: the two longest whole lists

    @property
    def cap(self) -> int | None:
        return min(self.cuts, default=self.announced)

    @property
    def suspect(self) -> range:
        """A cap may vary, unless it has been met at a number that somebody would choose."""
        if self.cuts:
            is_fixed = len(self.cuts) == 1 and (self.cuts[0] == self.announced or is_round(self.cuts[0]))
            return range(self.cuts[0] if is_fixed else ceil(SUSPECT_SHARE * min(self.cuts)), max(self.cuts) + 1)
        if self.admits_cuts:
            return range(0)
        if self.announced:
            return range(max(ceil(SUSPECT_SHARE * self.announced), self.cleared + 1), self.announced + 1)
        return range(self.doubted, self.doubted + 1) if self.doubted > self.cleared else range(0)

    def is_suspect(self, length: int) -> bool:
        return bool(self.suspect) and length >= self.suspect.start and (bool(self.cuts) or length in self.suspect)

    def note(self, first: Outcome) -> None:
        """A total may be the cap in disguise, so only lists well below it are cleared."""
        rows, response = len(first.records), first.response
        self.announced = response.cap or self.announced
        self.cleared = max(self.cleared, rows + first.more - 1, int(SUSPECT_SHARE * (response.total or 0)) * bool(rows))

    def note_whole(self, query: str, length: int) -> None:
        self.longest = dict(Counter(self.longest | {query: length}).most_common(2))

    @property
    def is_in_question(self) -> bool:
        """A cap that nothing has shown would hide in the longest of the lists that were taken for whole."""
        longest = max(self.longest.values(), default=0)
        is_known = self.cuts or self.admits_cuts or longest <= (self.announced or 0)
        return not is_known and longest > self.cleared and longest != self.doubted

    def doubt(self, blank: Outcome) -> None:
        lengths = list(self.longest.values())
        self.announced, self.doubted, self.is_tested = None, max(lengths), False
        self.is_tied = lengths.count(self.doubted) > 1 or self.doubted in (len(blank.records), blank.response.total)
