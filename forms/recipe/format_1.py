"""Format 1 of a recipe, whose [records] was the wrapper itself. Stores keep what was asked of a crawl in it too."""

import json
from collections.abc import Mapping
from typing import Any

from .settings import Mismatch

AUTO = "auto"  # stood for no pager
_SHARED = ("form", "pager", "cap", "encoding", "inputs")


def as_format_2(data: Mapping[str, Any]) -> dict[str, Any]:
    """Format 1 did not have to state its version."""
    records = data.get("records")
    is_first = data.get("version", 1 if isinstance(records, dict) and "patterns" in records else 2) == 1
    converted = {name: value for name, value in data.items() if (name, value) != ("pager", AUTO)}
    if is_first and isinstance(records, dict):
        if "columns" in records or "selector" in records:
            raise Mismatch("[records] is written in format 2, so the recipe has to say version = 2")
        converted["learned"] = {"records": converted.pop("records")}
    return converted


def as_format_1(data: Mapping[str, Any]) -> dict[str, Any] | None:
    """None for a recipe that says more than format 1 could."""
    notes, roles = data.get("learned", {}), data.get("inputs", {}).values()
    has_more = data.keys() - {"version", "learned", *_SHARED} or notes.keys() - {"records"}
    if has_more or not all(isinstance(role, str) for role in roles):
        return None
    stated = {**data, "pager": data.get("pager", AUTO)}
    first = {"version": 1} | {name: stated[name] for name in _SHARED if name in stated}
    return first | {name: json.loads(note) for name, note in notes.items()}
