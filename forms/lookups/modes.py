"""The settings in which each row is asked, so that together they leave nothing of the site out."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import product
from math import prod
from typing import Any
from urllib.parse import unquote_plus

from ..model import FAULTS, LINK, Form, Outcome, Query, describe
from ..planning.behaviour.presets import sets_otherwise
from .choices import Choice, choice_of_links
from .ruling import RowValues

MOST_MODES = 60  # in which one row is asked
MOST_TABS = 6


class Modes:
    def __init__(self, form: Form, choices: Sequence[Choice], kept: Mapping[str, Any]) -> None:
        self._form, self._own_choices = form, choices
        self.sidelines: dict[str, list[str]] | None = kept.get("sidelines")  # the links of each kind, once sought
        # Of each choice that has been tried: the one setting that shows all, or else those that add nothing.
        # One that is no longer offered, such as a window that ended on the day of an earlier run, is sought again.
        offered = [{}, *(setting for choice in choices for setting in choice.others)]
        self.widest = {name: one for name, one in kept.get("widest", {}).items() if one in offered or LINK in one}
        self._needless: dict[str, list[RowValues]] = kept.get("needless", {})
        self._partial: list[str] = kept.get("partial", [])  # those with a setting in which no row can be asked
        self._offered: list[str] = kept.get("offered", [])  # hidden filters whose other values are tabs
        self.tabs: list[RowValues] | None = kept.get("tabs")  # further lists, which an empty answer does not offer

    def to_data(self) -> dict[str, Any]:
        tried = {"widest": dict(self.widest), "needless": dict(self._needless), "partial": self._partial}
        return {**tried, "sidelines": self.sidelines, "offered": self._offered, "tabs": self.tabs}

    def note_sidelines(self, blank: Outcome) -> None:
        kinds: dict[str, list[str]] = {}
        for tab in blank.sidelines:
            kinds.setdefault(tab.kind, []).extend([tab.request.url] if tab.request else ())
        self.sidelines = self.sidelines if blank.verdict in FAULTS and not blank.response.is_missing else kinds

    def settings(self, choice: Choice) -> list[RowValues]:
        """The form's own is the empty one. An option that a divided menu gains later is asked too."""
        if choice.name in self.widest:
            return [self.widest[choice.name]]
        if choice.limit or choice.name in self._needless:
            return [one for one in ({}, *choice.others) if one not in self._needless.get(choice.name, ())]
        return [{}]

    def settle(self, choice: Choice, needed: Sequence[RowValues]) -> None:
        if len(needed) == 1:
            self.widest[choice.name] = needed[0]
        else:
            self._needless[choice.name] = [one for one in ({}, *choice.others) if one not in needed]

    def note_partial(self, choice: Choice) -> None:
        self._partial = sorted({*self._partial, choice.name})

    def untried(self, filled: Collection[str]) -> list[Choice]:
        return [one for one in self.left_open(filled) if one.name not in (*self.widest, *self._needless)]

    def of_row(self, filled: Collection[str]) -> list[RowValues]:
        stuck = self._stuck(filled)
        settings = (self.settings(choice) for choice in self.left_open(filled) if choice not in stuck)
        return [{name: value for one in mode for name, value in one.items()} for mode in product(*settings)]

    def varied(self, filled: Collection[str]) -> list[Choice]:
        stuck = self._stuck(filled)
        return [choice for choice in self.left_open(filled) if choice not in stuck and len(self.settings(choice)) > 1]

    def limits(self, filled: Collection[str]) -> Iterator[str]:
        """In words, what may keep records from every mode."""
        stuck = [*self._stuck(filled), *(choice for choice in self.untried(filled) if not choice.limit)]
        limiting = (choice for choice in self.left_open(filled) if choice in stuck or choice.name in self._partial)
        yield from (choice.limit or f"{choice.label}=" for choice in limiting)
        if hidden := tuple(pair for pair in self._form.hidden_filters if pair[0] not in (*filled, *self._offered)):
            yield describe(hidden)

    def left_open(self, filled: Collection[str]) -> list[Choice]:
        choices = (*self._own_choices, *(choice_of_links(*kind) for kind in (self.sidelines or {}).items()))
        return [choice for choice in choices if not any(name in filled for name in choice.inputs)]

    def _stuck(self, filled: Collection[str]) -> list[Choice]:
        """The longest stay as they come, where there would be too many modes."""
        varied = sorted(self.left_open(filled), key=lambda choice: len(self.settings(choice)))
        counts = [len(self.settings(choice)) for choice in varied]
        return [choice for place, choice in enumerate(varied, 1) if prod(counts[:place]) > MOST_MODES]

    def note_tabs(self, first: Outcome) -> bool:
        """Whether it shows that earlier empty answers may have had further lists behind them."""
        offered = (pair[0] for pair in self._form.hidden_filters for tab in first.tabs if sets_otherwise(tab, *pair))
        self._offered = sorted({*self._offered, *offered})
        if not (first.tabs and first.step.query.typed):
            return False
        if not first.has_matches:
            self.tabs = []
        elif self.tabs is None:
            links = (_for_any_row(tab.request.url, first.step.query) for tab in first.tabs if tab.request)
            self.tabs = [{LINK: link} for link in links if link][:MOST_TABS]
            return bool(self.tabs)
        return False


def _for_any_row(url: str, query: Query) -> str:
    """The address without the query's values. Empty unless it has them all, and so is known to take others."""
    address, _, text = url.partition("?")
    pairs = {pair: unquote_plus(pair.partition("=")[0]) for pair in text.split("&")}
    typed = {name for name, value in query.filters if value}
    rest = "&".join(pair for pair, name in pairs.items() if name not in typed)
    return f"{address}?{rest}" if typed <= set(pairs.values()) else ""
