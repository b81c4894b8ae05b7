"""`--example`: looks for the user's record before the crawl begins, in a session whose pages are not stored."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from ...forms.model import Form, Query, Role, Step
from ...forms.model.purposes import CONTROL
from ...forms.reading import reader_for
from ...forms.recipe import Recipe
from ...forms.recipe.examples import Teacher
from ...lvs.labels import labels_match
from ..base.errors import FetchFailed
from ..runs.run import Run
from ..store import SearchStore
from .finder import Finder
from .harvest import planner_maker

MOST_SEARCHES = 6  # for the values themselves
MOST_STEPS = 40  # and then of an ordinary crawl


async def teach(run: Run, search: SearchStore, find: Finder) -> None:
    """The store keeps the recipe that comes of it, and every later reader takes it from there."""
    job, recipe = run.job, run.job.recipe
    if not recipe.examples or "taught" in search.learned:
        return
    reader, teacher = reader_for(replace(recipe, examples={}, key=()), {}), Teacher(recipe)
    async with run.network.session(reader, recipe.encoding, lambda _: None) as fetcher:
        found = await find(fetcher, search.url, recipe)
        reader.meet(found.form, found.document)
        planner = planner_maker(replace(job, seeds=[*job.seeds, *recipe.examples.values()]), found)(None)
        searches = _searches(found.form, recipe)
        teacher.show(found.page)
        for number in range(MOST_STEPS):
            own = next(searches, None) if 0 < number <= MOST_SEARCHES else None
            if teacher.is_done or not (step := own or planner.next_step()):
                break
            with suppress(FetchFailed):
                teacher.show(page := await fetcher.fetch(found.form, step))
                outcome = reader.learn(step, page)
                if not own:
                    planner.observe(outcome)
    note_lesson(teacher, search, run.notifier(search.url))


def note_lesson(teacher: Teacher, search: SearchStore, notify: Callable[[str], None]) -> None:
    taught = teacher.taught()
    columns = "; ".join(f"{name} by {pick}" for name, pick in taught.columns.picks.items())
    notify(f"the example is a record of {taught.selector!r}, with {columns}")
    search.remember({"taught": taught.to_data()})


def _searches(form: Form, recipe: Recipe) -> Iterator[Step]:
    """A value in the box of its own name comes first, then the wordiest in any box."""
    boxes = [item for item in form.inputs if item.role is Role.FILTER and not item.is_menu and item.holds == "text"]
    pairs = [(name, value, box) for name, value in recipe.examples.items() for box in boxes]
    pairs.sort(key=lambda one: (not labels_match(one[0], one[2].label), -sum(map(str.isalpha, one[1]))))
    return (Step(Query(((box.name, value),)), purpose=CONTROL) for _, value, box in pairs)
