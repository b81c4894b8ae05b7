"""A recipe: what the user says about a site, from a TOML file and from flags. Whatever it leaves out is learned."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from w3lib.encoding import resolve_encoding

from ..model import Form, Request
from .expressions import path_of
from .format_1 import as_format_2
from .guards import change_in
from .inputs import InputRule, corrected
from .notes import Notes
from .picks import JSON, Pick, columns_data, read_columns
from .settings import Mismatch, Settings, nearest, placed, without_blanks
from .steps import PageStep, read_steps

VERSION = 2
_SETTINGS = "version form form_page pager total empty cap encoding steps inputs records details learned".split()
_OF_RECORDS = ("selector", "json", "key", "link", "learn_more", "columns")
_OF_TOTAL = ("css", "xpath", "json", "attribute", "regex", "optional")


@dataclass(frozen=True)
class Columns:
    """Those of the list, or of the records' own pages."""

    picks: Mapping[str, Pick] = field(default_factory=dict)
    learn_more: bool = False

    @classmethod
    def read(cls, section: Settings) -> Columns:
        picks = read_columns(section.section("columns"))
        if section.get("learn_more", bool) is False and not picks:
            section.refuse("learn_more", f"without it there is no column; give some under [{section.place}.columns]")
        return cls(picks, section.flag("learn_more"))

    def to_data(self) -> dict[str, Any]:
        return without_blanks({"learn_more": self.learn_more, "columns": columns_data(self.picks)})

    def __bool__(self) -> bool:
        return bool(self.picks) or self.learn_more

    @property
    def are_all(self) -> bool:
        """Whether the table has no others."""
        return bool(self.picks) and not self.learn_more


@dataclass(frozen=True)
class Recipe:
    form: int | None = None  # its position among the page's forms
    form_page: str = ""  # relative to the address that is crawled
    steps: Sequence[PageStep] = ()
    inputs: Mapping[str, InputRule] = field(default_factory=dict)  # by name or label
    selector: str | None = None
    json: str = ""  # the path to a reply's list of records
    key: Sequence[str] = ()
    link: str = ""  # the column that leads to a record's own page
    columns: Columns = field(default_factory=Columns)
    details: Columns = field(default_factory=Columns)
    pager: str | None = None  # selects the link or button that leads to the next page
    total: Pick | None = None
    empty: Sequence[str] = ()  # what the site says when nothing matches
    cap: int | None = None
    encoding: str | None = None
    notes: Notes = field(default_factory=Notes)
    examples: Mapping[str, str] = field(default_factory=dict)  # one record's values, by the columns that they are of

    def __post_init__(self) -> None:
        if self.encoding and not resolve_encoding(self.encoding):
            raise Mismatch(f"{self.encoding!r} is not an encoding; try one such as utf-8, gbk, big5 or windows-1252")
        if self.cap is not None and self.cap < 1:
            raise Mismatch(f"the cap must be 1 or more, not {self.cap}")
        if self.form_page and (word := change_in(Request(self.form_page))):
            raise Mismatch(f"form_page: {word!r} looks like a change to the site, so it is not opened")
        for place, selector in (("records.selector", self.selector), ("pager", self.pager)):
            with placed(place):
                if selector and path_of(selector).path.endswith(("text()", "/@href")):
                    raise Mismatch(f"{selector!r} has to select elements, and not their text or address")
        self._check_names()

    @property
    def selects_in_page(self) -> bool:
        """Whether it has selectors of the user's, which may look at any part of a page of results."""
        return bool(self.selector or self.pager or self.total or self.columns.picks or self.notes.wrapper)

    def _check_names(self) -> None:
        names = [*self.columns.picks, *self.examples]
        for setting, name in [*(("key", name) for name in self.key), ("link", self.link)]:
            if name and self.columns.are_all and name not in names:
                raise Mismatch(f"the {setting} {name!r} is not a column{nearest(name, names)}")
        for name, pick in self.details.picks.items():
            if name in names:
                raise Mismatch(f"{pick.place}: the list has a column of that name; give it another")
            if pick.source == JSON:
                raise Mismatch(f"{pick.place}: a record's own page is read by css, xpath or label")

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Recipe:
        _check_version(data)
        top = Settings(as_format_2(data), "", _SETTINGS)
        records, inputs = top.section("records", _OF_RECORDS), top.section("inputs")
        return cls(
            form=top.get("form", int),
            form_page=top.text("form_page"),
            steps=read_steps(top),
            inputs={name: InputRule.read(inputs, name) for name in inputs.data},
            selector=records.text("selector") or None,
            json=records.text("json"),
            key=records.words("key"),
            link=records.text("link"),
            columns=Columns.read(records),
            details=Columns.read(top.section("details", ("learn_more", "columns"))),
            pager=top.text("pager") or None,
            total=Pick.read(top, "total", _OF_TOTAL) if "total" in top.data else None,
            empty=top.words("empty"),
            cap=top.get("cap", int),
            encoding=top.text("encoding") or None,
            notes=Notes.read(top),
        )

    def to_data(self) -> dict[str, Any]:
        records = {"selector": self.selector, "json": self.json, "key": list(self.key), "link": self.link}
        data = {
            "version": VERSION,
            "form": self.form,
            "form_page": self.form_page,
            "pager": self.pager,
            "total": self.total and self.total.to_data(),
            "empty": self.empty[0] if len(self.empty) == 1 else list(self.empty),
            "cap": self.cap,
            "encoding": self.encoding,
            "steps": [step.to_data() for step in self.steps],
            "inputs": {name: rule.to_data() for name, rule in self.inputs.items()},
            "records": without_blanks(records) | self.columns.to_data(),
            "details": self.details.to_data(),
            "learned": self.notes.to_data(),
        }
        return without_blanks(data)

    def corrected(self, form: Form) -> Form:
        return corrected(form, self.inputs)

    @property
    def types(self) -> dict[str, str]:
        picks = {**self.columns.picks, **self.details.picks}
        return {name: "text" if pick.type == "link" else pick.type for name, pick in picks.items() if pick.type}

    @property
    def names_form(self) -> bool:
        """Whether the user has settled which form is the search."""
        return self.form is not None or bool(self.form_page or self.steps or self.examples)

    @property
    def slots(self) -> list[str]:
        """What a page is asked for, and so what a learned request has to give."""
        return [pick.slot for pick in self.columns.picks.values() if pick.is_in_page]

    @property
    def reads_data(self) -> bool:
        return bool(self.json) or any(pick.source == JSON for pick in self.columns.picks.values())


def _check_version(data: Mapping[str, Any]) -> None:
    version = Settings(data, "").get("version", int)
    if version is not None and version > VERSION:
        raise Mismatch("this recipe was saved by a newer formdiver; upgrade to use it")
    if version is not None and version < 1:
        raise Mismatch(f"version: it is {VERSION}, not {version}")
