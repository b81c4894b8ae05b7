"""What is understood of a form, as plain data for `inspect`, the store and the report."""

from typing import Any

from .form import Form, Input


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
