import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlmodel import SQLModel

from formdiver.engine import FormdiverError, open_crawl
from formdiver.engine.base.product import STORE_APPLICATION_ID
from formdiver.engine.store import Store
from formdiver.engine.store.store import connect
from formdiver.engine.store.store_address import store_address


def schema(store):
    def rows(pragma, name):
        return store.database.run(f"PRAGMA {pragma}('{name}')").fetchall()

    return {
        table: (
            {row[1:] for row in rows("table_info", table)},
            {row[2:] for row in rows("foreign_key_list", table)},
            {(*index[2:], *(key[2:] for key in rows("index_xinfo", index[1]))) for index in rows("index_list", table)},
        )
        for (table,) in store.database.run("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    }


@pytest.mark.parametrize("revision", ["0001", "0002"])
def test_an_old_file_becomes_a_fresh_one(tmp_path, revision):
    database = connect(store_address(tmp_path / "old.db"), create=True)
    with database.transaction(writes=True):
        database.migrate(revision)
        database.run(f"PRAGMA application_id = {STORE_APPLICATION_ID}")
    database.close()
    with Store(tmp_path / "old.db") as old, Store(tmp_path / "new.db", create=True) as new:
        assert schema(old) == schema(new)


def test_a_new_store_is_what_the_models_say(db):
    with Store(db, create=True) as store, store.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), SQLModel.metadata) == []


def test_a_newer_store_is_refused(db):
    with Store(db, create=True) as store:
        store.database.run("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(FormdiverError, match="newer formdiver"):
        open_crawl(db)
