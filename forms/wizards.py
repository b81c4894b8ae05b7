"""A form may be only the first step of a search, such as the choice of a profession, and answer with the next."""

from .analyzer import analyze_forms, choose_form
from .model import Form
from .parser import Document
from .state import counterpart


def is_further_step(answer: Document, first: Form) -> bool:
    """Whether it has another search in place of the first, and not only the box in the site's header."""
    if counterpart(first.html, answer.forms) or not (form := choose_form(analyze_forms(answer))):
        return False
    known = set(first.html.element.xpath("//input/@name | //select/@name"))
    is_refinement = any(first.input(item.name) for item in form.inputs)
    return not is_refinement and any(item.name not in known for item in form.inputs)
