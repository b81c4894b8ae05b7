"""Regularised logistic regression on named features, and its cross-validation by site.

Every example is a choice among options. A yes or no is the choice between its features and none at all.
"""

import hashlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import tomli_w

from formdiver.forms import weights as package
from formdiver.forms.weights import Features, weighted_sum

MOST_STEPS = 200


@dataclass(frozen=True, eq=False)
class Example:
    site: str
    options: Sequence[Features]
    right: Collection[int]  # any one of these options will do
    importance: float = 1.0

    def chosen(self, weights: Features) -> int:
        return max(range(len(self.options)), key=lambda index: weighted_sum(self.options[index], weights))


def yes_or_no(site: str, features: Features, answer: bool, importance: float = 1.0) -> Example:
    return Example(site, ({}, features), {int(answer)}, importance)


def fit(
    examples: Sequence[Example],
    prior: Features,
    strength: float = 1.0,
    limits: Mapping[str, tuple[float, float]] | None = None,
) -> dict[str, float]:
    """The likeliest weights, at a cost of `strength` times half their squared distance from the prior.

    The prior names every feature, with 0 where nothing is known. `limits` gives the least and the most that a weight
    may be, for features whose direction is known better than a small sample can tell.
    """
    names = list(prior)
    loss = _Loss(examples, names, np.array([prior[name] for name in names], float), strength)
    low, high = np.array([(limits or {}).get(name, (-np.inf, np.inf)) for name in names], float).T
    weights = loss.prior.clip(low, high)
    for _ in range(MOST_STEPS):
        value, slope, curvature = loss.at(weights)
        free = ~(((weights <= low) & (slope > 0)) | ((weights >= high) & (slope < 0)))
        step = np.zeros(len(names))
        step[free] = np.linalg.solve(curvature[np.ix_(free, free)], slope[free])  # Newton's
        trials = ((weights - step / 2**halvings).clip(low, high) for halvings in range(30))
        better = next((trial for trial in trials if loss.at(trial)[0] < value - 1e-9), None)
        if better is None:
            break
        weights = better
    return dict(zip(names, weights.tolist(), strict=True))


class _Loss:
    def __init__(self, examples: Sequence[Example], names: list[str], prior: np.ndarray, strength: float) -> None:
        options = [option for example in examples for option in example.options]
        if unknown := {name for option in options for name in option} - set(names):
            raise ValueError(f"the prior lacks {sorted(unknown)}")
        if not all(example.right for example in examples):
            raise ValueError("an example has no right option")
        sizes = [len(example.options) for example in examples]
        self.values = np.array([[option.get(name, 0) for name in names] for option in options], float)
        self.is_right = np.array([at in example.right for example in examples for at in range(len(example.options))])
        self.owner = np.repeat(np.arange(len(examples)), sizes)
        self.starts = np.cumsum([0, *sizes[:-1]])
        self.importance = np.array([example.importance for example in examples])
        self.prior, self.strength = prior, strength

    def at(self, weights: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        """The loss, its gradient, and its Hessian less the part that several right options could make negative."""
        scores, away = self.values @ weights, weights - self.prior
        right_scores = np.where(self.is_right, scores, -np.inf)
        total, right = (np.logaddexp.reduceat(part, self.starts) for part in (scores, right_scores))
        chance, wanted = np.exp(scores - total[self.owner]), np.exp(right_scores - right[self.owner])
        importance = self.importance[self.owner]
        centred = self.values - np.add.reduceat(self.values * chance[:, None], self.starts)[self.owner]
        return (
            self.importance @ (total - right) + self.strength * (away @ away) / 2,
            self.values.T @ (importance * (chance - wanted)) + self.strength * away,
            centred.T @ (centred * (importance * chance)[:, None]) + self.strength * np.eye(len(weights)),
        )


def fold_of(site: str, count: int, salt: str = "") -> int:
    """By a hash, so that a site keeps its fold when other sites are added."""
    return int.from_bytes(hashlib.sha256(f"{salt}{site}".encode()).digest()[:8]) % count


def is_held_back(site: str) -> bool:
    """A third of the sites. Whoever chooses features must not look at their errors, and so gets a fair figure."""
    return fold_of(site, 3, "held back ") == 0


def cross_validated(
    examples: Sequence[Example], fitter: Callable[[list[Example]], Features], count: int = 10
) -> Iterator[tuple[Example, Features]]:
    """Each example, with weights that were fitted without any page of its site."""
    for fold in range(count):
        if tested := [example for example in examples if fold_of(example.site, count) == fold]:
            weights = fitter([example for example in examples if fold_of(example.site, count) != fold])
            yield from ((example, weights) for example in tested)


def save(decision: str, weights: Features, remarks: Iterable[str]) -> Path:
    """Writes the file that `weights_of(decision)` reads. The remarks say what it was fitted on, and credit that."""
    path = Path(package.__file__).with_name(f"{decision}.toml")
    rounded = {name: round(weight, 2) + 0.0 for name, weight in weights.items()}
    path.write_text("".join(f"# {remark}\n" for remark in remarks) + tomli_w.dumps(rounded), encoding="utf-8")
    return path
