"""A harvest at rest: its verdict, its table, its changes, and its files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from aiohttp import web

from ...api import Crawl
from ...base.table import SITE_COLUMN, Table
from ...jobs.resuming import is_resumable, needs_its_command
from ...report.page import title_of, told_gaps
from ...report.records import shown_columns
from ...report.sites import looked_up_by
from ...results.browsing import TableCopy
from ...results.changes import changes_table
from ...results.command import command_of
from ...results.discovered import table_of
from ...results.explaining.assessment import assess
from ...results.explaining.request import asked_words
from ...results.exporting import usual_table
from ...results.summary import summarise
from ...store import Store
from ...store.glimpses import edition
from ...store.lookup_table import INPUT
from ...store.revisits import Refreshes
from ..call import Call, attachment
from ..guard import POLICY
from ..obstacles import hindrance_in

# The report has a strict policy of its own. This keeps it apart from our pages as well.
_APART = "sandbox allow-scripts allow-popups allow-popups-to-escape-sandbox allow-modals; frame-ancestors 'none'"


def show(call: Call) -> web.Response:
    order, language = call.shelf.order, call.language
    with Store(call.shelf.db) as store:
        summary, searches, runs = summarise(store), store.searches(), store.runs()
        trouble = summary["reason"] if summary["status"] == "blocked" else order.failure
        is_refreshing = bool(runs) and "refresh" in runs[-1].settings
        return call.page(
            "using.html",
            order=order,
            summary=summary,
            title=title_of(searches, summary, language),
            url=searches[0].url if len(searches) == 1 else "",
            assessment=assess(summary, language),
            asked=asked_words(summary, language, looked_up_by(searches)),
            period=runs and language.period(runs[0].started_at, runs[-1].ended_at or runs[-1].started_at),
            refreshed_at=next((one.started_at for one in reversed(Refreshes(store).all())), None),
            hindrance=trouble and hindrance_in(trouble),
            gaps=told_gaps(searches, language),
            command=command_of(store, call.shelf.name),
            is_private=(is_private := needs_its_command(store)),
            can_resume=not is_private and (bool(order.url) or is_refreshing or is_resumable(store)),
            is_refreshing=is_refreshing,
            has_files=call.shelf.attachments.exists(),
        )


def rows(call: Call) -> web.Response:
    of_changes = call.text("view") == "changes"
    with call.turn("table"), Store(call.shelf.db) as store:
        path = call.shelf.note("changes.sqlite" if of_changes else "table.sqlite")
        copy = TableCopy(path, edition(store), lambda: _table(store, of_changes))
        found = copy.page(call.number("page", 1), call.text("q"), call.text("sort"), is_descending="down" in call.given)
    return call.page("rows.html", found=found, headings=dict(_headings(call, found.columns)), of_changes=of_changes)


@contextmanager
def _table(store: Store, of_changes: bool) -> Iterator[Table]:
    name = usual_table(store)
    chosen = table_of(store, name) if name == "pages" else store.table()
    with changes_table(store, name, None, None) if of_changes else chosen as table:
        yield table


def _headings(call: Call, columns: list[str]) -> Iterator[tuple[str, str]]:
    """What is said of a row comes before the site's values."""
    say, shown = call.say, shown_columns(columns)
    entries = [name for name in shown if name.startswith(INPUT) and "_match" in columns]
    yield from ((name, say("Change")) for name in columns if name == "_change")
    yield from ((name, say("{column} (your list)", column=name.removeprefix(INPUT))) for name in entries)
    yield from ((name, say("The site’s answer")) for name in columns if name == "_match")
    yield from ((name, say("Files") if name == "_files" else name) for name in shown if name not in entries)
    yield from ((name, say("Site")) for name in columns if name == SITE_COLUMN)


def report(call: Call) -> web.Response:
    with _scratch(call, "report.html") as path:
        Crawl(call.shelf.db).report(path, lang=call.language.code)
        content = path.read_bytes()
    if "save" in call.given:
        return attachment(content, f"{call.shelf.db.stem}-report.html")
    return web.Response(body=content, content_type="text/html", charset="utf-8", headers={POLICY: _APART})


def download(call: Call) -> web.Response:
    of_changes = call.text("view") == "changes"
    with _scratch(call, f"table.{call.names['format']}") as path:
        Crawl(call.shelf.db, lambda _: None).export(path, changes=of_changes)
        return attachment(path.read_bytes(), f"{call.shelf.db.stem}{'-changes' * of_changes}{path.suffix}")


@contextmanager
def _scratch(call: Call, name: str) -> Iterator[Path]:
    with TemporaryDirectory(dir=call.shelf.note("")) as folder:
        yield Path(folder, name)
