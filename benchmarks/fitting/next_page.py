"""Fits the weights by which the next page is chosen, and scores them on sites that they were not fitted on.

python -m benchmarks.fitting.next_page FOLDER [--write] [--errors]

FOLDER holds labelled pages (see labelled.py), each with the `label` "next", "no_next" or "none", its `next` addresses
and their `base`. --write keeps the prior unless the fitted weights make fewer errors on such sites.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch
from urllib.parse import urljoin

from w3lib.url import canonicalize_url

from benchmarks.fitting.labelled import documents, read_arguments
from benchmarks.fitting.regression import Example, fit, fold_of, is_held_back, save
from formdiver.forms.extraction.paging import next_page
from formdiver.forms.extraction.paging.candidates import candidates
from formdiver.forms.model import Request
from formdiver.forms.parser import Document
from formdiver.forms.pressing import request_for
from formdiver.forms.weights import Features

REMARKS = (
    "A control is the next page if its sum is the highest, and above 0. Written by",
    "`python -m benchmarks.fitting.next_page FOLDER --write`, from pages labelled by the authors of Autopager",
    "(TeamHG-Memex/autopager, MIT licence).",
)
PRIOR = {
    "any control": -2.75,
    "says next": 4,
    "says more results": 3.5,
    "says show more": 2,
    "says more": 1,
    "arrow": 2,
    "double arrow": 1.5,
    "rel is next": 3,
    "named next": 2,
    "points right": 1.5,
    "next row number": 2,
    "next page number": 0.5,
    "next page number of a known list": 1.5,
    "next of some number": 2,
    "next of some number, and no other change": 3,
    "following number": 3,
    "following number in a pager": 1,
    "stands as a pager": 1.5,
    "no address": -0.5,
    "address one ahead": 2,
    "address further ahead": 1,
    "address not ahead": -1,
    "leads where the following number does": 2,
    "leads elsewhere than the following number": -2,
    "one of many alike": -4,
}
LIMITS = {name: (0, math.inf) if weight > 0 else (-math.inf, 0) for name, weight in PRIOR.items()}
STRENGTH, FOLDS = 3.0, 10


@dataclass(frozen=True, eq=False)
class Labelled:
    site: str
    name: str
    document: Document
    following: frozenset[str]  # empty on a page that has no pager

    def is_right(self, request: Request | None) -> bool:
        url = canonicalize_url(request.url) if request and request.method == "GET" else None
        return url in self.following if self.following else url is None

    def examples(self) -> list[Example]:
        """None where no candidate is right. The last option is to find no next page."""
        offered = candidates(self.document, None, ())
        requests = [*(request_for(self.document, element) for element in offered), None]
        right = (
            [at for at, request in enumerate(requests) if self.is_right(request)] if self.following else [len(offered)]
        )
        return [Example(self.site, [*offered.values(), {}], right)] if right else []

    def is_read_right(self, weights: Features) -> bool:
        with patch.object(next_page, "weights_of", lambda _: weights):
            found = next_page.find_next(self.document)
        return self.is_right(found and found.request)


def read_pages(folder: Path) -> Iterable[Labelled]:
    """A page labelled "no_next" may have page numbers that lead on, so it is not judged."""
    for page, document in documents(folder):
        if page["label"] != "no_next":
            following = frozenset(canonicalize_url(urljoin(page["base"], url.strip())) for url in page["next"])
            yield Labelled(page["site"], page["file"], document, following)


def figures(verdicts: Sequence[tuple[Labelled, bool]]) -> str:
    paged, unpaged = ([right for page, right in verdicts if bool(page.following) is kind] for kind in (True, False))
    return f"{sum(paged)} of {len(paged)} | {unpaged.count(False)} of {len(unpaged)}"


def main() -> None:
    asked = read_arguments(__doc__)
    examples = {page: page.examples() for page in read_pages(asked.folder)}

    def fitted(pages: Iterable[Labelled]) -> Features:
        return fit([example for page in pages for example in examples[page]], PRIOR, STRENGTH, LIMITS)

    folds = [fitted(page for page in examples if fold_of(page.site, FOLDS) != fold) for fold in range(FOLDS)]
    crossed = [(page, page.is_read_right(folds[fold_of(page.site, FOLDS)])) for page in examples]
    unfitted = [(page, page.is_read_right(PRIOR)) for page in examples]
    studied = fitted(page for page in examples if not is_held_back(page.site))
    held = [(page, page.is_read_right(studied)) for page in examples if is_held_back(page.site)]
    print("| Weights and sites | Next page right | False next page |\n| --- | ---: | ---: |")
    print(f"| Prior, all | {figures(unfitted)} |\n| Fitted, cross-validated | {figures(crossed)} |")
    print(f"| Prior, held back | {figures([pair for pair in unfitted if is_held_back(pair[0].site)])} |")
    print(f"| Fitted, held back | {figures(held)} |")
    for page, is_right in crossed if asked.errors else ():
        if not is_right and not is_held_back(page.site):
            print(f"{page.name} ({page.site}) leads to {sorted(page.following)}")
    if asked.write:
        is_better = sum(right for _, right in crossed) > sum(right for _, right in unfitted)
        kept = () if is_better else ("These are the script's prior weights: fitting did no better on other sites.",)
        print("Wrote", save("next_page", fitted(examples) if is_better else PRIOR, (*REMARKS, *kept)))


if __name__ == "__main__":
    main()
