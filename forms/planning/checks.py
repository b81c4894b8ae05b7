"""Narrower queries that must bear out a list which looks whole, since a capped site may state its cap as the total."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from ..query import Step, Values
from .arrangements import Arrangements
from .boxes import Box, Match
from .caps import State, is_round
from .estimates import Estimator
from .keywords import Keywords
from .ledger import Slice
from .listing import Listing
from .menus import MenuSplit
from .moves import Move, Tactic
from .purposes import CHECK
from .roots import Roots
from .survey import Survey
from .tree import LEAST_GAIN, Split, Tree, strays

WHOLE_SPLIT = 70  # requests: a split that takes no more is read in full
SAMPLED_PARTS = 3
TERMS, TERMS_ALONE = 3, 8  # beside a split, and where there is none
MOST_PAGES = 4  # of one sampled query


class Checks(Tactic):
    def __init__(
        self, survey: Survey, tree: Tree, roots: Roots, arrangements: Arrangements, keywords: Keywords, sizes: Estimator
    ) -> None:
        self._survey, self._tree, self._roots, self._arrangements = survey, tree, roots, arrangements
        self._keywords, self._estimator = keywords, sizes
        self._terms: dict[tuple[Values, str], list[str]] = {}

    def moves(self) -> Iterator[Move]:
        for subject in self._subjects():
            yield from islice(self._moves_for(subject), 1)

    def _subjects(self) -> list[Slice]:
        survey = self._survey
        if self.is_size_met:
            return [survey.ledger.root]
        if self._roots.is_busy or self._roots.has_untried:
            return []
        roots = [root for root in self._roots.all() if root.ids and not self._tree.standing(root).is_loose]
        whole = [root for root in roots if survey.state(root) is State.WHOLE]
        if not roots or survey.caps.is_observed or survey.caps.admits_cuts:
            return roots[:1]
        # A cap that nothing has shown yet would be hiding in the longest list.
        listed = whole or [part for part in survey.ledger.slices.values() if survey.state(part) is State.WHOLE]
        longest = sorted(listed, key=lambda part: -len(part.own_ids))[:2]
        near = [part for part in longest if len(part.own_ids) >= 0.8 * len(longest[0].own_ids)]
        return near if whole else [*near[:1], *([] if roots[0] in near[:1] else roots[:1])]

    @property
    def is_size_met(self) -> bool:
        survey = self._survey
        is_listed = survey.state(survey.ledger.root) in (State.READING, State.WHOLE)
        return self._estimator.stated_size() == len(survey.ledger.known) and not is_listed

    def _moves_for(self, part: Slice) -> Iterator[Move]:
        survey = self._survey
        is_listed = survey.state(part) is State.WHOLE and bool(part.own_ids)
        if is_listed and not any(listing.purpose == CHECK for listing in part.listings.values()):
            for query in islice(self._arrangements.untried(part), 1):
                yield Move(Step(query, purpose=CHECK), LEAST_GAIN, needed=True)
        if is_listed:
            yield from survey.format_probes(survey.ledger.root, LEAST_GAIN)
        in_tree = {split.dimension for split in self._tree.standing(part).splits}
        splits = [split for split in islice(self._tree.splits(part), 3) if split.dimension not in in_tree]
        for split in splits:
            is_in_full = is_listed and self._is_affordable(part, split)
            yield from self._split_moves(part, split, is_in_full)
            if not is_in_full or self._is_accounted_for(part, split):
                break
        alone = TERMS_ALONE * (3 if is_listed and is_round(len(part.ids)) and len(part.ids) <= 1000 else 1)
        for box in islice(survey.boxes.values(), 2):
            if box.name not in dict(part.filters) and box.name not in survey.templates.rearranging:
                yield from self._term_moves(part, box, TERMS if splits or in_tree else alone)

    def _is_affordable(self, part: Slice, split: Split) -> bool:
        parts = len(split.parts) + sum(1 for _ in split.pending())
        return parts + len(part.ids) / self._survey.page_rows <= WHOLE_SPLIT

    def _is_accounted_for(self, part: Slice, split: Split) -> bool:
        """Whether every known record has a value for the input, by the parts' own rows or by their totals."""
        totals = [self._survey.caps.total(child) or len(child.ids) for child in split.parts]
        has_totals = all(self._survey.caps.total(child) for child in split.parts if child.ids)
        is_plain = isinstance(split, MenuSplit) and not split.shows_blanks
        return (has_totals and is_plain and sum(totals) == len(part.ids)) or not strays(part, split)

    def _split_moves(self, part: Slice, split: Split, is_in_full: bool) -> Iterator[Move]:
        survey = self._survey
        reading = [own for child in split.parts for own in survey.views.current(child) if own.is_open and not own.busy]
        if split.is_sequential:
            yield from self._pages(reading, WHOLE_SPLIT if is_in_full else MOST_PAGES)
        asked = sum(child.purpose == CHECK for child in survey.ledger.parts(part, split.dimension))
        if asked < (WHOLE_SPLIT if is_in_full else SAMPLED_PARTS):
            for filters in islice(split.pending(), 1):
                yield survey.ask(filters, CHECK, LEAST_GAIN, needed=True)
        if not is_in_full or not self._is_accounted_for(part, split):
            checks = [listing for listing in reading if is_in_full or listing.purpose == CHECK]
            yield from self._pages(checks, WHOLE_SPLIT if is_in_full else MOST_PAGES)

    def _pages(self, listings: list[Listing], most: int) -> Iterator[Move]:
        """What a cap hides comes last, so a list that is too long to finish is not begun."""
        for listing in listings:
            if listing.pages < most and (listing.total or 0) <= most * self._survey.page_rows:
                yield Move(listing.next_step(), LEAST_GAIN, needed=True)

    def _term_moves(self, part: Slice, box: Box, count: int) -> Iterator[Move]:
        survey = self._survey
        asked = [child for child in survey.ledger.parts(part, box.name) if child.purpose == CHECK]
        listings = (own for child in asked for own in survey.views.current(child))
        yield from self._pages([own for own in listings if own.is_open and not own.busy], MOST_PAGES)
        telling = sum(bool(child.ids) for child in asked)
        if telling < count and len(asked) - telling < 3 + telling and box.match is not Match.EXACT:
            yield from survey.ask_first(part, box.name, self._terms_for(part, box), CHECK, LEAST_GAIN)

    def _terms_for(self, part: Slice, box: Box) -> list[str]:
        """A seed, which owes nothing to the records seen; then the commonest terms that still fit on a page or two."""
        if (part.filters, box.name) not in self._terms:
            counts = self._keywords.indexes[box.name].frequencies(part)
            most = max(min(1.5 * self._survey.page_rows, len(part.ids) / 2), min(counts.values(), default=0))
            fitting = [term for term, count in counts.items() if count <= most and term.isalpha()]
            fitting.sort(key=lambda term: (len(term) < 4 and term.isascii(), -counts[term], term))
            self._terms[part.filters, box.name] = [*self._survey.brief.seeds[:1], *fitting[:50]]
        return self._terms[part.filters, box.name]

    def doubt(self) -> str | None:
        """Why the lists that look whole are not borne out, if they are not."""
        survey = self._survey
        if next(self.moves(), None) or any(listing.busy for listing in survey.ledger.listings.values()):
            return "narrower queries have not yet borne out the count"
        for part in self._subjects():
            count = len(part.own_ids)
            if survey.state(part) is not State.WHOLE or count < len(part.ids) or survey.caps.admits_cuts:
                continue
            looks_chosen = is_round(count) or self._is_tied(part)
            if looks_chosen and not survey.caps.is_observed and not self._is_confirmed(part):
                return f"the longest list ends at {count}, which may be a cap that the site does not mention"
        return None

    def agree(self) -> bool:
        """Whether some narrower list has been read to its end, and held nothing that its wider one lacks."""
        return any(map(self._has_agreeing_part, self._subjects()))

    def _has_agreeing_part(self, part: Slice) -> bool:
        survey = self._survey
        narrower = (child for name in survey.dimensions for child in survey.ledger.parts(part, name))
        return any(0 < len(child.ids) < len(part.ids) and survey.state(child) is State.WHOLE for child in narrower)

    def _is_tied(self, part: Slice) -> bool:
        others = (other for other in self._survey.ledger.slices.values() if len(other.ids) == len(part.ids) >= 10)
        return sum(other.ids.keys() != part.ids.keys() for other in others) >= 2

    def _is_confirmed(self, part: Slice) -> bool:
        """A round number needs a stated total, a narrower query that agrees, and no sign of records without a value."""
        survey = self._survey
        splits = [split for split in islice(self._tree.splits(part), 3) if self._is_affordable(part, split)]
        valueless = [set() if self._is_accounted_for(part, split) else strays(part, split) for split in splits]
        has_values = not splits or not set.intersection(*valueless)
        return bool(survey.caps.total(part)) and (bool(splits) or self._has_agreeing_part(part)) and has_values
