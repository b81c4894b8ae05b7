"""A field described for the planner: what it holds, what it needs, and what it sends when it restricts nothing."""

from dataclasses import replace

from lxml.html import HtmlElement

from ..html.controls import Option
from ..html.text import text_of
from ..model import UNCHECKED, Input, Role
from ..statements.dates import date_formats_in
from ..statements.limits import min_length_in
from ..words import says
from ..words.markup import marked
from .fields import Field, reloads
from .labels import is_starred_after, legend_of, text_after
from .roles import any_option, are_scopes, broadest_option

_LONGEST_STARRED_LABEL = 30
_LONGEST_UNIT = 12
_DATE_TYPES = ("date", "month", "week", "datetime-local")


def describe(field: Field, role: Role) -> Input:
    element = field.element
    common = Input(
        name=field.name,
        type=field.type,
        label=field.label,
        role=role,
        default=tuple(value for control in field.controls for value in control.selected),
        is_multiple=field.type == "checkbox" or (field.type == "select" and "multiple" in element.attrib),
        required=is_required(field),
        reloads=reloads(field),
        placeholder=element.get("placeholder", ""),
    )
    return _box(field, common) if field.is_box else _menu(field, common)


def holds(field: Field) -> str:
    element = field.element
    if field.type in _DATE_TYPES:
        return "date"
    if field.type in ("number", "range") or _is_reach(field):
        return "number"
    if any(map(date_formats_in, (field.label, field.hint, field.controls[0].value, _note(field)))):
        return "date"
    if "keyword" in field.concepts or says(field.label, "place"):
        return "text"
    for kind in ("number", "date"):
        if says(field.label, kind) and not _names_person(field):
            return kind
    if field.is_named("date") or marked(element, "date"):
        return "date"
    is_numeric = element.get("inputmode") in ("numeric", "decimal")
    return "number" if is_numeric or field.is_named("number") else "text"


def _is_reach(field: Field) -> bool:
    if not (field.is_box and field.controls[0].value.isdecimal() and "least" not in field.concepts):
        return False
    return "reach" in field.concepts or says(text_after(field.element)[:_LONGEST_UNIT], "unit")


def _names_person(field: Field) -> bool:
    return not {"by", "at"}.isdisjoint(field.label.lower().split()[1:2])  # "Published by"


def _note(field: Field) -> str:
    """A hint beside the box, as opposed to the label of the next one."""
    after = text_after(field.element)
    return after if after[:1] in "(（[" or after[:1].islower() or date_formats_in(after[:10]) else ""


def _box(field: Field, common: Input) -> Input:
    element = field.element
    hinted = (min_length_in(text) for text in (field.written, field.hint, _note(field)))
    is_settable = common.role is Role.FILTER and field.type not in ("range", "color")
    return replace(
        common,
        label=common.label or field.name,
        options=_suggestions(element),
        widest=("",) if is_settable else None,
        holds=holds(field),
        is_reach=is_settable and _is_reach(field),
        min=element.get("min", ""),
        max=element.get("max", ""),
        step=element.get("step", ""),
        min_length=_whole(element.get("minlength")) or next(filter(None, hinted), 0),
        max_length=_whole(element.get("maxlength")),
    )


def _menu(field: Field, common: Input) -> Input:
    options = tuple({option.value: option for option in field.options}.values())
    common = replace(common, label=common.label or _caption(field) or field.name, options=options)
    if field.type == "checkbox" and len(options) == 1:
        return _lone_checkbox(common)
    if field.type == "checkbox" and are_scopes(field.label, [option.label for option in options]):
        return replace(common, widest=tuple(option.value for option in options))
    if common.role is not Role.FILTER:
        broadest = broadest_option(field) if common.role is Role.FIXED else None
        return replace(common, widest=(broadest.value,) if broadest else None)
    if general := any_option(field):
        narrower = tuple(option for option in options if option.value and option.value != general.value)
        return replace(common, options=narrower, widest=(general.value,), is_prompted=not says(general.label, "any"))
    if common.is_multiple:
        needs_one = common.default or common.required
        return replace(common, widest=tuple(option.value for option in options) if needs_one else ())
    return replace(common, widest=None if common.default or common.required else ())


def _lone_checkbox(common: Input) -> Input:
    """Ticking "include archived" widens a search. Any other box narrows it, unless it comes ticked: then who knows."""
    own = common.options[0]
    widest: tuple[str, ...] | None = None
    if common.role is not Role.SORT and says(common.label, "only", "favour"):
        widest = ()
    elif common.role is Role.FILTER and says(common.label, "include", "any"):
        widest = (own.value,)
    elif common.role is Role.FILTER and not common.default:
        widest = ()
    return replace(common, options=(own, Option(UNCHECKED, "")), widest=widest)


def _caption(field: Field) -> str:
    """A menu with no label often names itself in its first option."""
    general = any_option(field)
    return general.label.strip(" -–—.…:：") if general else ""


def _suggestions(box: HtmlElement) -> tuple[Option, ...]:
    if not box.get("list"):
        return ()
    options = box.xpath("//datalist[@id=$name]//option", name=box.get("list", ""))
    values = ((option.get("value") or text_of(option), text_of(option)) for option in options)
    return tuple(Option(value, label or value) for value, label in values if value)


def is_required(field: Field) -> bool:
    element = field.element
    if "required" in element.attrib or element.get("aria-required") == "true":
        return True
    written = field.written or (legend_of(element) if not field.is_box else "")
    if says(written, "optional") or says(field.hint, "optional"):
        return False
    is_starred = any(text.strip(" :：").startswith(("*", "＊")) for text in (written, written[::-1]))
    if "required" in field.concepts:
        return True
    return (is_starred or is_starred_after(element)) and not _star_is_footnote(element)


def _star_is_footnote(control: HtmlElement) -> bool:
    texts = (text.strip() for text in control.xpath("ancestor::form[1]//text()[contains(., '*')]"))
    notes = [text for text in texts if text[0] == "*" and len(text) > _LONGEST_STARRED_LABEL]
    return bool(notes) and not any(says(note, "required", "refused") for note in notes)


def _whole(text: str | None) -> int | None:
    return int(text) if text and text.isdecimal() and len(text) < 10 else None
