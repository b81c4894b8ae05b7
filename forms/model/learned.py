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
    hidden: list[str]  # fields that records keep for the planner, and that a recipe leaves out of the table
    types: dict[str, str]  # of the columns whose type a recipe states
    taught: dict[str, Any]  # the recipe that was made from the user's examples
    drafts: dict[str, Any]  # selectors that have given what was learned on every page
    request: dict[str, Any]  # the one that the page's script makes, without its tokens
    lookup: dict[str, Any]  # a look-up's columns, and what it has found of the site's ways
    echoes: list[str]  # columns that change with the query
    scopes: list[dict[str, list[str]]]  # all that runs have asked for, in order
    bases: dict[str, int]  # by a part's tag: the latest refresh that planned it afresh


class Plan(TypedDict, total=False):
    cap: int | None
    rows_per_page: int
    stated_total: int | None
    boxes: dict[str, dict[str, Any]]
    templates: list[dict[str, Any]]
    slices: list[dict[str, Any]]
    lvs: list[dict[str, Any]]
