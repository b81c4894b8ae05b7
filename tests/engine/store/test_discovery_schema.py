import sqlite3
from contextlib import closing

from alembic import command
from alembic.config import Config
from sqlalchemy import create_engine

from formdiver.engine.exports.target import STORE_APPLICATION_ID
from formdiver.engine.store import Store
from formdiver.engine.store.database import MIGRATIONS


def schema(path):
    with closing(sqlite3.connect(path)) as database:

        def rows(pragma, name):
            return database.execute(f"PRAGMA {pragma}('{name}')").fetchall()

        return {
            table: (
                {row[1:] for row in rows("table_info", table)},
                {row[2:] for row in rows("foreign_key_list", table)},
                {
                    (*index[2:], *(key[2:] for key in rows("index_xinfo", index[1])))
                    for index in rows("index_list", table)
                },
            )
            for (table,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        }


def test_a_store_from_before_discovery_becomes_a_fresh_one(tmp_path):
    engine = create_engine(f"sqlite:///{tmp_path / 'old.db'}")
    with engine.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(config, "0001")
        connection.exec_driver_sql(f"PRAGMA application_id = {STORE_APPLICATION_ID}")
    engine.dispose()
    assert "visit" not in schema(tmp_path / "old.db")
    with Store(tmp_path / "old.db"), Store(tmp_path / "new.db", create=True):
        assert schema(tmp_path / "old.db") == schema(tmp_path / "new.db")
