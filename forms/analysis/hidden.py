"""Hidden fields that restrict a search: those that carry a period or an offered choice, and those that only look so."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from lxml.html import HtmlElement

from ..html.controls import Control, Option
from ..html.text import UNSENT_MARK, text_of
from ..model import Input, Role
from ..words import CHANGES, says
from ..words.markup import marked, named, words_of
from ..words.states import LIVE_STATES, STATE_LABEL, widens
from .fields import Field
from .part import COMMAND_NAME, Part
from .presets import is_dated
from .ranges import namesakes
from .roles import NEUTRAL_VALUES

_LONGEST_VALUE = 40
_NEARBY = 2  # levels above a hidden field, within which a control may be the one that sets it
_ON, _OFF = {"1", "true", "yes", "y", "on"}, {"0", "false", "no", "n", "off"}
_NUMBER = re.compile(r"\d+(\.\d+)?")


class SentFilter(NamedTuple):
    """A value that the page's script sends. The browser notes it in its snapshot."""

    name: str
    value: str
    shown: str  # as every record shows it; nothing for the first day of a period

    @property
    def markup(self) -> str:
        return '<meta data-fd-sent="{}" content="{}" title="{}">'.format(*map(escape, self))


def script_filters(root: HtmlElement, inputs: Sequence[Input], has_range: bool) -> Iterator[tuple[str, str]]:
    """Those that no input and no tab accounts for. A tick may stand for any value."""
    chosen = [(item, value) for item in inputs for value in item.default if value and item.role is Role.FILTER]
    labels = {one.label for item, value in chosen for one in item.options if one.value == value}
    for mark in root.iterfind(".//meta[@data-fd-sent]"):
        sent = SentFilter(*(mark.get(name, "") for name in ("data-fd-sent", "content", "title")))
        if sent.shown:
            tabs = (text_of(one) for one in root.iter("*") if one.get("role") == "tab" or marked(one, "tab"))
            is_set = any(item.type == "checkbox" or value == sent.value for item, value in chosen)
            is_set = is_set or any(sent.shown in label for label in (*labels, *tabs))
        else:
            is_set = has_range or any((value,) != item.widest for item, value in chosen)
        if not is_set:
            yield sent.name, sent.value


def carriers(part: Part) -> list[Field]:
    """The hidden fields that a person sets by way of something else, as if they were boxes and menus."""
    fields = [Field((control,), "", ()) for control in _preset(part)]
    numbers = [field for field in fields if _NUMBER.fullmatch(field.controls[0].value)]
    bounds = {field for pair in namesakes(numbers) for field in pair if not any(map(_counts_rows, pair))}
    shown = {field.controls[0].value for field in part.fields if field.is_box}
    found = []
    for field in fields:
        control = field.controls[0]
        is_period = is_dated(control.value) and (
            field.is_named("low", "high", "least", "most") or control.value in shown
        )
        if field in bounds or is_period or _is_year(field):
            found.append(Field((control,), words_of(control.name), ()))
        elif options := _offered(part, control):
            found.append(Field((control,), words_of(control.name), options))
    return found


def hidden_filters(part: Part, carried: set[str]) -> tuple[tuple[str, str], ...]:
    """The names and values of the rest that look like filters. No other value is known for them, so none is tried."""
    rest = (control for control in _preset(part) if control.name not in carried)
    hidden = [(control.name, control.value) for control in rest if _restricts(_own_name(control), control.value)]
    action = urlsplit(part.html.element.get("action", "")).query if part.posts else ""
    return (*hidden, *((name, value) for name, value in parse_qsl(action) if _keeps_to_live(name, value)))


def _restricts(name: str, value: str) -> bool:
    is_subject = named(name, "subject") or (is_dated(value) and named(name, "period"))
    return _keeps_to_live(name, value) or (is_subject and value.lower() not in NEUTRAL_VALUES | _OFF)


def _keeps_to_live(name: str, value: str) -> bool:
    """As `state=active`, `currentOnly=true` and `include_expired=0` do."""
    words, value = words_of(name), value.lower()
    if value in _OFF:
        return widens(words)
    if value in _ON:
        return says(words, "only") and not LIVE_STATES.keys().isdisjoint(words.split())
    return value in LIVE_STATES and bool(STATE_LABEL.search(name))


