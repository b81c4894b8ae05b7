"""The section on a discovery: what was followed, and the best pages and forms that it found."""

from ..base.wording import discovery_words, skipped_words
from .facts import Facts
from .markup import Html, joined, link, note, table, tag


def discovery(facts: Facts) -> Html | None:
    if not (found := facts.summary.get("discovery")):
        return None
    topic = f"“{found['topic']}”" if found["topic"] else "that of the example pages"
    pages = [(link(page["url"], page["title"] or None), f"{page['score']:.2f}") for page in facts.pages]
    forms = [(link(form["url"]), form["labels"], f"{form['score']:.2f}") for form in facts.forms]
    return joined(
        tag("p", f"The topic was {topic}, and the strategy {found['strategy']}. {discovery_words(found)}"),
        note(skipped_words(found)) if found["skipped"] else None,
        table(("Best pages", "Score"), pages, figures=(1,)) if pages else None,
        table(("Best search forms", "Inputs", "Score"), forms, figures=(2,)) if forms else None,
    )
