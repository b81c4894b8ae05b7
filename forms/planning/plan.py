"""The plan as plain data, for the store and the report."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from ..model import Plan, describe
from .facts import Slice
from .site_model import SiteModel

Parts = Callable[[Slice], list[Slice]]
MOST_SLICES = 3000
MOST_VALUES = 40  # of each label in the LVS table


def describe_plan(model: SiteModel, roots: Iterable[Slice], parts_of: Parts) -> Plan:
    boxes = {name: {"match": str(box.match), "min_length": box.min_length} for name, box in model.boxes.items()}
    slices: list[dict[str, Any]] = []
    for root in roots:
        _add_slices(model, parts_of, root, 0, slices)
    return {
        "cap": model.caps.cap,
        "rows_per_page": model.page_rows,
        "stated_total": model.caps.total(model.ledger.root) or model.priors.size,
        "boxes": boxes,
        "templates": _templates(model),
        "slices": slices,
        "lvs": _lvs(model),
    }


def _templates(model: SiteModel) -> list[dict[str, Any]]:
    templates = model.templates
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


def _add_slices(model: SiteModel, parts_of: Parts, part: Slice, depth: int, slices: list[dict[str, Any]]) -> None:
    """Depth first, so that each slice follows the one that it was split from."""
    state, stated = model.state(part).name.lower(), model.caps.total(part)
    facts = {"depth": depth, "state": state, "stated": stated, "found": len(part.ids)}
    slices.append({"query": describe(part.filters), **facts})
    for child in parts_of(part) or _filled_by(model, part):
        if len(slices) < MOST_SLICES:
            _add_slices(model, parts_of, child, depth + 1, slices)


def _filled_by(model: SiteModel, part: Slice) -> list[Slice]:
    """The planner forgets how it split a slice once that is whole, so this is the split that found the most."""
    splits = (model.ledger.parts(part, name) for name in model.dimensions if len(part.own_ids) < len(part.ids))
    made = (parts for parts in splits if _reach(parts) > len(part.own_ids))
    return max(made, key=_reach, default=[])


def _reach(parts: list[Slice]) -> int:
    return len({key for part in parts for key in part.ids})


def _lvs(model: SiteModel) -> list[dict[str, Any]]:
    table = model.lvs.table
    described = []
    for label in table.labels():
        entries = sorted(table.entries(label), key=lambda entry: -entry.weight)
        best = [
            {"value": one.value, "weight": round(one.weight, 2), "origin": str(one.origin)}
            for one in entries[:MOST_VALUES]
        ]
        described.append({"label": label, "origins": Counter(str(one.origin) for one in entries), "values": best})
    return described
