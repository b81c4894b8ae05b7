"""What the user asked for, and what it took."""

from collections.abc import Iterable, Sequence

from ....forms.model.scope import Scope
from ...base.wording import Data
from .language import Language

SHOWN_SCOPES, SHOWN_VALUES = 5, 8


def asked_words(summary: Data, language: Language, inputs: Iterable[str] = ()) -> str:
    """`inputs` are the labels of those that a look-up fills."""
    say = language.say
    if "lookups" in summary:
        rows, by = sum(summary["lookups"].values()), language.listed(f"“{label}”" for label in inputs)
        return say("A list of {rows:entry/entries}, each looked up by {by}.", rows=rows, by=by or say("its values"))
    if has_unlike_scopes(summary):
        return say("Of each site, the part that the list of sites names, or else every record.")
    if scope := scope_words(summary, language):
        return say("Only the records with {scope}.", scope=scope)
    if "discovery" in summary and summary["sites"]:
        return say("Pages on the topic, found by following links, and the records behind their search forms.")
    if "discovery" in summary:
        return say("Pages and search forms on the topic, found by following links.")
    if len(summary["sites"]) > 1:
        return say("Every record that can be searched for on each site.")
    return say("Every record that can be searched for on the site.")


def has_unlike_scopes(summary: Data) -> bool:
    """The summary does not say which site has which."""
    return len(summary["sites"]) > 1 and len(summary["scope"]) > 1


def scope_words(summary: Data, language: Language) -> str:
    """Nothing where the whole site is meant."""
    scopes = [scope["set"] for scope in summary["scope"]]
    described = [conditions(scope, language) for scope in scopes] if all(scopes) else []
    return language.some(described, SHOWN_SCOPES, language.say("; or "))


def conditions(scope: Scope, language: Language) -> str:
    return language.say(" and ").join(_condition(label, values, language) for label, values in scope.items())


def _condition(label: str, values: list[str], language: Language) -> str:
    any_of = language.some([_value(value, language) for value in values], SHOWN_VALUES, language.say(" or "))
    return language.say("{label} {value}", label=label, value=any_of)


def _value(value: str, language: Language) -> str:
    match value.partition(".."):
        case (_, "", _):
            return f"“{value}”"
        case (first, _, ""):
            return language.say("from {first} on", first=first)
        case ("", _, last):
            return language.say("up to {last}", last=last)
        case (first, _, last):
            return language.say("from {first} to {last}", first=first, last=last)


def seed_words(seeds: Sequence[str], language: Language) -> str:
    words = language.some([f"“{seed}”" for seed in seeds], SHOWN_VALUES)
    return words and language.say("Keywords given to start from: {words}.", words=words)


def effort_words(summary: Data, searches: int, language: Language) -> str:
    counts = {"searches": searches, "requests": summary["requests"]}
    if not searches:
        return language.say("Automatically, in {requests:request}.", **counts)
    return language.say("{searches:automatic search/automatic searches}, in {requests:request}.", **counts)
