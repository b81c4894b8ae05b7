"""Compares the revisit policies on simulated pages whose rates of change are known.

    python benchmarks/revisits.py

Freshness is the share of pages whose stored copy equals the live one, averaged over time.
"""

import random
from statistics import mean, stdev

from formdiver.forms.refreshing.policies import POLICIES, Subject, choose

PAGES, CLASSES, DAYS, SEEDS = 300, 12, 240, range(8)
BUDGETS = (10, 30, 100)  # requests a day
# The spread of the logarithm of the rates between classes, and within one.
WORLDS = {"Rates go by class": (1.5, 0.5), "Rates ignore classes": (0.0, 1.6), "Rates are alike": (0.0, 0.3)}
MEDIAN_RATE = 1 / 30  # changes a day


def freshness(policy, budget, spreads, seed, days=DAYS):
    """Plain, and weighted by importance. Every policy meets the same changes, and spends the same requests."""
    dice = random.Random(seed)
    classes = [MEDIAN_RATE * dice.lognormvariate(0, spreads[0]) for _ in range(CLASSES)]
    rates = [classes[number % CLASSES] * dice.lognormvariate(0, spreads[1]) for number in range(PAGES)]
    pages = [Subject(str(number), 1, str(number % CLASSES), 1 / (number + 5), 0) for number in range(PAGES)]
    stale, plain, weighted = set(), 0.0, 0.0
    for day in range(1, days + 1):
        for page, rate in zip(pages, rates, strict=True):
            wait = dice.expovariate(rate)
            if page.name not in stale:
                plain += min(wait, 1)
                weighted += min(wait, 1) * page.importance
            if wait < 1:
                stale.add(page.name)
        chosen = choose(pages, policy, 0.1, day, budget)  # so short an interval that the budget always binds
        assert len(chosen) == budget
        for page in chosen:
            page.visit(day, page.name in stale)
            stale.discard(page.name)
    return plain / PAGES / days, weighted / sum(page.importance for page in pages) / days


def main():
    print(f"| Site | Requests a day | {' | '.join(POLICIES)} |\n|{' --- |' * (2 + len(POLICIES))}")
    runs = {policy: [] for policy in POLICIES}
    for world, spreads in WORLDS.items():
        for budget in BUDGETS:
            for policy, own in runs.items():
                own += [freshness(policy, budget, spreads, seed) for seed in SEEDS]
            cells = (f"{mean(plain for plain, _ in own[-len(SEEDS) :]):.1%}" for own in runs.values())
            print(f"| {world} | {budget} | {' | '.join(cells)} |")
    for position, name in enumerate(("Mean", "Mean, weighted by importance")):
        print(f"| {name} | | {' | '.join(f'{mean(run[position] for run in own):.1%}' for own in runs.values())} |")
    for policy, own in runs.items():
        gains = [100 * (run[0] - even[0]) for run, even in zip(own, runs["uniform"], strict=True)]
        error = stdev(gains) / len(gains) ** 0.5
        print(f"{policy} against uniform: {mean(gains):+.2f} points, standard error {error:.2f}")


if __name__ == "__main__":
    main()
