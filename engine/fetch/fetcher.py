"""The contract between the controller and whatever gets its pages."""

from __future__ import annotations

from typing import Protocol

from ...forms.model.form import Form
from ...forms.model.messages import Page
from ...forms.model.query import Step


class Fetcher(Protocol):
    """Any method may raise FetchFailed, Blocked or BudgetSpent. An HTTP error status is a page, not an exception."""

    @property
    def serial(self) -> bool:
        """Whether steps must be fetched one at a time, because they share a session or a browser page."""

    async def open(self, url: str) -> Page:
        """A page that may hold a search form."""

    async def fetch(self, form: Form, step: Step) -> Page:
        """Any page of any query, in any order: the fetcher repeats the search where it has to."""

    async def renew(self) -> None:
        """Forgets the session, so that the next step starts from a fresh form."""

    async def close(self) -> None: ...
