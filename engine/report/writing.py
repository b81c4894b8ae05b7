"""Writes a report whole or not at all, and never over a store."""

from pathlib import Path

from ..base.errors import UsageError
from ..exports.writing import write_text
from ..results.explaining.language import language_named
from ..store import Store
from ..store.store_address import StoreAddress
from .facts import language_for, read_facts
from .page import page


def write_report(db: StoreAddress, target: Path | None, lang: str | None = None, site: str | None = None) -> None:
    own = [f"{db.path.resolve()}{ending}" for ending in ("-wal", "-shm", ".lock")] if db.path else []
    if target and str(target.resolve()) in own:
        raise UsageError(f"{target} belongs to the store; write the report to another file")
    named = None if lang is None else language_named(lang)
    with Store(db) as store:
        facts = read_facts(store, site)
        language = named or language_for(store, facts.searches, *(found["title"] for found in facts.pages))
        content = page(store, facts, language)
    write_text(content, target)
