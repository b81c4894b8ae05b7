"""FORM ANALYZER: what each form of a page is for, and what its inputs ask."""

from collections.abc import Iterable

from .analysis.alternatives import button_choice
from .analysis.buttons import read_buttons
from .analysis.counted_lists import lasting_controls
from .analysis.fields import read_fields
from .analysis.form_score import form_score
from .analysis.groups import find_groups, with_scopes_ticked
from .analysis.hidden import carriers, hidden_filters, script_filters
from .analysis.inputs import describe
from .analysis.labels import Labels
from .analysis.nearby import search_links
from .analysis.part import Part
from .analysis.presets import find_presets
from .analysis.purpose import kind_of
from .analysis.ranges import all_ranges, bounded, find_ranges
from .analysis.regions import search_region, wraps_page
from .analysis.roles import roles_of
from .html.controls import HtmlForm
from .model import Form, Input, Role
from .parser import Document

__all__ = ["analyze_form", "analyze_forms", "choose_form", "ranked_forms", "search_links"]


def analyze_forms(document: Document) -> list[Form]:
    """One for each of the document's forms, in the same order."""
    labels = Labels(document.root)
    return [analyze_form(html, labels) for html in document.forms]


def ranked_forms(forms: Iterable[Form]) -> list[Form]:
    """The searches, the likeliest first."""
    return sorted((form for form in forms if form.searchable), key=lambda form: -form.promise)


def choose_form(forms: Iterable[Form]) -> Form | None:
    return next(iter(ranked_forms(forms)), None)


def analyze_form(html: HtmlForm, labels: Labels | None = None) -> Form:
    labels = labels or Labels(html.element.getroottree().getroot())
    whole = Part(html, html.element, read_fields(lasting_controls(html), labels), read_buttons(html))
    part, kind = _purpose(whole)
    behind = [
        field for field, role in roles_of(carriers(part) if kind == "search" else []).items() if role is Role.FILTER
    ]
    shown = [field for field, role in part.roles.items() if role is Role.FILTER and field.name]
    ranges = all_ranges(shown) + find_ranges([field for field in behind if field.is_box])
    inputs: dict[str, Input] = {}
    for field in (*part.shown, *part.fields):
        inputs.setdefault(field.name, bounded(describe(field, part.roles.get(field, Role.FIXED)), ranges))
    ordered = tuple(inputs[name] for name in dict.fromkeys(field.name for field in part.fields) if name)
    if kind != "search":
        return Form(html, kind, False, ordered, ranges)
    ordered += tuple({field.name: bounded(describe(field, Role.FILTER), ranges) for field in behind}.values())
    button, root = part.button.control if part.button else None, html.element.getroottree().getroot()
    filters = (*hidden_filters(part, {field.name for field in behind}), *script_filters(root, ordered, bool(ranges)))
    presets = find_presets(ordered, ranges)
    ordered, groups = with_scopes_ticked(ordered, find_groups(part.shown, inputs, labels))
    choice, buttons = button_choice(part)
    return Form(html, kind, True, ordered + choice, ranges, button, form_score(part), presets, filters, groups, buttons)


def _purpose(whole: Part) -> tuple[Part, str]:
    """The part of a form that counts, and its kind."""
    if not wraps_page(whole):
        return whole, kind_of(whole)
    if region := search_region(whole):
        return region, "search"
    kind = kind_of(whole)
    has_one_use = whole.html.index is not None and not any(button.changes for button in whole.buttons)
    return whole, kind if kind != "search" or has_one_use else "other"
