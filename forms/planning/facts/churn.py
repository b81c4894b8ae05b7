"""The totals that one list has stated, and what their movement shows: records came or went while it was read."""

BELIEVED_FALL = 0.9  # of the highest total: a list that shrinks further is more likely out of order


class Totals:
    def __init__(self) -> None:
        self.latest: int | None = None
        self.highest = 0
        self.risen = 0  # records that were added, as far as the totals tell
        self.has_fallen = False
        self.is_erratic = False  # they differ from page to page, as a search engine's guesses do

    def note(self, total: int | None) -> int:
        """Gives how far it moved."""
        if total is None:
            return 0
        change = 0 if self.latest is None or self.is_erratic else total - self.latest
        self.latest, self.highest = total, max(self.highest, total)
        self.risen += max(change, 0)
        self.has_fallen |= change < 0
        return change

    def disbelieve(self) -> None:
        self.is_erratic, self.risen, self.has_fallen = True, 0, False

    @property
    def believed(self) -> int | None:
        if self.latest is None:
            return None
        return self.highest if self.is_erratic or self.latest < BELIEVED_FALL * self.highest else self.latest
