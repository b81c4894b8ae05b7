"""A run's budget as the store has it, so that all of the run's processes spend from one."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..fetch.budget import Budget
from ..jobs.job import CrawlJob
from ..store import Store
from ..store.sharing import Counts, add_counts


class StoredBudget(Budget):
    def __init__(self, job: CrawlJob, store: Store) -> None:
        super().__init__(job.max_requests, job.max_seconds, job.max_records, job.max_pages)
        self._store, self._is_shared, self._saved = store, job.cluster.is_shared, Counts()

    def save(self, *, locks: bool = False) -> None:
        """Also learns what the others have spent."""
        counts = self.requests, self.records, self.pages
        unsaved = Counts(*(count - saved for count, saved in zip(counts, self._saved, strict=True)))
        if any(unsaved) or self._is_shared:
            self.requests, self.records, self.pages = self._saved = add_counts(self._store, unsaved, locks=locks)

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
        self.save()  # a refusal undoes the transaction, and must not undo these counts
        with self._store.transaction():
            self.save(locks=True)
            yield
            self.save()
