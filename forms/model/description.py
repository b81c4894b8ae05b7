"""What is understood of a form, as plain data for `inspect`, the store and the report."""

from typing import Any

from ..html.text import page_titles
from .form import Form, Input

LONGEST_TITLE = 200


def describe_form(form: Form) -> dict[str, Any]:
    return {
        "index": form.html.index,
        "title": next(filter(None, reversed(page_titles(form.html.element))), "")[:LONGEST_TITLE],  # of its page
        "kind": form.kind,
        "searchable": form.searchable,
        "inputs": [_describe_input(item) for item in form.inputs],
    }


def _describe_input(item: Input) -> dict[str, Any]:
    options = [{"value": option.value, "label": option.label} for option in item.options]
    facts = {"role": str(item.role), "required": item.required}
    return {"name": item.name, "type": item.type, "label": item.label, "options": options, **facts}
