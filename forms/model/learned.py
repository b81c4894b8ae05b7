"""What the store keeps of a crawl's knowledge. These are JSON as they stand, and an older store may lack any key."""

from typing import Any, TypedDict


class Learned(TypedDict, total=False):
    form: dict[str, Any]  # the address and index of one that did better than the likeliest
    records: dict[str, Any]  # the wrapper
    learning: bool  # it may still change
    linkage: dict[str, Any]
    pager: str  # a selector
    details: dict[str, Any]  # the wrapper of the records' own pages
    details_in_browser: bool
    echoes: list[str]  # columns that change with the query


class Plan(TypedDict, total=False):
    cap: int | None
    rows_per_page: int
    stated_total: int | None
    boxes: dict[str, dict[str, Any]]
    templates: list[dict[str, Any]]
    slices: list[dict[str, Any]]
    lvs: list[dict[str, Any]]
