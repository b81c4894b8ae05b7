"""After the first look: what was found, and what the user wants of the site."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import cast, get_args

from aiohttp import web

from ....forms.lookups.columns import free_inputs, label_of
from ....forms.model import Form, Input, Range
from ....forms.recipe import Mismatch
from ....forms.scoping.parts import parts_of
from ....forms.scoping.periods import DOTS
from ...report.records import shown_columns
from ..call import Call, Refused
from ..look import FIRST_ROWS
from ..obstacles import hindrance_in
from ..order import Mode, Order
from ..uploads import keep_list, keep_values

LET_IT_CHOOSE = "?"


def show(call: Call, problem: str = "") -> web.Response:
    order = call.shelf.order
    with call.look() as look:
        trial, layout, form = look.specimen.tried(order.recipe), look.layout("results"), look.specimen.form
        preview = look.findings.preview
        is_tried = trial and (order.corrections or trial.shown.records)
        rows = trial.shown.records[:FIRST_ROWS] if trial and is_tried else preview["rows"]
        return call.page(
            "choosing.html",
            status=400 if problem else 200,
            problem=problem,
            order=order,
            hindrance=order.failure and hindrance_in(order.failure),
            site=look.site,
            preview=preview,
            columns=shown_columns(
                trial.shown.columns if trial and is_tried else (name for row in rows for name in row)
            ),
            rows=rows,
            drawing=look.findings.drawings.get("results"),
            outlines=trial and layout and layout.outlines(trial),
            can_correct=bool(trial or look.specimen.other_forms),
            inputs=[(item, label_of(item)) for item in form.inputs],
            fillable=[(item, label_of(item)) for item in free_inputs(form, ())],
            ranges=_ranges(form),
            singles=[(item, label_of(item)) for item in _singles(form)],
            boxes=[(item, label_of(item), _lvs_label(form, item)) for item in _singles(form) if not item.is_menu],
        )


def choose(call: Call) -> web.Response:
    """The choices are kept even where one of them is refused, so that none has to be made again."""
    if call.shelf.db.exists() or call.desk.crew.shift_of(call.shelf):
        return call.back()
    action = call.text("action")
    with call.look() as look:
        form = look.specimen.form
    with call.shelf.changing() as order:
        _note_choices(call, order, form)
    try:
        with call.shelf.changing() as order:
            has_new_list = _note_files(call, order, form)
        if action not in ("look", "collect") or has_new_list:
            return call.back({"correct": "correct", "values": "#values"}.get(action, "#choices"))
        _check(call, order, form)
    except Refused as refusal:
        return show(call, str(refusal))
    call.desk.crew.begin(call.shelf, "look" if action == "look" else "collect")
    return call.back()


def lines(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, text.splitlines()))))


def _note_choices(call: Call, order: Order, form: Form) -> None:
    order.mode = cast(Mode, call.text("mode")) if call.text("mode") in get_args(Mode) else "all"
    order.part = {name: values for name, values in _part(call, form) if values}
    order.labels = dict(_labels(form, order.part))
    order.seeds, order.failure = lines(call.text("seeds")), ""
    typed = {_lvs_label(form, item): lines(call.text(f"values:{item.name}")) for item in form.inputs}
    order.typed = {label: values for label, values in typed.items() if values}
    order.details, order.attachments = "details" in call.given, "attachments" in call.given
    if order.listed:
        chosen = {column: call.text(f"column:{at}") for at, column in enumerate(order.listed.samples)}
        order.listed.inputs = {column: name for column, name in chosen.items() if name != LET_IT_CHOOSE}


def _part(call: Call, form: Form) -> Iterator[tuple[str, list[str]]]:
    for pair in _ranges(form):
        ends = [call.text(f"{end}:{pair.names[0]}") for end in ("from", "to")]
        yield pair.names[0], [DOTS.join(ends)] * any(ends)
    for item in _singles(form):
        yield item.name, [value for value in map(str.strip, call.given.getall(f"set:{item.name}", [])) if value]


def _labels(form: Form, part: dict[str, list[str]]) -> Iterator[tuple[str, str]]:
    """The verdict repeats the part as it was worded, so a label is used wherever it means the same as the name."""
    labels = {item.name: label_of(item) for item in form.inputs} | {pair.names[0]: pair.label for pair in form.ranges}
    for name, values in part.items():
        with suppress(Mismatch):
            if "=" not in (label := labels[name]) and parts_of(form, {label: values}) == parts_of(form, {name: values}):
                yield name, label


def _note_files(call: Call, order: Order, form: Form) -> bool:
    """Says whether there is a new list, whose columns the user has yet to confirm."""
    if call.text("action") == "forget values":
        order.lvs = None
    if file := call.files.get("lvs"):
        order.lvs = keep_values(call, file, call.text("lvs-encoding"))
    if file := call.files.get("list"):
        order.listed = keep_list(call, file, call.text("list-encoding"), form)
    return "list" in call.files


def _check(call: Call, order: Order, form: Form) -> None:
    if order.mode == "part":
        if not order.part:
            raise Refused(call.say("Choose at least one value for the part, or choose everything."))
        try:
            parts_of(form, order.part)
        except Mismatch as fault:
            backwards = re.search("of .(.*). ends before it begins", str(fault))
            told = backwards and call.say("The range of “{field}” ends before it begins.", field=backwards[1])
            raise Refused(told or str(fault)) from None
    if order.mode == "list":
        if not order.listed:
            raise Refused(call.say("Choose the file with your list first."))
        named = [name for name in order.listed.inputs.values() if name]
        if not named and len(order.listed.inputs) == len(order.listed.samples):
            raise Refused(call.say("Say which column of your list goes into the form."))
        if len(set(named)) < len(named):
            raise Refused(call.say("Two columns of your list go into the same field."))


def _ranges(form: Form) -> list[Range]:
    free = {item.name for item in free_inputs(form, ())}
    return [pair for pair in form.ranges if free.issuperset(pair.names)]


def _singles(form: Form) -> list[Input]:
    paired = {name for pair in form.ranges for name in pair.names}
    return [item for item in free_inputs(form, paired) if item.options or not item.is_menu]


def _lvs_label(form: Form, item: Input) -> str:
    return item.label if item.label and [one.label for one in form.inputs].count(item.label) == 1 else item.name
