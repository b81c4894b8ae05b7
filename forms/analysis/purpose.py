"""What a form is for. It is a search only on positive evidence, and never against a sign that it changes the site."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from urllib.parse import parse_qsl, unquote, urlsplit

from lxml.html import HtmlElement

from ..html.controls import HtmlForm
from ..html.text import page_titles, text_of
from ..model import Role
from ..words import CHANGES, concepts, says
from ..words.markup import marked, named
from .buttons import ACTS, Button, search_button
from .fields import Field, is_concealed, reloads
from .inputs import is_required
from .labels import heading_over, headings_in
from .ranges import find_ranges
from .roles import any_option, roles_of

KINDS = {"register": "registration", "subscribe": "subscription", "export": "other"}  # where not named as the act
ENOUGH = 2.0
COMMAND_NAME = re.compile(r"\W*_*(action|act|do|task|cmd|command|op|mode|method|form_id)", re.IGNORECASE)
_ADDRESS = re.compile(r"https?:|/|\.\.?/|.*\.(html?|php|aspx?)\b")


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
    def headings(self) -> list[str]:
        inner = headings_in(self.element) if self.element.tag != "html" else []
        return [text for text in (*inner, heading_over(self.element), self.element.get("aria-label")) if text]

    @cached_property
    def address(self) -> str:
        """The path that the form names as its action."""
        action = self.html.element.get("action", "") if self.html.index is not None else ""
        return unquote(re.sub(r"^(https?:)?//[^/]*|[?#;].*", "", action.strip()))


def kind_of(part: Part) -> str:
    act = _certain_act(part)
    if act is None:
        doubts, personal = list(_doubts(part)), _personal_doubt(part)
        against = sum(weight for _, weight in doubts)
        # A register, an archive of newsletters or a list of orders can be searched, and the button says so.
        if _search_evidence(part) - (min(against, 1) if part.says_search else against) - personal >= ENOUGH:
            return "search"
        doubts += [("subscribe" if len(part.shown) < 3 else "contact", personal)] if personal else []
        act = max(doubts, key=lambda doubt: doubt[1], default=("other", 0))[0]
    return KINDS.get(act, act)


def _certain_act(part: Part) -> str | None:
    """What rules a search out, whatever else the form says."""
    passwords = sum(field.type == "password" for field in part.fields)
    if passwords:
        joins = passwords > 1 or (len(part.shown) > 3 and any(button.act == "register" for button in part.buttons))
        return "register" if joins else "login"
    if act := _commanded(part):
        return act
    if not part.says_search or (part.button and not part.button.submits):
        acts = [button.act for button in part.buttons if button.changes and (button.submits or not part.button)]
        if acts or (part.button is None and any(button.act == "export" for button in part.buttons)):
            return next(iter(acts), "export")
    return next(filter(None, (hazard_of(field, part.says_search) for field in part.shown)), None)


def hazard_of(field: Field, beside_search: bool) -> str | None:
    if field.type in ("password", "file"):
        return "login" if field.type == "password" else "edit"
    if field.type == "textarea" and not field.is_named("challenge"):
        is_query = (beside_search or field.means("search", "keyword")) and not field.means("contact")
        return None if is_query else "contact"
    if field.type == "select" and COMMAND_NAME.match(field.name.rpartition("$")[2]):
        return "edit" if any(says(option.label, "edit") for option in field.sample) else None
    return None


def _search_evidence(part: Part) -> float:
    boxes = [field for field in part.shown if field.is_box]
    if not part.shown:
        return ENOUGH if _awaits_filters(part) else 0
    if not boxes and _only_navigates(part):
        return 0
    act = part.button.act if part.button else None
    wrappers = list(islice(part.element.iterancestors(), 2))
    signs = (
        (3, act == "search"),
        (1, act == "show" or any(map(reloads, part.shown))),
        (3, any(field.type == "search" for field in boxes)),
        (3, any("search" in (node.tag, node.get("role")) for node in (part.element, *wrappers))),
        (2, named(part.address, "search") or any(named(value, "search") for value in _commands(part))),
        (2, marked(part.element, "search") or named(part.element.get("name", ""), "search")),
        (2, any(field.means("search", "keyword") or _prompts_search(field) for field in boxes)),
        (1.5, any(says(text, "search") for text in part.headings) or any(marked(node, "search") for node in wrappers)),
        (1, any(says(text, "search", "catalogue") for text in page_titles(part.element))),
        (1, any("mode" in field.concepts for field in boxes) or says(text_of(part.element)[:200], "search")),
        (1, not part.address and part.html.index is not None and named(urlsplit(part.html.page_url).path, "search")),
        (1, any(role in (Role.SORT, Role.PAGE_SIZE) for role in part.roles.values())),
        (1.5, _has_filters(part)),
        (1, not part.posts and part.html.index is not None and any(field.name for field in part.shown)),
        (1, not part.posts and act in ("submit", "unknown") and any(field.name for field in boxes)),
        (1, act == "show" and all(field.type == "select" for field in part.shown)),
    )
    return sum(weight for weight, is_present in signs if is_present)


def _awaits_filters(part: Part) -> bool:
    """A grid's form may have no inputs until a filter is added. Sent as it is, it lists everything."""
    is_own = part.html.index is not None and not part.html.element.get("action") and not part.posts
    return is_own and part.says_search and not part.fields and named(part.element.get("id", ""), "search")


