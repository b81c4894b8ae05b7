import subprocess
import sys
from pathlib import Path

import pytest

from formdiver.engine import crawl


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def harvest():
    def run(server, **options):
        return crawl(server.url, **{"db": "crawl.db", "delay": 0, "browser": "never"} | options)

    return run


@pytest.fixture
def command():
    """The words that run formdiver in a process of its own."""
    return lambda *words: [str(Path(sys.executable).with_name("formdiver")), *map(str, words)]


@pytest.fixture
def formdiver(command):
    return lambda *words, **options: subprocess.run(command(*words), capture_output=True, text=True, **options)
