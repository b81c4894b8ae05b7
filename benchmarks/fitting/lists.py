"""Fits the weights by which a page's list of results is chosen, and compares them with those that were set by hand.

python -m benchmarks.fitting.lists FOLDER... [--write] [--errors]

A page's label `records` gives each record as the texts of its cells, or as `values` of which some are its `key`.
"""

import argparse
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any
from unittest.mock import patch

from formdiver.forms.extraction.regions import evidence
from formdiver.forms.extraction.regions.candidates import find_lists
from formdiver.forms.extraction.regions.statistics import PageStatistics, shown_query
from formdiver.forms.model import Page, Request
from formdiver.forms.parser import parse
from formdiver.forms.weights import Features

from .labelled import labelled_pages
from .regression import Example, cross_validated, fit, save

BY_HAND = {
    "count": 1.0,
    "size": 0.8,
    "fields": 0.6,
    "region": -1.0,
    "likeness": 3.5,
    "evenness": 1.0,
    "empty_columns": 0.0,
    "variety": 1.5,
    "links": 0.7,
    "titles": 0.4,
    "only_links": -1.0,
    "dates": 0.0,
    "documents": 0.0,
    "query": 1.2,
    "headed": 1.6,
    "named": 0.8,
    "chrome": -1.8,
    "aside": -1.5,
    "boxes": -2.0,
    "form": -2.0,
    "facet": -3.0,
    "spanning": -0.2,
    "lead": -0.2,
    "few": 0.0,
    "many": 0.0,
    "strays": 0.0,
    "prose": 0.0,
    "late_title": -0.5,
    "outside_main": 0.0,
    "miscut": -1.5,
    "nested": -2.2,
    "bundled": -2.0,
    "headings": -2.5,
    "left_out": -0.5,
    "sentences": -1.0,
    "inline": -1.0,
    "cells": 0.0,
    "as_stated": 0.7,
    "not_as_stated": -0.7,
}
# Scores are also held against a fixed least score, so the count and the size, which set their scale, stay as they are.
LIMITS = {name: (BY_HAND[name],) * 2 for name in ("count", "size", "lead")}
# Labelled pages nearly all have several linked records, where a register may well answer with one row and no link.
LIMITS |= {"links": (0.0, BY_HAND["links"]), "few": (-0.5, 0.0), "spanning": (-0.5, 0.0)}
# Few of them have a box of dated news beside plain results, as the sites of public bodies do.
LIMITS |= {"aside": (-4.0, -2.2)}
STRENGTH = 3.0
AS_GOOD = 0.03  # less than the best list's F1, which still makes a list right
REMARKS = (
    "The logarithm of a list's score. Written by `python -m benchmarks.fitting.lists FOLDER... --write`.",
    "Fitted on result pages labelled by the Testbed Dataset for Data Record Extraction and Alignment (MIT)",
    "and on courts' pages as the Free Law Project's Juriscraper reads them (BSD).",
)


@dataclass(frozen=True, eq=False)
class Choice(Example):
    file: str = ""
    qualities: Sequence[float] = ()  # the F1 of each option's records

    def quality(self, weights: Features) -> float:
        return self.qualities[self.chosen(weights)]


def _words(texts: Iterable[str]) -> set[str]:
    return set(re.findall(r"[^\W\d_]+|\d+", " ".join(texts).casefold()))


def _holds(block: set[str], record: set[str], *, is_key: bool) -> bool:
    both = len(block & record)
    return both == len(record) if is_key else both >= max(1, 0.6 * len(record), 0.3 * len(block))


def f1_of(blocks: Sequence[str], records: Sequence[Any]) -> float:
    """Each labelled record is paired with one block at most."""
    free, paired = [_words([text]) for text in blocks], 0
    for record in records:
        is_key = isinstance(record, dict)
        wanted = _words((record["values"][name]["value"] for name in record["key"]) if is_key else record)
        if (found := next((block for block in free if _holds(block, wanted, is_key=is_key)), None)) is not None:
            free.remove(found)
            paired += 1
    return 2 * paired / (len(blocks) + len(records))


def choices_in(folder: Path) -> Iterator[Choice]:
    """The lists are shortlisted with the weights set by hand, so that no earlier fit reaches a held-out site."""
    for label, body in labelled_pages(folder):
        if label.get("format", "html") != "html":
            continue
        document = parse(Page(Request(label["url"]), label["url"], 200, "text/html", body))
        with patch.object(evidence, "weights_of", return_value=BY_HAND):
            lists = find_lists(PageStatistics(document, shown_query(document)), evidence.Background())
        qualities = [f1_of([block.text() for block in one.blocks], label["records"]) for one in lists]
        right = {at for at, quality in enumerate(qualities) if quality >= max(qualities) - AS_GOOD}
        if lists:
            importance = max(qualities) if max(qualities) > 0.5 else 0.0  # little is learned from the least wrong
            yield Choice(label["site"], [one.signs for one in lists], right, importance, label["file"], qualities)


def fitted(choices: Sequence[Example]) -> Features:
    return fit(choices, BY_HAND, STRENGTH, LIMITS)


def _figures(tested: Sequence[tuple[Choice, Features]]) -> tuple[float, float]:
    right = fmean(choice.chosen(weights) in choice.right for choice, weights in tested)
    return right, fmean(choice.quality(weights) for choice, weights in tested)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--write", action="store_true", help="keep the fitted weights, unless they do worse")
    parser.add_argument("--errors", action="store_true", help="name the held-out pages that get a wrong list")
    options = parser.parse_args()
    choices = [choice for folder in options.folders for choice in choices_in(folder)]
    held_out = [(one, weights) for one, weights in cross_validated(choices, fitted) if isinstance(one, Choice)]
    before, after = _figures([(choice, BY_HAND) for choice in choices]), _figures(held_out)
    print(f"{len(choices)} pages of {len({choice.site for choice in choices})} sites")
    for name, (right, quality) in (("by hand", before), ("fitted, on held-out sites", after)):
        print(f"{name}: the best list on {right:.3f} of the pages, mean F1 {quality:.3f}")
    for choice, weights in held_out if options.errors else ():
        if choice.chosen(weights) not in choice.right:
            print(f"{choice.file}: F1 {choice.quality(weights):.2f}, where {max(choice.qualities):.2f} was to be had")
    if options.write:
        is_no_worse = after[0] >= before[0] and after[1] >= before[1]
        print("wrote", save("lists", fitted(choices), REMARKS) if is_no_worse else "nothing")


if __name__ == "__main__":
    main()
