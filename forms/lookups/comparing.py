"""Whether an answer shows the value that was asked, and whether two answers are the same list."""

import re
import unicodedata
from collections.abc import Iterable

from ..entering import folded, iso_day
from ..model import Outcome, Record, Verdict
from ..planning.behaviour.caps import is_round
from ..planning.behaviour.quantities import readings_for

LONGEST_DATE = 30  # characters


def shows(record: Record, value: str) -> bool:
    """A link may repeat the query whatever the record is."""
    texts = [text for text in record.fields.values() if not text.startswith(("http://", "https://"))]
    whole = "\n".join(map(_bare, texts))
    if not (day := iso_day(value)):
        return all(_bare(word) in whole for word in value.split())
    dated = (text for text in texts if len(text) <= LONGEST_DATE)
    return any(reading(text) == day.toordinal() for text in dated for reading in readings_for([text], "date"))


def _bare(text: str) -> str:
    """Without accents, spaces and punctuation, which a search may pass over."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFD", folded(text)))


def showing(outcome: Outcome, value: str) -> float:
    """The share of its records that do."""
    return sum(shows(record, value) for record in outcome.records) / (len(outcome.records) or 1)


def is_same_list(one: Outcome, other: Outcome) -> bool:
    """By their first pages, which may differ in size, and in order where the site shuffles."""
    totals = {one.response.total, other.response.total} - {None}
    if len(totals) > 1 or not (one.has_matches and other.has_matches):
        return False
    if Verdict.TOO_MANY in (one.verdict, other.verdict):
        return one.verdict is other.verdict
    short, long = sorted((one, other), key=lambda outcome: len(outcome.records))
    ids, others = ({record.id for record in outcome.records} for outcome in (short, long))
    if ids <= others:
        return short.more or (ids == others and not long.more)
    total = one.response.total
    return bool(total and total == other.response.total and one.more and other.more and not is_round(total))


def shows_whole(record: Record, values: Iterable[str]) -> bool:
    """Each letter for letter but for its case, and not within a longer word or number."""
    text = "\n".join(text for name, text in record.fields.items() if not name.endswith("_url"))
    return all(re.search(rf"(?<![A-Za-z\d]){re.escape(value)}(?![A-Za-z\d])", text, re.IGNORECASE) for value in values)
