"""Pages that stand between a visitor and the data: a verification, a login, terms to accept."""

from collections.abc import Mapping

from ..analyzer import analyze_forms
from ..html.text import page_titles
from ..parser import Document
from ..words import concepts, says
from ..words.markup import marked, named

_WALLS = frozenset({"challenge", "login_wall", "terms"})


def wall_message(document: Document, lines: Mapping[str, set[str]], knows_form: bool) -> str | None:
    """`lines`, with their concepts, are those that the blank form page lacks; `knows_form` is whether it was seen."""
    demands = [line for line, said in lines.items() if said & _WALLS and "aside" not in said]
    has_password = any(box.get("type", "").lower() == "password" for box in document.root.iter("input"))
    if not (demands or has_password or _has_challenge(document)):
        return None
    titles = page_titles(document.root)
    signs = _WALLS | {"login"} if has_password else _WALLS
    wall_titles = [title for title in titles if signs & lines.get(title, concepts(title))]
    message = next(iter(demands + wall_titles + titles), "")
    if says(message, "terms"):
        message += " (--accept-terms agrees to terms where their page has a button or a link for it)"
    if not any(form.searchable for form in analyze_forms(document)):
        is_side_box = knows_form and not demands and not wall_titles and not any(says(line, "login") for line in lines)
        return None if has_password and is_side_box else message
    is_sentence = any(says(line, "login_wall", "refused") or len(line) > 20 for line in demands)
    return message if any(title in lines for title in wall_titles) or (knows_form and is_sentence) else None


def _has_challenge(document: Document) -> bool:
    for element in document.root.iter("input", "div", "iframe", "img"):
        if marked(element, "challenge") or named(element.get("name") or element.get("src", "")[:200], "challenge"):
            form = next(element.iterancestors("form"), None)
            if form is None or not form.xpath("boolean(.//textarea[not(contains(@name, 'captcha'))])"):
                return True
    return False