def _preset(part: Part) -> Iterator[Control]:
    """A hidden twin of a checkbox only carries its fallback, and a command is never varied."""
    visible = {control.name for control in part.html.controls if control.type != "hidden"}
    for control in part.html.controls:
        is_short = 0 < len(control.value) <= _LONGEST_VALUE
        is_sent = control.type == "hidden" and control.name and control.name not in visible and not control.disabled
        if is_sent and is_short and not (COMMAND_NAME.match(_own_name(control)) or named(control.name, "bookkeeping")):
            yield control


def _own_name(control: Control) -> str:
    return control.name.rpartition("$")[2]


def _counts_rows(field: Field) -> bool:
    return named(field.name, "position") or (len(field.controls[0].value) < 4 and " " not in words_of(field.name))


def _is_year(field: Field) -> bool:
    return field.is_named("year") and bool(re.fullmatch(r"(19|20)\d\d", field.controls[0].value))


def _offered(part: Part, control: Control) -> tuple[Option, ...]:
    """The choices that the page shows for the field, its present value among them."""
    groups = (*_unsent_menus(part), *_marked_choices(part, control))
    tied = (options for element, options in groups if _sets(element, control))
    for options in (*tied, _linked_choices(part, control)):
        values = {option.value for option in options}
        if len(values) > 1 and control.value in values and not any(says(one.label, *CHANGES) for one in options):
            return options
    return ()


def _sets(element: HtmlElement, control: Control) -> bool:
    """A number may be any field's value by chance, so its control must name the field or stand beside it."""
    if not control.value.lstrip("-").isdecimal():
        return True
    names = {name for name in (control.name, control.element.get("id", "")) if len(name) > 1}
    around = " ".join(value for one in (element, *element.iterancestors())[:2] for value in one.attrib.values())
    ancestors = [one for one in list(element.iterancestors())[:_NEARBY] if one.tag != "form"]
    return not names.isdisjoint(re.findall(r"[\w$-]+", around)) or control.element.getparent() in ancestors


def _unsent_menus(part: Part) -> Iterator[tuple[HtmlElement, tuple[Option, ...]]]:
    for field in part.fields:
        if not field.is_box and (not field.name or UNSENT_MARK in field.element.attrib):
            yield field.element, field.options


def _marked_choices(part: Part, control: Control) -> Iterator[tuple[HtmlElement, tuple[Option, ...]]]:
    """Like elements that hold their values in a data attribute, or pass them to one script."""
    around = next(part.element.iterancestors(), part.element)
    holding = ".//*[not(self::input or self::option)][@*[contains(., $value)]]"
    for element in around.xpath(holding, value=control.value)[:50]:
        for name, text in element.attrib.items():
            pattern = _value_pattern(name, text, control.value)
            holders = list(element.iterancestors())[:_NEARBY] if pattern else []
            for holder in holders:
                alike = ((re.fullmatch(pattern, one.get(name, "\n")), one) for one in holder.iter(element.tag))
                yield element, tuple(Option(found[1], text_of(one)) for found, one in alike if found and text_of(one))


def _value_pattern(attribute: str, text: str, value: str) -> str:
    if attribute.startswith("data-") and not attribute.startswith("data-fd") and text == value:
        return "(.*)"
    passed = re.search(rf"""(?<=['"(,= ]){re.escape(value)}(?=['"),;])""", text)
    if passed and (attribute == "onclick" or text.startswith("javascript:")):
        return rf"""{re.escape(text[: passed.start()])}([^'"(),;]*){re.escape(text[passed.end() :])}"""
    return ""


def _linked_choices(part: Part, control: Control) -> tuple[Option, ...]:
    """Links to the form's own results that set the field."""
    if not named(_own_name(control), "subject"):
        return ()
    action = urlsplit(part.html.resolve(part.html.element.get("action", "")) or part.html.page_url).path
    options = {}
    for link in part.element.getroottree().xpath("//a[contains(@href, $name)]", name=f"{control.name}=")[:200]:
        address = urlsplit(part.html.resolve(link.get("href")) or "")
        value = dict(parse_qsl(address.query, keep_blank_values=True, encoding=part.html.encoding)).get(control.name)
        if value is not None and address.path == action:
            options[value] = Option(value, text_of(link))
    return tuple((options | {control.value: Option(control.value, control.value)} | options).values())
