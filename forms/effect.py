"""What a recipe makes of one page, with no request and nothing kept: for `inspect`, and for any editor of recipes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from .extraction.details.reader import DetailReader
from .extraction.regions.statistics import shown_query
from .model import Outcome, Page, Query, Record, Step
from .model.children import CHILD_TABLES
from .parser import parse
from .reading import reader_for
from .recipe import Mismatch, Recipe
from .recipe.examples import Teacher
from .recipe.heading import Heading
from .recipe.own_pages import StatedDetails


@dataclass(frozen=True)
class Effect:
    recipe: Recipe  # with what its examples have taught
    outcome: Outcome
    columns: list[str] = field(default_factory=list)
    rows: list[dict[str, str]] = field(default_factory=list)
    details: dict[str, str] = field(default_factory=dict)  # if the page is a record's own
    faults: list[str] = field(default_factory=list)  # that would end a crawl


def effect_of(recipe: Recipe, page: Page) -> Effect:
    """Raises Mismatch for what may not be done at all, and UnreadablePage."""
    recipe = Teacher(recipe).shown([page]).taught() if recipe.examples else recipe
    reader, document = reader_for(recipe, {}), parse(page, recipe.encoding)
    typed = tuple((f"input {number}", text) for number, text in enumerate(shown_query(document)))
    outcome = reader.learn(Step(Query(typed)), page)
    columns = Heading(reader.rules.table.columns).with_records(outcome.records, reader.extractor.columns())
    rows = [{name: one.fields[name] for name in columns if name in one.fields} for one in outcome.records]
    faults = list(_faults(reader.check_recipe))
    if recipe.details.picks and (faults or len(rows) < 2 or not (recipe.selector or recipe.columns.picks)):
        stated = StatedDetails(recipe.details)
        if found := stated.found_in(document):
            details = stated.fields(found, _learned_details(recipe, page))
            return Effect(recipe, outcome, details=details, faults=list(_faults(stated.check)))
    return Effect(recipe, outcome, columns, rows, faults=faults)


def _learned_details(recipe: Recipe, page: Page) -> dict[str, str]:
    if not recipe.notes.details:
        return {}
    document = parse(page, recipe.encoding, is_own_page=True)
    fields = DetailReader.from_data(recipe.notes.details["reader"]).read(Record("", {}), document)
    return {name: fields[name] for name in fields if name != CHILD_TABLES} if isinstance(fields, dict) else {}


def _faults(check: Callable[[], None]) -> Iterator[str]:
    try:
        check()
    except Mismatch as fault:
        yield str(fault)
