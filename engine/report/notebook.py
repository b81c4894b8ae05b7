"""A store as a notebook shows it: the verdict and the first rows."""

from itertools import islice

from ..results.explaining.assessment import assess
from ..results.explaining.request import asked_words
from ..results.summary import summarise
from ..store import Store
from .facts import language_for
from .page import title_of
from .records import shown_columns
from .rendering import render
from .sites import looked_up_by

FIRST_ROWS, FIRST_COLUMNS = 5, 20


def notebook_view(store: Store) -> str:
    summary, searches = summarise(store), store.searches()
    with store.table() as table:
        columns, rows = shown_columns(table.columns), list(islice(table.rows(), FIRST_ROWS))
    language = language_for(store, searches)
    return render(
        "notebook.html",
        language,
        title=title_of(searches, summary, language),
        asked=asked_words(summary, language, looked_up_by(searches)),
        assessment=assess(summary, language),
        columns=columns[:FIRST_COLUMNS],
        has_more_columns=len(columns) > FIRST_COLUMNS,
        rows=rows,
    )
