"""Reads the files that a job names: its sites, its seeds, its label-value table and its recipe."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path

from ...forms.model import Role
from ...forms.recipe import Mismatch, Recipe
from ...lvs.files import InputFileError, read_addresses, read_lvs, read_seeds
from ...lvs.table import LvsTable
from ..base.errors import UsageError
from ..base.urls import check_start_url
from .options import Options, Words, path_in, words_in

MAX_RECIPE_BYTES = 1 << 20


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
    try:
        recipe = _read_recipe(path) if path else Recipe()
    except (OSError, ValueError) as error:
        raise UsageError(f"cannot use the recipe {path}: {getattr(error, 'strerror', None) or error}") from None
    roles = {**recipe.roles, **dict.fromkeys(words_in(options.get("leave")), Role.FIXED)}
    flags = {name: value for name in ("form", "selector", "encoding") if (value := dict(options).get(name)) is not None}
    try:
        return replace(recipe, roles=roles, key=words_in(options.get("key")), **flags)  # type: ignore[arg-type]
    except Mismatch as error:
        raise UsageError(str(error)) from None


def _read_recipe(path: Path) -> Recipe:
    if path.stat().st_size > MAX_RECIPE_BYTES:
        raise Mismatch("it is larger than 1 MB")
    try:
        return Recipe.from_data(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except UnicodeDecodeError:
        raise Mismatch("it is not UTF-8 text; save it as UTF-8") from None
