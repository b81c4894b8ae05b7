"""Fits the weights by which a form is taken for a search, and scores them on sites that they were not fitted on.

python -m benchmarks.fitting.purpose FOLDER [--write] [--errors]

FOLDER holds labelled pages (see labelled.py), each with `forms: [{index, label}]` in Formasaurus's labels.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

from benchmarks.fitting.labelled import documents, read_arguments
from benchmarks.fitting.regression import Example, fit, fold_of, is_held_back, save, yes_or_no
from fixtures.purposes import OTHERS, SEARCHES
from formdiver.forms.analysis import purpose
from formdiver.forms.analysis.buttons import read_buttons
from formdiver.forms.analysis.fields import read_fields
from formdiver.forms.analysis.labels import Labels
from formdiver.forms.analysis.part import Part
from formdiver.forms.analysis.regions import wraps_page
from formdiver.forms.analysis.vetoes import certain_act
from formdiver.forms.analyzer import analyze_form
from formdiver.forms.html.controls import HtmlForm
from formdiver.forms.parser import Document
from formdiver.forms.weights import Features

REMARKS = (
    "Log odds that a form is a search. Written by `python -m benchmarks.fitting.purpose FOLDER --write`.",
    "Fitted on forms labelled by the authors of Formasaurus (scrapinghub/Formasaurus, MIT licence),",
    "and on the model-labelled ones in fixtures/purposes.py.",
)
UNSAFE = {
    "login",
    "registration",
    "contact/comment",
    "join mailing list",
    "order/add to cart",
    "password/login recovery",
}
ENOUGH = 2.0
# Each kind of feature has a weight to start from, and limits that keep a small sample from teaching something rash.
KINDS = {
    # Enough by itself.
    (3, ENOUGH + 0.25, math.inf): """button searches; button says that it lists; search role; address named search;
        form named search; box named search; box worded search; menus and a button that shows""",
    # Never enough by itself to post a form.
    (1, 0.25, ENOUGH - 0.25): """button shows; sent on a change; way of matching; order or page size;
        option for all; several options for all; range; wrapper named search; heading says search; text says search;
        title says search; title says search, over several fields; page named search; sent by GET;
        button sends by GET; one box, not posted; several menus, not posted""",
    (-1, -math.inf, -0.25): """picks nothing; button leads to a next step; only ticks, posted; asks for a web address;
        a change is named, but the button searches; asks who you are, but the button searches;
        form named for a change; heading names a change; field named for a change; title names a change, posted""",
    # Outweighs a sign that would be enough.
    (-3, -math.inf, -ENOUGH): """asks who you are; form named for a change, posted; heading names a change, posted;
        label names a change; switches a setting; a change is named with a search, posted""",
    (-ENOUGH, -ENOUGH, -ENOUGH): "any form",
}
PRIOR = {name.strip(): kind[0] for kind, names in KINDS.items() for name in names.split(";")}
LIMITS = {name.strip(): kind[1:] for kind, names in KINDS.items() for name in names.split(";")}
STRENGTH, FOLDS, ASSIGNMENTS = 1.0, 10, 5  # each assignment deals the sites to the folds anew
UNSAFE_COST, OWN_IMPORTANCE = 3.0, 4.0


@dataclass(frozen=True, eq=False)
class Labelled:
    site: str
    name: str
    label: str
    html: HtmlForm
    labels: Labels

    def examples(self, importance: float = 1.0) -> list[Example]:
        """None where a rule decides, or where the label is of a form that wraps a page and so has several uses."""
        part = Part(self.html, self.html.element, read_fields(self.html.controls, self.labels), read_buttons(self.html))
        features = None if wraps_page(part) or certain_act(part) else purpose.features_of(part)
        importance *= UNSAFE_COST if self.label in UNSAFE else 1
        return [yes_or_no(self.site, features, self.label == "search", importance)] if features else []

    def is_taken(self, weights: Features) -> bool:
        """By the whole analyzer, with its rules."""
        with patch.object(purpose, "weights_of", lambda _: weights):
            return analyze_form(self.html, self.labels).searchable


def read_forms(folder: Path) -> Iterator[Labelled]:
    for page, document in documents(folder):
        labels, forms = Labels(document.root), {form.index: form for form in document.forms}
        for form in page["forms"]:
            yield Labelled(
                page["site"], f"{page['file']} form {form['index']}", form["label"], forms[form["index"]], labels
            )


def own_forms() -> Iterator[Labelled]:
    for label, pages in (("search", SEARCHES), ("other", OTHERS)):
        for number, html in enumerate(pages):
            document = Document(html, "http://county.test/page")
            yield Labelled("own", f"{label} {number}", label, document.forms[0], Labels(document.root))


def figures(verdicts: Sequence[tuple[Labelled, bool]], rounds: int = 1) -> str:
    """Where each form was judged in several rounds, the counts are means."""
    count = Counter((form.label == "search", is_taken) for form, is_taken in verdicts)
    right, missed, false = count[True, True], count[True, False], count[False, True]
    unsafe = sum(is_taken and form.label in UNSAFE for form, is_taken in verdicts)
    counts = " | ".join(f"{count / rounds:g}" for count in (missed, false, unsafe))
    return f"{len(verdicts) // rounds} | {2 * right / (2 * right + missed + false):.3f} | {counts}"


def main() -> None:
    asked = read_arguments(__doc__)
    examples = {form: form.examples() for form in read_forms(asked.folder)}
    own = [example for form in own_forms() for example in form.examples(OWN_IMPORTANCE)]

    def fitted(forms: Iterator[Labelled]) -> Features:
        return fit([*own, *(example for form in forms for example in examples[form])], PRIOR, STRENGTH, LIMITS)

    def cross_validated(salt: str) -> Iterator[tuple[Labelled, bool]]:
        folds = {form: fold_of(form.site, FOLDS, salt) for form in examples}
        for fold in sorted(set(folds.values())):
            weights = fitted(form for form in examples if folds[form] != fold)
            yield from ((form, form.is_taken(weights)) for form in examples if folds[form] == fold)

    crossed = [verdict for number in range(ASSIGNMENTS) for verdict in cross_validated("+" * number)]
    studied = fitted(form for form in examples if not is_held_back(form.site))
    print("| Sites | Forms | F1 | Missed | False | Unsafe |\n| --- |" + " ---: |" * 5)
    print(f"| All, cross-validated | {figures(crossed, ASSIGNMENTS)} |")
    print(f"| Held back | {figures([(one, one.is_taken(studied)) for one in examples if is_held_back(one.site)])} |")
    for form, is_taken in dict.fromkeys(crossed) if asked.errors else ():
        if is_taken != (form.label == "search") and not is_held_back(form.site):
            print(f"{form.name} ({form.site}) is {form.label}")
    if asked.write:
        print("Wrote", save("purpose", fitted(iter(examples)), REMARKS))


if __name__ == "__main__":
    main()
