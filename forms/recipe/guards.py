"""What a recipe may not do, whoever wrote it: change the site, sign in, or agree to terms unasked."""

import re
from urllib.parse import unquote, urlsplit

from lxml.html import HtmlElement

from ..analysis.buttons import act_of, caption_of
from ..analysis.labels import Labels
from ..analyzer import analyze_form
from ..consent import agreements_in, agrees
from ..html.text import text_of
from ..model import Request
from ..parser import Document
from ..pressing import address_of, is_safe, is_safe_form, owner_of, request_for
from ..scripted.data import name_of
from ..scripted.slots import Slots
from ..words import CHANGES, concepts, says, vocabulary
from ..words.consent import worded
from ..words.markup import words_of

_VERBS = vocabulary.ACTING_WORDS | frozenset(
    "save edit update create insert upload put patch drop purge truncate approve publish checkout "
    "login signin signup".split()
)
_COMMANDS = re.compile(r"a|ac|act|action|cmd|command|do|event|method|mode|op|operation(name)?|task|\w*methodoverride")


def change_in(request: Request, page_url: str = "") -> str | None:
    """The word by which a request says that it changes the site. The folders of the page that sends it say nothing."""
    if request.method not in ("GET", "HEAD", "OPTIONS", "POST"):
        return request.method
    ours = urlsplit(page_url).path.split("/")
    said = [unquote(segment) for segment in urlsplit(request.url).path.split("/") if segment not in ours]
    for slot, value in Slots(request).values.items():
        if slot[0] != "headers" and isinstance(value, str) and re.search(r"(?:^|\})\s*mutation\b[^{]*\{", value):
            return "mutation"
        if _COMMANDS.fullmatch(name_of(slot)) and slot[0] != "path":
            said.append(str(value))
        elif slot[0] in ("query", "form", "parts") and name_of(slot) in _VERBS:
            said.append(name_of(slot))
    return next((word for text in said for word in words_of(text).split() if word in _VERBS), None)


def refusal_to_press(document: Document, element: HtmlElement) -> str | None:
    """Why not, in words. An agreement to terms is judged by `is_consent`."""
    caption, request = caption_of(element), request_for(document, element)
    if request and (word := change_in(request, document.url)):
        return f"it leads to {request.url}, where {word!r} looks like a change to the site"
    is_link = address_of(element) is not None
    is_terms = is_consent(document, element) and any(
        worded(text_of(document.root), one) for one in ("terms", "cookies")
    )
    if not is_link and (kind := _changing_kind(document, element)) and not (is_terms and kind == "edit"):
        return f"it is part of a form that may change the site ({kind})"
    acts = concepts(caption) if is_link else {*concepts(caption), act_of(element)}
    if (acts & (CHANGES - {"edit"} if is_terms else CHANGES)) or (is_link and not is_safe(document, element)):
        return f"pressing {caption or element.tag!r} may change the site or sign in"
    return None


def _changing_kind(document: Document, element: HtmlElement) -> str | None:
    """As with --form, the user may vouch for a form whose purpose is unclear."""
    owned, around = owner_of(document, element), next(element.iterancestors("form"), None)
    form = owned[0] if owned else next((form for form in document.forms if form.element is around), None)
    if form is None or is_safe_form(form) or (kind := analyze_form(form).kind) in ("search", "other"):
        return None
    return kind


def refusal_to_set(document: Document, element: HtmlElement, value: str) -> str | None:
    if element.get("type", "").lower() in ("password", "file"):
        return "a recipe holds no password or file; sign in with `formdiver login`, and give --storage-state"
    if (kind := _changing_kind(document, element)) and kind != "edit":
        return f"it is part of a form that may change the site ({kind})"
    if element.tag == "select" and says(value, "edit") and _COMMANDS.fullmatch(name_of([element.get("name", "")])):
        return f"choosing {value!r} may change the site"
    if is_tick(element) and worded(label := Labels(document.root).of_choice(element), "extra"):
        return f"ticking {label!r} may bind you to more than a search"
    return None


def is_consent(document: Document, element: HtmlElement) -> bool:
    """Whether working the control agrees to something."""
    if is_tick(element):
        return agrees(Labels(document.root).of_choice(element))
    caption = caption_of(element)
    if agrees(caption) or not worded(caption, "onward") or says(caption, "search", "next"):
        return agrees(caption)
    return any(one.control is element for one in agreements_in(document))


def is_about_cookies(element: HtmlElement) -> bool:
    around = next((text for one in element.iterancestors() if len(text := text_of(one)) > 40), "")
    return worded(around or caption_of(element), "cookies") and not worded(around, "terms")


def is_tick(element: HtmlElement) -> bool:
    return element.tag == "input" and element.get("type", "").lower() in ("checkbox", "radio")
