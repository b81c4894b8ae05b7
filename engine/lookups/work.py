"""The work of a look-up: the user's rows go into the store, their columns find their inputs, and each is asked."""

from functools import partial
from itertools import chain, islice
from typing import cast

from ...forms.lookups.columns import (
    Filling,
    RowReader,
    Target,
    fixed_values,
    label_of,
    match_columns,
    nothing_fits,
    target_of,
)
from ...forms.lookups.opening import find_box
from ...forms.lookups.ruling import RowValues
from ...forms.model import Learned
from ...forms.reading import reader_for
from ...forms.recipe import Mismatch
from ...lvs.reading.listed import UserList
from ...lvs.reading.source import clean
from ..base.errors import UsageError
from ..crawling.finder import finder_for
from ..crawling.teaching import teach
from ..crawling.work import forgetting_misfit, site_task
from ..jobs.job import LookupJob
from ..runs.run import Run
from ..runs.tasks import Task, Work
from ..store import SearchStore
from ..store.lookups import Lookups
from ..store.revisits import Refreshes
from ..store.search import enrol, search_at
from .asking import OpenLookup, asking

MOST_RIVALS = 2
FIRST_ROWS = 200  # by which the columns are judged


class LookingUp(Work):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._job = cast(LookupJob, run.job)

    def begin(self) -> None:
        """The rows are in the table even if the form is never reached."""
        job, store = self._job, self.run.store
        lookups = Lookups(enrol(store, job.urls[0], job.asked))
        if any(not one.ended_at for one in Refreshes(store).all()):
            raise UsageError(f"a refresh of {store.place} was stopped; finish it first, with formdiver refresh")
        if lookups.matched and (earlier := lookups.first_cells()).isdisjoint(chain.from_iterable(job.listed.rows())):
            raise UsageError(
                f"{store.place} holds the answers to another list, with {min(earlier)!r}; give another --db"
            )
        if not lookups.has_queries():
            lookups.put_rows(job.listed.columns, job.listed.rows(), None)

    def left(self) -> list[Task]:
        return self.unended([site_task(self._job.urls[0])])

    async def do(self, task: Task) -> None:
        listed, search = self._job.listed, search_at(self.run.store, task.subject)
        with forgetting_misfit(search, lambda: Lookups(search).put_rows(listed.columns, listed.rows(), None)):
            await self._look_up(search)

    async def _look_up(self, search: SearchStore) -> None:
        """A form that the list does not fit gives way to the page's other searches. The last is the likeliest again."""
        job = self._job
        await teach(self.run, search, finder_for(search.learned))
        rivals: list[Learned] | None = None
        while True:
            async with asking(self.run, job, search, reader_for(job.recipe, search.learned)) as site:
                rivals = self._rivals(site) if rivals is None else rivals
                try:
                    await self._put_queries(site, must_find=bool(rivals))
                except Mismatch:
                    if not rivals:
                        raise
                else:
                    site.planner.resume()
                    await site.ask_rows()
                    return await site.read_own_pages()
            search.start_again(rivals.pop(0) | {"lookup": {"columns": job.listed.columns}})

    def _rivals(self, site: OpenLookup) -> list[Learned]:
        found = site.found
        if self._job.recipe.names_form or site.lookups.has_queries() or not found.rivals:
            return []
        others = (Learned(form={"url": found.address, "index": one.html.index}) for one in found.rivals[:MOST_RIVALS])
        return [*others, Learned()]

    async def _put_queries(self, site: OpenLookup, *, must_find: bool) -> None:
        job, form = self._job, site.found.form
        listed = job.listed.headed_by([*map(label_of, form.inputs)])
        fixed = fixed_values(form, job.fixed)
        filling = match_columns(form, listed.columns, job.named, fixed)
        if not filling and (len(listed.columns) > 1 or job.named):
            raise nothing_fits(form, f"no column ({', '.join(map(repr, listed.columns))}) names an input")
        filling = filling or {listed.columns[0]: await _lone_box(site, listed, fixed, must_find)}
        self.run.watcher.notify(_mapping_words(listed, filling))
        named = [dict(zip(listed.columns, cells, strict=True)) for cells in islice(listed.rows(), FIRST_ROWS)]
        read = RowReader(form, filling, fixed, named)
        site.lookups.put_rows(
            listed.columns, listed.rows(), lambda cells: read(dict(zip(listed.columns, cells, strict=True)))
        )
        site.lookups.keep({"inputs": {column: target.label for column, target in filling.items()}})


async def _lone_box(site: OpenLookup, listed: UserList, fixed: RowValues, must_find: bool) -> Target:
    """The one of an earlier run, if that found anything."""
    earlier = [name for values in site.lookups.fruitful_values(1) for name in values if name not in fixed]
    if len(earlier) == 1 and (item := site.found.form.input(earlier[0])):
        return target_of(item)
    cells = filter(None, (clean(cells[0]) for cells in listed.rows()))
    values = list(dict.fromkeys(islice(cells, FIRST_ROWS)))
    return await site.run(partial(find_box, site.habits, values, fixed, must_find=must_find))


def _mapping_words(listed: UserList, filling: Filling) -> str:
    fills = ", ".join(f"column {column!r} fills {target.label!r}" for column, target in filling.items())
    carried = ", ".join(repr(column) for column in listed.columns if column not in filling)
    parts = [fills, carried and f"only carried along: {carried}", listed.remark]
    if not listed.has_header:
        parts.append(f"the list has no header, so {clean(next(listed.rows())[0])!r} is looked up too")
    return "; ".join(filter(None, parts))
