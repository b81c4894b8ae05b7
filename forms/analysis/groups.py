"""Checkboxes that have a name each, yet stand together as the options of one input."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise

from ..html.controls import Option
from ..model import Input, Role
from ..words import says
from .fields import Field
from .labels import Labels, common_ancestor, text_before, trimmed

_STEM = re.compile(r"(.+)(?:\[[^\[\]]*\]|[$_.:-][^$_.:-]+|(?<=\D)\d+)")


def find_groups(fields: Sequence[Field], inputs: Mapping[str, Input], labels: Labels) -> tuple[Input, ...]:
    """Each is a checkbox input whose options' values are the names of its boxes."""

    def is_option(field: Field) -> bool:
        item = inputs[field.name]
        is_lone = field.type == item.type == "checkbox" and len(field.controls) == 1 and bool(field.name)
        return is_lone and item.role is Role.FILTER and not says(item.label, "only", "any")

    runs = (run for are_options, run in groupby(fields, is_option) if are_options)
    groups: dict[str, Input] = {}
    for boxes in (boxes for run in runs for boxes in _apart(list(run)) if len(boxes) > 1):
        label = trimmed(labels.of_group([box.element for box in boxes]))
        name = f"{label} (boxes)" if label and f"{label} (boxes)" not in groups else f"{boxes[0].name} (boxes)"
        members = [inputs[box.name] for box in boxes]
        ticked = tuple(item.name for item in members if (item.default if item.widest is None else item.widest))
        options = tuple(Option(item.name, item.label) for item in members)
        groups[name] = Input(name, "checkbox", label or name, options=options, default=ticked, widest=ticked)
    return tuple(groups.values())


def _apart(run: list[Field]) -> Iterator[list[Field]]:
    """A group ends at a heading, or where two boxes have less markup in common than their neighbours have."""
    pairs = list(pairwise(run))
    depths = [len(list(common_ancestor([box.element for box in pair]).iterancestors())) for pair in pairs]
    start = 0
    for at, (box, following) in enumerate(pairs):
        is_headed = text_before(following.element).endswith((":", "：")) and not following.written.endswith((":", "："))
        if is_headed or (depths[at] < max(depths[max(at - 1, 0) : at + 2]) and not _are_kin(box, following)):
            yield run[start : at + 1]
            start = at + 1
    yield run[start:]


def _are_kin(*boxes: Field) -> bool:
    """As in a grid, whose rows are no groups."""
    stems = {found and found[1] for found in (_STEM.fullmatch(box.name) for box in boxes)}
    fieldsets = {next(box.element.iterancestors("fieldset"), None) for box in boxes}
    return any(len(shared) == 1 and None not in shared for shared in (stems, fieldsets))
