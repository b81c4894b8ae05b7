"""What kind of obstacle a message tells of, and the one step that the user may take past it."""

import re
from dataclasses import dataclass

from .order import Order

SLOWER = 3  # times the rest between requests
_KINDS = {
    "terms": r"asks for agreement to its terms; read them",
    "person": r"asks for a person|lets no crawler in|asks for agreement to its terms",
    "robots": r"robots\.txt forbids",
    "busy": r"requests in a row|no longer answers|asks us to wait|forbids the whole site",
    "no form": r"^no search form",
    "unreachable": r"^cannot read http|is unreachable",
}


@dataclass(frozen=True)
class Hindrance:
    kind: str  # one of those above, or "other"
    message: str
    address: str  # the first that the message names


def hindrance_in(message: str) -> Hindrance:
    kind = next((kind for kind, wording in _KINDS.items() if re.search(wording, message)), "other")
    address = re.search(r"https?://\S+", message)
    cause = re.sub(r"^cannot read \S+ (?=\S+ is unreachable)", "", message)  # which names the site itself
    return Hindrance(kind, cause, address[0].rstrip(":;") if address else "")


def take_step(order: Order, step: str, delay: float) -> None:
    """`delay` is the latest run's."""
    order.accept_terms |= step == "terms"
    order.ignore_robots |= step == "robots"
    order.headed = step == "person"
    if step == "busy":
        order.delay = max(delay, order.delay or 0, 1) * SLOWER
