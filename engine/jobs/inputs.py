"""Reads the files that a job names: its sites, its seeds, its label-value table and its recipe."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path

from ...forms.model import Role
from ...forms.recipe import Mismatch, Recipe
from ...forms.recipe.inputs import InputRule
from ...lvs.files import InputFileError, read_addresses, read_lvs, read_seeds
from ...lvs.table import LvsTable
from ..base.errors import UsageError
from ..base.urls import check_start_url
from .options import Options, Words, path_in, words_in
from .recipe_file import read_recipe


def input_files(options: Options) -> list[Path]:
    names = ("sites", "seeds", "lvs", "recipe", "cookies", "storage_state", "replay")
    return [Path(file).expanduser() for file in map(dict(options).get, names) if isinstance(file, str | PathLike)]


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except InputFileError as error:
        raise UsageError(str(error)) from None


def starts_in(urls: Words, options: Options) -> list[str]:
    starts, path = list(map(check_start_url, words_in(urls))), path_in(options.get("sites"))
    with _reading():
        listed = read_addresses(path, options.get("file_encoding")) if path else []
    for place, address in listed:
        try:
            starts.append(check_start_url(address))
        except UsageError as error:
            raise UsageError(f"{path}: {place}: {error}") from None
    return list(dict.fromkeys(starts))


def seeds_in(options: Options) -> list[str]:
    seeds, encoding = options.get("seeds"), options.get("file_encoding")
    with _reading():
        listed = read_seeds(Path(seeds).expanduser(), encoding) if isinstance(seeds, str | PathLike) else seeds or ()
    words = (" ".join(word.split()) for word in (*words_in(options.get("seed")), *listed))
    return list(dict.fromkeys(filter(None, words)))


def lvs_in(options: Options) -> LvsTable:
    path = path_in(options.get("lvs"))
    with _reading():
        return read_lvs(path, options.get("file_encoding")) if path else LvsTable()


def recipe_in(options: Options) -> Recipe:
    """The flags that correct a crawl overrule the file."""
    path = path_in(options.get("recipe"))
    recipe = read_recipe(path, options.get("file_encoding")) if path else Recipe()
    inputs = {**recipe.inputs, **dict.fromkeys(words_in(options.get("leave")), InputRule(Role.FIXED))}
    key, examples = words_in(options.get("key")) or recipe.key, _examples_in(options)
    flags = {name: value for name in ("form", "selector", "encoding") if (value := dict(options).get(name)) is not None}
    try:
        return replace(recipe, inputs=inputs, key=key, examples=examples, **flags)  # type: ignore[arg-type]
    except Mismatch as error:
        raise UsageError(str(error)) from None


def _examples_in(options: Options) -> dict[str, str]:
    given = options.get("example")
    texts = [f"{name}={value}" for name, value in given.items()] if isinstance(given, Mapping) else words_in(given)
    examples: dict[str, str] = {}
    for text in texts:
        name, _, value = (" ".join(part.split()) for part in re.split("([=＝]|$)", text, maxsplit=1))
        if not (name and value) or name.startswith("_"):
            raise UsageError(f"--example takes COLUMN=VALUE, with a name that does not start with '_', not {text!r}")
        if examples.setdefault(name, value) != value:
            raise UsageError(f"--example gives {name!r} two values; take all the values from one record")
    return examples
