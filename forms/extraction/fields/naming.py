"""Names for columns: the site's own where it gives one, else from its markup, else from what the values are."""

from collections.abc import Collection, Iterable
from statistics import fmean

from ...analysis.labels import Labels, trimmed
from ...html.text import text_of
from ...parser import Document
from ...words import vocabulary
from ..markup.elements import name_words
from ..markup.linked_data import PREFIX
from ..markup.runs import BODY, in_heading, stem
from ..markup.sources import HEADINGS
from ..texts.kinds import is_address, is_code, is_date, is_excerpt, is_label, is_number, is_price, is_size, share

_EMPTY_WORDS = vocabulary.STYLE_WORDS | vocabulary.RESULT_WORDS | vocabulary.ITEM_WORDS | vocabulary.STYLE_PREFIXES
_ROLES = (("price", is_price), ("date", is_date), ("size", is_size))

Menus = dict[str, set[str]]  # the options of a page's menus, by label


def is_title(source: str) -> bool:
    words = {word for name in stem(source).split(" > ")[-2:] for word in name_words(name.partition(".")[2])}
    return in_heading(source) or bool(words & vocabulary.TITLE_WORDS)


def markup_name(source: str, reach: int = 2) -> str:
    """The last telling word or two of the nearest class name."""
    if source.startswith(PREFIX):
        return "_".join(name_words(source.rpartition(".")[2].removeprefix(PREFIX)))
    for name in reversed(stem(source).split(" > ")[-reach:]):
        classed = "" if name.startswith("[") else name.partition(".")[2].rpartition("__")[2].partition("--")[0]
        words = [word for word in name_words(classed) if word not in _EMPTY_WORDS and (len(word) > 2 or word == "id")]
        if words and words[-1] in vocabulary.SUMMARY_WORDS:
            return "summary"
        if words:
            return words[-1] if words[-1] in vocabulary.FIELD_WORDS else "_".join(words[-2:])
    return ""


def role_name(source: str, texts: Collection[str]) -> str:
    if source in HEADINGS:
        return HEADINGS[source]
    marked = markup_name(source)
    if source.startswith(PREFIX):
        return marked or "text"
    if source.endswith(BODY):
        return "text"
    if share(texts, is_address) >= 0.8:
        return "display_url"
    if role := next((name for name, test in _ROLES if share(texts, test) >= 0.8), ""):
        return marked if role in marked or marked.endswith(("ed", "time")) else role
    if vocabulary.FIELD_WORDS.isdisjoint(marked.split("_")) and _is_prose(texts):
        return "summary"
    if marked:
        return marked
    if share(texts, is_number) >= 0.8:
        return "number"
    if share(texts, is_code) >= 0.8:
        return "code"
    return "category" if len(set(texts)) <= len(texts) / 3 else "text"


def _is_prose(texts: Collection[str]) -> bool:
    length = fmean(len(text.encode(errors="replace")) for text in texts)
    sentences = share(texts, lambda text: is_excerpt(text) or text.endswith((".", "。", "!", "！", "?", "？")))
    return length > 80 or (length > 20 and sentences > 0.5)


def menus_of(documents: Iterable[Document]) -> Menus:
    menus: Menus = {}
    for document in documents:
        labels = Labels(document.root)
        for menu in document.root.iter("select"):
            if is_label(label := trimmed(labels.of(menu))):
                menus.setdefault(label, set()).update(text_of(option) for option in menu.iter("option"))
    return menus


def menu_name(texts: Collection[str], menus: Menus) -> str:
    """A column that holds the options of one of the search form's menus is called what the menu is."""
    if share(texts, is_number) > 0.5:
        return ""
    return next((label for label, options in menus.items() if share(texts, options.__contains__) >= 0.9), "")


def unused(name: str, taken: Collection[str]) -> str:
    folded = {item.casefold() for item in taken}
    candidates = (name if count == 1 else f"{name}_{count}" for count in range(1, len(folded) + 2))
    return next(candidate for candidate in candidates if candidate.casefold() not in folded)
