"""Writes a report whole or not at all, and never over a store."""

from pathlib import Path

from ..base.errors import UsageError
from ..exports.writing import write_text
from ..store import Store
from ..store.store_address import StoreAddress
from .facts import read_facts
from .page import page


def write_report(db: StoreAddress, target: Path | None) -> None:
    own = [f"{db.path.resolve()}{ending}" for ending in ("-wal", "-shm", ".lock")] if db.path else []
    if target and str(target.resolve()) in own:
        raise UsageError(f"{target} belongs to the store; write the report to another file")
    with Store(db) as store:
        content = page(read_facts(store))
    write_text(content, target)
