"""Writes a report whole or not at all, and never over a store."""

from __future__ import annotations

from pathlib import Path

from ..base.errors import FormdiverError, UsageError
from ..base.terminal import write_out
from ..exports import check_target
from ..exports.writing import replacing
from ..store import Store
from ..store.store_address import StoreAddress
from .facts import read_facts
from .page import page


def write_report(db: StoreAddress, target: Path | None) -> None:
    """With no target it goes to stdout."""
    check_target(target, "json")  # the checks of any text file
    if (
        target
        and db.path
        and str(target.resolve()) in (f"{db.path.resolve()}{ending}" for ending in ("-wal", "-shm", ".lock"))
    ):
        raise UsageError(f"{target} belongs to the store; write the report to another file")
    with Store(db) as store:
        content = page(read_facts(store))
    if target is None:
        write_out([content])
        return
    try:
        with replacing(target) as draft:
            draft.write_bytes(content.encode("utf-8", "replace"))
    except OSError as error:
        raise FormdiverError(f"cannot write {target}: {error.strerror}") from None
