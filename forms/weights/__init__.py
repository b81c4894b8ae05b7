"""The weights of named features. Each TOML file here is written by its script in benchmarks/fitting."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

Features = Mapping[str, float]


@cache
def weights_of(decision: str) -> Features:
    weights: Features = tomllib.loads(files(__name__).joinpath(f"{decision}.toml").read_text(encoding="utf-8"))
    return weights


def weighted_sum(features: Features, weights: Features) -> float:
    """A feature without a weight is an error, so a file that is out of date cannot go unnoticed."""
    return sum(weights[name] * value for name, value in features.items())
