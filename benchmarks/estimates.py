"""How often the stated range of coverage holds the truth, and how wide it is, on made-up sites of known content.

    python -m benchmarks.estimates [--sites 100] [--first-seed 1000] [FAMILY ...]

Asking for the coverage changes no step, so one crawl of each site gives its claim at every budget.
"""

import argparse
from statistics import median

from benchmarks.planner import docstrings
from fixtures.claims import claims
from fixtures.library import random_library
from fixtures.simulation import name_register, random_register

BUDGETS = (10, 25, 50, 100, 200, 400, 800)


def families():
    texts = docstrings(2000)
    return {
        "invented": random_library,
        "docstrings": lambda seed: random_library(seed, texts),
        "names": name_register,
        "registers": random_register,
    }


def row(made):
    figures = [claim for claim in made if claim.share is not None and not claim.is_proved]
    cells = [len(made), sum(claim.share is None for claim in made), sum(claim.is_proved for claim in made)]
    estimates = [claim for claim in figures if claim.is_estimated]
    cells += [len(figures) - len(estimates), len(estimates)]
    if not figures:
        return cells
    cells.append(f"{sum(claim.holds for claim in figures) / len(figures):.0%}")
    if estimates:
        cells += [f"{sum(claim.holds for claim in estimates) / len(estimates):.0%}"]
        cells += [f"{median(claim.width for claim in estimates):.2f}"]
        cells += [f"{median(claim.error for claim in estimates):.3f}"]
        cells += [f"{sum(claim.error <= 0.1 for claim in estimates) / len(estimates):.0%}"]
    return cells


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*")
    parser.add_argument("--sites", type=int, default=100, help="of each family")
    parser.add_argument("--first-seed", type=int, default=1000, help="the constants were fitted on lower seeds")
    options = parser.parse_args()
    heads = "Sites|Budget|Runs|No figure|Proved|By total|Estimated|"
    heads += "Figures in range|Estimates in range|Width|Error|Within 0.10"
    print(f"| {heads.replace('|', ' | ')} |\n|{' --- |' * 2}{' ---: |' * 10}")
    for name, make in families().items():
        if name in (options.families or [name]):
            runs = [claims(make(options.first_seed + at), BUDGETS) for at in range(options.sites)]
            for budget, made in zip(BUDGETS, zip(*runs, strict=True), strict=True):
                print(f"| {' | '.join(map(str, [name, budget, *row(made)]))} |", flush=True)


if __name__ == "__main__":
    main()
