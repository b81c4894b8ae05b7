"""What is understood of a page and of a crawl's plan, as plain data for `inspect`, the store and the report."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Any

from .model import Form, Input
from .query import describe

if TYPE_CHECKING:
    from .planning.ledger import Slice
    from .planning.planner import Planner

MOST_SLICES = 3000
MOST_VALUES = 40  # of each label in the LVS table


def describe_form(form: Form) -> dict[str, Any]:
    return {
        "index": form.html.index,
        "kind": form.kind,
        "searchable": form.searchable,
        "inputs": [_describe_input(item) for item in form.inputs],
    }


def _describe_input(item: Input) -> dict[str, Any]:
    options = [{"value": option.value, "label": option.label} for option in item.options]
    facts = {"role": str(item.role), "required": item.required}
    return {"name": item.name, "type": item.type, "label": item.label, "options": options, **facts}


def describe_plan(planner: Planner) -> dict[str, Any]:
    survey = planner.survey
    boxes = {name: {"match": str(box.match), "min_length": box.min_length} for name, box in survey.boxes.items()}
    slices: list[dict[str, Any]] = []
    for root in planner.roots.all():
        _add_slices(planner, root, 0, slices)
    return {
        "cap": survey.caps.cap,
        "rows_per_page": survey.page_rows,
        "stated_total": survey.caps.total(survey.ledger.root) or survey.brief.size,
        "boxes": boxes,
        "templates": _templates(planner),
        "slices": slices,
        "lvs": _lvs(planner),
    }


def _templates(planner: Planner) -> list[dict[str, Any]]:
    templates = planner.survey.templates
    trials = {template: trial for template, trial in templates.trials.items() if trial.signatures}
    described: list[dict[str, Any]] = [
        {
            "inputs": list(template),
            "submissions": len(trial.signatures),
            "signatures": len(trial.distinct),
            "score": round(trial.score, 3),
            "new": trial.new,
            "verdict": str(templates.judgement(template)),
        }
        for template, trial in sorted(trials.items(), key=lambda item: (len(item[0]), item[0]))
    ]
    unprobed = sorted(name for name in templates.rearranging if (name,) not in trials)
    blank = {"submissions": 0, "signatures": 0, "score": 0, "new": 0}
    return described + [{"inputs": [name], **blank, "verdict": str(templates.judgement((name,)))} for name in unprobed]


def _add_slices(planner: Planner, part: Slice, depth: int, slices: list[dict[str, Any]]) -> None:
    """Depth first, so that each slice follows the one that it was split from."""
    survey = planner.survey
    state, stated = survey.state(part).name.lower(), survey.caps.total(part)
    facts = {"depth": depth, "state": state, "stated": stated, "found": len(part.ids)}
    slices.append({"query": describe(part.filters), **facts})
    for child in planner.parts_of(part) or _filled_by(planner, part):
        if len(slices) < MOST_SLICES:
            _add_slices(planner, child, depth + 1, slices)


def _filled_by(planner: Planner, part: Slice) -> list[Slice]:
    """The planner forgets how it split a slice once that is whole, so this is the split that found the most."""
    survey = planner.survey
    splits = (survey.ledger.parts(part, name) for name in survey.dimensions if len(part.own_ids) < len(part.ids))
    made = (parts for parts in splits if _reach(parts) > len(part.own_ids))
    return max(made, key=_reach, default=[])


def _reach(parts: list[Slice]) -> int:
    return len({key for part in parts for key in part.ids})


def _lvs(planner: Planner) -> list[dict[str, Any]]:
    table = planner.survey.lvs.table
    described = []
    for label in table.labels():
        entries = sorted(table.entries(label), key=lambda entry: -entry.weight)
        best = [
            {"value": one.value, "weight": round(one.weight, 2), "origin": str(one.origin)}
            for one in entries[:MOST_VALUES]
        ]
        described.append({"label": label, "origins": Counter(str(one.origin) for one in entries), "values": best})
    return described
