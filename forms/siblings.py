"""A page may have a search for each part of its records, such as people and firms. A proof is of one part."""

import re
from collections.abc import Iterator, Sequence

from .analysis.alternatives import has_several_words
from .analysis.buttons import caption_of
from .analysis.labels import heading_over, headings_in
from .analysis.nearby import search_links
from .model import Form
from .parser import Document
from .words import says
from .words.states import is_shelved

AS_LIKELY = 3.0  # in promise: a form in the page's margin falls short by more
_ANOTHER_WAY = re.compile(r"\bby\b|按|依", re.IGNORECASE)  # to the same records


def sibling_searches(form: Form, rivals: Sequence[Form], document: Document) -> Iterator[tuple[str, str]]:
    """The title of each, and what the user gives to reach it."""
    own = _titles(form)
    for rival in (one for one in rivals if one.promise >= form.promise - AS_LIKELY and one.html.index is not None):
        title = next((title for title, ours in zip(_titles(rival), own, strict=True) if ours and title != ours), "")
        is_named = has_several_words(title)
        if is_named and not (says(title, "advanced") or says(" ".join(own), "advanced") or _ANOTHER_WAY.search(title)):
            yield title, f"--form {rival.html.index}"
    if shelved := {link.url: link.text for link in document.links if is_shelved(link.text)}:
        yield from ((shelved[url], url) for url in search_links(document) if url in shelved)


def _titles(form: Form) -> tuple[str, str]:
    element = form.html.element
    heading = next(iter(headings_in(element)), "") or heading_over(element)
    return heading, caption_of(form.button.element) if form.button else ""
