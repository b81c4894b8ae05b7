import gzip
from pathlib import Path

import pytest

import fixtures
from fixtures.notes import CHINESE, Notes
from formdiver.engine import open_crawl
from formdiver.engine.store import SearchStore, Store
from formdiver.engine.store.tables import REVISION

STORES = sorted(Path(fixtures.__file__).parent.glob("stores/*.db.gz"))


def test_the_current_version_has_a_kept_store():
    assert STORES[-1].name == f"{REVISION}.db.gz"


@pytest.mark.parametrize("kept", STORES, ids=lambda path: path.name)
def test_a_store_of_each_released_version_opens_whole(kept, tmp_path):
    """Each was made by replaying fixtures/captures/notes-zh.warc.gz."""
    (db := tmp_path / "kept.db").write_bytes(gzip.decompress(kept.read_bytes()))
    site, crawl = Notes(CHINESE), open_crawl(db)
    assert {record["title"]: record["Wording"] for record in crawl.records()} == {
        f"Note {key}": site.text(key) for key in site.notes
    }
    assert (crawl.summary["status"], crawl.summary["coverage_basis"]) == ("finished", "estimated")
    with Store(db) as store:
        outcomes = list(SearchStore(store, store.searches()[0].id).outcomes())
    assert len({record.id for outcome in outcomes for record in outcome.records}) == len(site.notes)
    crawl.report(tmp_path / "report.html")
