"""Pages for the extractor. A list of one does not show where a record begins, so a longer one is sought."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from ...lvs.terms import common_terms, is_cjk
from ..model.purposes import NONSENSE
from .columns import free_inputs
from .comparing import is_same_list
from .habits import Habits, nonsense
from .ruling import Errand, RowValues

ENOUGH_ROWS = 4
MOST_TRIES = 6


def seek_long_list(habits: Habits, samples: Sequence[RowValues]) -> Errand[None]:
    """The page for nonsense comes too, so that nothing on it is taken for a record."""
    entries = habits.likeliest(samples[0]) if samples else {}
    box = next((name for name in entries if habits.input(name).type in ("text", "search")), None)
    blank = yield from habits.control({})
    is_long = len(blank.records) >= ENOUGH_ROWS
    if box:
        decoy = yield from habits.control(entries | {box: nonsense(habits.input(box), entries[box], 0)}, NONSENSE)
        is_long &= not is_same_list(blank, decoy)  # it may be a part of the page's frame
    typed = [values[box] for values in samples if box in values]
    for wider in islice(_wider_queries(habits, box, typed), MOST_TRIES) if not is_long else ():
        if len((found := (yield from habits.control(wider))).records) >= ENOUGH_ROWS and not is_same_list(found, blank):
            break
    habits.has_sought_list = True


def _wider_queries(habits: Habits, box: str | None, typed: Sequence[str]) -> Iterator[RowValues]:
    word = common_terms(habits.priors.page_text)[0]
    pieces = [{box: piece} for piece in (*common_pieces(typed), word)] if box else []
    inputs = [item for item in free_inputs(habits.form, [box or ""]) if item.type != "checkbox"]
    menus = [{item.name: item.options[-1].value} for item in inputs if item.is_menu and item.options]
    boxes = [
        {item.name: word if is_cjk(word) else "an"} for item in inputs if not item.is_menu and item.holds == "text"
    ]
    for turn in range(MOST_TRIES):
        yield from (kind[turn] for kind in (pieces, menus, boxes) if turn < len(kind))


def common_pieces(typed: Sequence[str]) -> list[str]:
    """The commonest beginning and the commonest word of the user's values, and then a shorter beginning."""
    short = 1 if is_cjk("".join(typed)) else 2
    kinds = (
        (value[: short + 1] for value in typed),
        (word for value in typed for word in value.split() if len(word) > short and word != value),
        (value[:short] for value in typed),
    )
    commonest = (piece.strip() for kind in kinds for piece, _ in Counter(kind).most_common(1))
    return [piece for piece in dict.fromkeys(commonest) if piece not in typed]
