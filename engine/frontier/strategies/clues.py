"""The named features of an address and of a page. forms/weights/link.toml and page.toml say what each is worth."""

from collections.abc import Iterable
from math import log

from ....forms.linking.visits import Visit
from ....forms.weights import Features, weighted_sum
from .leads import Family, Lead, Leads
from .scent import Scent, TopicMatch, Trace, rarity

Clues = dict[str, float]

_NONE = TopicMatch()


def link_clues(lead: Lead, leads: Leads) -> Clues:
    return {"any link": 1.0} | _by_words(lead, leads.scent) | _by_verdicts(lead, leads)


def _by_words(lead: Lead, scent: Scent) -> Clues:
    """What the links say. A lone name is meant as a whole, and half of it is more often another topic."""
    address, opening = scent.strength(lead.address), scent.strength(lead.opening | lead.address)
    own = _strongest(scent, [lead.address, *(trace | lead.address for trace in lead.texts)])
    over = _strongest(scent, [*lead.headings, *(trace for entry in lead.above for trace in entry.texts)])
    title = _strongest(scent, lead.listed_under)
    clues = {
        "most anchors have the words": _strongest(scent, lead.texts).words * lead.scented / (lead.citers + 0.5),
        # Its own text is part of that, or a link would rank below its neighbours.
        "context has the words": _strongest(scent, [*lead.contexts, *lead.texts]).words,
        "beside the words": _strongest(scent, (trace for other in lead.beside for trace in other.texts[:1])).words,
    }
    if not scent.topic.examples:
        return clues | {
            "lone name: has all of it": _whole(own),
            "lone name: has part of it": own.name,
            "lone name: address has its words": address.words,
            "lone name: under all of it": _whole(over),
            "lone name: listed under all of it": _whole(title),
        }
    return clues | {
        "topic has examples": 1.0,
        "an anchor has any word": bool(lead.texts),
        "has all of the name": _whole(own),
        "has part of the name": own.name,
        "has the core": own.core,
        "has an example": own.example,
        "opens with an example": opening.example,
        "address has the words": address.words,
        "address has the core": address.core,
        "under the name or an example": max(over.example, over.name),
        "listed under all of the name": _whole(title),
        "has no words, but stands under some": (not own.words) * max(over.words, title.words),
    }


def _by_verdicts(lead: Lead, leads: Leads) -> Clues:
    """How the pages around it, and those like it, have turned out."""
    known = len(leads)
    used = [rarity(word.size, known) * leads.contrast(word) for word in lead.words]
    alike_address, unlike_address = _likeness(lead.by_address, known)
    alike_list, unlike_list = _likeness(lead.by_list + lead.by_parent, known)
    return {
        "under a relevant entry": _worth_above(lead),
        "over relevant entries": lead.below.worth / (lead.below.worth + 1),
        "over mostly relevant entries": lead.below.worth / (lead.below.size + 1),
        "words of relevant pages": sum(used) / (len(used) + 1),
        "share of relevant citers": lead.cited / (lead.citers + 1),
        "inflow": lead.inflow / (lead.inflow + 0.3),
        "citers": log(max(lead.citers, 1)),
        "address like relevant ones": alike_address,
        "address like irrelevant ones": unlike_address,
        "list has relevant pages": alike_list,
        "lone name: like relevant ones": (not leads.scent.topic.examples) * max(alike_address, alike_list),
        "list has irrelevant pages": unlike_list,
        "only in margins": lead.only_in_margins,
        "a translation": lead.is_translation,
        "relevant pages so far": log(1 + leads.pages.worth) / 2,  # the more are found, the fewer are left
        "depth": min(lead.depth, 6) / 3,
    }


def page_clues(visit: Visit, leads: Leads, link_weights: Features) -> Clues:
    """A page filed under the topic need not repeat its words, so what its links said of it counts too."""
    scent, lead = leads.scent, leads[visit.url]
    title, links = scent.strength(scent.trace(visit.title)), len(visit.links)
    clues = {
        "any page": 1.0,
        "title has all of the name": _whole(title),
        "like the relevant pages": 5 * leads.likeness(visit),
        "many links": log(max(links / 50, 1)),
    }
    if not scent.topic.examples:
        promise = weighted_sum(link_clues(lead, leads), link_weights)
        return clues | {"lone name: score": visit.score**2, "lone name: promise": max(-3, min(promise, 4))}
    # Such a topic is no one section. If its neighbours' verdicts counted, a wrong section would bear itself out.
    cited = sum(leads[link.url].worth or 0 for link in visit.links if not link.in_margin)
    scented = sum(scent.strength(scent.trace(link.text)).words for link in visit.links)
    return clues | {
        "topic has examples": 1.0,
        "score": visit.score**2,
        "the words are prominent": scent.prominence(visit.terms),
        "title has the core": title.core,
        "title has an example": title.example,
        "words of the links to it": weighted_sum(_by_words(lead, scent), link_weights) / 3,
        "under a relevant entry": _worth_above(lead),
        "links to relevant pages": log(1 + cited) / log(5 + links),
        "its links have the words": 3 * scented / (5 + links),
    }


def _worth_above(lead: Lead) -> float:
    return max((entry.worth or 0 for entry in lead.above), default=0)


def _strongest(scent: Scent, traces: Iterable[Trace]) -> TopicMatch:
    strengths = [scent.strength(trace) for trace in traces]
    return TopicMatch(*map(max, *strengths)) if len(strengths) > 1 else strengths[0] if strengths else _NONE


def _whole(strength: TopicMatch) -> float:
    return strength.name**3


def _likeness(families: list[Family], known: int) -> tuple[float, float]:
    """The best and the worst that any of these families has turned out. A large family says little."""
    best = worst = 0.0
    for family in families:
        if family.visited:
            weight = rarity(family.size, known) / (family.visited + 1)
            best, worst = max(best, weight * family.worth), max(worst, weight * (family.visited - family.worth))
    return best, worst
