"""What a recipe's steps leave entered on a page. Queries fill the search form afresh, and so would undo that."""

from lxml.html import HtmlElement

from ..html.text import is_hidden, text_of
from ..model import Form, Role
from ..parser import Document
from .guards import is_tick
from .settings import Mismatch
from .steps import CLICK, SELECT, PageStep


class Entries:
    """An entry that changes which inputs are shown has done its work, as has one that is sent to get another form."""

    def __init__(self, document: Document) -> None:
        self.shown = inputs_shown(document)
        self._standing: dict[str, tuple[PageStep, str]] = {}  # by input: the step, and the value
        self._acting: set[str] = set()  # the inputs that the latest step set or sent

    def see(self, document: Document) -> None:
        before, self.shown = self.shown, inputs_shown(document)
        if before != self.shown:
            for name in self._acting | (before - self.shown):
                self._standing.pop(name, None)

    def note(self, step: PageStep, element: HtmlElement) -> None:
        """Before the step is taken."""
        if step.action == CLICK and not is_tick(element):
            is_sending = element.tag in ("input", "button") and element.get("type") != "button"
            self._acting = set(self._standing) if is_sending else set()
        else:
            name = element.get("name", "")
            self._standing[name], self._acting = (step, _value(step, element)), {name}

    def check(self, form: Form) -> None:
        for name, (step, value) in self._standing.items():
            if (item := form.input(name)) and item.role is Role.FILTER and value not in (item.widest or ()):
                flag = f"{item.label.rstrip(':：* ') or name}={step.value or value}"
                raise Mismatch(
                    f"{step} sets an input of the search form itself, which every query fills afresh; "
                    f"leave the step out, and give --set {flag!r}"
                )


def inputs_shown(document: Document) -> set[str]:
    controls = (one for one in document.root.iter("input", "select", "textarea") if one.get("type") != "hidden")
    return {one.get("name", "") for one in controls if not any(map(is_hidden, (one, *one.iterancestors())))}


def _value(step: PageStep, control: HtmlElement) -> str:
    if step.action == SELECT:
        option = step.option_in(control)
        return option.get("value", text_of(option))
    if not is_tick(control):
        return step.value
    is_cleared = step.action == CLICK and control.get("type") == "checkbox" and "checked" in control.attrib
    return "" if is_cleared else control.get("value", "on")
