"""The pages that a preview has captured, on which corrections are tried with no further request."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from lxml.html import HtmlElement

from ...forms.analyzer import analyze_forms
from ...forms.extraction.wrapper import Wrapper
from ...forms.model import Form, Page, Step
from ...forms.model.purposes import NONSENSE
from ...forms.parser import Document, UnreadablePage, parse
from ...forms.reading import Reader, reader_for
from ...forms.recipe import Recipe
from ...forms.recipe.choosing import chosen_form
from ...forms.recipe.heading import Heading
from ...forms.recipe.pointing import ShownList
from ..capture import read_capture

TEACHING_PAGES = 4


@dataclass(frozen=True)
class Tryout:
    """What a recipe makes of the result page."""

    shown: ShownList
    pager: HtmlElement | None


class Specimen:
    """For one caller at a time."""

    def __init__(self, capture: Path, wrapper: Wrapper) -> None:
        """`wrapper` is what the preview learned."""
        self._steps: list[tuple[Step, Page]] = []
        for kind, data, page in read_capture(capture):
            if kind == "form" and page:
                self.form_page, self._index, self._steps = (
                    parse(page),
                    data["form"],
                    self._steps if data["pages"] else [],
                )
            elif kind == "step" and page and page.status < 400 and "html" in page.content_type:
                self._steps.append((Step.from_data(data["step"]), page))
        self._wrappers: dict[str | None, Wrapper] = {None: wrapper}
        self._columns: dict[str | None, list[str]] = {}

    @cached_property
    def forms(self) -> list[Form]:
        return analyze_forms(self.form_page)

    @cached_property
    def form(self) -> Form:
        """The one that was searched."""
        form = chosen_form(self.forms, Recipe(form=self._index))
        assert form
        return form

    @property
    def other_forms(self) -> list[Form]:
        """Those that may be searched in its place."""
        others = (one for one in self.forms if one.html.index not in (None, self._index))
        return [one for one in others if one.searchable or one.kind == "other"]

    @cached_property
    def _results(self) -> list[tuple[Step, Page]]:
        """The most telling first: a list of modest length with a pager, or else the longest page."""
        reader = self._reader(Recipe(), self._wrappers[None])

        def worth(pair: tuple[Step, Page]) -> tuple[bool, bool, int, int]:
            outcome = reader.read(*pair)
            size = -len(outcome.records) or len(pair[1].body)
            return len(outcome.records) > 1, outcome.more, min(len(outcome.records), 10), size

        return sorted((pair for pair in self._steps if pair[0].purpose != NONSENSE), key=worth, reverse=True)

    @cached_property
    def result_page(self) -> Document | None:
        for _, page in self._results[:1]:
            with suppress(UnreadablePage):
                return parse(page)
        return None

    def tried(self, recipe: Recipe) -> Tryout | None:
        """None without a result page. Raises Mismatch."""
        if not (document := self.result_page):
            return None
        (step, page), wrapper = self._results[0], recipe.notes.wrapper or self._wrapper_for(recipe.selector)
        reader = self._reader(recipe, wrapper)
        beside = (replace(step, tab=tab.name) for tab in reader.read(step, page).tabs if not tab.request)
        readings = ((one, reader.read(one, page).records) for one in (step, *beside))
        step, records = next((reading for reading in readings if reading[1]), (step, ()))
        chosen = reader.first_look(step, document, None, is_new=False)
        elsewhere = () if recipe.columns.picks else self._columns_for(recipe.selector)
        columns = Heading(reader.rules.table.columns, elsewhere).with_records(records, reader.extractor.columns())
        following = reader.next_page(chosen.document, step.number, chosen.found)
        rows = [list(_originals(row, document)) for row in chosen.found.rows] if records else []
        shown = ShownList(recipe, wrapper, document, columns, rows, [record.fields for record in records])
        return Tryout(shown, next(_originals([following.element] if following else (), document), None))

    def _columns_for(self, selector: str | None) -> list[str]:
        """Of all the pages, or one that the result page happens to lack would be lost when another is dropped."""
        if selector not in self._columns:
            reader = self._reader(Recipe(selector=selector), self._wrapper_for(selector))
            records = (record for pair in self._results for record in reader.read(*pair).records)
            self._columns[selector] = Heading(reader.rules.table.columns).with_records(records)
        return self._columns[selector]

    def _wrapper_for(self, selector: str | None) -> Wrapper:
        if selector not in self._wrappers:
            reader = reader_for(Recipe(selector=selector), {})
            reader.meet(self.form, self.form_page)
            for step, page in self._results[:TEACHING_PAGES]:
                reader.learn(step, page)
            self._wrappers[selector] = reader.extractor.wrapper
        return self._wrappers[selector]

    def _reader(self, recipe: Recipe, wrapper: Wrapper) -> Reader:
        reader = reader_for(recipe, {"records": wrapper.to_data(), "learning": False})
        reader.meet(self.form, self.form_page)
        return reader


def _originals(elements: Iterable[HtmlElement], document: Document) -> Iterator[HtmlElement]:
    """A list that shares its page with others is read from a copy, in which it has the same place."""
    for element in elements:
        original = document.root
        for one in [element, *element.iterancestors()][-2::-1]:
            original = original[len(list(one.itersiblings(preceding=True)))]
        yield original
