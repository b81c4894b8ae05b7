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
