"""What to try next, going by why records may be missing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..base.wording import Data, is_complete, is_links_only

if TYPE_CHECKING:
    from ..jobs.job import CrawlJob

_LOGIN = "If you may enter as a person, add --headed and do so in the window. To keep a session: formdiver login URL."
_SLOWER = "Wait a while, and give the site more rest with a longer --delay."
_GUESSES = "Give words that the missing records may hold (--seed, --seeds), or values for the inputs (--lvs FILE)."
_BROWSER = "If the site relies on scripts, try --browser always, with another --db."
_KEY = "If different records are taken for one, name the columns that tell them apart with --key, in another --db."
_AFRESH = "Some pages failed or shifted. Crawl again later with another --db, and a longer --delay."
_INSPECT = "See what is understood of the page with formdiver inspect URL; --form and --selector correct it."
_HELD = "Check the values given with --set; formdiver inspect URL shows each input and its options."

# By the wording of a reason, or of a gap's cause.
_FOR_BLOCKS = {"asks for a person|lets no crawler in": _LOGIN, "refused|no longer answers": _SLOWER}
_FOR_GAPS = {
    "lists nothing|no input splits|could not be split|may be a cap": _GUESSES,
    "only a browser|needs a browser|repeats itself": _BROWSER,
    "could not be read|order of the rows changes": _AFRESH,
    "shows a sign-in page|answers 401": _LOGIN,
}


def advice(summary: Data, job: CrawlJob | None) -> list[str]:
    steps = dict.fromkeys(_steps(summary))
    return [step for step in steps if not (step == _BROWSER and job and job.browser == "always")]


def _steps(summary: Data) -> Iterator[str]:
    if summary["status"] == "blocked":
        yield from _matching(_FOR_BLOCKS, summary["reason"])
    if summary["status"] != "finished" or is_complete(summary) or is_links_only(summary) or "lookups" in summary:
        return
    if not summary["records"]:
        yield from [_HELD] * ("--set " in summary["reason"])
        yield from (_GUESSES, _INSPECT, _BROWSER) if summary["gaps"] or "--set " not in summary["reason"] else ()
        return
    steps = list(_matching(_FOR_GAPS, "\n".join(gap["cause"] for gap in summary["gaps"])))
    if not steps and summary["coverage_basis"] != "proved":
        steps = [_GUESSES, _KEY] if summary["coverage_basis"] == "total" else [_GUESSES]
    yield from steps


def _matching(steps: dict[str, str], causes: str) -> Iterator[str]:
    return (step for wording, step in steps.items() if re.search(wording, causes))
