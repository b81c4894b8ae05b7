"""A run's budget as the store has it, so that all of the run's processes spend from one."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..fetch.budget import Budget
from ..jobs.job import CrawlJob
from ..store import Store
from ..store.sharing import Counts, add_counts, add_tally


class StoredBudget(Budget):
    def __init__(self, job: CrawlJob, store: Store) -> None:
        super().__init__(job.max_requests, job.max_seconds, job.max_records, job.max_pages)
        self._store, self._is_shared, self._saved = store, job.cluster.is_shared, Counts()
        self._saved_tally = self.tally.copy()

    def _save_counts(self, *, locks: bool = False) -> None:
        counts = self.requests, self.records, self.pages
        unsaved = Counts(*(count - saved for count, saved in zip(counts, self._saved, strict=True)))
        if any(unsaved) or self._is_shared:
            self.requests, self.records, self.pages = self._saved = add_counts(self._store, unsaved, locks=locks)

    def save(self) -> None:
        """Also learns what the others have spent."""
        self._save_counts()
        if unsaved := self.tally - self._saved_tally:
            add_tally(self._store, unsaved)
            self._saved_tally = self.tally.copy()

    def spend(self) -> None:
        with self._exactly(self.max_requests):
            super().spend()

    def take_page(self) -> bool:
        with self._exactly(self.max_pages):
            return super().take_page()

    def add_records(self, new: int) -> None:
        super().add_records(new)
        if self._is_shared and self.max_records:
            self.save()

    @contextmanager
    def _exactly(self, limit: int | None) -> Iterator[None]:
        if not (limit and self._is_shared):
            yield
            return
        self._save_counts()  # a refusal undoes the transaction, and must not undo these counts
        with self._store.transaction():
            self._save_counts(locks=True)
            yield
            self._save_counts()
