"""The cheap ways in: a nonsense word that shows the empty page, and wildcards if the empty query lists nothing."""

from collections.abc import Iterator
from itertools import chain

from ....lvs.terms import common_terms
from ...model import Outcome, Step, Values, with_values
from ...model.purposes import DEFAULTS, FREQUENT, NONSENSE, SEED, STARTER, WILDCARD
from ..behaviour.boxes import Box
from ..behaviour.caps import State
from ..facts import URGENT, Listing, Move, Tactic, text_columns
from ..site_model import SiteModel

NONSENSE_WORD = "zqxjvkwq"
WORDS_HEARD = 8  # seeds, and as many common words, in a box that lists records for nonsense
FRAME_ROWS = 10  # the most that a menu or a heading is likely to give


class Opening(Tactic):
    def __init__(self, model: SiteModel) -> None:
        self._model = model
        self._box = next(iter(model.boxes.values()), None)

    def moves(self) -> Iterator[Move]:
        model, box = self._model, self._box
        root = model.ledger.root
        is_answered = any(listing.verdict for listing in root.listings.values())
        yield from self._first_seed(is_answered)
        if not is_answered:
            return
        if main := model.main_box:
            yield from model.propose_first(root, main.name, [NONSENSE_WORD[: main.max_length]], NONSENSE, URGENT / 2)
            is_lone = len(model.ledger.known) == len(root.own_ids) == 1 and not model.priors.held
            yield from self._hearing(main) if is_lone or not main.answers.may_narrow else ()
        if model.state(root) is not State.UNLISTED:
            return
        yield from self._larger_page()
        wildcards = ({box.name: one} for one in self._wildcards(box)) if box and not box.operators.is_guarded else ()
        for wildcard in wildcards:
            if not any(wildcard.items() <= dict(view).items() for view in root.listings):
                yield Move(Step(model.views.query((), wildcard), purpose=WILDCARD), URGENT / 3, needed=True)
        if (defaults := self._defaults()) not in model.ledger.slices:
            yield model.propose(defaults, DEFAULTS, URGENT / 4, needed=True)

    def _hearing(self, box: Box) -> Iterator[Move]:
        """What is listed for any word, or alone for none, may be the page's frame, until a word finds real records."""
        model, root = self._model, self._model.ledger.root
        words = common_terms(model.priors.page_text)[:WORDS_HEARD] if box.answers.nonsense_rows <= FRAME_ROWS else []
        seeds = model.propose_first(root, box.name, model.priors.seeds[:WORDS_HEARD], SEED, URGENT / 2.5)
        return chain(seeds, model.propose_first(root, box.name, words, STARTER, URGENT / 3))

    def _larger_page(self) -> Iterator[Move]:
        """Every word that is asked before the size is known may have to be asked again."""
        model, filters = self._model, self._model.views.size.test
        if filters is not None and model.views.query(filters) not in model.ledger.listings:
            yield model.propose(filters, FREQUENT, URGENT / 4, needed=True)

    def _wildcards(self, box: Box) -> list[str]:
        """Where no record holds the nonsense word, to exclude it is to ask for every one."""
        negation = [f"-{NONSENSE_WORD}"] if box.answers.rejects_nonsense and box.max_length > len(NONSENSE_WORD) else []
        return ["*", "%" * box.min_length, *negation]

    def _first_seed(self, is_root_answered: bool) -> Iterator[Move]:
        """Until a page with results has been seen, nothing can be learned, and every request takes a browser."""
        model, box = self._model, self._box
        is_lone_box = len(model.dimensions) == 1 and not model.priors.listed
        gain = URGENT / 1.5 if model.priors.listed else 2 * URGENT  # after the page's own list
        if box and model.priors.seeds and not model.ledger.known and (is_root_answered or is_lone_box):
            yield from model.propose_first(model.ledger.root, box.name, model.priors.seeds[:1], SEED, gain)

    def _defaults(self) -> Values:
        """The form as it was served, for a site that wants what it filled in itself."""
        model = self._model
        free = (item for item in model.form.inputs if model.ledger.dimension(item.name) in model.dimensions)
        preset = (item for item in free if item.widest not in (None, item.default) and len(item.default) == 1)
        return with_values((), {item.name: item.default[0] for item in preset})

    def observe(self, outcome: Outcome, listing: Listing, new: int) -> None:
        views, box = self._model.views, self._box
        if box and listing.purpose == WILDCARD and outcome.step.page == 1:
            wildcard = listing.query.values[box.name]
            box.operators.note_guard(outcome)
            box.min_length = max(box.min_length, outcome.response.min_length or 0)
            rows = [record.fields for record in outcome.records]  # whose links may repeat the query, or hold escapes
            columns = text_columns(rows)
            literal = sum(any(wildcard in row.get(name, "") for name in columns) for row in rows)
            if outcome.records and literal > len(outcome.records) / 2:
                views.withdrawn.add((box.name, wildcard))
            elif outcome.has_matches:
                views.learned[box.name] = wildcard
        if box and box.name in views.learned and self._is_wildcard_belied(box):
            views.withdrawn.add((box.name, views.learned.pop(box.name)))

    def _is_wildcard_belied(self, box: Box) -> bool:
        """A site may offer a few records for a query that matches none, and the wildcard may be such a query."""
        model = self._model
        for own in model.ledger.root.listings.values():
            if own.purpose == WILDCARD and own.pages and not own.is_open:
                size = max(len(own.ids), own.total or 0)
                is_offer = own.pages == 1 and box.answers.nonsense_rows == size < len(model.ledger.known)
                if is_offer or model.caps.longest > 2 * size:
                    return True
        return False
