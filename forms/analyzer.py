"""FORM ANALYZER: what each form of a page is for, and what its inputs ask."""

from collections.abc import Iterable
from dataclasses import replace

from .analysis.buttons import read_buttons
from .analysis.fields import read_fields
from .analysis.form_score import form_score
from .analysis.hidden import carriers, hidden_filters
from .analysis.inputs import describe
from .analysis.labels import Labels
from .analysis.nearby import search_links
from .analysis.part import Part
from .analysis.presets import at_its_end, find_presets
from .analysis.purpose import kind_of
from .analysis.ranges import find_ranges, is_bare_end
from .analysis.regions import search_region, wraps_page
from .analysis.roles import roles_of
from .html.controls import HtmlForm
from .model import Form, Input, Range, Role
from .parser import Document

__all__ = ["analyze_form", "analyze_forms", "choose_form", "search_links"]


def analyze_forms(document: Document) -> list[Form]:
    """One for each of the document's forms, in the same order."""
    labels = Labels(document.root)
    return [analyze_form(html, labels) for html in document.forms]


def choose_form(forms: Iterable[Form]) -> Form | None:
    return max((form for form in forms if form.searchable), key=lambda form: form.promise, default=None)


def analyze_form(html: HtmlForm, labels: Labels | None = None) -> Form:
    labels = labels or Labels(html.element.getroottree().getroot())
    whole = Part(html, html.element, read_fields(html.controls, labels), read_buttons(html))
    part, kind = _purpose(whole)
    behind = [
        field for field, role in roles_of(carriers(part) if kind == "search" else []).items() if role is Role.FILTER
    ]
    shown = [field for field, role in part.roles.items() if role is Role.FILTER and field.name]
    ranges = find_ranges(shown) + find_ranges([field for field in behind if field.is_box])
    inputs: dict[str, Input] = {}
    for field in (*part.shown, *part.fields):
        inputs.setdefault(field.name, _bounded(describe(field, part.roles.get(field, Role.FIXED)), ranges))
    ordered = tuple(inputs[name] for name in dict.fromkeys(field.name for field in part.fields) if name)
    if kind != "search":
        return Form(html, kind, False, ordered, ranges)
    ordered += tuple({field.name: _bounded(describe(field, Role.FILTER), ranges) for field in behind}.values())
    button, filters = (
        part.button.control if part.button else None,
        hidden_filters(part, {field.name for field in behind}),
    )
    return Form(html, kind, True, ordered, ranges, button, form_score(part), find_presets(ordered, ranges), filters)


def _purpose(whole: Part) -> tuple[Part, str]:
    """The part of a form that counts, and its kind."""
    if not wraps_page(whole):
        return whole, kind_of(whole)
    if region := search_region(whole):
        return region, "search"
    kind = kind_of(whole)
    has_one_use = whole.html.index is not None and not any(button.changes for button in whole.buttons)
    return whole, kind if kind != "search" or has_one_use else "other"


def _bounded(item: Input, ranges: tuple[Range, ...]) -> Input:
    """An end of a range holds what the range does, and its label names both the range and the end."""
    bounds = next((bounds for bounds in ranges if item.name in (bounds.low, bounds.high)), None)
    if bounds is None:
        return item
    end = "from" if item.name == bounds.low else "to"
    if item.type == "range" or (bounds.low and bounds.high):  # a lone menu is asked for each of its options
        item = at_its_end(item, "low" if item.name == bounds.low else "high")
    if item.label in (bounds.label, item.name) or not any(map(str.isalpha, item.label)):
        return replace(item, holds=bounds.holds, label=f"{bounds.label} ({end})")
    return replace(
        item, holds=bounds.holds, label=f"{bounds.label} {item.label}" if is_bare_end(item.label) else item.label
    )
