"""Records against requests on sites of known content: the planner beside three baselines, and beside itself less YAKE.

    python -m benchmarks.planner [--plot docs/planner.svg]

The sites answer in memory, so only the choice of requests is measured. The texts are the docstrings of Python's
standard library.
"""

import argparse
import ast
import random
import sysconfig
from collections import Counter
from itertools import product
from pathlib import Path
from statistics import mean
from string import ascii_lowercase, digits
from unittest.mock import patch

from fixtures.library import Library, invented_texts
from fixtures.register import Register
from fixtures.simulation import planner_for
from formdiver.forms.model import Query, Step, with_values
from formdiver.lvs.terms import terms

LIMIT = 2500
SEEDS = ("file", "number", "string")
SAMPLES = 8  # sites of each kind, for YAKE
RARE = ("socket", "path")
COLOURS = ("#0b5cad", "#b3541e", "#3b7d3b", "#7a4fa3")


def docstrings(count):
    found = set()
    for path in sorted(Path(sysconfig.get_path("stdlib")).glob("*.py")):
        nodes = ast.walk(ast.parse(path.read_bytes()))
        texts = (ast.get_docstring(node) for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef))
        found.update(" ".join(text.split()) for text in texts if text and len(text) > 40)
    return random.Random(1).sample(sorted(found), count)


def planned(site, seeds, **priors):
    planner = planner_for(site, seeds=seeds, **priors)
    while step := planner.next_step():
        outcome = site.outcome(step)
        planner.observe(outcome)
        yield outcome


def without_yake(site, seeds, **priors):
    with (
        patch("formdiver.forms.planning.behaviour.terms.keywords", return_value=[]),
        patch("formdiver.forms.planning.tactics.keywords.keywords", return_value=[]),
    ):
        yield from planned(site, seeds, **priors)


def read_through(site, values):
    page, more = 1, True
    while more:
        outcome = site.outcome(Step(Query(with_values((), values)), page))
        yield outcome
        page, more = page + 1, outcome.more


def box_of(site):
    return next(item.name for item in site.form.inputs if item.type == "text")


def cross_product(site, seeds):
    choices = {item.name: [option.value for option in item.options] for item in site.form.inputs if item.options}
    for values in product(*(choices or {box_of(site): seeds}).values()):
        yield from read_through(site, dict(zip(choices or [box_of(site)], values, strict=True)))


def letters_and_digits(site, _):
    for character in ascii_lowercase + digits:
        yield from read_through(site, {box_of(site): character})


def most_frequent_word(site, seeds):
    counts, seen, used = Counter(dict.fromkeys(seeds, 1)), set(), set()
    while word := max(counts.keys() - used, key=lambda word: (counts[word], word), default=None):
        used.add(word)
        for outcome in read_through(site, {box_of(site): word}):
            for record in outcome.records:
                counts.update(() if record.id in seen else terms(record.fields.get("text") or record.fields["name"]))
                seen.add(record.id)
            yield outcome


METHODS = {
    "planner": planned,
    "cross product": cross_product,
    "letters and digits": letters_and_digits,
    "most frequent word": most_frequent_word,
}


def sites():
    texts = docstrings(2000)
    register = Register(2000, ("name", "colour", "shape", "shore", "found"), cap=100, match="substring", skew=1)
    return {
        "keywords": (Library(texts), len(texts), SEEDS),
        "keywords, cap of 50": (Library(texts, cap=50), len(texts), SEEDS),
        "keywords with OR and NOT": (Library(texts, boolean=True), len(texts), SEEDS),
        "menus and dates, cap of 100": (register, register.size, register.records[0]["name"].split()),
    }


def isit_table():
    """The site ignores one of three menus, and has two more that only sort: one named so, and one not."""
    print("\n| Method | To 90% | To 99% | Records at the end | Requests in all |\n| --- | ---: | ---: | ---: | ---: |")
    for name, method in (("ISIT", planned), ("cross product", cross_product)):
        site = Register(2000, ("colour", "shape", "shore", "order", "style"), cap=100, ignored=("shore",))
        outcomes = list(method(site, ()))
        shares = curve(outcomes, site.size, None)
        reached = f"{requests_for(shares, 0.9)} | {requests_for(shares, 0.99)} | {shares[-1]:.1%}"
        print(f"| {name} | {reached} | {len(outcomes):,} |")


