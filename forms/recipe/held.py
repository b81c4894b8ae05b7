"""The values that `--set` holds."""

from collections.abc import Mapping

from ..model import UNCHECKED, Form, Input
from .inputs import find_input
from .settings import Mismatch

_ON, _OFF = ("1", "on", "yes", "true"), ("", "0", "off", "no", "false")


def held_values(form: Form, wanted: Mapping[str, str]) -> dict[str, str]:
    """What `--set` asks for, by input name and with a menu's labels turned into its values."""
    hidden = {control.name for control in form.html.controls if control.type == "hidden"}
    held = {}
    for wording, value in wanted.items():
        if wording in hidden and not form.input(wording):
            held[wording] = value
        else:
            item = find_input(form, wording)
            held[item.name] = _option_value(item, value) if item.is_menu and item.options else value
    return held


def _option_value(item: Input, wanted: str) -> str:
    folded = wanted.strip().casefold()
    for texts in ([option.label for option in item.options], [option.value for option in item.options]):
        for option, text in zip(item.options, texts, strict=True):
            if text.casefold() == folded:
                return option.value
    values = [option.value for option in item.options]
    if item.type == "checkbox" and UNCHECKED in values and folded in _ON + _OFF:
        return UNCHECKED if folded in _OFF else next(filter(None, values))
    if (wanted,) == item.widest:
        return wanted
    offered = ", ".join(repr(option.label) for option in item.options[:12]) + ", ..." * (len(item.options) > 12)
    raise Mismatch(f"{item.label!r} has no option {wanted!r}; it offers {offered}")
