"""A menu's blank or "All" may stand for a default, such as this year. Where only words list records, nothing else shows it.

So a word whose whole list is known is asked under some options. One that has other records makes the menu a mode.
"""

from collections.abc import Iterator
from itertools import islice

from ...model import Input, Outcome
from ...model.purposes import OMISSION
from ..behaviour.caps import State
from ..facts import URGENT, Listing, Move, Slice, Tactic
from ..facts.listing import SUSPECT_SHARE
from ..site_model import SiteModel
from ..splitting.menus import showing_column
from ..splitting.tree import LEAST_GAIN

WORDS_COMPARED = 15  # the one with the longest list is taken
FEWEST_ROWS = 4
EVERY_OPTION, SOME_OPTIONS = 6, 3  # of a menu that has no more, and of a longer one
MOST_TRIALS = 18
FOREIGN = 0.8  # of an option's records: a site that ranks loosely differs by fewer
ROWS_SAMPLED = 200

OptionTrial = tuple[Slice, str, str]  # a word, a menu and an option


class Blanks(Tactic):
    def __init__(self, model: SiteModel) -> None:
        self._model = model
        self._planned: list[OptionTrial] | None = None

    def preview(self, outcome: Outcome) -> None:
        """Comes before the model sees the page, whose records would pass for a sign that the word's list was cut."""
        model, filters = self._model, outcome.step.query.filters
        for name in (name for name, _ in filters if name in model.menus and name not in model.ledger.modes):
            word = model.ledger.slices.get(model.ledger.without(filters, name))
            if word and outcome.step.purpose == OMISSION and self._is_telling(word):
                foreign = sum(record.id not in word.ids for record in outcome.records)
                if foreign >= max(FOREIGN * len(outcome.records), 2):
                    model.ledger.modes.add(name)

    def observe(self, outcome: Outcome, listing: Listing, new: int) -> None:
        if self._planned is None and len(words := self._words()) == WORDS_COMPARED:
            self._planned = self._trials(words)

    def moves(self) -> Iterator[Move]:
        """A crawl that asks too few words to choose among makes do with those at its end."""
        model, is_planned = self._model, self._planned is not None
        for word, name, value in self._trials(self._words()) if self._planned is None else self._planned:
            if name in model.menus and name not in model.ledger.modes:
                yield from model.propose_first(word, name, [value], OMISSION, URGENT / 5 if is_planned else LEAST_GAIN)

    def _words(self) -> list[Slice]:
        model, box = self._model, self._model.main_box
        asked = model.ledger.parts(model.ledger.root, box.name) if box and model.menus and model.is_guessed_at else []
        return list(islice(filter(self._is_telling, asked[: 10 * WORDS_COMPARED]), WORDS_COMPARED))

    def _is_telling(self, word: Slice) -> bool:
        """Whether its list is too short to have been cut."""
        is_short = FEWEST_ROWS <= len(word.ids) < SUSPECT_SHARE * self._model.caps.longest
        return is_short and self._model.state(word) is State.WHOLE

    def _trials(self, words: list[Slice]) -> list[OptionTrial]:
        if not words:
            return []
        model, word = self._model, max(words, key=lambda word: len(word.ids))
        rows = model.ledger.sample(model.ledger.rows, ROWS_SAMPLED)
        menus = (item for name, item in model.menus.items() if name not in model.modes | model.templates.rearranging)
        return list(islice(((word, item.name, value) for item in menus for value in _doubtful(item, rows)), MOST_TRIALS))


def _doubtful(menu: Input, rows: list[dict[str, str]]) -> list[str]:
    """Of the options that no record shows. The first is the likeliest default, so they are taken from the end."""
    column = showing_column(menu.options, rows) if rows else None
    shown = {menu.values_shown_as.get(row.get(column[0], "").casefold()) for row in rows} if column else set()
    values = [option.value for option in reversed(menu.options) if option.value not in shown]
    return values if len(values) <= EVERY_OPTION else values[len(values) // 6 :: len(values) // SOME_OPTIONS + 1]
