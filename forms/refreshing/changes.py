"""What counts as a change: a value that belongs to the record, and not to the query, the visit or the clock."""

from __future__ import annotations

from collections.abc import Mapping

from ..extraction.kinds import is_relative_time
from ..extraction.links import canonical
from ..extraction.wrapper import Wrapper

Fields = Mapping[str, str]


def changed_columns(old: Fields, new: Fields, wrapper: Wrapper) -> list[str]:
    names = (name for name in {**old, **new} if name not in wrapper.changing)
    return [name for name in names if not _is_same(old.get(name, ""), new.get(name, ""), wrapper)]


def _is_same(old: str, new: str, wrapper: Wrapper) -> bool:
    if old == new:
        return True
    if old.startswith(("http://", "https://")) and new.startswith(("http://", "https://")):
        return canonical(old, wrapper.passing) == canonical(new, wrapper.passing)
    return (is_relative_time(old) and is_relative_time(new)) or (_is_snippet(old) and _is_snippet(new))


def _is_snippet(text: str) -> bool:
    """A title that is cut short has its ellipsis at the end alone."""
    marks = text.replace("...", "…")
    return marks.startswith("…") or (marks.endswith("…") and "…" in marks.rstrip("…"))


def is_alike(old: Fields, new: Fields) -> bool:
    """False for a record that is laid out anew, whose values cannot be compared by their columns' names."""
    return 2 * len(old.keys() & new.keys()) >= min(len(old), len(new))
