import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
WORLDLY = {"asyncio", "aiohttp", "playwright", "socket", "sqlite3", "sqlmodel", "sqlalchemy", "time", "subprocess"}


def imported(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            within = path.relative_to(ROOT).parts[: -node.level] if node.level else ()
            yield (*within, *(node.module or "").split("."))[0]


@pytest.mark.parametrize(("package", "above"), [("forms", {"engine"}), ("lvs", {"engine", "forms"})])
def test_deciding_imports_neither_the_world_nor_the_layers_above(package, above):
    found = {(path.name, name) for path in (ROOT / package).rglob("*.py") for name in imported(path)}
    assert package in {name for _, name in found}
    assert {pair for pair in found if pair[1] in WORLDLY | above} == set()
