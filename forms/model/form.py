"""A form as a person understands it: what it is for and what each input asks."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from ..html.controls import Control, HtmlForm, Option
from .query import Values


class Role(StrEnum):
    """What an input's markup and wording suggest. Probes may still find that a filter only rearranges."""

    FILTER = "filter"
    SORT = "sort"  # order, direction or grouping
    PAGE_SIZE = "page-size"
    FIXED = "fixed"  # left as it is: columns to show, output format, offset, match mode, a trap for robots


@dataclass(frozen=True)
class Input:
    """The controls that share a name and that a person can set, if only by way of something else."""

    name: str
    type: str  # an <input> type, "select" or "textarea"
    label: str
    role: Role = Role.FILTER
    # The choices of a select, radio or checkbox group, without the one that means "any"; for a box, its datalist.
    # A lone checkbox has two: its own value and UNCHECKED.
    options: tuple[Option, ...] = ()
    default: tuple[str, ...] = ()  # what it sends when left alone
    # What it sends when it restricts nothing: ("",) for a cleared box, the "any" option of a menu, every box or
    # none of a checkbox group. None where no such setting is known, as for a menu without an "any" option.
    widest: tuple[str, ...] | None = None
    is_prompted: bool = False  # a menu whose widest setting does not say "all": the site may choose for us
    is_multiple: bool = False  # checkboxes, or a list in which several options may be chosen
    required: bool = False
    holds: str = "text"  # for a box: "text", "number" or "date", going by its type, wording and hints
    is_reach: bool = False  # it comes filled with how far a search goes: "the last [30] days", "within [10] miles"
    date_format: str = ""  # as strftime takes it, where the user has said
    placeholder: str = ""
    min: str = ""
    max: str = ""
    step: str = ""
    min_length: int = 0
    max_length: int | None = None
    reloads: bool = False  # changing it sends the form, usually to fill another menu

    @property
    def is_menu(self) -> bool:
        return self.type in ("select", "radio", "checkbox") or (self.type == "hidden" and bool(self.options))

    @cached_property
    def labels(self) -> dict[str, str]:
        """Of the options, by value."""
        return {one.value: one.label for one in reversed(self.options)}

    @cached_property
    def values_shown_as(self) -> dict[str, str]:
        """The options' values, by the casefolded texts that may stand for them in a row."""
        return {text.casefold(): one.value for one in self.options for text in (one.value, one.label) if one.value}


@dataclass(frozen=True)
class Range:
    """Inputs that bound one quantity. One end may be missing, as for a lone "since", or one box may hold both."""

    low: str | None
    high: str | None
    label: str
    holds: str  # "number", "year" or "date"
    parts: tuple[Values, ...] = ()  # of each date that is split up: (unit, input name). An end goes by its year's name.

    @property
    def names(self) -> tuple[str, ...]:
        every = (self.low, *(name for end in self.parts for _, name in end), self.high)
        return tuple(dict.fromkeys(filter(None, every)))


@dataclass(frozen=True)
class Preset:
    """A period, or other bounds, with which the form comes filled."""

    served: Values
    widenings: tuple[Values, ...]  # the farthest values in the same format: for both ends, then for the first alone


@dataclass(frozen=True, eq=False)
class Form:
    html: HtmlForm
    kind: str  # "search", "login", "registration", "subscription", "order", "contact", "edit" or "other"
    searchable: bool  # safe to submit, and a search
    inputs: tuple[Input, ...]
    ranges: tuple[Range, ...] = ()
    button: Control | None = None  # the one that searches
    promise: float = 0.0  # ranks the search forms of a page: the page's own main form is highest
    presets: tuple[Preset, ...] = ()
    hidden_filters: Values = ()  # hidden fields that look like filters, and for which no other value is offered
    groups: tuple[Input, ...] = ()  # of checkboxes that have a name each. Those names are a group's options.
    buttons: tuple[Control, ...] = ()  # one for each option of the input named BUTTON, where there is a choice
    link: str = ""  # for a list that has no form: its address, which stands for the empty query

    def input(self, name: str) -> Input | None:
        return next((item for item in self.inputs if item.name == name), None)
