"""A look-up's turn in a refresh. Each of its queries is a subject, and those that are due go back in its queue."""

from dataclasses import asdict, replace

from ...forms.extraction.identity.likeness import may_be_reworded
from ...forms.model import Outcome, Record
from ...forms.reading import reader_for
from ...forms.recipe import Mismatch
from ...forms.refreshing.changes import changed_columns
from ...forms.refreshing.policies import Subject
from ...forms.refreshing.removals import Result
from ..base.clock import now, unix_time
from ..base.errors import FormdiverError
from ..lookups.asking import OpenLookup, asking
from ..runs.run import Run
from ..store import SearchStore
from ..store.lookup_changes import LatestAnswer, LookupRevisions
from ..store.lookups import Lookups
from ..store.revisits import Revisit
from ..store.store import SearchFacts
from ..store.versions import Fields
from .own_pages import read_own_pages
from .schedule import Schedule
from .writer import ChangeWriter


class AnswerWriter(ChangeWriter):
    def compare(self, old: Fields, record: Record, page: Outcome) -> bool | None:
        """A lone match may be shown only on its own page, time after time, and is then compared as that shows it."""
        if (is_change := super().compare(old, record, page)) is not None:
            return is_change
        changed = changed_columns(old, record.fields, self.echoes.beside(self._extractor.wrapper))
        if LookupRevisions(self).first_address(record.id) == page.url:
            return bool(changed)
        return (
            any(
                not may_be_reworded(old[name], record.fields[name])
                for name in changed
                if name in old and name in record.fields
            )
            or None
        )


async def refresh_lookup(run: Run, site: SearchFacts, schedule: Schedule, everything: bool) -> None:
    number, has_details = schedule.refresh.number, "details" in site.learned
    job = replace(run.job.as_asked(site.asked), details=has_details or run.job.details)
    # Until a row has found something, the first records may be yet to come, and with them the wrapper.
    has_matches = Lookups(SearchStore(run.store, site.id)).matched
    reader = reader_for(job.recipe, site.learned | {"learning": False} if has_matches else site.learned)
    writer = AnswerWriter(run.store, site.id, number, reader.extractor)
    lookups, revisions, is_first = Lookups(writer), LookupRevisions(writer), not schedule.rows
    if not lookups.has_queries():
        raise FormdiverError(f"the list in {run.store.place} has not been looked up; run its command again")
    schedule.know(_subject(answer, schedule) for answer in revisions.answers())
    has_work = is_first or run.job.details or schedule.has_work(run.budget, everything)
    if not (has_work or (has_details and schedule.has_ended)):
        return
    due = schedule.due(run.budget, everything)
    lookups.requeue(map(int, set(due).difference(schedule.begun.due if schedule.begun else ())), afresh=True)
    schedule.turns.begin(number, schedule.rows, due)
    try:
        async with asking(run, job, writer, reader) as asked:
            await asked.ask_rows()
            _conclude(asked, writer, schedule, set(due))
            if asked.queries.harvest.records:
                await read_own_pages(asked.reporter, asked.queries.fetcher, writer)
    except Mismatch as error:
        raise FormdiverError(f"{site.url} has changed since the look-up: {error}") from None


def _subject(answer: LatestAnswer, schedule: Schedule) -> Subject:
    """One that has no answer is due at once."""
    is_answered = answer.at and answer.result in ("found", "none")
    at = unix_time(answer.at or "") if is_answered else unix_time(now()) - 10 * schedule.refresh.interval
    return Subject(answer.name, answer.pages, answer.inputs, 1 + (answer.result == "found"), at)


def _conclude(asked: OpenLookup, writer: ChangeWriter, schedule: Schedule, due: set[str]) -> None:
    revisions, number, has_key = LookupRevisions(writer), writer.refresh, bool(asked.queries.harvest.job.recipe.key)
    revisions.rename(writer.reconcile(revisions.leaving(), asked.lookups.matched, has_key=has_key))
    answers = (answer for answer in revisions.answers() if answer.name in due)
    revisits = [Revisit(number, one.name, one.at or now(), _result(one), bool(one.has_changed)) for one in answers]
    removed, coverage = revisions.leaving(), asked.planner.coverage()
    with asked.reporter.run.store.transaction() as connection:
        writer.conclude(removed, coverage)
        schedule.turns.add(connection, revisits)
        schedule.turns.amend(connection, number, coverage=asdict(coverage))


def _result(answer: LatestAnswer) -> Result:
    return Result.FAILED if answer.result == "failed" else Result.PARTIAL if answer.is_cut else Result.WHOLE
