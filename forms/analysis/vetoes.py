"""What rules a search out, whatever else the form says. No weight can outvote these."""

import re

from ..words import says
from ..words.markup import named
from .buttons import ACTS
from .fields import Field
from .inputs import is_required
from .part import COMMAND_NAME, Part


def certain_act(part: Part) -> str | None:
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
        if _carries_goods(part):
            return "order"
    return next(filter(None, (hazard_of(field, part.says_search) for field in part.shown)), None)


def hazard_of(field: Field, beside_search: bool) -> str | None:
    if field.type in ("password", "file"):
        return "login" if field.type == "password" else "edit"
    if field.type == "textarea" and not field.is_named("challenge") and "readonly" not in field.element.attrib:
        is_query = (beside_search or field.means("search", "keyword")) and not field.means("contact")
        return None if is_query else "contact"
    if field.type == "select" and COMMAND_NAME.match(field.name.rpartition("$")[2]):
        return "edit" if any(says(option.label, "edit") for option in field.sample) else None
    return None


def demands_identity(part: Part) -> bool:
    """A directory of people may be searched by e-mail address too, but not by that alone."""
    return bool(part.personal) and (part.personal == part.boxes or any(map(is_required, part.personal)))


def _carries_goods(part: Part) -> bool:
    """Whatever its scripts look up, a form that posts a product and its quantity unseen is there to order it."""
    inside = (one for one in part.html.controls if part.element in one.element.iterancestors())
    hidden = [control.name for control in inside if control.type == "hidden"] if part.posts else []
    return all(any(named(name, concept) for name in hidden) for concept in ("product", "quantity"))


def _commanded(part: Part) -> str | None:
    if part.html.element.get("action", "").lower().startswith("mailto:"):
        return "contact"
    last_step = part.address.rstrip("/").rpartition("/")[2]
    for command in part.commands:
        if command.lower() in ("put", "patch"):
            return "edit"
        if act := next((act for act in (*ACTS, "export") if named(command, act)), None):
            return act if act == "edit" or not named(command, "search") else None
    return next((act for act in ("edit", "export") if named(last_step, act) and not _excuses(last_step, act)), None)


def _excuses(step: str, act: str) -> bool:
    """`new-cars` and `downloads` are things to search, where `save-search` is an act."""
    verbs = r"save|delete|remove|destroy|edit|update|create|add|insert|upload|vote" if act == "edit" else "export"
    return not re.search(rf"(?<![a-z])({verbs})(?![a-z])", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", step).lower())
