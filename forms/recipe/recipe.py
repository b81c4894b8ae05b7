"""What the user says about a site, in place of what would be learned: from a TOML file, and from flags."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from lxml.html import HtmlElement
from w3lib.encoding import resolve_encoding

from ..extraction.markup.selectors import compiled, select
from ..extraction.wrapper import Wrapper, check_names, read_setting
from ..model import Form, Role
from .inputs import find_input
from .settings import Mismatch

VERSION = 1
AUTO = "auto"
_SETTINGS: dict[str, type] = {"version": int, "form": int, "pager": str, "cap": int, "encoding": str}
_SETTINGS |= {"inputs": dict, "records": dict}


@dataclass(frozen=True)
class Recipe:
    """Whatever is left empty is learned."""

    form: int | None = None  # its position among the page's forms
    roles: Mapping[str, Role] = field(default_factory=dict)  # by input name or label
    wrapper: Wrapper | None = None
    selector: str | None = None
    key: Sequence[str] = ()
    pager: str | None = None  # selects the link or button that leads to the next page
    cap: int | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        if self.encoding and not resolve_encoding(self.encoding):
            raise Mismatch(f"{self.encoding!r} is not an encoding; try one such as utf-8, gbk, big5 or windows-1252")
        if self.cap is not None and self.cap < 1:
            raise Mismatch(f"the cap must be 1 or more, not {self.cap}")
        try:
            for selector in filter(None, (self.selector, self.pager)):
                compiled(selector)
        except ValueError as error:
            raise Mismatch(str(error)) from None

    def to_data(self) -> dict[str, Any]:
        data: dict[str, Any] = {"version": VERSION, "form": self.form, "pager": self.pager or AUTO, "cap": self.cap}
        data |= {"encoding": self.encoding, "inputs": {name: str(role) for name, role in self.roles.items()} or None}
        data |= {"records": self.wrapper and self.wrapper.to_data()}
        return {name: value for name, value in data.items() if value is not None}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Recipe:
        if isinstance(data.get("version"), int) and data["version"] > VERSION:
            raise Mismatch("this recipe was saved by a newer formdiver; upgrade to use it")
        try:
            check_names(data, set(_SETTINGS), "a recipe")
            for name in data:
                read_setting(data, name, _SETTINGS[name], object)
            wrapper = Wrapper.from_data(data["records"]) if "records" in data else None
        except ValueError as error:
            raise Mismatch(str(error)) from None
        roles = {name: _role(name, role) for name, role in data.get("inputs", {}).items()}
        pager = None if data.get("pager") == AUTO else data.get("pager")
        return cls(data.get("form"), roles, wrapper, None, (), pager, data.get("cap"), data.get("encoding"))

    def corrected(self, form: Form) -> Form:
        roles = {find_input(form, wording).name: role for wording, role in self.roles.items()}
        inputs = tuple(replace(item, role=roles.get(item.name, item.role)) for item in form.inputs)
        filters = {item.name for item in inputs if item.role is Role.FILTER}
        ranges = tuple(pair for pair in form.ranges if filters.issuperset(pair.names))
        groups = tuple(group for group in form.groups if all(one.value in filters for one in group.options))
        return replace(form, inputs=inputs, ranges=ranges, groups=groups)


def selector_for(pager: HtmlElement) -> str | None:
    """None for a page number, which differs from page to page."""
    marks: dict[str, str | None] = {
        "@rel": pager.get("rel"),
        "normalize-space()": " ".join(pager.text_content().split()),
    }
    marks |= {f"@{name}": pager.get(name) for name in ("value", "aria-label", "title")}
    if any((marks[name] or "").strip("[]().…").isdecimal() for name in ("normalize-space()", "@value")):
        return None
    for name, text in marks.items():
        is_usable = text and text.strip(".…") and "'" not in text and (name != "@rel" or "next" in text)
        found = f"//{pager.tag!s}[{name}='{text}']"
        if is_usable and select(pager, found)[:1] == [pager]:
            return found
    return None


def _role(name: str, role: object) -> Role:
    if role not in list(Role):
        raise Mismatch(f"the role of {name!r} must be one of {', '.join(Role)}, not {role!r}")
    return Role(str(role))
