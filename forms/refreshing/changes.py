"""What counts as a change: a value that belongs to the record, and not to the query, the visit or the clock."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Self

from ...lvs.terms import terms
from ..extraction.markup.links import canonical
from ..extraction.texts.elision import are_one_text
from ..extraction.texts.kinds import is_excerpt, is_relative_time
from ..extraction.wrapper import Wrapper
from ..html.text import fold
from ..model import Learned, Outcome
from ..model.children import CHILD_TABLES

Fields = Mapping[str, str]
Revision = tuple[str, Fields, Fields]  # a record's id, and its values as they were and as they are

MANY_WORDS = 8
WITNESSES = 3  # records whose value keeps changing from one query to the next


class Echoes:
    """Finds the columns that depend on the query, beyond those that the wrapper met while it was being learned.

    An edit in the midst of a refresh changes a value once, so only a second change counts.
    """

    def __init__(self, known: Iterable[str]) -> None:
        self.columns = list(known)
        self._latest: dict[str, Fields] = {}
        self._turns: Counter[tuple[str, str]] = Counter()
        self._witnesses: Counter[str] = Counter()

    @classmethod
    def known_to(cls, learned: Learned) -> Self:
        """What a recipe leaves out of the table is no change either."""
        return cls(dict.fromkeys([*learned.get("echoes", ()), *learned.get("hidden", ())]))

    def beside(self, wrapper: Wrapper) -> Wrapper:
        return replace(wrapper, changing=[*wrapper.changing, *self.columns])

    def observe(self, outcome: Outcome, wrapper: Wrapper) -> None:
        """A lone record may be shown on its own page, in other words than in a list."""
        wrapper = self.beside(wrapper)
        for record in {one.id: one for one in outcome.records}.values() if len(outcome.records) > 1 else ():
            before, self._latest[record.id] = self._latest.get(record.id), record.fields
            for name in changed_columns(before, record.fields, wrapper) if before else ():
                self._turns[record.id, name] += 1
                self._witnesses[name] += self._turns[record.id, name] == 2
        self._witnesses.update(dict.fromkeys(_listing_the_query(outcome), WITNESSES))
        self.columns += [
            name for name, count in self._witnesses.items() if count >= WITNESSES and name not in self.columns
        ]


def _listing_the_query(outcome: Outcome) -> list[str]:
    """The columns in which most rows name the words, of a query of many, that they matched. One word may join them."""
    asked = terms(" ".join(outcome.step.query.typed))
    records = outcome.records if len(asked) >= MANY_WORDS and len(outcome.records) > WITNESSES else ()
    values = ((name, terms(text)) for record in records for name, text in record.fields.items())
    counts = Counter(name for name, words in values if len(words & asked) >= 3 and len(words - asked) <= 1)
    # A whole name that was typed comes back the same in every row.
    varied = (name for name in counts if len({record.fields.get(name) for record in records}) > len(records) / 2)
    return [name for name in varied if counts[name] >= 0.8 * len(records)]


def changed_columns(old: Fields, new: Fields, wrapper: Wrapper) -> list[str]:
    """A child table's items are in a column too. A list that never shows a column says nothing of it."""
    compared = [name for name in old if name in new] if any(map(wrapper.is_abridged, (old, new))) else {**old, **new}
    names = (name for name in compared if name not in wrapper.changing and name != CHILD_TABLES)
    return [name for name in names if not _is_same(old.get(name, ""), new.get(name, ""), wrapper)]


def gained_columns(revisions: Iterable[tuple[Fields, Fields]], records_met: int) -> set[str]:
    """Those that most records have gained at one stroke: they were not shown, or not read, before."""
    gains = Counter(name for old, new in revisions for name in new.keys() - old.keys())
    return {name for name, count in gains.items() if count >= max(WITNESSES, records_met / 2)}


def with_unread_tables(revisions: Sequence[Revision], records_met: int) -> list[Revision]:
    """A store without child tables may hold one table of a page that has several. The others are then no news.

    That shows in a column which has grown in most records at once. Its earlier values are taken to have been whole.
    """

    def grown(old: Fields, new: Fields) -> list[str]:
        names = old.keys() & new.keys() if CHILD_TABLES in new.keys() - old.keys() else ()
        return [name for name in names if fold(old[name]) in fold(new[name]) != fold(old[name])]

    counts = Counter(name for _, old, new in revisions for name in grown(old, new))
    usual = {name for name, count in counts.items() if count >= max(WITNESSES, records_met / 2)}
    return [
        (key, {**old, **{name: new[name] for name in usual.intersection(grown(old, new))}}, new)
        for key, old, new in revisions
    ]


def has_changed(old: Fields, new: Fields, wrapper: Wrapper, gained: Collection[str]) -> bool:
    """A gained column is no change, nor is a value that has only moved to one."""
    moved = {new.get(name) for name in gained}
    names = changed_columns(old, new, wrapper)
    return any(name in new or old[name] not in moved if name in old else name not in gained for name in names)


def _is_same(old: str, new: str, wrapper: Wrapper) -> bool:
    if old == new or fold(old) == fold(new):  # where lines break is no change
        return True
    if "\n" in old and old.count("\n") == new.count("\n"):
        return all(_is_same(*lines, wrapper) for lines in zip(old.split("\n"), new.split("\n"), strict=True))
    if old.startswith(("http://", "https://")) and new.startswith(("http://", "https://")):
        return canonical(old, wrapper.passing) == canonical(new, wrapper.passing)
    if old and new and is_excerpt(old + new) and are_one_text(old, new):
        return True
    return (is_relative_time(old) and is_relative_time(new)) or (_is_snippet(old) and _is_snippet(new))


def _is_snippet(text: str) -> bool:
    """A title that is cut short has its ellipsis at the end alone."""
    marks = text.replace("...", "…")
    return marks.startswith("…") or (marks.endswith("…") and "…" in marks.rstrip("…"))


def is_stand_in(old_words: Collection[str], new_words: Collection[str]) -> bool:
    """Whether a page has given way to a short one in other words, as when a site is closed for repairs."""
    return 2 * len(new_words) < len(old_words) and 4 * sum(word in old_words for word in new_words) <= len(new_words)
