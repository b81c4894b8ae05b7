"""Checkboxes that have a name each, yet stand together as the options of one input."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from ..html.controls import Option
from ..model import Input, Role
from ..words import says
from .fields import Field
from .labels import Labels, common_ancestor, text_before, trimmed
from .roles import are_scopes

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


def with_scopes_ticked(inputs: Sequence[Input], groups: Sequence[Input]) -> tuple[tuple[Input, ...], tuple[Input, ...]]:
    """Boxes that say where the words are sought are all ticked, and are no group to split by."""
    scopes = [group for group in groups if are_scopes(group.label, [one.label for one in group.options])]
    boxes = {one.value for group in scopes for one in group.options}
    ticked = (
        replace(one, role=Role.FIXED, widest=(one.options[0].value,)) if one.name in boxes else one for one in inputs
    )
    return tuple(ticked), tuple(group for group in groups if group not in scopes)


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
