"""Buttons that send one form to other records, as "Search people" and "Search firms" do, taken as one more input."""

from ..html.controls import Control, Option
from ..model import BUTTON, Input
from ..words import says, tokenize
from ..words.tokens import is_initial
from .buttons import caption_of
from .part import Part

_ALPHABET = 15  # buttons: a lone X removes something
_NO_OTHER_RECORDS = ("advanced", "help", "navigation", "narrow", "export", "pictured", "sort", "harmless", "clear")


def button_choice(part: Part) -> tuple[tuple[Input, ...], tuple[Control, ...]]:
    """The input, if there is a choice, and the button behind each of its options."""
    if not part.button or part.button.control.type != "submit":
        return (), ()
    own = caption_of(part.button.element)
    initials = [one for one in part.buttons if one.act == "unknown" and is_initial(caption_of(one.element))]
    searching = [one for one in part.buttons if one.act in ("search", "show")]
    rivals = (one for one in searching + initials * (len(initials) >= _ALPHABET) if one.control.type == "submit")
    sent = (one.control for one in rivals if one.control.name and not one.element.get("formaction"))
    others = {caption: one for one in sent if _differs(caption := caption_of(one.element), own)}
    if not others:
        return (), ()
    options = tuple(Option(caption, caption) for caption in (own, *others))
    return (Input(BUTTON, "radio", "Button", options=options, default=(own,)),), (part.button.control, *others.values())


def _differs(caption: str, own: str) -> bool:
    if caption == own or says(caption, *_NO_OTHER_RECORDS):
        return False
    return is_initial(caption) or says(caption, "all_results") or all(map(_says_for_what, (caption, own)))


def _says_for_what(caption: str) -> bool:
    return says(caption, "search") and has_several_words(caption)


def has_several_words(caption: str) -> bool:
    """Unlike a mere "Search"."""
    words = [word for word in tokenize(caption).words if word.isalpha()]
    return len(words) > (1 if caption.isascii() else 2)
