"""Corrections that are made by pointing at a page, as changes to a recipe."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

from lxml.html import HtmlElement

from ..extraction.markup.elements import steady_names
from ..extraction.markup.selectors import contexts, select, tag_name
from ..extraction.wrapper import Wrapper
from ..html.text import text_of
from ..parser import Document
from .examples import Teacher, pick_worth
from .labels import labelled, labels_of
from .naming import holders_of, places_around, places_of
from .notes import Notes
from .pager import control_in, named_pager, selector_for
from .picks import LEARNED, Pick
from .recipe import Columns, Recipe
from .settings import Mismatch

LINK_ENDING = "_url"  # of the column that goes with a link's text

Row = Sequence[HtmlElement]


class Objection(Mismatch):
    """The correction cannot be made, for the reason that `kind` names."""

    def __init__(self, kind: str) -> None:
        super().__init__(kind)
        self.kind = kind


@dataclass(frozen=True)
class ShownList:
    """One page as a recipe reads it. Each correction gives a new recipe, or raises Objection."""

    recipe: Recipe
    wrapper: Wrapper
    document: Document
    columns: Sequence[str]
    rows: Sequence[Row]
    records: Sequence[Mapping[str, str]]  # with the learned values that the table leaves out

    def cells(self) -> Iterator[tuple[str, HtmlElement]]:
        """The element that shows each value, with its column."""
        for row, record in zip(self.rows, self.records, strict=False):
            taken: list[HtmlElement] = []
            for name in (name for name in self.columns if record.get(name)):
                pick = self.recipe.columns.picks.get(name)
                hits = pick.hits(row) if pick and pick.is_in_page else []
                holders = [one for one in hits if not isinstance(one, str)] or _holders(record[name], row, taken)
                taken += holders[:1]
                yield from ((name, one) for one in holders[:1])

    def with_column(self, element: HtmlElement, unnamed: str) -> Recipe:
        """`unnamed` is the word for a column that nothing names."""
        holders = {element, *element.iterancestors()}
        rows = [row for row in self.rows if not holders.isdisjoint(row)] or self.rows[::-1]  # or else the nearest above
        row, rivals = next(((row, picks) for row in rows if (picks := _picks_of(element, row))), ((), []))
        if not rivals:
            raise Objection("outside")
        pick = max(rivals, key=lambda one: pick_worth(one, sum(map(bool, self._values(one)))))
        values = self._values(pick)
        learned = dict.fromkeys(name for record in self.records for name in record)
        same = [name for name in learned if [record.get(name, "") for record in self.records] == values]
        if not set(same).isdisjoint(self.columns):
            raise Objection("known")
        name = next(iter(same), "") or _label_of(element, row)
        pick = Pick(LEARNED, name) if name in same and name in self.wrapper.columns() else pick
        numbered = (f"{name or unnamed} {number}" for number in count(2 if name else len(self.columns) + 1))
        name = name if name and name not in self.columns else next(one for one in numbered if one not in self.columns)
        return self._with_picks(self._picks() | {name: replace(pick, is_optional=not all(values))})

    def renamed(self, old: str, new: str) -> Recipe:
        new = " ".join(new.split())
        if not new or new.startswith("_"):
            raise Objection("name")
        names = {old: new, old + LINK_ENDING: new + LINK_ENDING}
        picks = {names.get(name, name): pick for name, pick in self._picks().items()}
        if len(picks) < len(self.columns):
            raise Objection("taken")
        return self._with_picks(picks)

    def without(self, column: str) -> Recipe:
        picks = {name: pick for name, pick in self._picks().items() if name not in (column, column + LINK_ENDING)}
        if not picks:
            raise Objection("last")
        return self._with_picks(picks, is_closed=True)

    def with_list(self, element: HtmlElement, column: str = "") -> Recipe:
        """Its columns are learned afresh. Where none can be, `column` names a first one, for the element's value."""
        teacher = Teacher(Recipe(examples={column: text_of(element)}))
        if not (lesson := teacher.pointed_at(element, self.document)) or not lesson.is_list:
            raise Objection("no list")
        columns = Columns(lesson.picks, learn_more=True) if column else Columns()
        return replace(self.recipe, selector=lesson.selector, columns=columns, notes=Notes())

    def with_pager(self, element: HtmlElement) -> Recipe:
        control = control_in(element)
        if text_of(control).strip("[]().…").isdecimal():
            raise Objection("number")
        alike = (one for one in _selectors_of(control) if _are_copies(select(self.document.root, one), control))
        if not (selector := selector_for(control) or next(alike, None)):
            raise Objection("no pager")
        try:
            named_pager(selector, self.document, lambda: None)
        except Mismatch:
            raise Objection("unsafe") from None
        return replace(self.recipe, pager=selector)

    def _values(self, pick: Pick) -> list[str]:
        return [pick.value_in(row, self.document) for row in self.rows]

    def _picks(self) -> dict[str, Pick]:
        """Of all the table's columns, learned ones too."""
        sparse = {name for name in self.columns for record in self.records if name not in record}
        learned = {name: Pick(LEARNED, name, is_optional=name in sparse) for name in self.columns}
        return learned | dict(self.recipe.columns.picks)

    def _with_picks(self, picks: dict[str, Pick], *, is_closed: bool = False) -> Recipe:
        """The wrapper goes with them, so that a learned column is the same in the crawl as here."""
        columns = Columns(picks, learn_more=not (is_closed or self.recipe.columns.are_all))
        return replace(self.recipe, columns=columns, notes=Notes(self.wrapper))


def _holders(value: str, row: Row, taken: Sequence[HtmlElement]) -> list[HtmlElement]:
    """Those that show nothing else come first, and of them one that no other column has."""
    wanted = " ".join(value.split())
    found = [one for part in row if wanted in text_of(part) for one in holders_of(wanted, part)]
    return sorted(found, key=lambda one: (text_of(one) != wanted, one in taken))


def _picks_of(element: HtmlElement, row: Row) -> list[Pick]:
    places = (place for part in row for place in (*places_of(element, part), *places_around(element, part)))
    return [pick for place in places if (pick := Pick(*place)).hits(row)[:1] == [element]]


def _label_of(element: HtmlElement, row: Row) -> str:
    for part in row:
        for label in labels_of(part):
            named = labelled(part, label)
            if (text_of(named) if isinstance(named, HtmlElement) else named) == text_of(element):
                return label.lstrip("_")
    return ""


def _selectors_of(control: HtmlElement) -> Iterator[str]:
    """For one that has no words. A position would be another control's on a later page."""
    tag, parent = tag_name(control), control.getparent()
    yield from (f"{tag}.{name}" for name in steady_names(control.get("class", "")))
    for inner in control.iterdescendants("*"):
        yield from (f"{tag} .{name}" for name in steady_names(inner.get("class", "")))
    yield from (place + tag for place in (contexts(parent)[:-1] if parent is not None else ()))


def _are_copies(found: Sequence[HtmlElement], control: HtmlElement) -> bool:
    """A pager may stand both above and below its list."""
    controls = list(map(control_in, found))
    ways = {(one.get("href"), one.get("class"), text_of(one)) for one in controls}
    return control in controls and len(controls) <= 2 and len(ways) == 1
