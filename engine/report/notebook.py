"""A store as a notebook shows it: the verdict and the first rows."""

from ..results.explaining.assessment import assess
from ..results.explaining.request import asked_words
from ..results.summary import summarise
from ..store import Store
from .facts import language_for
from .page import title_of
from .records import first_rows
from .rendering import render
from .sites import ALONE, looked_up_by

FIRST_ROWS, FIRST_COLUMNS = 5, 20


def notebook_view(store: Store) -> str:
    summary, searches = summarise(store), store.searches()
    language = language_for(store, searches)
    columns, rows = first_rows(store, FIRST_ROWS, ALONE.row_bytes, language)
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
