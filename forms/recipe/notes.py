"""The [learned] part of a saved recipe: formdiver's notes to itself, each a line of JSON that nobody need read."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..extraction.details.reader import DetailReader
from ..extraction.wrapper import Wrapper
from .expressions import path_of
from .requests import SavedRequest
from .settings import Mismatch, Settings, without_blanks

_DAMAGED = "delete that line, and it is learned again"


@dataclass(frozen=True)
class Notes:
    wrapper: Wrapper | None = None
    details: Mapping[str, Any] | None = None  # the "reader" of the records' own pages, and whether "in_browser"
    request: Mapping[str, Any] | None = None  # the one that the page's script makes

    @classmethod
    def read(cls, recipe: Settings) -> Notes:
        section = recipe.section("learned", ("records", "details", "request"))
        notes: dict[str, Any] = {}
        for name, read in (("records", _wrapper), ("details", _details), ("request", _request)):
            try:
                note = section.data.get(name)
                notes[name] = None if note is None else read(json.loads(note) if isinstance(note, str) else note)
            except (ValueError, RecursionError) as fault:
                is_ours = isinstance(note, str)  # or else it was converted from format 1
                raise Mismatch(f"learned.{name}: {fault}; {_DAMAGED}" if is_ours else str(fault)) from None
        return cls(notes["records"], notes["details"], notes["request"])

    def to_data(self) -> dict[str, Any]:
        notes = {"records": self.wrapper and self.wrapper.to_data(), "details": self.details, "request": self.request}
        return {name: json.dumps(note, ensure_ascii=False) for name, note in without_blanks(notes).items()}


def _wrapper(data: Any) -> Wrapper:
    wrapper = Wrapper.from_data(data)
    for locator in (pattern.locator for pattern in wrapper.patterns):
        for selector in filter(None, (locator.selector, locator.headings, locator.sections)):
            path_of(selector)
    if any(segment.count("*") > 1 for segment in wrapper.link_shape.split("/")):
        raise ValueError(f"the link_shape {wrapper.link_shape!r} may have one * between two slashes")
    return wrapper


def _details(data: Any) -> Any:
    DetailReader.from_data(Settings(data, "it").data.get("reader", ""))
    return data


def _request(data: Any) -> Any:
    SavedRequest(data)
    return data
