"""Keeps what proves a session out of a saved recipe, which is made to be passed on."""

import re
from collections.abc import Iterable

SECRET_NAME = re.compile(
    r"token|csrf|xsrf|nonce|sess_?id|session|auth(?!or)|passw|secret|signature|api[-_]?key|access[-_]?key|cookie|"
    r"\b(?:sid|sig|pwd)\b",
    re.IGNORECASE,
)
SHORTEST = 6  # characters; a shorter value is found in a text by chance
_ASSIGNED = re.compile(rf"""((?:{SECRET_NAME.pattern})[\w-]{{0,20}}=\\?"?)[\w%+/=.~-]{{{SHORTEST},}}""", re.IGNORECASE)
_RANDOM_PARAMETER = re.compile(r"([?&;][\w-]{1,40}=)(?=[\w-]{0,60}\d)(?=[\w-]{0,60}[A-Za-z])[\w-]{16,}", re.ASCII)


def scrubbed(text: str, known: Iterable[str] = ()) -> str:
    """Without the known secrets, and without the value of any parameter that is named or made like one."""
    for secret in known:
        text = text.replace(secret, "") if is_telling(secret) else text
    return _RANDOM_PARAMETER.sub(r"\1", _ASSIGNED.sub(r"\1", text))


def is_telling(value: str) -> bool:
    """A cookie may also hold a language or a colour."""
    return len(value) >= SHORTEST and not (value.isalpha() and len(value) < 16)
