"""What a round of spot checks found."""

from ...base.wording import Data
from .language import Language


def check_words(result: Data, language: Language) -> str:
    say, counts = language.say, {"n": len(result["checks"]), "hits": result["hits"], "missing": result["missing"]}
    if not result["hits"]:
        return say("The spot check found no record, and so shows nothing.")
    if result["missing"]:
        return say(
            "In a spot check, {n:new search/new searches} found {hits:record}, {missing} of them not in the table.",
            **counts,
        )
    return say(
        "In a spot check, {n:new search/new searches} found {hits:record}, all of them already in the table.", **counts
    )
