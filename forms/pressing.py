"""The request that pressing a pager's control sends, where it can be told without a browser."""

import re

from lxml.html import HtmlElement

from .analysis.buttons import act_of
from .analyzer import analyze_form
from .html.controls import Control, HtmlForm
from .model import Request
from .parser import Document
from .processor import postback, postback_of, referred_by, submit
from .words import CHANGES
from .words.markup import named

_GOES_TO = r"""location(?:\.href\s*=|\s*=|\.assign\(|\.replace\()\s*(['"])([^'"]+)\1\s*(?:[;)]|$)"""
_SETS_FIELD = r"""(\w+)['"\])]*\.value\s*=\s*['"]?([\w-]+)['"]?\s*[;,}]"""
_CALL = r"""(\w+)\(\s*['"]?(\d+)['"]?\s*\)"""


def address_of(element: HtmlElement) -> str | None:
    href = element.get("href", "").strip()
    return href if href and href[0] != "#" and not href.lower().startswith("javascript:") else None


def address_in_script(script: str) -> str | None:
    target = re.search(_GOES_TO, script.strip())
    return target[2] if target else None


def request_for(document: Document, element: HtmlElement) -> Request | None:
    if (address := address_of(element)) is not None:
        return get_request(document, address)
    if event := postback_of(element):
        owners = (form for form in document.forms if any(c.name == "__EVENTTARGET" for c in form.controls))
        form = _form_around(document, element) or next(owners, None)
        if form and not _is_submit(element):
            return postback(form, *event)
    script = f"{element.get('onclick', '')};{element.get('href', '')};"
    if _is_submit(element) and (owned := owner_of(document, element)) and ".value" not in script:
        return None if re.search(_CALL, script) or "return false" in script else submit(owned[0], {}, owned[1])
    return _scripted(document, element, script)


def is_safe(document: Document, element: HtmlElement) -> bool:
    """A "Next" button also leads through a checkout, a questionnaire or a registration."""
    if element.tag not in ("input", "button"):
        href = element.get("href", "")
        if not named(href.rpartition("/")[2].partition("?")[0], "login", "order"):
            return True
        # A register of donations or payments is named like such an act, and its pages share one address.
        return (document.resolve(href) or "").partition("?")[0] == document.url.partition("?")[0]
    if act_of(element) in CHANGES:
        return False
    owned = owner_of(document, element) if _is_submit(element) else None
    return owned is None or is_safe_form(owned[0])


def is_safe_form(form: HtmlForm) -> bool:
    """Whether a form only turns pages: it searches, or it asks for nothing."""
    presses = (control.element for control in form.controls if control.type in ("submit", "image"))
    if form.element.get("method", "").lower() != "post" and any(act_of(button) == "search" for button in presses):
        return not any(control.type == "password" for control in form.controls)  # the usual case, and a quick one
    analyzed = analyze_form(form)
    asks = [item for item in analyzed.inputs if item.role == "filter" and not named(item.name, "page")]
    has_state = any(control.name == "__VIEWSTATE" for control in form.controls)
    if has_state and not any(item.type in ("textarea", "file") or item.required for item in asks):
        return True  # the server acts on the pressed button alone
    return analyzed.searchable or (analyzed.kind == "other" and not asks)


def owner_of(document: Document, element: HtmlElement) -> tuple[HtmlForm, Control] | None:
    owned = ((form, control) for form in document.forms for control in form.controls if control.element is element)
    return next((pair for pair in owned if pair[0].index is not None), None)


def _is_submit(element: HtmlElement) -> bool:
    kind = element.get("type", "").lower()
    return kind in ("submit", "image") if element.tag == "input" else element.tag == "button" and kind != "button"


def get_request(document: Document, address: str) -> Request | None:
    url = document.resolve(address)
    if url is None or not url.startswith("http"):
        return None
    return Request(url.partition("#")[0], headers=referred_by(document.url))


def _form_around(document: Document, element: HtmlElement) -> HtmlForm | None:
    around = next(element.iterancestors("form"), None)
    return next((form for form in document.forms if form.element is around), None)


def _scripted(document: Document, element: HtmlElement, script: str) -> Request | None:
    """Understands a script that only goes to an address, or only fills in fields and submits their form."""
    script = document.functions.inlined(script)[1] or script
    if re.search(r"\b(fetch|ajax|XMLHttpRequest)\b|\.action\s*=", script):
        return None
    if address := address_in_script(script):
        return get_request(document, address)
    settings = {name: (value,) for name, value in re.findall(_SETS_FIELD, script)}
    if not settings or len(settings) != script.count(".value") or not ("submit(" in script or _is_submit(element)):
        return None
    for form in document.forms:
        names = {key: c.name for c in form.controls for key in (c.element.get("id"), c.name) if c.name}
        if form.index is not None and settings.keys() <= names.keys() and is_safe_form(form):
            button = next((control for control in form.controls if control.element is element), None)
            return submit(form, {names[key]: values for key, values in settings.items()}, button)
    return None
