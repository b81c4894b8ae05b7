"""All that a crawl needs of a page to judge it and go on. Nothing here depends on the topic."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import blake2b

from ...lvs.stems import stems
from ..analyzer import analyze_forms, choose_form
from ..html.text import fold
from ..model import Form
from ..parser import Document
from .anchors import Anchor, read_anchors
from .fingerprints import fingerprint
from .flow import Flow, flow_of

TITLE_WEIGHT = 5.0
# A link's words describe another page, and the margins are the same on every page.
_WEIGHTS = {"title": TITLE_WEIGHT, "heading": 2.0, "text": 1.0, "link": 0.3, "menu": 0.3}
_LABEL_WEIGHT, _LEAD_IN = 2.0, 300  # the characters before a form that introduce it


@dataclass(frozen=True)
class SearchForm:
    key: str  # the same on every page that shows this form
    index: int | None
    action: str
    labels: list[str]
    terms: dict[str, float]


@dataclass(frozen=True)
class Outline:
    title: str = ""
    terms: dict[str, float] = field(default_factory=dict)
    fingerprint: int | None = None
    anchors: list[Anchor] = field(default_factory=list)
    forms: list[SearchForm] = field(default_factory=list)
    barred: Counter[str] = field(default_factory=Counter)  # links that must not be followed, by cause


def outline_of(document: Document, robots: str = "") -> Outline:
    """`robots` is the X-Robots-Tag header."""
    flow, title = flow_of(document.root), fold(document.root.findtext(".//title") or "")[:300]
    texts = {kind: text for (kind, in_margin), text in flow.by_kind().items() if not in_margin}
    terms = weighed([(title, TITLE_WEIGHT), *((text, _WEIGHTS[kind]) for kind, text in texts.items())])
    anchors, barred = read_anchors(document, flow, robots)
    forms = _search_forms(document, flow, f"{title} {texts.get('title', '')}")
    return Outline(title, terms, fingerprint(" ".join(texts.values())), anchors, forms, barred)


def weighed(texts: Iterable[tuple[str, float]]) -> dict[str, float]:
    terms: dict[str, float] = {}
    for text, weight in texts:
        for term, count in Counter(stems(text)).items():
            terms[term] = round(terms.get(term, 0) + count * weight, 1)
    return terms


def form_key(form: Form) -> str:
    """Hidden values tell one catalogue from another, except in a POST, where they are mostly tokens."""
    element = form.html.element
    is_post = element.get("method", "").lower() == "post"
    hidden = [(one.name, one.value) for one in form.html.controls if one.type == "hidden" and not is_post]
    inputs = [(item.name, item.label) for item in form.inputs]
    return blake2b(repr((form_action(form), hidden, inputs)).encode(), digest_size=8).hexdigest()


def form_action(form: Form) -> str:
    action = (form.html.resolve(form.html.element.get("action", "")) or "").partition("#")[0]
    return action.partition("?")[0].partition(";")[0]


def _search_forms(document: Document, flow: Flow, titles: str) -> list[SearchForm]:
    """The page's titles speak only for its main form."""
    forms = [form for form in analyze_forms(document) if form.searchable] if document.forms else []
    main = choose_form(forms)
    return [_search_form(form, flow, titles if form is main else "") for form in forms]


def _search_form(form: Form, flow: Flow, titles: str) -> SearchForm:
    labels = [item.label for item in form.inputs if item.label]
    texts = [
        (titles, TITLE_WEIGHT),
        (" ".join([*labels, *(item.placeholder for item in form.inputs)]), _LABEL_WEIGHT),
        (" ".join(option.label for item in form.inputs for option in item.options), _WEIGHTS["menu"]),
    ]
    if mark := flow.marks.get(form.html.element):
        start, end, _ = mark
        earlier = (past for other, (_, past, _) in flow.marks.items() if other.tag == "form" and past <= start)
        lead_in = flow.text(max(earlier, default=0), start, "text", "heading")[-_LEAD_IN:]
        texts.append((f"{lead_in} {flow.text(start, end, 'text', 'heading')}", 1.0))
    return SearchForm(form_key(form), form.html.index, form_action(form), labels, weighed(texts))
