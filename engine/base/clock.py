"""Moments as the store keeps them."""

from datetime import UTC, datetime


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def unix_time(moment: str) -> float:
    return datetime.fromisoformat(moment).timestamp()
