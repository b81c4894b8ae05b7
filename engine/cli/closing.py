"""A summary in words."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..job import Job


def closing_lines(summary: dict[str, Any], job: Job | None = None) -> list[str]:
    return [f"{name}: {value}" for name, value in summary.items()]


def table_lines(rows: Sequence[dict[str, str]]) -> list[str]:
    return [" | ".join(value for name, value in row.items() if not name.startswith("_")) for row in rows]


def preview_lines(preview: dict[str, Any]) -> list[str]:
    return closing_lines(preview)
