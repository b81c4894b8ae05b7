"""A recipe as TOML that is short, and says what each part is for."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from .recipe import Recipe
from .secrecy import SECRET_NAME, scrubbed

LONGEST_SAMPLE = 60
_OPENING = "# Edit, and give back with --recipe. Whatever you delete is learned again."
_NOTES = {
    "form": "its position on the page, from 0",
    "cap": "the most records that one search lists",
    "inputs": "filter, sort, page-size, or fixed to leave one alone",
    "learn_more": "with false, the table has only the columns below",
    "columns": "each takes css, xpath, label or json; and attribute, regex, type, optional",
    "details": "the records' own pages",
    "learned": "formdiver's notes to itself, which need no editing",
}


def toml_of(recipe: Recipe, samples: Mapping[str, str], learned_key: Sequence[str], secrets: Sequence[str]) -> str:
    """`samples` has a value for each column. What came from the site is kept free of the `secrets`."""
    data, samples = recipe.to_data(), {name: scrubbed(text, secrets) for name, text in samples.items()}
    plain = {name: value for name, value in data.items() if name in ("total", "empty") or type(value) in (int, str)}
    lines = [_OPENING, *_settings(plain)]
    for step in data.get("steps", ()):
        lines += ["", "[[steps]]", *_settings(step, {})]
    if "inputs" in data:
        lines += ["", _noted("[inputs]", _NOTES["inputs"]), *_settings(data["inputs"], {})]
    for name in (name for name in ("records", "details") if name in data):
        hint = [f"# key = {_value(list(learned_key))}"] * (name == "records" and bool(learned_key) and not recipe.key)
        lines += _columns_part(name, data[name], hint, samples)
    if "learned" in data:
        notes = {name: scrubbed(note, secrets) for name, note in data["learned"].items()}
        lines += ["", _noted("[learned]", _NOTES["learned"]), *_settings(notes, {})]
    return "\n".join(lines) + "\n"


def _columns_part(name: str, data: dict[str, Any], hint: list[str], samples: Mapping[str, str]) -> Iterator[str]:
    columns = data.pop("columns", {})
    yield from ("", _noted(f"[{name}]", _NOTES.get(name, "")), *_settings(data), *hint)
    if columns:
        shown = {name: _sample(samples.get(name, "")) for name in columns if not SECRET_NAME.search(name)}
        yield from ("", _noted(f"[{name}.columns]", _NOTES["columns"]), *_settings(columns, shown))


def _sample(value: str) -> str:
    text = "".join(filter(str.isprintable, " ".join(value.split())))
    return text[:LONGEST_SAMPLE] + "…" * (len(text) > LONGEST_SAMPLE)


def _settings(data: Mapping[str, Any], notes: Mapping[str, str] = _NOTES) -> Iterator[str]:
    return (_noted(f"{_key(name)} = {_value(value)}", notes.get(name, "")) for name, value in data.items())


def _noted(line: str, note: str) -> str:
    return f"{line}  # {note}" if note else line


def _key(name: str) -> str:
    return name if re.fullmatch(r"[\w-]+", name, re.ASCII) else _value(name)


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_key(name)} = {_value(one)}" for name, one in value.items()) + " }"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, str) and re.search(r'["\\]', value) and not re.search(r"'''|'$|[\x00-\x1f\x7f]", value):
        return f"'''{value}'''" if "'" in value else f"'{value}'"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
