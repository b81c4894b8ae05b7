"""A form, or the part of one that is judged, with what several judgements ask of it."""

import re
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import parse_qsl, unquote, urlsplit

from lxml.html import HtmlElement

from ..html.controls import HtmlForm
from ..html.text import HANDLE_MARK
from ..model import Role
from .buttons import Button, search_button
from .fields import Field, is_concealed
from .labels import heading_over, headings_in
from .roles import roles_of

COMMAND_NAME = re.compile(r"\W*_*(action|act|do|task|cmd|command|op|mode|method|form_id)", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Part:
    """A whole form, or one region of a form that wraps a page."""

    html: HtmlForm
    element: HtmlElement
    fields: list[Field]
    buttons: list[Button]

    @cached_property
    def button(self) -> Button | None:
        return search_button(self.buttons)

    @cached_property
    def shown(self) -> list[Field]:
        return [field for field in self.fields if not is_concealed(field, self.html.element)]

    @cached_property
    def roles(self) -> dict[Field, Role]:
        return roles_of(self.shown)

    @property
    def posts(self) -> bool:
        own = self.button.element.get("formmethod") if self.button else None
        return (own or self.html.element.get("method", "")).lower() == "post"

    @property
    def says_search(self) -> bool:
        return self.button is not None and self.button.act == "search"

    @cached_property
    def has_only_live_menus(self) -> bool:
        """Menus that a browser found with no form, box or button have to act by themselves."""
        are_live = all(HANDLE_MARK in field.element.attrib and not field.is_box for field in self.shown)
        return self.html.index is None and are_live and not self.button and not any(one.changes for one in self.buttons)

    @cached_property
    def headings(self) -> list[str]:
        inner = headings_in(self.element) if self.element.tag != "html" else []
        return [text for text in (*inner, heading_over(self.element), self.element.get("aria-label")) if text]

    @cached_property
    def address(self) -> str:
        """The path that the form names as its action."""
        action = self.html.element.get("action", "") if self.html.index is not None else ""
        return unquote(re.sub(r"^(https?:)?//[^/]*|[?#;].*", "", action.strip()))

    @cached_property
    def boxes(self) -> list[Field]:
        return [field for field in self.shown if field.is_box]

    @cached_property
    def personal(self) -> list[Field]:
        """The boxes that ask who the visitor is."""
        return [field for field in self.boxes if _is_personal(field)]

    @cached_property
    def commands(self) -> list[str]:
        """The values by which a form tells one script what to do, as in `action=delete`."""
        action = self.html.element.get("action", "") if self.posts else ""
        pairs = [(control.name, control.value) for control in self.html.controls if control.type == "hidden"]
        pairs += parse_qsl(urlsplit("?" + action.partition("?")[2]).query)
        return [value for name, value in pairs if COMMAND_NAME.fullmatch(name)]


def _is_personal(field: Field) -> bool:
    is_asked = field.type in ("email", "tel") or field.means("personal") or "@" in field.hint
    return is_asked and not field.means("search", "keyword")
