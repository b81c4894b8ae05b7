"""What a person does on a page before its form can be read, and the element that each such step means."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from lxml.html import HtmlElement

from ..analysis.buttons import caption_of
from ..analysis.labels import Labels
from ..html.text import is_hidden, text_of
from ..parser import Document
from .expressions import path_of
from .guards import is_tick, refusal_to_press, refusal_to_set
from .labels import plain_label
from .settings import Mismatch, Settings, nearest, placed, without_blanks

ACTIONS = CLICK, FILL, SELECT, CHECK, WAIT = "click", "fill", "select", "check", "wait"
MOST_STEPS = 20
LONGEST_WAIT = 30  # seconds
_BY_TEXT = "text="
_PRESSABLE = "ancestor-or-self::*[self::a or self::button or self::input or @onclick or @role='button'][1]"


@dataclass(frozen=True)
class PageStep:
    action: str
    target: str  # none for a wait of some seconds
    value: str = ""
    seconds: float = 0
    is_optional: bool = False
    place: str = field(default="", compare=False)

    @classmethod
    def read(cls, data: object, number: int) -> PageStep:
        section = Settings(data, f"step {number}", (*ACTIONS, "value", "optional"))
        actions = [action for action in ACTIONS if action in section.data]
        if len(actions) != 1:
            raise Mismatch(f"{section.place} needs one of {', '.join(ACTIONS)}; give each a [[steps]] of its own")
        (action,), value = actions, section.data.get("value")
        if (action in (FILL, SELECT)) != (value is not None):
            section.refuse("value", "fill and select need one, and the other steps take none")
        if action == WAIT and type(seconds := section.data[WAIT]) in (int, float):
            if not 0 < seconds <= LONGEST_WAIT:
                section.refuse(WAIT, f"give a selector, or up to {LONGEST_WAIT} seconds")
            return cls(WAIT, "", seconds=seconds, place=section.place)
        if not (target := section.text(action)).startswith(_BY_TEXT):
            with placed(f"{section.place}, {action}"):
                path_of(target)
        text = str(value) if type(value) is int else section.get("value", str) or ""
        return cls(action, target, text, 0, section.flag("optional"), section.place)

    def to_data(self) -> dict[str, Any]:
        data = without_blanks({self.action: self.target or self.seconds, "optional": self.is_optional})
        return data | ({"value": self.value} if self.action in (FILL, SELECT) else {})

    def __str__(self) -> str:
        return f"{self.place} ({self.action} = {self.target or self.seconds!r})"

    def element_in(self, document: Document) -> HtmlElement | None:
        """One that is shown comes first. Raises Mismatch for one that may not be worked."""
        found = self._by_text(document) if self.target.startswith(_BY_TEXT) else self._by_selector(document)
        shown = [one for one in found if not any(map(is_hidden, (one, *one.iterancestors())))]
        is_covered = self.action in (SELECT, CHECK)  # a widget may be drawn in its place
        element = next(iter(shown or (found if is_covered else ())), None)
        return element if element is None or self.action == WAIT else self._guarded(document, element)

    def option_in(self, menu: HtmlElement) -> HtmlElement:
        options = list(menu.iter("option"))
        for texts in (list(map(text_of, options)), [option.get("value", "") for option in options]):
            for option, text in zip(options, texts, strict=True):
                if plain_label(text) == plain_label(self.value):
                    return option
        raise Mismatch(f"{self}: the menu has no option {self.value!r}{nearest(self.value, map(text_of, options))}")

    def absence(self, document: Document) -> Mismatch:
        texts = (text for _, text in self._worded(document) if 0 < len(text) < 60)
        close = nearest(self.target.removeprefix(_BY_TEXT), texts) if self.target.startswith(_BY_TEXT) else ""
        return Mismatch(f"{self} finds nothing on {document.url}{close}")

    def _by_selector(self, document: Document) -> list[HtmlElement]:
        found = path_of(self.target)(document.root)
        return [one for one in found if isinstance(one, HtmlElement)] if isinstance(found, list) else []

    def _by_text(self, document: Document) -> list[HtmlElement]:
        """Those with just that wording, or else with more. Controls come before other text, and short before long."""
        wanted = plain_label(self.target.removeprefix(_BY_TEXT).strip("'\" "))
        holders = [(one, said) for one, text in self._worded(document) if wanted in (said := plain_label(text))]
        wrappers = {one.getparent() for one, _ in holders}
        inner = [pair for pair in holders if pair[0] not in wrappers]
        return [one for one, said in sorted(inner, key=lambda pair: (not pair[0].xpath(_PRESSABLE), len(pair[1])))]

    def _worded(self, document: Document) -> list[tuple[HtmlElement, str]]:
        if self.action in (CLICK, WAIT):
            elements = document.root.xpath("//body//*[not(self::script or self::style or self::option)]")
            return [(one, caption_of(one) if self.action == CLICK else text_of(one)) for one in elements]
        labels, controls = Labels(document.root), document.root.iter("input", "select", "textarea")
        fitting = (one for one in controls if self._fits(one))
        return [(one, labels.of_choice(one) if is_tick(one) else labels.of(one)) for one in fitting]

    def _fits(self, element: HtmlElement) -> bool:
        if self.action == FILL:
            is_box = element.get("type", "").lower() not in ("hidden", "submit", "image", "button", "reset")
            return element.tag in ("input", "textarea") and is_box and not is_tick(element)
        return element.tag == "select" if self.action == SELECT else is_tick(element)

    def _guarded(self, document: Document, element: HtmlElement) -> HtmlElement:
        if self.action == CLICK:
            element = _control_of(element)
        elif not self._fits(element):
            raise Mismatch(f"{self} finds a <{element.tag!s}> that it cannot {self.action}; a click may serve")
        is_press = self.action == CLICK and not is_tick(element)
        refusal = refusal_to_press(document, element) if is_press else refusal_to_set(document, element, self.value)
        if refusal:
            raise Mismatch(f"{self} is not taken: {refusal}")
        return element


def _control_of(element: HtmlElement) -> HtmlElement:
    """What a click on the element works, so that the guards judge that."""
    for label in element.xpath("ancestor-or-self::label[1]"):
        named = label.xpath("//*[@id=$id]", id=label.get("for")) if label.get("for") else []
        element = next(iter([*named, *label.iter("input", "button")]), element)
    return next(iter([*element.xpath(_PRESSABLE), *element.iterdescendants("a", "button", "input")]), element)


def read_steps(recipe: Settings) -> tuple[PageStep, ...]:
    if not isinstance(steps := recipe.data.get("steps", []), list):
        recipe.refuse("steps", "begin each step with [[steps]], in double brackets")
    if len(steps) > MOST_STEPS:
        recipe.refuse("steps", f"there may be {MOST_STEPS} at most")
    return tuple(PageStep.read(step, number) for number, step in enumerate(steps, 1))
