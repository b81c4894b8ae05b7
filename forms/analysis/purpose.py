"""What a form is for. It is a search only on positive evidence, and never against a sign that it changes the site."""

from ..weights import Features, weighted_sum, weights_of
from ..words.markup import named
from .part import Part
from .signs import doubts, only_navigates, search_signs, shape, surroundings
from .vetoes import certain_act, demands_identity

KINDS = {"register": "registration", "subscribe": "subscription", "export": "other"}  # where not named as the act


def kind_of(part: Part) -> str:
    act = certain_act(part)
    if act is None:
        features, weights = features_of(part), weights_of("purpose")
        if _awaits_filters(part) or (features and weighted_sum(features, weights) > 0):
            return "search"
        act = min(doubts(part), key=lambda doubt: weights[doubt[0]], default=("", "other"))[1]
    return KINDS.get(act, act)


def features_of(part: Part) -> Features | None:
    """None where nothing is left to weigh. No form is posted on its shape alone, or to say who we are."""
    if not part.shown or only_navigates(part):
        return None
    against = [name for name, _ in doubts(part)]
    signs = search_signs(part) | ({} if against else surroundings(part))
    if (part.posts and not any(signs.values())) or (demands_identity(part) and (part.posts or not part.says_search)):
        return None
    present = (name for name, is_present in (signs | shape(part)).items() if is_present)
    return dict.fromkeys([*present, *against], 1.0)


def _awaits_filters(part: Part) -> bool:
    """A grid's form may have no inputs until a filter is added. Sent as it is, it lists everything."""
    is_own = part.html.index is not None and not part.html.element.get("action") and not part.posts
    return is_own and part.says_search and not part.fields and named(part.element.get("id", ""), "search")
