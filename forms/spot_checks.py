"""Queries that a crawl never made, chosen to reach records that it may have missed.

Each is a query that the site did answer with one thing changed, so it keeps the held values, the page size and
whatever else the site requires. The planner's conclusions are what is being tested, so none of them is used.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from random import Random

from ..lvs.terms import is_cjk, terms
from .model import FAULTS, Form, Input, Outcome, Query, Range, Role, Step, Verdict, with_values

LATER_PAGE, OTHER_ORDER = "later page", "other order"
TRIES = 60  # draws of one kind that were all asked before, and then that kind is spent
UNREAD_WEIGHT = 5  # of a record that a query matched and did not list, against one that it listed
COMMON = 30  # terms, which between them match nearly every record
TELLING = range(2, 16)  # known records that share a term: it is likely to recur, yet its list is short enough to read

Row = Mapping[str, str]


@dataclass
class _Answered:
    """A query that matched something."""

    last: Outcome
    rows: int = 0
    total: int = 0

    @property
    def query(self) -> Query:
        return self.last.step.query

    @property
    def weight(self) -> int:
        is_cut = self.last.more or self.last.response.truncated or self.last.verdict is Verdict.TOO_MANY
        return self.rows + UNREAD_WEIGHT * max(self.total - self.rows, is_cut * max(self.rows, 10))


class SpotChecks:
    def __init__(
        self, form: Form, held: Collection[str], answers: Iterable[tuple[Outcome, int]], rows: Sequence[Row], seed: int
    ) -> None:
        """`answers` are the crawl's pages with their numbers of rows, and `rows` a sample of its records."""
        self._random, self._rows = Random(seed), rows
        self._made: set[tuple[Query, int]] = set()
        self._orders: dict[tuple[str, str], None] = {}
        self._refused: set[tuple[str, ...]] = set()  # the inputs that such queries set
        self._required = {item.name for item in form.inputs if item.required and item.name not in held}
        self._answered = self._recall(answers)
        self._filters = {query.filters for query, _ in self._made}
        free = [item for item in form.inputs if item.name not in held]
        sorts = (item for item in free if item.role is Role.SORT)
        self._orders |= {(item.name, one.value): None for item in sorts for one in item.options}
        defaults = {(item.name, value) for item in form.inputs for value in item.default}
        untouched = {*held, *(item.name for item in form.inputs if item.role is Role.FIXED)}
        self._orders = {order: None for order in self._orders if order[0] not in untouched and order not in defaults}
        self._ranges = list(filter(None, map(_like_ends, form.ranges)))
        ends = {name for pair in form.ranges for name in pair.names}
        filters = [item for item in free if item.role is Role.FILTER and item.name not in ends]
        self._menus = [item for item in filters if item.is_menu and item.options]
        typed = (item for item in filters if not item.is_menu and item.type != "hidden")
        self._boxes = [item for item in typed if item.holds == "text" or self._accepted(item)]
        self._values: dict[str, tuple[list[str], list[str]]] = {}

    def _recall(self, answers: Iterable[tuple[Outcome, int]]) -> list[_Answered]:
        answered: dict[Query, _Answered] = {}
        for outcome, rows in answers:
            step = outcome.step
            if outcome.verdict not in FAULTS:
                self._made.add((step.query, step.page))
            if outcome.verdict is Verdict.REFUSED:
                self._refused.add(tuple(name for name, _ in step.query.filters))
            if rows or outcome.verdict is Verdict.TOO_MANY:
                own = answered.setdefault(step.query, _Answered(outcome))
                own.rows = rows + (0 if outcome.cumulative or step.page == 1 else own.rows)
                own.last, own.total = outcome, max(own.total, outcome.response.total or 0)
            offered = (
                (offer.name, value) for offer in outcome.offers if offer.role == "sort" for value in offer.values
            )
            self._orders |= dict.fromkeys(offered)
        return list(answered.values())

    def steps(self, words: Sequence[str] = ()) -> Iterator[Step]:
        """The user's words first, then the kinds in turn. A step's purpose names its kind."""
        for word in words if self._boxes else ():
            box = max(self._boxes, key=lambda item: len(self._accepted(item)))
            yield replace(self._typed(box, word), purpose="your word")
        kinds: dict[str, Callable[[], Step | None]] = {"term": self._term, "option": partial(self._options, 1)}
        kinds |= {"common term": partial(self._term, is_common=True)}
        kinds |= {LATER_PAGE: self._later_page, OTHER_ORDER: self._other_order}
        kinds |= {"pair of options": partial(self._options, 2), "range's edge": self._edge}
        while kinds:
            for kind, draw in list(kinds.items()):
                step = next(filter(self._is_fresh, (draw() for _ in range(TRIES))), None)
                if step is None:
                    del kinds[kind]
                else:
                    self._made.add((step.query, step.page))
                    self._filters.add(step.query.filters)
                    yield replace(step, purpose=kind)

    def _is_fresh(self, step: Step | None) -> bool:
        return step is not None and (step.query, step.page) not in self._made

    def _base(self, among: Sequence[_Answered] | None = None) -> _Answered | None:
        """Large and unfinished lists are where records hide."""
        among = self._answered if among is None else among
        return self._random.choices(among, [own.weight for own in among])[0] if among else None

    def _changed(self, base: _Answered | None, filters: Mapping[str, str]) -> Step:
        query = base.query if base else Query(view=next((one.view for one, _ in self._made if _is_plain(one)), ()))
        view = tuple(pair for pair in query.view if pair[0] not in filters)
        return Step(Query(with_values(query.filters, filters), view))

    def _unasked(self, step: Step) -> Step | None:
        return None if step.query.filters in self._filters else step

    def _options(self, count: int) -> Step | None:
        if len(self._menus) < count:
            return None
        menus = self._random.sample(self._menus, count)
        chosen = {item.name: self._random.choice(item.options).value for item in menus}
        return self._unasked(self._changed(self._base(), chosen))

    def _later_page(self) -> Step | None:
        base = self._base([own for own in self._answered if own.last.more])
        return Step(base.query, base.last.step.page + 1, via=base.last.next_request) if base else None

    def _other_order(self) -> Step | None:
        if not self._orders or not (base := self._base()):
            return None
        order = self._random.choice(list(self._orders))
        return Step(replace(base.query, view=with_values(base.query.view, dict([order]))))

    def _edge(self) -> Step | None:
        """Where two ranges meet, a site that leaves an end out loses records."""
        if not self._ranges:
            return None
        ends = self._random.choice(self._ranges)
        base = self._base([own for own in self._answered if all(map(dict(own.query.filters).get, ends.values()))])
        asked = dict(base.query.filters) if base else {}
        return self._unasked(self._changed(base, {low: asked[high] for low, high in ends.items()})) if base else None

    def _term(self, *, is_common: bool = False) -> Step | None:
        if not self._boxes:
            return None
        box = self._random.choices(self._boxes, [1 + min(len(self._accepted(item)), 20) for item in self._boxes])[0]
        if box.name not in self._values:
            self._values[box.name] = _values_for(box, self._accepted(box), self._rows)
        values = self._values[box.name][is_common]
        return self._unasked(self._typed(box, self._random.choice(values))) if values else None

    def _typed(self, box: Input, value: str) -> Step:
        """Alone, or else with as little set beside it as the site has been seen to take."""

        def others(own: _Answered) -> tuple[int, bool]:
            names = dict(own.query.filters).keys()
            return len(names - {box.name}), box.name not in names

        fewest = min(map(others, self._answered), default=None)
        step = self._changed(self._base([own for own in self._answered if others(own) == fewest]), {box.name: value})
        needs_others = (box.name,) in self._refused or self._required - {box.name}
        return step if needs_others else Step(replace(step.query, filters=((box.name, value),)))

    def _accepted(self, box: Input) -> set[str]:
        return {value.lower() for own in self._answered for name, value in own.query.filters if name == box.name}