def _doubts(part: Part) -> Iterator[tuple[str, float]]:
    """Signs of another purpose, each with its weight."""
    identity = (part.element.get(name, "") for name in ("id", "name", "class"))
    names = [*identity, "/".join(part.address.rstrip("/").split("/")[-2:])]
    asked = [field.concepts for field in part.shown if field.is_box or field.type == "checkbox"]
    for act in ACTS:
        if any(named(name, act) and not named(name, "search") for name in names):
            yield act, 3 if part.posts else 1.5
        if any(act in concepts(text) and not says(text, "search") for text in part.headings):
            yield act, 2 if part.posts else 1
        if any(act in said and "search" not in said for said in asked):
            yield act, 1.5
    if part.posts and any(concepts(text) & CHANGES and not says(text, "search") for text in page_titles(part.element)):
        yield "other", 1
    if part.posts and all(field.type in ("radio", "checkbox") for field in part.shown):
        yield "other", 1


def _personal_doubt(part: Part) -> float:
    """Asking who the visitor is. A directory of people may be searched by address too, but not by that alone."""
    boxes = [field for field in part.shown if field.is_box]
    personal = [field for field in boxes if _is_personal(field)]
    if not personal:
        return 0
    if len(personal) == len(boxes) or any(map(is_required, personal)):
        return 8 if part.posts else 4
    return 1 if part.says_search else 5


def _is_personal(field: Field) -> bool:
    is_asked = field.type in ("email", "tel") or field.means("personal") or "@" in field.hint
    return is_asked and not field.means("search", "keyword")


def _prompts_search(field: Field) -> bool:
    return says(field.controls[0].value[:60], "search", "keyword") or marked(field.element, "search")


def _has_filters(part: Part) -> bool:
    menus = (field for field in part.shown if not field.is_box)
    choices = filter(None, map(any_option, menus))
    return any(says(option.label, "any") for option in choices) or bool(find_ranges(part.shown))


def _only_navigates(part: Part) -> bool:
    """Menus that jump to another page or switch the site's language or look."""

    def navigates(field: Field) -> bool:
        addresses = sum(bool(_ADDRESS.match(option.value)) for option in field.sample)
        has_any = any(says(option.label, "any") for option in field.sample[:2])
        is_switch = (field.means("setting") and not part.says_search and not has_any) or "jump" in field.concepts
        return not field.name or 2 * addresses > len(field.sample) or is_switch or field.is_named("page")

    return all(map(navigates, part.shown)) and not (part.says_search and part.html.index is None)


def _commands(part: Part) -> list[str]:
    """The values by which a form tells one script what to do, as in `action=delete`."""
    action = part.html.element.get("action", "") if part.posts else ""
    pairs = [(control.name, control.value) for control in part.html.controls if control.type == "hidden"]
    pairs += parse_qsl(urlsplit("?" + action.partition("?")[2]).query)
    return [value for name, value in pairs if COMMAND_NAME.fullmatch(name)]


def _commanded(part: Part) -> str | None:
    if part.html.element.get("action", "").lower().startswith("mailto:"):
        return "contact"
    last_step = part.address.rstrip("/").rpartition("/")[2]
    for command in _commands(part):
        if command.lower() in ("put", "patch"):
            return "edit"
        if act := next((act for act in (*ACTS, "export") if named(command, act)), None):
            return act if act == "edit" or not named(command, "search") else None
    return next((act for act in ("edit", "export") if named(last_step, act) and not _excuses(last_step, act)), None)


def _excuses(step: str, act: str) -> bool:
    """`new-cars` and `downloads` are things to search, where `save-search` is an act."""
    verbs = r"save|delete|remove|destroy|edit|update|create|add|insert|upload|vote" if act == "edit" else "export"
    return not re.search(rf"(?<![a-z])({verbs})(?![a-z])", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", step).lower())
