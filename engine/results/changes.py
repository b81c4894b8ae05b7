"""The table of `export --changes`: one row for each record that differs from what it was."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import chain

from ...forms.extraction.wrapper import Wrapper
from ...forms.refreshing.changes import Echoes, changed_columns
from ..base.errors import UsageError
from ..base.table import OLD, SITE_COLUMN, Row, Table
from ..store import Store
from ..store.lookup_changes import row_spans
from ..store.revisits import Refreshes
from ..store.store import SearchFacts
from ..store.versions import ChangeSpan, spans

PAGE_COLUMNS = ["url", "title", "text"]

Differences = Iterator[tuple[Row, ChangeSpan]]


@contextmanager
def changes_table(
    store: Store, name: str, since: str | int | None, site: str | None, with_undone: bool = False
) -> Iterator[Table]:
    if name not in ("records", "pages"):
        raise UsageError(f"only the records and the pages have changes, and not {name!r}")
    if not (refreshes := Refreshes(store).all()):
        raise UsageError(f"{store.place} has not been refreshed, so it has no changes; run formdiver refresh first")
    start = _start(since, refreshes[-1].number)
    searches = store.searches(site)
    wrappers = {
        one.id: Echoes.known_to(one.learned).beside(Wrapper.from_data(one.learned.get("records", {})))
        for one in searches
    }
    hidden = {one.id: one.learned.get("hidden", ()) for one in searches}
    urls = {one.id: one.url for one in searches} if len(searches) > 1 and name == "records" else {}
    with store.table(site) as table:
        columns = PAGE_COLUMNS if name == "pages" else [column for column in table.columns if column[0] != "_"]
    with store.reading():

        def differences(start: tuple[int, str]) -> Differences:
            found = _spans(store, searches, start, name == "pages", site)
            return ((own, span) for own, span in found if _row(span, wrappers.get(span.search_id, Wrapper())))

        def rows() -> Iterator[dict[str, str]]:
            later = ((number, "") for number in range(start[0] + 1, refreshes[-1].number) if with_undone)
            for own, span in _with_undone(differences(start), map(differences, later)):
                if row := _row(span, wrappers.get(span.search_id, Wrapper())):
                    row = {name: text for name, text in row.items() if name not in hidden.get(span.search_id, ())}
                    yield row | own | ({SITE_COLUMN: urls[span.search_id]} if urls else {})

        inputs = len(searches[0].learned.get("lookup", {}).get("columns", ())) if searches else 0
        olds = [OLD + column for column in columns[inputs:]]
        telling = ["_change", *columns, "_changed_columns", *olds]
        further = ["_changed_at", "_id", *[SITE_COLUMN] * bool(urls)]
        yield Table([*telling, *further], rows, whole=table if name == "records" else None)


def _with_undone(net: Differences, later: Iterable[Differences]) -> Differences:
    """A record that differs only from what it was at a later start has changed, and changed back."""
    told = set()
    for is_undone, differences in enumerate(chain([net], later)):
        for own, span in [one for one in differences if _mark(*one) not in told] if is_undone else differences:
            told.add(_mark(own, span))
            yield from [(own, span._replace(old=span.new, new=span.old))] * bool(is_undone)
            yield own, span


def _mark(own: Row, span: ChangeSpan) -> object:
    return span.search_id, span.key, tuple(own.items())


def _spans(
    store: Store, searches: Sequence[SearchFacts], start: tuple[int, str], of_pages: bool, site: str | None
) -> Differences:
    """Each with the user's own cells, where it is of a look-up's row."""
    if searches and "lookup" in searches[0].learned:
        return row_spans(store.database, searches[0].id, *start)
    found = spans(store.database, *start, of_pages=of_pages, search_id=searches[0].id if site else None)
    return (({}, span) for span in found)


def _start(since: str | int | None, latest: int) -> tuple[int, str]:
    """The refresh after which changes count, and the time from which they do."""
    text = str(latest - 1 if since is None else since)
    if text.isdecimal() and len(text) < 8:
        if int(text) > latest:
            raise UsageError(f"there is no refresh {text}; the latest is {latest}, and 0 stands for the crawl")
        return int(text), ""
    try:
        moment = datetime.fromisoformat(text)
        moment = moment.astimezone(UTC) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        raise UsageError(f"--since takes a refresh's number or a date such as 2025-03-01, not {text!r}") from None
    return 0, f"{moment.replace(tzinfo=None).isoformat(timespec='seconds')}Z"


def _row(span: ChangeSpan, wrapper: Wrapper) -> dict[str, str] | None:
    """None for a record that has come and gone, or changed and changed back."""
    old, new = span.old, span.new
    if old and new:
        if not (names := changed_columns(old, new, wrapper)):
            return None
        row = {"_change": "changed", **new, "_changed_columns": " | ".join(names)}
        row |= {OLD + name: old[name] for name in names if name in old}
    elif values := new or old:
        row = {"_change": "added" if new else "removed", **values}
    else:
        return None
    return {name: value for name, value in row.items() if value} | {"_changed_at": span.at, "_id": span.key}
