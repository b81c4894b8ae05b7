"""What Windows does otherwise, as far as it can be brought about here."""

import os
import subprocess
import sys

import pytest

from formdiver.engine.base.terminal import quoted

# Lacks what only POSIX has, fails on a file that is read in the system's encoding, and keeps open files in place.
LIKE_WINDOWS = """
import os, runpy, sys, warnings
import asyncio, psutil

warnings.filterwarnings("error", category=EncodingWarning, module="formdiver")
sys.modules["resource"] = sys.modules["pwd"] = None
del os.fork, os.geteuid

def keep_open_files(event, arguments):
    if event in ("os.remove", "os.rename") and isinstance(path := arguments[0], str | os.PathLike):
        if os.path.realpath(path) in {file.path for file in psutil.Process().open_files()}:
            raise PermissionError(13, "The file is in use", path)

sys.addaudithook(keep_open_files)
runpy.run_module("formdiver.engine", run_name="__main__")
"""


@pytest.fixture
def as_on_windows(tmp_path):
    def run(*words):
        command = [sys.executable, "-X", "warn_default_encoding", "-c", LIKE_WINDOWS, *words]
        settings = os.environ | {"PYTHONIOENCODING": "cp1252", "FORMDIVER_BROWSER": "none"}
        done = subprocess.run(command, cwd=tmp_path, env=settings, capture_output=True, encoding="cp1252")
        assert done.returncode == 0, done.stderr
        return done

    return run


def test_the_demo_runs_and_names_the_command_that_installs_a_browser(as_on_windows, tmp_path):
    said = as_on_windows("demo", "-o", "表.xlsx").stderr
    assert f"{quoted(sys.executable)} -m playwright install chromium\n" in said
    assert [path.name for path in tmp_path.iterdir()] == ["表.xlsx"]


def test_letters_that_a_pipe_lacks_are_escaped(as_on_windows, tmp_path):
    (tmp_path / "page.html").write_text('<meta charset="utf-8"><form>名称 <input name="q"></form>', encoding="utf-8")
    assert r"\u540d\u79f0" in as_on_windows("inspect", "page.html").stdout


@pytest.mark.parametrize(("word", "typed"), [(r"\\server\share\库.db", None), ("my crawl.db", '"my crawl.db"')])
def test_a_suggested_command_suits_the_command_prompt(monkeypatch, word, typed):
    monkeypatch.setattr(sys, "platform", "win32")
    assert quoted(word) == (typed or word)
