"""What one page turned out to hold: the fact that is stored, and all that the planner ever sees of a site."""

from dataclasses import dataclass, field
from enum import StrEnum

from ..html.controls import Option
from ..html.text import fold
from .messages import Headers, Request
from .query import Step


class Verdict(StrEnum):
    RESULTS = "results"
    EMPTY = "empty"
    TOO_MANY = "too-many"  # no rows, because too many records match
    REFUSED = "refused"  # the input was not accepted: too short, missing, badly formed
    EXPIRED = "expired"  # the session or token is no longer good
    ERROR = "error"
    BLOCKED = "blocked"  # a verification page, login wall or terms page


FAULTS = (Verdict.ERROR, Verdict.EXPIRED)  # say nothing of the query, so it may be asked again


@dataclass(slots=True)  # never changed, though not frozen: that would triple the time to make one
class Record:
    id: str  # 16 hex digits, the same in every query and run
    fields: dict[str, str]  # by column name; empty values are left out
    url: str | None = None  # the record's own page, as it can be fetched
    lines: dict[str, str] = field(default_factory=dict)  # by value: how the site breaks it, where it does

    @classmethod
    def showing(cls, id: str, shown: dict[str, str], url: str | None = None) -> "Record":
        if "\n" not in "".join(shown.values()):
            return cls(id, shown, url, {})
        folded = {name: fold(text) for name, text in shown.items() if "\n" in text}
        return cls(id, shown | folded, url, {text: shown[name] for name, text in folded.items()})

    @property
    def shown(self) -> dict[str, str]:
        """What is stored and exported. All that is decided goes by the fields, which have no line breaks."""
        return {name: self.lines.get(text, text) for name, text in self.fields.items()} if self.lines else self.fields


@dataclass(frozen=True, slots=True)
class Listed:
    """The first records of a list that the form's page shows by itself."""

    url: str
    records: tuple[Record, ...]
    answers_searches: bool  # the form is sent to the same address
    is_long: bool = True


@dataclass(frozen=True, slots=True)
class Response:
    """The response analyzer's reading of what a page says around its records."""

    verdict: Verdict
    total: int | None = None  # how many records the site says match the query
    approximate: bool = False  # "about 320", "more than 1,000", "500+"
    cap: int | None = None  # the most that the site says it will list for one query
    truncated: bool = False  # the site says that this very list was cut short
    min_length: int | None = None  # the shortest input that the site says it accepts
    message: str = ""  # the site's own words behind any verdict but RESULTS, or behind `truncated`
    is_missing: bool = False  # an error that says only that there is nothing at this address


@dataclass(frozen=True, slots=True)
class Offer:
    """A URL parameter that a result page's own links use to rearrange it."""

    role: str  # "page-size" or "sort"
    name: str
    values: tuple[str, ...]


ABOUT_A_TAB = "the tab “"  # how the reason begins for which one was not read
ONE_PERIOD = "the site shows one period at a time"


@dataclass(frozen=True, slots=True)
class Tab:
    """A further list of the same query's results: another tab, or another table with a pager of its own."""

    name: str
    request: Request | None = None  # shows its first page; None where only a browser can open it

    @property
    def kind(self) -> str:
        """Of a sideline: the names of the parameters that it sets."""
        return "&".join(pair.partition("=")[0] for pair in self.name.split("&"))


@dataclass(frozen=True, slots=True)
class FacetValue:
    value: str
    count: int | None  # of the query's records that have it; None where the page gives only a rough figure
    link: str = ""  # none for an option of the form's own, or where only a browser can choose it


@dataclass(frozen=True, slots=True)
class Facet:
    """Counted values by which a result page offers to narrow its query."""

    name: str  # a `facet_name`, or that of the form's own input
    values: tuple[FacetValue, ...]
    more: str | None = None  # the address that shows further values; empty where only a browser can


@dataclass(frozen=True, slots=True)
class Outcome:
    step: Step
    response: Response
    records: tuple[Record, ...] = ()  # in the page's order, repeats included
    url: str = ""
    more: bool = False  # a further page is offered
    next_request: Request | None = None  # None, though there is more, where only a browser can go on
    cumulative: bool = False  # the rows of earlier pages are shown again
    offers: tuple[Offer, ...] = ()
    menus: dict[str, tuple[Option, ...]] = field(default_factory=dict)  # options that this query's values brought
    requests: int = 1  # what the step cost
    signature: str = ""  # of a first page: equal for replies that say the same
    condition: Headers = ()  # the page's, for a later conditional request
    tabs: tuple[Tab, ...] = ()  # beside the list that was read, to which the records, total and next page belong
    unexplained: tuple[str, ...] = ()  # in words, whatever the page holds that its reading does not account for
    facets: tuple[Facet, ...] = ()  # of a first page
    sidelines: tuple[Tab, ...] = ()  # of the empty query's first page: links that may lead beyond its list
    outside: tuple[tuple[int, Record], ...] = ()  # rows that lie outside the scope, each with its place in the list

    @property
    def verdict(self) -> Verdict:
        return self.response.verdict

    @property
    def has_matches(self) -> bool:
        return bool(self.records) or self.verdict is Verdict.TOO_MANY

    @property
    def score(self) -> float:
        """From 0 to 1, how well the query's values served: nothing for no match, and more for more matches."""
        matches = max(self.response.total or 0, len(self.records), 3 * (self.verdict is Verdict.TOO_MANY))
        return matches / (matches + 3)
