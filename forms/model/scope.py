"""The part of a site that a user asks for, as it was typed."""

from collections.abc import Mapping, Sequence
from typing import Any

from .learned import Learned

Scope = dict[str, list[str]]  # by label or name: any of these values or ranges. Empty for the whole site.


def scope_from(data: Mapping[str, str | Sequence[str]]) -> Scope:
    return {label: [values] if isinstance(values, str) else list(values) for label, values in data.items()}


def scope_data(scope: Scope) -> dict[str, str | list[str]]:
    """A lone value stands by itself, since the names of users' stores are made from this."""
    return {label: values[0] if len(values) == 1 else values for label, values in scope.items()}


def scopes_of(asked: Mapping[str, Any], learned: Learned) -> list[Scope]:
    """Of a stored search."""
    return list(learned.get("scopes") or [scope_from(asked.get("set", {}))])


def scope_flags(scope: Scope) -> str:
    return " ".join(f"--set {label}={value}" for label, values in scope.items() for value in values)


def describe_scope(scope: Scope) -> str:
    return "; ".join(f"{label} = {' or '.join(values)}" for label, values in scope.items()) or "the whole site"
