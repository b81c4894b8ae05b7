import asyncio
import json

import pytest

from formdiver.engine import open_crawl
from formdiver.engine.jobs.refresh import prepare_refresh
from formdiver.engine.runner import run_job
from formdiver.engine.runs.progress import Watcher


@pytest.fixture
def refresh(db):
    """Refreshes the store in this process, and gives its summary."""

    def run(everything=True, policy=None, every=None, **options):
        asyncio.run(run_job(prepare_refresh(db, options, everything, policy, every), Watcher()))
        return open_crawl(db).summary

    return run


@pytest.fixture
def changes(db, tmp_path):
    def export(**options):
        open_crawl(db).export(path := tmp_path / "changes.json", changes=True, **options)
        return json.loads(path.read_text(encoding="utf-8"))

    return export
