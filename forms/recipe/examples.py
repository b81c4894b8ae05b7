"""Teaching by example: from the values that the user sees in one record to a selector and columns."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from lxml.html import HtmlElement

from ..extraction.markup.elements import steady_names
from ..extraction.markup.selectors import contexts, select, tag_name
from ..html.text import squeezed, text_of
from ..model import Page
from ..parser import Document, UnreadablePage, parse
from .labels import labels_of
from .naming import exact_picks, holders_of, patterns_for, places_around, places_of
from .omissions import is_like, shape_of
from .picks import CSS, LABEL, Pick
from .recipe import Recipe
from .settings import Mismatch

OTHER_PAGES = 4  # on which a selector is tried too
KIN = 0.34  # of its shape that another record shares with the example
MOST_ANCHORS, MOST_LEVELS, MOST_ROWS, MOST_RIVALS = 8, 8, 40, 16
MOST_PARTS = 12  # of a record, which may each look like a record themselves

Listing = list[tuple[HtmlElement, Document]]


@dataclass(frozen=True)
class Lesson:
    selector: str
    picks: dict[str, Pick]
    merit: tuple[int, ...]
    is_list: bool


class Teacher:
    """Is shown pages until it `is_done`."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe, self._examples = recipe, recipe.examples
        self._others: list[Document] = []
        self._holder: Document | None = None  # the latest that shows the record
        self._best: Lesson | None = None
        self._seen: set[str] = set()  # the values that some page has shown

    @property
    def is_done(self) -> bool:
        return bool(self._best and self._best.is_list)

    def show(self, page: Page) -> None:
        try:
            document = parse(page, self._recipe.encoding)
        except UnreadablePage:
            return
        text = text_of(document.root).casefold()
        shown = {value for value in self._examples.values() if value.casefold() in text}
        self._seen |= shown
        is_holder = shown == set(self._examples.values())
        self._others = sorted([*self._others, document], key=lambda one: -len(one.root.text_content()))[:OTHER_PAGES]
        for holder in filter(None, dict.fromkeys((self._holder, document if is_holder else None))):
            best = max(self._lessons(holder), key=lambda lesson: lesson.merit, default=None)
            if best and (not self._best or best.merit > self._best.merit):
                self._best, self._holder = best, holder

    def shown(self, pages: Iterable[Page]) -> Self:
        """As many as it takes."""
        for page in pages:
            self.show(page)
            if self.is_done:
                break
        return self

    def taught(self) -> Recipe:
        """Raises Mismatch."""
        if unseen := [f"{name}={value}" for name, value in self._examples.items() if value not in self._seen]:
            raise Mismatch(f"--example {unseen[0]!r} is on none of the pages read; copy it from a list of results")
        if not self._best:
            raise Mismatch("no one record shows all the values of --example; take them from the same record")
        recipe = self._recipe
        columns = replace(recipe.columns, picks={**recipe.columns.picks, **self._best.picks})
        return replace(recipe, selector=self._best.selector, columns=columns, examples={})

    def pointed_at(self, element: HtmlElement, document: Document) -> Lesson | None:
        """Where the example is known to be this element's text, and not its like elsewhere in the page."""
        return max(self._lessons(document, element), key=lambda lesson: lesson.merit, default=None)

    def _lessons(self, document: Document, within: HtmlElement | None = None) -> Iterator[Lesson]:
        place = document.root if within is None else within
        holders = {name: holders_of(value, place) for name, value in self._examples.items()}
        anchors = [one for held in sorted(holders.values(), key=len) for one in held[:MOST_ANCHORS]]
        levels = (level for one in anchors for level in [one, *one.iterancestors()][:MOST_LEVELS])
        listed: set[HtmlElement] = set()  # the records of the lessons so far; what holds many of them is no record
        for record in dict.fromkeys(level for level in levels if level.tag not in ("body", "html")):
            if sum(one in listed for one in record.iterdescendants()) > MOST_PARTS:
                continue
            rivals = {name: self._picks(name, record, holders[name], document) for name in holders}
            if all(rivals.values()) and (selector := self._selector(record, document)):
                lesson = self._lesson(record, selector, rivals, document)
                listed.update(select(document.root, selector) if lesson.is_list else ())
                yield lesson

    def _picks(self, name: str, record: HtmlElement, holders: Sequence[HtmlElement], page: Document) -> list[Pick]:
        found: list[Pick] = []
        typed = self._examples[name].casefold()
        for holder in holders:
            places = [*places_of(holder, record), *places_around(holder, record)]
            if not places:
                continue
            text = text_of(holder)
            value = text[(start := max(text.casefold().find(typed), 0)) : start + len(typed)]
            labelled = [(LABEL, label) for label in labels_of(record)]
            cut = [Pick(*place, regex=one) for one in patterns_for(value, text) for place in (*labelled, *places)]
            tried = [Pick(*place) for place in places] + cut * (value != text)
            found += exact_picks([record], value, page, [name])
            found += [pick for pick in tried if pick.value_in([record], page) == value]
        return list(dict.fromkeys(found))[:MOST_RIVALS]

    def _selector(self, record: HtmlElement, document: Document) -> str | None:
        """The one that finds the most elements like the record, and the fewest others."""
        if given := self._recipe.selector:
            return given if record in select(document.root, given) else None
        tag, shapes = tag_name(record), {shape_of(record)}
        ends = [f"{tag}.{name}" for name in steady_names(record.get("class", ""))[:2]]
        places = contexts(parent) if (parent := record.getparent()) is not None else []
        own = [*ends, "tr:has(> td)" if tag == "tr" else tag]

        def worth(selector: str) -> float:
            rows = self._listing(selector, document)
            return sum(1 if is_like(shape_of(row), shapes, KIN) else -0.5 for row, _ in rows)

        selectors = [*ends, *(place + end for end in own for place in places)]
        return max((one for one in selectors if record in select(document.root, one)), key=worth, default=None)

    def _listing(self, selector: str, document: Document) -> Listing:
        pages = dict.fromkeys([document, *self._others])
        return [(row, page) for page in pages for row in select(page.root, selector)[:MOST_ROWS]]

    def _lesson(self, record: HtmlElement, selector: str, rivals: dict[str, list[Pick]], document: Document) -> Lesson:
        rows = self._listing(selector, document)

        def filled(pick: Pick) -> int:
            return sum(bool(pick.value_in([row], page)) for row, page in rows)

        picks = {name: max(picks, key=lambda one: pick_worth(one, filled(one))) for name, picks in rivals.items()}
        is_list = any(len(select(page.root, selector)) > 1 for page in {page for _, page in rows})
        is_whole = record.tag not in ("td", "th") and (len(shape_of(record)) > 1 or record.tag in ("li", "tr", "dt"))
        varied = {tuple(pick.value_in([row], page) for pick in picks.values()) for row, page in rows}
        examples = self._examples.values()
        count = sum(_likeness(*pair) for values in varied for pair in zip(values, examples, strict=True))
        inside = sum(not pick.query.startswith(("following", "preceding")) for pick in picks.values())
        merit = (is_list, is_whole, count, inside, len(squeezed(record.text_content())))
        placed = {name: replace(pick, is_optional=True, place=f"--example {name}") for name, pick in picks.items()}
        return Lesson(selector, placed, merit, is_list and is_whole)


def _likeness(value: str, example: str) -> int:
    """A name among codes tells of rows that are the fields of a record, and not the records."""

    def is_coded(text: str) -> bool:
        return sum(map(str.isdigit, text)) > len(text) / 3

    return 0 if not value else 1 if is_coded(value) == is_coded(example) else -1


def pick_worth(pick: Pick, filled: int) -> float:
    """A label or a class says what a value is, where a position would take any other for it."""
    is_named = pick.source == LABEL or (pick.source == CSS and "." in pick.query)
    others = filled - 0.9  # the example itself is no evidence
    return others * (1 + 2 * is_named + (pick.source == LABEL)) / (1 + bool(pick.regex) / 10)
