import ast
import subprocess
import sys
from collections import Counter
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


def test_imports_follow_the_layers_in_pyproject_and_make_no_cycle():
    linter = Path(sys.executable).with_name("lint-imports")
    done = subprocess.run([linter, "--no-cache"], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_no_class_name_stands_twice():
    paths = (path for package in ("engine", "forms", "lvs") for path in (ROOT / package).rglob("*.py"))
    nodes = (node for path in paths for node in ast.walk(ast.parse(path.read_bytes())))
    names = Counter(node.name.lstrip("_") for node in nodes if isinstance(node, ast.ClassDef))
    assert "CrawlController" in names
    assert [name for name, count in names.items() if count > 1] == []
