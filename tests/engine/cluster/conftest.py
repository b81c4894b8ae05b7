"""A cluster is costly to start, so most cases run on one database, and each kind of cluster on both."""

import time

import pytest


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def eventually():
    def wait(condition):
        for _ in range(1200):
            if found := condition():
                return found
            time.sleep(0.1)
        raise AssertionError("it never came about")

    return wait
