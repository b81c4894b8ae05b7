"""What the user says of a form's inputs."""

from collections.abc import Iterable

from ...lvs.labels import MATCH, label_match
from ..model import Form, Input
from .settings import Mismatch


def find_input(form: Form, wording: str) -> Input:
    """By its name, or else by its label."""
    if item := form.input(wording):
        return item
    scores = {item.name: max(label_match(wording, item.label), label_match(wording, item.name)) for item in form.inputs}
    best = [item for item in form.inputs if scores[item.name] == max(scores.values()) >= MATCH]
    if len(best) > 1:
        raise Mismatch(f"{wording!r} could mean {_listed(best)}; give the name in brackets")
    if not best:
        raise Mismatch(f"the form has no input {wording!r}; it has {_listed(form.inputs)}")
    return best[0]


def _listed(inputs: Iterable[Input]) -> str:
    return ", ".join(f"{item.label!r} ({item.name})" for item in inputs)
