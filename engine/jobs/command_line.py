"""A job as the words of a command. Its store keeps them, so nothing that is secret or personal is among them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike, fspath
from typing import Any

from ...forms.recipe.secrecy import SECRET_NAME
from .options import Words, words_in

ACCESS_FLAGS = ("--auth", "--header", "--proxy", "--cookies", "--storage-state", "--ca-bundle")
HIDDEN = "HIDDEN"  # stands for a secret
_UNTOLD = frozenset("contact db scheduler peer peers".split())
_USUAL = {"browser": "auto"}
_PARAMETER = re.compile(r"(?<=[?&;])([^=&;#]+)=([^&;#]*)")


def command_words(name: str, urls: Words, options: Mapping[str, Any]) -> list[str]:
    """Without the store, which may be moved."""
    flags = (word for key, given in options.items() if key not in _UNTOLD for word in _flag(key, given))
    return [name, *(_PARAMETER.sub(_told_parameter, url) for url in words_in(urls)), *flags]


def _told_parameter(pair: re.Match[str]) -> str:
    """A parliament has sessions too, and numbers them by their years."""
    is_secret = SECRET_NAME.search(pair[1]) and not re.fullmatch(r".{0,5}|\d{4}-\d{2,4}", pair[2])
    return f"{pair[1]}={HIDDEN}" if is_secret else pair[0]


def _flag(key: str, given: object) -> Iterator[str]:
    flag = f"--{key.replace('_', '-')}"
    if flag in ACCESS_FLAGS:
        yield from (flag, HIDDEN) if given else ()
    elif given is True or (given is False and key == "typed"):
        yield flag if given else "--no-typed"
    elif given is not False and given != _USUAL.get(key):
        is_list_of_seeds = key == "seeds" and not isinstance(given, str | PathLike)
        for value in _values(given):
            yield from ("--seed" if is_list_of_seeds else flag, value)


def _values(given: object) -> Iterator[str]:
    if isinstance(given, str | PathLike):
        yield str(fspath(given))
    elif isinstance(given, Mapping):
        yield from (f"{name}={value}" for name, values in given.items() for value in _values(values))
    elif isinstance(given, Iterable):
        yield from (value for one in given for value in _values(one))
    elif given is not None:
        yield f"{given:g}" if isinstance(given, float) else str(given)