def _like_ends(pair: Range) -> dict[str, str]:
    """For each input of the low end, the same of the high one."""
    if not pair.low or not pair.high or pair.low == pair.high:
        return {}
    return {name: dict(pair.parts[1])[unit] for unit, name in pair.parts[0]} if pair.parts else {pair.low: pair.high}


def _values_for(box: Input, accepted: set[str], rows: Sequence[Row]) -> tuple[list[str], list[str]]:
    """Rare terms and common ones; or only whole cells, where the box has been seen to take those."""
    texts = [{name: text for name, text in row.items() if name[:1] != "_" and name[-4:] != "_url"} for row in rows]
    matches = {(name, text.lower()) for row in texts for name, text in row.items() if text.lower() in accepted}
    whole = [name for name, count in Counter(name for name, _ in matches).items() if count > len(accepted) / 2]
    if whole:
        return sorted({row[name] for row in texts for name in whole if name in row}), []
    found = [{name: terms(text) for name, text in row.items()} for row in texts]
    echoes = {(name, term) for row in found for name in row for term in accepted & row[name]}
    searched = Counter(name for name, _ in echoes)
    columns = {name for name, count in searched.items() if 2 * count >= max(searched.values())}
    counts = Counter(
        term for row in found for term in set(chain(*(row[name] for name in row if name in columns or not columns)))
    )
    words = sorted(term for term in counts if term.isalpha() and len(term) >= max(box.min_length, 4 - 2 * is_cjk(term)))
    unasked = (term for term in counts.keys() - accepted if term.isalpha() and len(term) >= box.min_length)
    common = sorted(unasked, key=lambda term: (-counts[term], term))[:COMMON]
    return [word for word in words if counts[word] in TELLING] or words or sorted(counts), common


def _is_plain(query: Query) -> bool:
    """Whether its view would suit any other query."""
    return not (query.link or query.lists_values)
