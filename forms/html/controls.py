"""Form elements and the controls that each one owns, by the rules of the HTML standard."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from lxml import etree
from lxml.html import HtmlElement

from .sanitising import SPACES, sanitised
from .text import text_of

FORM_END = "formdiver:form-end"
BUTTON_TYPES = frozenset({"submit", "image", "button", "reset"})
CHECKED_TYPES = frozenset({"checkbox", "radio"})
_INPUT_TYPES = BUTTON_TYPES.union(
    CHECKED_TYPES,
    "hidden text search tel url email password date month week time datetime-local number range color file".split(),
)

Resolve = Callable[[str], str | None]


@dataclass(frozen=True, slots=True)
class Option:
    value: str
    label: str


@dataclass(frozen=True, eq=False)
class Control:
    element: HtmlElement
    name: str
    type: str  # an <input> type, "select" or "textarea"; a <button> has its own type
    value: str
    selected: tuple[str, ...]  # what it sends when left alone
    disabled: bool
    options: tuple[Option, ...] = ()  # those of a <select> that can be chosen


@dataclass(frozen=True, eq=False)
class HtmlForm:
    index: int | None  # position among the <form> elements; None for the controls that no form owns
    element: HtmlElement
    controls: tuple[Control, ...]
    page_url: str
    encoding: str
    resolve: Resolve


def read_forms(root: HtmlElement, url: str, encoding: str, resolve: Resolve) -> list[HtmlForm]:
    """Every <form> in document order, then one more for loose controls if there are any."""
    owned: dict[HtmlElement | None, list[Control]] = {form: [] for form in root.iter("form")}
    for owner, element in _owners(root):
        owned.setdefault(owner, []).append(_control(element))
    return [
        HtmlForm(
            None if form is None else index, root if form is None else form, _one_a_group(found), url, encoding, resolve
        )
        for index, (form, found) in enumerate(owned.items())
    ]


def _one_a_group(controls: list[Control]) -> tuple[Control, ...]:
    """Of the radio buttons that share a name, the last one marked as checked is."""
    checked = {control.name: control for control in controls if control.type == "radio" and control.selected}
    return tuple(
        replace(control, selected=())
        if control.type == "radio" and checked.get(control.name, control) is not control
        else control
        for control in controls
    )


def _owners(root: HtmlElement) -> Iterator[tuple[HtmlElement | None, HtmlElement]]:
    by_id = {form.get("id"): form for form in reversed(list(root.iter("form")))}
    unclosed: HtmlElement | None = None
    for element in root.iter("form", "input", "select", "textarea", "button", etree.Comment):
        if element.tag == "form":
            unclosed = element
        elif not isinstance(element.tag, str):
            unclosed = None if element.text == FORM_END else unclosed
        elif next(element.iterancestors("template"), None) is None:
            named = element.get("form")
            yield (next(element.iterancestors("form"), unclosed) if named is None else by_id.get(named)), element


def _control(element: HtmlElement) -> Control:
    name, kind, disabled = element.get("name", ""), _type(element), _is_disabled(element)
    if kind == "select":
        choices = [option for option in element.iter("option") if not _is_disabled_option(option)]
        options = tuple(Option(_option_value(option), option.get("label") or text_of(option)) for option in choices)
        return Control(element, name, kind, "", _selected(element, choices), disabled, options)
    if kind in CHECKED_TYPES:
        value = element.get("value", "on")
        return Control(element, name, kind, value, (value,) if "checked" in element.attrib else (), disabled)
    value = _typed_value(element, kind)
    return Control(element, name, kind, value, () if kind in BUTTON_TYPES else (value,), disabled)


def _type(element: HtmlElement) -> str:
    declared = element.get("type", "").lower()
    if element.tag == "input":
        return declared if declared in _INPUT_TYPES else "text"
    if element.tag == "button":
        return declared if declared in ("button", "reset") else "submit"
    return str(element.tag)


def _typed_value(element: HtmlElement, kind: str) -> str:
    if kind == "textarea":
        return element.text or ""
    if kind == "hidden" or kind in BUTTON_TYPES:
        return element.get("value", "")
    return sanitised(kind, dict(element.attrib))


def _is_disabled(element: HtmlElement) -> bool:
    if "disabled" in element.attrib:
        return True
    closed = (fieldset for fieldset in element.iterancestors("fieldset") if "disabled" in fieldset.attrib)
    return any(fieldset.find("legend") not in list(element.iterancestors("legend")) for fieldset in closed)


def _is_disabled_option(option: HtmlElement) -> bool:
    return any("disabled" in element.attrib for element in (option, *option.iterancestors("optgroup")))


def _option_value(option: HtmlElement) -> str:
    value = option.get("value")
    return re.sub(f"[{SPACES}]+", " ", option.text_content()).strip(" ") if value is None else value


def _selected(select: HtmlElement, choices: list[HtmlElement]) -> tuple[str, ...]:
    marked = [option for option in select.iter("option") if "selected" in option.attrib]
    if "multiple" not in select.attrib:
        is_list_box = select.get("size", "").strip() not in ("", "0", "1")
        marked = marked[-1:] or ([] if is_list_box else choices[:1])
    return tuple(_option_value(option) for option in marked if not _is_disabled_option(option))
