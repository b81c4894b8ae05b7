"""Which of a page's search forms is the page's own, and the likeliest to reach every record."""

from urllib.parse import urlsplit

from ..html.sites import is_same_site
from ..html.text import is_hidden
from ..model import Role
from ..words.markup import is_margin, marked
from .part import Part


def form_score(part: Part) -> float:
    filters = [field for field, role in part.roles.items() if role is Role.FILTER]
    if part.html.index is None:  # in a closed menu, a box that no form sends only filters that menu
        filters = [field for field in filters if not any(map(is_hidden, field.element.iterancestors()))]
    around = [node for node in (part.element, *part.element.iterancestors()) if node.tag not in ("body", "html")]
    in_margin = any(is_margin(node) or marked(node, "banner") for node in around)
    signs = (
        (min(len(filters), 6), True),
        (0.25 * min(len(part.shown) - len(filters), 4), True),
        (0.5, any(field.is_box for field in filters)),
        (1.5, any(field.is_box and not field.takes_identifier for field in filters)),
        (1, part.says_search),
        (1, any("autofocus" in field.element.attrib for field in filters)),
        (1, any(node.tag == "main" or node.get("role") == "main" for node in around)),
        (3.5, not in_margin or len(filters) > 2),
        (2, part.html.index is not None),
        (3, bool(filters)),
        (8, _stays_on_site(part)),
    )
    return float(sum(weight for weight, is_present in signs if is_present))


def _stays_on_site(part: Part) -> bool:
    """Unlike a box that hands its words to a web search engine."""
    target = part.html.resolve(part.html.element.get("action", "")) or ""
    return not urlsplit(target).hostname or is_same_site(target, part.html.resolve("") or "")
