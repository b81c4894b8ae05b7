"""Options of a form's menus whose lists, going by the known records, can be read to their end."""

from collections import Counter
from collections.abc import Collection, Iterator

from ...model import Values, with_values
from ..facts import Slice
from ..site_model import SiteModel
from ..splitting.menus import showing_column

ROWS_WANTED = 150  # in which one record in fifty is unlikely to be missed
MOST_LISTS, MOST_PAGES = 5, 15
ROOM = 0.8  # of what a list can safely hold
ROWS_COUNTED = 3000


def lists_under_cap(model: SiteModel, whole: Slice, used: Collection[str]) -> Iterator[tuple[Values, int]]:
    """The longest first, each with its number of known records. `used` are the inputs that gathered those."""
    wanted = min(ROWS_WANTED, MOST_PAGES * model.page_rows)
    longest = min(ROOM * (model.caps.safe_size or model.page_rows), wanted)
    fitting = ([one for one in counted if one[1] <= longest] for counted in _ever_narrower(model, whole, used))
    for filters, count in next(filter(None, fitting), [])[:MOST_LISTS]:
        if wanted > 0:
            yield filters, count
        wanted -= count


def _ever_narrower(model: SiteModel, whole: Slice, used: Collection[str]) -> Iterator[list[tuple[Values, int]]]:
    """By one menu that a column shows, then by two, and so on."""
    rows = model.ledger.sample(whole.ids, ROWS_COUNTED)
    scale = len(whole.ids) / max(len(rows), 1)
    placed: list[tuple[Values, dict[str, str]]] = [(whole.filters, row) for row in rows]
    for name in (name for name in model.menus if name not in used and name not in model.modes):
        options = model.options(whole, model.menus[name])
        if rows and model.templates.may_extend(whole, name) and (shown := showing_column(options, rows[:200])):
            values = {text.casefold(): one.value for one in options for text in (one.value, one.label)}
            chosen = ((filters, row, values.get(row.get(shown[0], "").casefold())) for filters, row in placed)
            placed = [((*filters, (name, value)), row) for filters, row, value in chosen if value is not None]
            counts = Counter(filters for filters, _ in placed).most_common()
            yield [(with_values(filters, {}), round(count * scale)) for filters, count in counts]
