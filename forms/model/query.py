"""What is asked of a form, apart from how it is sent."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

from .messages import Request

Values = tuple[tuple[str, str], ...]  # (input name, value), sorted by name
UNCHECKED = ""  # the value that clears a checkbox
EVERY_BOX = "(every box)"  # the value that ticks a whole group
ALL_BUT = "(all but) "  # before a box's value: ticks the rest of its group
BUTTON = "(button)"  # the name of the choice between a form's search buttons
# Entries of the view that are not sent.
ENCODING = "(encoding)"
LINK = "(link)"  # the address to ask in place of the form's
VALUES_OF = "(values of)"  # a facet: the page is asked for the rest of its list, and not for records
_UNSENT = (ENCODING, LINK, VALUES_OF)
SIDELINE = "?"  # opens the name of a list that is known only by the parameters of its link
_FACET, _TRIAL = " (facet)", " (trial)"


def facet_name(title: str) -> str:
    """For a filter that only result pages offer. Its values are the labels that they show."""
    return title + _FACET


def is_facet(name: str) -> bool:
    return name.endswith(_FACET)


def trial_name(group: str) -> str:
    """For a filter that sets a whole group of checkboxes, and so may show more than the query without it."""
    return group + _TRIAL


def with_values(values: Values, changes: Mapping[str, str]) -> Values:
    return tuple(sorted({**dict(values), **changes}.items()))


@dataclass(frozen=True, slots=True)
class Query:
    """Inputs that are not named keep their widest setting."""

    filters: Values = ()  # decide which records match
    # The same for many queries: page size, order, values that the user holds, a wildcard in a box that must be filled.
    # May name a URL parameter that is not an input.
    view: Values = ()

    @property
    def typed(self) -> list[str]:
        return [value for _, value in self.filters if value]

    @property
    def values(self) -> dict[str, str]:
        return {name: value for name, value in self.view + self.filters if name not in _UNSENT}

    @property
    def facets(self) -> Values:
        return tuple(pair for pair in self.filters if is_facet(pair[0]))

    @property
    def form_filters(self) -> Values:
        return tuple(pair for pair in self.filters if not is_facet(pair[0]))

    @property
    def link(self) -> str | None:
        """The form's values are added to it. Facets that have none are pressed in a browser."""
        return dict(self.view).get(LINK)

    @property
    def lists_values(self) -> str | None:
        return dict(self.view).get(VALUES_OF)

    @property
    def is_pressed(self) -> bool:
        return bool(self.facets or self.lists_values) and not self.link

    def listing_values(self, facet: str, link: str) -> Query:
        return Query(self.filters, with_values(self.view, {VALUES_OF: facet} | ({LINK: link} if link else {})))

    @property
    def encoding(self) -> str | None:
        """Set where the site reads its input in another encoding than its form says."""
        return dict(self.view).get(ENCODING)

    def __str__(self) -> str:
        return describe(tuple(self.values.items()))


def describe(values: Values) -> str:
    return ", ".join(f"{name}={value}" for name, value in values) or "(empty query)"


def in_part(tag: str, query: str) -> str:
    """A query's name among those of a scope's other parts."""
    return f"{tag}: {query}" if tag else query


@dataclass(frozen=True, slots=True)
class Step:
    """One page of one query: the unit that is planned, fetched, stored and replayed."""

    query: Query
    page: int = 1
    purpose: str = ""  # the tactic that asked for it
    attempt: int = 0  # above 0 when an earlier answer was not believed
    via: Request | None = None  # how the page before said to get here
    is_guess: bool = False  # no claim of completeness rests on it
    tab: str = ""  # the name of the list to read, once the query's first one has ended; `page` counts on through them
    pages_before: int = 0  # those of the query's earlier lists
    part: str = ""  # the tag of the scope's part that it was asked for
    held: tuple[str, ...] = ()  # the filters that are that part's own, and for its planner belong to the view

    @property
    def number(self) -> int:
        """The page as its own list's pager counts it."""
        return self.page - self.pages_before

    @property
    def is_on_sideline(self) -> bool:
        return self.tab.startswith(SIDELINE)

    def __str__(self) -> str:
        return f"{self.query}, page {self.page}"

    def for_site(self, part: str, names: Collection[str]) -> Step:
        """With the part's values among its filters, where all that sends a query or reads its answer looks for them."""
        held = {name: value for name, value in self.query.view if name in names}
        view = tuple(pair for pair in self.query.view if pair[0] not in held)
        return replace(self, query=Query(with_values(self.query.filters, held), view), part=part, held=tuple(held))

    def for_planner(self) -> Step:
        held = {name: value for name, value in self.query.filters if name in self.held}
        filters = tuple(pair for pair in self.query.filters if pair[0] not in held)
        return replace(self, query=Query(filters, with_values(self.query.view, held)), held=()) if held else self

    def to_data(self) -> dict[str, Any]:
        tab = {"tab": self.tab, "pages_before": self.pages_before} if self.tab else {}
        return {
            "filters": dict(self.query.filters),
            "view": dict(self.query.view),
            "page": self.page,
            "purpose": self.purpose,
            "attempt": self.attempt,
            "guess": self.is_guess,
            **tab,
        } | ({"part": self.part, "held": self.held} if self.part or self.held else {})

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Step:
        query = Query(with_values((), data["filters"]), with_values((), data["view"]))
        held = tuple(data.get("held", ()))
        rare = {name: data[name] for name in ("tab", "pages_before", "part") if name in data}
        return cls(query, data["page"], data["purpose"], data["attempt"], is_guess=data["guess"], held=held, **rare)