def yake_table():
    texts = docstrings(2000)
    long = [text for text in texts if len(text) > 200]

    def unseeded(dice):
        """The form's page shows three of its records, whose words are no language's common ones."""
        own = invented_texts(dice, 400)
        return Library(own), (), {"page_text": "Search the collection. Recently added:\n" + "\n".join(own[:3])}

    kinds = {
        "no seeds, a vocabulary of its own": unseeded,
        "long texts, cap of 20": lambda dice: (
            Library(dice.sample(long, 400), cap=20, shown=2000, ranked=True),
            RARE,
            {},
        ),
        "short texts, cap of 30": lambda dice: (Library(dice.sample(texts, 700), cap=30, ranked=True), RARE, {}),
        "short texts, no cap": lambda dice: (Library(dice.sample(texts, 700)), RARE, {}),
    }
    print("\n| Site | Method | After 50 | After 200 | At the end | Requests |\n| --- | --- |" + " ---: |" * 4)
    for (title, make), method in product(kinds.items(), (planned, without_yake)):
        sites = (make(random.Random(seed)) for seed in range(10, 10 + SAMPLES))
        curves = [curve(method(site, seeds, **more), site.size) for site, seeds, more in sites]
        means = " | ".join(f"{mean(shares[:count][-1] for shares in curves):.1%}" for count in (50, 200, LIMIT))
        print(f"| {title} | {method.__name__} | {means} | {mean(map(len, curves)):.0f} |")


def curve(outcomes, size, limit=LIMIT):
    seen, shares = set(), []
    for outcome in outcomes:
        seen.update(record.id for record in outcome.records)
        shares.append(len(seen) / size)
        if len(shares) == limit or len(seen) == size:
            break
    return shares


def requests_for(shares, share):
    return next((f"{count:,}" for count, reached in enumerate(shares, 1) if reached >= share), "never")


def panel(title, curves, left, top):
    width = min(max(map(len, curves.values())), 1500)
    parts = [f'<g transform="translate({left},{top})"><text y="-8" font-weight="bold">{title}</text>']
    parts.append(
        '<rect width="300" height="170" fill="none" stroke="#999"/><text x="-4" y="10" text-anchor="end">100%</text>'
    )
    parts.append(f'<text y="184">0</text><text x="300" y="184" text-anchor="end">{width:,} requests</text>')
    for shares, colour in reversed(list(zip(curves.values(), COLOURS, strict=True))):
        shown = list(enumerate(shares[:width], 1))
        thinned = shown[:: len(shown) // 80 + 1] + shown[-1:]
        points = " ".join(f"{300 * count / width:.0f},{170 - 170 * share:.1f}" for count, share in thinned)
        parts.append(f'<polyline points="0,170 {points}" fill="none" stroke="{colour}" stroke-width="2"/>')
    return "".join(parts) + "</g>"


def plot(results):
    panels = (panel(*item, 45 + 360 * (at % 2), 30 + 225 * (at // 2)) for at, item in enumerate(results.items()))
    legend = (
        f'<text x="{45 + 170 * at}" y="470" fill="{COLOURS[at]}">■ {name}</text>' for at, name in enumerate(METHODS)
    )
    head = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 730 485" font-family="sans-serif" font-size="12">'
    return "\n".join([head, '<rect width="730" height="485" fill="#fff"/>', *panels, *legend, "</svg>\n"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plot", type=Path)
    path, results = parser.parse_args().plot, {}
    print("| Site | Method | To 90% | To 99% | Records at the end |\n| --- | --- | ---: | ---: | ---: |")
    for title, (site, size, seeds) in sites().items():
        results[title] = {name: curve(method(site, seeds), size) for name, method in METHODS.items()}
        for name, shares in results[title].items():
            print(
                f"| {title} | {name} | {requests_for(shares, 0.9)} | {requests_for(shares, 0.99)} | {shares[-1]:.1%} |"
            )
    if path:
        path.write_text(plot(results), encoding="utf-8")
    isit_table()
    yake_table()


if __name__ == "__main__":
    main()
