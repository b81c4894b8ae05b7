"""What the stored pages cost, summed by the database over those that are alike."""

from typing import NamedTuple

from sqlalchemy import case, func, select
from sqlmodel import col

from .store import Store
from .tables import PageRow, RecordRow, RunRow

_SIGHTING = 17  # characters: an id and a space


class PageCosts(NamedTuple):
    run: int
    search: int
    is_revisit: bool
    verdict: str
    purpose: str
    is_guess: bool
    is_repeat: bool
    has_rows: bool
    has_new: bool
    requests: int
    most_rows: int  # on one page, without those that it shows again from the pages before it


def page_costs(store: Store) -> list[PageCosts]:
    step, new = col(PageRow.step), col(PageRow.new)
    rows = (func.length(col(PageRow.sightings)) + 1) // _SIGHTING
    pages = select(
        col(PageRow.run_id),
        col(PageRow.search_id),
        col(PageRow.refresh) > 0,
        col(PageRow.verdict),
        step["purpose"].as_string(),
        step["guess"].as_boolean(),
        step["attempt"].as_integer() > 0,
        rows > 0,
        new > 0,
        col(PageRow.requests),
        case((col(PageRow.reply)["cumulative"].as_boolean(), new), else_=rows),
    ).subquery()
    *kind, requests, own_rows = pages.c
    with store.reading() as connection:
        sums = connection.execute(select(*kind, func.sum(requests), func.max(own_rows)).group_by(*kind))
        return [PageCosts._make([*kind, int(requests), int(rows)]) for *kind, requests, rows in sums]


def count_own_pages(store: Store) -> int:
    read = select(func.count()).where(col(RecordRow.details).is_not(None), col(RecordRow.url).is_not(None))
    with store.reading() as connection:
        return connection.scalar(read) or 0


def count_links(store: Store) -> int:
    with store.reading() as connection:
        return int(connection.scalar(select(func.sum(col(RunRow.pages)))) or 0)
