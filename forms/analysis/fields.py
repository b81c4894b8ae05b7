"""The controls of a form, grouped by name and labelled: what every later judgement starts from."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from lxml.html import HtmlElement

from ..html.controls import BUTTON_TYPES, CHECKED_TYPES, Control, Option
from ..html.text import is_hidden
from ..words import concepts
from ..words.markup import marked, named
from .labels import Labels, legend_of, trimmed
from .presets import is_dated

_SAMPLE = 30
_SENDS_FORM = re.compile(r"__doPostBack|PostBackWithOptions|submit\w*\s*\(", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Field:
    controls: tuple[Control, ...]
    written: str  # the label as it stands on the page
    options: tuple[Option, ...]

    @property
    def element(self) -> HtmlElement:
        return self.controls[0].element

    @property
    def type(self) -> str:
        return self.controls[0].type

    @property
    def name(self) -> str:
        return self.controls[0].name

    @property
    def is_box(self) -> bool:
        return self.type != "select" and self.type not in CHECKED_TYPES and not self.options

    @property
    def hint(self) -> str:
        """What an empty box shows."""
        return self.element.get("placeholder") or self.element.get("title", "")

    @property
    def sample(self) -> tuple[Option, ...]:
        """Enough options to tell what a menu is for: one of towns may have thousands."""
        return self.options if len(self.options) <= _SAMPLE else self.options[: _SAMPLE - 2] + self.options[-2:]

    @cached_property
    def label(self) -> str:
        return trimmed(self.written) or trimmed(self.hint) or trimmed(legend_of(self.element))

    @cached_property
    def concepts(self) -> frozenset[str]:
        return concepts(self.label) | concepts(self.hint)

    @property
    def takes_identifier(self) -> bool:
        """Such a box finds a record only for those who know its number."""
        return self.is_box and ("identifier" in self.concepts or self.label.endswith("#"))

    def is_named(self, *wanted: str) -> bool:
        """Frameworks put the names of containers before the control's own."""
        return named((self.name or self.element.get("id", "")).rpartition("$")[2], *wanted)

    def means(self, *wanted: str) -> bool:
        """By its wording or by its name."""
        return not self.concepts.isdisjoint(wanted) or self.is_named(*wanted)


def read_fields(controls: Iterable[Control], labels: Labels) -> list[Field]:
    groups: dict[object, list[Control]] = {}
    for control in controls:
        if control.type not in BUTTON_TYPES and control.type != "hidden" and _is_usable(control):
            is_choice = control.name and control.type in CHECKED_TYPES
            groups.setdefault((control.name, control.type) if is_choice else control, []).append(control)
    return [_field(tuple(group), labels) for group in groups.values()]


def reloads(field: Field) -> bool:
    return any(_SENDS_FORM.search(field.element.get(event, "")) for event in ("onchange", "onclick"))


def is_concealed(field: Field, form: HtmlElement) -> bool:
    """Whether no person could set it. A styled widget hides its native menu, and a folded panel can be opened."""
    element = field.element
    if field.is_box and element.get("tabindex") == "-1":
        return True
    if any(map(is_hidden, (form, *form.iterancestors()))):
        return False  # the whole form opens on a click
    hidden = [wrapper for wrapper in element.iterancestors() if is_hidden(wrapper)]
    return not _is_panel(hidden[-1], field) if hidden else field.is_box and is_hidden(element)


def _is_panel(wrapper: HtmlElement, field: Field) -> bool:
    held = wrapper.xpath("count(.//input[not(@type='hidden')] | .//select)")
    return marked(wrapper, "folded", "search") or held > 1 or not field.is_box or is_dated(field.controls[0].value)


def _is_usable(control: Control) -> bool:
    """A disabled menu with nothing to choose yet waits for its parent."""
    return not control.disabled or (
        control.type == "select" and (len(control.options) < 2 or not any(control.selected))
    )


def _field(controls: tuple[Control, ...], labels: Labels) -> Field:
    first = controls[0]
    if first.type not in CHECKED_TYPES:
        return Field(controls, labels.of(first.element), first.options)
    options = tuple(Option(control.value, trimmed(labels.of_choice(control.element))) for control in controls)
    written = labels.of_group([control.element for control in controls]) if len(controls) > 1 else options[0].label
    return Field(controls, written, options)
