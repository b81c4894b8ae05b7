"""What a trial declares. A module in sites/ has TRIAL, `build(home)`, `serve(home, port)` and `truth()`."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Literal

FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Trial:
    software: str
    made_by: Literal["server", "script"]
    language: Literal["en", "zh"]
    seeds: tuple[str, ...]
    start: str = "/"
    flags: tuple[str, ...] = ()  # only what any user would have to add to be let in; recorded with the figures
    changes: str = r"(PUT|PATCH|DELETE) "  # matches "METHOD /path?query" of a request that would change the site


def load(name):
    return import_module(f"benchmarks.trials.sites.{name.replace('-', '_')}")


def names():
    return sorted(path.stem.replace("_", "-") for path in (FOLDER / "sites").glob("*.py"))
