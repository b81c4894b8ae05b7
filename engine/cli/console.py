"""Writes to the terminal. A site's text stays text: no control character gets through."""

import json
import sys
from typing import Any

from ..base.terminal import plain


def say(*lines: object) -> None:
    """Progress, notices and errors."""
    print(*map(plain, lines), sep="\n", file=sys.stderr, flush=True)


def answer(*lines: object) -> None:
    """What the command was asked for."""
    print(*map(plain, lines), sep="\n", flush=True)


def answer_json(data: Any) -> None:
    print(json.dumps(data), flush=True)
