"""Fills and sends a form in a tab, as a person would."""

from collections.abc import Mapping, Sequence
from typing import Any

from playwright.async_api import Frame

from ....forms.html.controls import Option
from ....forms.model import Form, Query, Role
from ....forms.processor import settings_for
from .tab import BrowserTab

MOST_OVERLAYS = 5

Menus = dict[str, tuple[Option, ...]]


class NotTaken(Exception):
    """The form is not on the page, or does not hold the values that it was given."""


async def prepare(tab: BrowserTab, *, is_entered: bool = False) -> None:
    """Clears what covers a page that has just loaded, and reads its widgets. What a recipe has opened stays open."""
    count = tab.relay.count
    for _ in range(MOST_OVERLAYS):
        if not await tab.act_everywhere("prepare", is_entered):
            break
        await tab.settle()
        await tab.terms.pass_by(0)
    if tab.relay.count != count:
        await tab.settle()


def wanted_values(form: Form, query: Query) -> dict[str, tuple[str, ...]]:
    """For every input, so that nothing is left of the query before.

    Boxes are cleared before the menus are set and filled after, so that a page that searches at once does so least.
    """
    inputs = sorted(form.inputs, key=lambda item: 1 if item.is_menu else 2 * bool(query.values.get(item.name)))
    return {item.name: item.default for item in inputs if item.role is not Role.FIXED} | settings_for(form, query)


class Driver:
    def __init__(self, tab: BrowserTab, form: Form) -> None:
        self._tab, self.form = tab, form
        self._description = _described(form)
        self._typed: str | None = None
        self._found: Frame | None = None
        self._is_sent = False  # by the button of the panel that holds the inputs
        self.has_typed = False  # whether the latest filling ended with text in a box
        self.dependents: Menus = {}  # the menus whose options have changed since the form was blank
        self.parents: set[str] = set()  # the inputs that changed them

    async def fill(self, values: Mapping[str, Sequence[str]]) -> bool:
        """Whether anything had to be changed."""
        changed = self.has_typed = False
        self._found = None
        has_panels = await self._tab.act_everywhere("openPanels", self._description)
        for _ in range(2):  # setting a parent may reset a menu that was right
            frame = await self._frame()
            differing = await self._tab.call(frame, "differing", [self._description, _plain(values)]) or []
            names = [name for name in differing if self._can_set(name)]
            for name in names:
                changed |= await self._set(name, values[name])
            if not any(item.is_menu and item.name in names for item in self.form.inputs):
                break
        self._is_sent = has_panels and await self._tab.act_everywhere("applyPanels", self._description)
        return changed

    async def submit(self, values: Mapping[str, Sequence[str]]) -> None:
        since = len(self._tab.relay.exchanges)
        await self._submit(values)
        if await self._tab.terms.pass_by(since):  # the dialog may have swallowed the search
            self._found = None
            await self._submit(values)

    async def _submit(self, values: Mapping[str, Sequence[str]]) -> None:
        if self._is_sent:
            self._is_sent = False
            await self._tab.settle()
            return
        before = self._tab.relay.count, self._tab.total("changes")
        extras = [[name, value] for name in values if not self._can_set(name) for value in values[name]]
        await self._tab.act(await self._frame(), "submit", [self._description, self._button(), self._typed, extras])
        await self._tab.settle()
        if before != (self._tab.relay.count, self._tab.total("changes")):
            return
        if not self.form.button:
            await self._tab.act(await self._frame(), "pressPicture", self._description)
        elif self.has_typed:
            await self._tab.act(await self._frame(), "enter", [self._description, self._typed])
        await self._tab.settle()

    async def pick_suggestion(self) -> tuple[Menus, bool]:
        """What the box that was typed into offers for its text, and whether that text could be picked."""
        name = self._typed or ""
        found = await self._tab.act(await self._frame(), "pickSuggestion", [self._description, name])
        offered, is_picked = found or ((), False)
        return {name: tuple(Option(text, text) for text in offered)} if offered else {}, is_picked

    def _can_set(self, name: str) -> bool:
        return any(control.name == name for control in self.form.html.controls)

    async def _set(self, name: str, values: Sequence[str]) -> bool:
        item, frame = self.form.input(name), await self._frame()
        outcome = await self._tab.act(frame, "set", [self._description, name, list(values)])
        # A dependent menu loses its default along with its options, and an input may go when it does not apply.
        is_default = item is not None and tuple(values) in (item.default, item.widest)
        if outcome in ("missing", "refused") and not (is_default and (outcome == "missing" or self._depends(name))):
            raise NotTaken(f"the input {name} does not take {', '.join(values) or 'an empty value'}")
        if outcome == "same":
            return False
        if item and item.is_menu:
            await self._tab.settle()
            await self._read_menus(name)
        elif any(values) and not (item and item.type == "hidden"):
            self._typed, self.has_typed = name, True
            self._tab.typed[name].extend(values)
        return True

    def _depends(self, name: str) -> bool:
        item = self.form.input(name)
        return name in self.dependents or (item is not None and item.is_menu and not item.options)

    async def _read_menus(self, changed: str) -> None:
        shown = await self._tab.act(await self._frame(), "menus", self._description) or {}
        blank = {control.name: {option.value for option in control.options} for control in self.form.html.controls}
        before, self.dependents = self.dependents, {}
        for name, offered in shown.items():
            item = self.form.input(name)
            options = tuple(Option(*pair) for pair in offered if item and pair[0] and (pair[0],) != item.widest)
            if not {option.value for option in options} <= blank.get(name, set()):
                self.dependents[name] = options
        if any(before.get(name) != options for name, options in self.dependents.items() if name != changed):
            self.parents.add(changed)

    async def _frame(self) -> Frame:
        if self._found is None or self._found.is_detached():
            score, self._found = await self._likeliest()
            if not score:
                raise NotTaken("the form is no longer on its page")
        return self._found

    async def _likeliest(self) -> tuple[float, Frame]:
        scored = [
            (await self._tab.call(frame, "likeness", self._description) or 0, frame) for frame in self._tab.frames
        ]
        return max(scored, key=lambda pair: pair[0])

    def _button(self) -> dict[str, Any] | None:
        def described(control: Any) -> dict[str, Any]:
            text = "".join(control.element.text_content().split())
            return {"name": control.name, "value": control.element.get("value", ""), "text": text}

        button, controls = self.form.button, self.form.html.controls
        if button is None or button.element.tag == "a":
            return None
        alike = [other for other in controls if other.type == button.type and described(other) == described(button)]
        return described(button) | {"place": alike.index(button) if button in alike else 0}


def _plain(values: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    return {name: list(chosen) for name, chosen in values.items()}


def _described(form: Form) -> dict[str, Any]:
    """Enough to know the form again after any reload."""
    html, names = form.html, [item.name for item in form.inputs]

    def holds_same(other: Any) -> bool:
        return {control.get("name") for control in other.iter("input", "select", "textarea")} >= set(names)

    earlier = html.element.xpath("preceding::form") if html.index is not None else []
    twin = sum(map(holds_same, earlier)) if isinstance(earlier, list) else 0
    return {"loose": html.index is None, "id": html.element.get("id"), "names": names, "twin": twin}
