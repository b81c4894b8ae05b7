"""What pressing a button would do."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import takewhile
from urllib.parse import unquote

from lxml.html import HtmlElement

from ..html.controls import BUTTON_TYPES, Control, HtmlForm
from ..html.text import fold, text_of
from ..processor import postback_of
from ..statements.lines import LONGEST_LINE, read_lines
from ..statements.totals import Strength, totals_in
from ..words import CHANGES, concepts, says
from ..words.markup import marked, named, words_of

ACTS = ("login", "register", "subscribe", "order", "contact", "edit")  # CHANGES, the more telling first
_SEARCHING = ("search", "show", "submit", "unknown")  # the best first
_LONGEST_CAPTION = 60
_EDITOR = re.compile(r"edit[-_]")
_IN_DATA_ROW = "ancestor::tr[1][not(.//input | .//select)]/parent::tbody/../thead"
_ROW_SIGNS = frozenset("+-–−×✕")  # on buttons that add a criterion or take one away


@dataclass(frozen=True, eq=False)
class Button:
    control: Control
    act: str  # one of ACTS or _SEARCHING, "export", "clear" or "page"

    @property
    def element(self) -> HtmlElement:
        return self.control.element

    @property
    def submits(self) -> bool:
        return self.control.type in ("submit", "image") or postback_of(self.element) is not None

    @property
    def changes(self) -> bool:
        return self.act in CHANGES


def read_buttons(form: HtmlForm) -> list[Button]:
    """A link that posts the form back in order to search is a button too."""
    controls = [control for control in form.controls if control.type in ("submit", "image", "button")]
    buttons = [Button(control, _act_in(form, control.element)) for control in controls]
    if form.index is None:
        return _without_records_own(_without_the_pages_own(buttons, form))
    links = (link for link in form.element.iter("a") if postback_of(link) and act_of(link) in ("search", "show"))
    if not any(button.act == "search" for button in buttons):
        buttons += [Button(Control(link, "", "button", "", (), False), act_of(link)) for link in links]
    return buttons


def _without_the_pages_own(buttons: list[Button], form: HtmlForm) -> list[Button]:
    """One that stands before every loose input, and says nothing of searching, belongs to the page's head."""
    leading = {control.element for control in takewhile(lambda control: control.type in BUTTON_TYPES, form.controls)}
    return [one for one in buttons if one.act != "unknown" or one.element not in leading]


def _without_records_own(buttons: list[Button]) -> list[Button]:
    """Where there is no form, the page's buttons include those beside each record, such as "View" and "Delete"."""
    looks = {button: _look_of(button) for button in buttons if button.act != "search"}
    counts = Counter(filter(None, looks.values()))
    return [one for one in buttons if counts[looks.get(one, "")] < 3 and not one.element.xpath(_IN_DATA_ROW)]


def _look_of(button: Button) -> str:
    """One that is captioned with its record's name has only its place in common with its fellows."""
    caption, places = caption_of(button.element), (button.element, *button.element.iterancestors())
    if button.act != "unknown" or not caption:
        return caption
    return " ".join(f"{one.tag!s}.{one.get('class', '')}" for one in places)


def _act_in(form: HtmlForm, element: HtmlElement) -> str:
    """A mere "Update" saves when it is posted, unless it stands over its own results. Otherwise it lists again."""
    if form.index is None or not says(caption_of(element), "refresh"):
        return act_of(element)
    if (element.get("formmethod") or form.element.get("method", "")).lower() != "post":
        return "show"
    return "search" if not element.get("formaction") and _heads_its_results(form) else act_of(element)


def _heads_its_results(form: HtmlForm) -> bool:
    """The form posts to its own page, which is called a search and nothing else, and counts its matches."""
    here, target = ((form.resolve(address) or "").partition("?")[0] for address in ("", form.element.get("action", "")))
    if here != target or not named(here.rstrip("/").rpartition("/")[2], "search_page") or named(here, "administration"):
        return False
    lines = read_lines(form.element.getroottree().getroot()).before
    totals = (total for line in lines if len(line) <= LONGEST_LINE for total in totals_in(line, 0))
    return any(total.strength > Strength.BARE for total in totals)


def search_button(buttons: list[Button]) -> Button | None:
    """Among equals the first, which is the one that the Enter key presses. Outside a form, only the caption counts."""
    usable = [button for button in buttons if button.act in _SEARCHING]
    usable = [button for button in usable if button.submits or button.act in ("search", "show")]
    is_loose = not any(button.element.xpath("ancestor::form | @form") for button in usable)

    def doubt(button: Button) -> tuple[bool, bool, int]:
        opens_a_panel = bool(button.element.xpath("@aria-expanded | @aria-haspopup[. != 'false']"))
        return not (button.submits or is_loose), opens_a_panel, _SEARCHING.index(button.act)

    return min(usable, key=doubt, default=None)


def caption_of(element: HtmlElement) -> str:
    shown = element.get("value", "") if element.tag == "input" else text_of(element)
    described = (node.get(name) for node in element.iter("*") for name in ("aria-label", "alt", "title"))
    return fold(shown if any(map(str.isalpha, shown)) else next(filter(None, described), shown))[:_LONGEST_CAPTION]


def act_of(element: HtmlElement) -> str:
    """Any sign of a change outweighs every sign of a search: "Save search" saves."""
    said = concepts(caption_of(element))
    target = element.get("formaction", "").rpartition("/")[2]
    if "clear" in said and not said & CHANGES:
        return "clear"
    for act in (*ACTS, "export"):
        if act in said or named(unquote(target), act):
            return act
    if "search" in said:
        return "search"
    names = [element.get("name", "").rpartition("$")[2], _own_id(element)]
    names = [name for name in names if name.lower() != "upload" or _may_upload(element)]
    names += [element.get("src", "").rpartition("/")[2], element.get("value", "") if element.tag == "button" else ""]
    for act in (*ACTS, "export", "clear", "search"):
        is_excused = "harmless" in said or (act == "contact" and not said.isdisjoint(("show", "submit")))
        if not is_excused and any(named(name, act) for name in names):
            return "clear" if act == "search" and caption_of(element) in _ROW_SIGNS else act
    return "clear" if caption_of(element) in _ROW_SIGNS else _lesser_act(element, said)


def _may_upload(button: HtmlElement) -> bool:
    """No file is sent by GET, so there the name is only left over from another form."""
    form = next(button.iterancestors("form"), None)
    return form is None or (button.get("formmethod") or form.get("method", "")).lower() != "get"


def _own_id(button: HtmlElement) -> str:
    """Less an "edit" that the fields' ids begin with too. That names a control in some frameworks, and is no act."""
    identifier = button.get("id", "").rpartition("$")[2]
    prefix, form = _EDITOR.match(identifier), next(button.iterancestors("form"), None)
    if prefix and form is not None:
        fields = (field for field in form.iter("input", "select") if field.get("type") not in BUTTON_TYPES)
        if any(field.get("id", "").startswith(prefix[0]) for field in fields):
            return identifier[prefix.end() :]
    return identifier


def _lesser_act(element: HtmlElement, said: frozenset[str]) -> str:
    if (said & {"next", "previous", "more", "step"} and "submit" not in said) or caption_of(element).isdecimal():
        return "page"
    if any(marked(node, "search") for node in element.iter("*")):
        return "search"
    if caption_of(element) in ("»", ">", ">>", "→"):
        return "show"
    if not caption_of(element):  # a picture, whose file may be named for its word
        said = said.union(*map(concepts, words_of(element.get("src", "").rpartition("/")[2]).split()))
    return next((act for act in ("show", "submit") if act in said), "unknown")
