"""The value that a browser gives an input of each type, which is not always the one in its markup."""

import re
from collections.abc import Mapping
from datetime import date

SPACES = " \t\n\f\r"  # those of HTML; a no-break or full-width space is text
_NUMBER = r"-?(\d+(\.\d+)?|\.\d+)([eE][-+]?\d+)?"
_TIME = r"([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d{1,3})?)?"
_SHAPES = {
    "number": _NUMBER,
    "date": r"\d{4}-\d\d-\d\d",
    "month": r"\d{4}-(0[1-9]|1[0-2])",
    "week": r"\d{4}-W[0-5]\d",
    "time": _TIME,
    "datetime-local": rf"\d{{4}}-\d\d-\d\d[T ]{_TIME}",
}


def sanitised(kind: str, attributes: Mapping[str, str]) -> str:
    value = attributes.get("value", "").replace("\r", "").replace("\n", "")
    if kind in ("email", "url"):
        return value.strip(SPACES)
    if kind == "color":
        return value.lower() if re.fullmatch(r"#[0-9a-fA-F]{6}", value) else "#000000"
    if kind == "range":
        return _on_slider(attributes)
    if kind in _SHAPES:
        is_valid = re.fullmatch(_SHAPES[kind], value, re.ASCII) and (not kind.startswith("date") or _is_day(value[:10]))
        return value.replace(" ", "T") if is_valid else ""
    return value


def _is_day(text: str) -> bool:
    try:
        return bool(date.fromisoformat(text))
    except ValueError:
        return False


def _on_slider(attributes: Mapping[str, str]) -> str:
    def number(name: str, otherwise: float) -> float:
        text = attributes.get(name, "")
        return float(text) if re.fullmatch(_NUMBER, text, re.ASCII) and abs(float(text)) < 1e15 else otherwise

    low = number("min", 0)
    high, step = max(low, number("max", 100)), number("step", 1)
    value = min(max(number("value", (low + high) / 2), low), high)
    if step > 1e-15 and attributes.get("step") != "any" and ("min" in attributes or "value" not in attributes):
        value = low + min((value - low + step / 2) // step, (high - low) // step) * step
    return f"{value:.15g}"
