"""What the refreshes found."""

from ..base.wording import changes_words, freshness_words
from .facts import Facts
from .markup import Html, joined, note, table, tag


def changes(facts: Facts) -> Html | None:
    if not facts.refreshes:
        return None
    return joined(
        tag("p", changes_words(facts.summary), " ", freshness_words(facts.summary["refresh"])),
        table(("Refresh", "Started", "Added", "Changed", "Removed"), reversed(facts.refreshes), figures=(0, 2, 3, 4)),
        note(tag("code", "formdiver export --changes"), " lists them. The sections on requests speak of the crawl."),
    )
