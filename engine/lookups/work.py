"""The work of a look-up: the user's rows go into the store, their columns find their inputs, and each is asked."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import cast

from ...forms.lookups.columns import Filling, fixed_values, label_of, match_columns, nothing_fits, row_values
from ...forms.lookups.opening import BOX_TRIALS, find_box
from ...forms.lookups.ruling import RowValues
from ...forms.reading import reader_for
from ...lvs.reading.listed import UserList
from ...lvs.reading.source import clean
from ..crawling.finder import finder_for
from ..crawling.teaching import teach
from ..crawling.work import site_task
from ..jobs.job import LookupJob
from ..runs.run import Run
from ..runs.tasks import Task, Work
from ..store.lookups import Lookups
from ..store.search import enrol, search_at
from .asking import Asking, asking


class LookingUp(Work):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._job = cast(LookupJob, run.job)

    def begin(self) -> None:
        """The rows are in the table even if the form is never reached."""
        job = self._job
        lookups = Lookups(enrol(self.run.store, job.urls[0], job.asked))
        if not lookups.has_queries():
            lookups.put_rows(job.listed.columns, job.listed.rows(), None)

    def left(self) -> list[Task]:
        return self.unended([site_task(self._job.urls[0])])

    async def do(self, task: Task) -> None:
        job, search = self._job, search_at(self.run.store, task.subject)
        await teach(self.run, search, finder_for(search.learned))
        async with asking(self.run, job, search, reader_for(job.recipe, search.learned)) as site:
            await self._put_queries(site, self.run.notifier(search.url))
            site.planner.resume()
            await site.ask_rows()
            await site.read_own_pages()

    async def _put_queries(self, site: Asking, notify: Callable[[str], None]) -> None:
        job, form = self._job, site.habits.form
        listed = job.listed.headed_by([*map(label_of, form.inputs)])
        fixed = fixed_values(form, job.fixed)
        filling = match_columns(form, listed.columns, job.named, fixed) or await self._lone_box(site, listed, fixed)
        notify(_mapping_words(listed, filling))

        def values_of(cells: list[str]) -> RowValues:
            own = row_values(form, filling, dict(zip(listed.columns, cells, strict=True)))
            return own and fixed | own

        site.lookups.put_rows(listed.columns, listed.rows(), values_of)
        site.lookups.keep({"inputs": {column: target.label for column, target in filling.items()}})

    async def _lone_box(self, site: Asking, listed: UserList, fixed: RowValues) -> Filling:
        form, (column, *others) = site.habits.form, listed.columns
        if others or self._job.named:
            raise nothing_fits(form, f"no column ({', '.join(map(repr, listed.columns))}) names an input")
        cells = filter(None, (clean(cells[0]) for cells in listed.rows()))
        values = list(dict.fromkeys(islice(cells, 10 * BOX_TRIALS)))
        return {column: await site.run(partial(find_box, site.habits, values, fixed))}


def _mapping_words(listed: UserList, filling: Filling) -> str:
    fills = ", ".join(f"column {column!r} fills {target.label!r}" for column, target in filling.items())
    carried = ", ".join(repr(column) for column in listed.columns if column not in filling)
    parts = [fills, carried and f"only carried along: {carried}", listed.remark]
    if not listed.has_header:
        parts.append(f"the list has no header, so {clean(next(listed.rows())[0])!r} is looked up too")
    return "; ".join(filter(None, parts))
