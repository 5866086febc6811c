import math
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine

from sitecrawler.outcome import InputError
from sitecrawler.sweeps import schema
from sitecrawler.sweeps.store import StoreError, Sweep


def test_the_migrations_make_the_schema(project):
    with project.store():
        pass
    engine = create_engine(f"sqlite:///{project.data}/store.sqlite")
    with engine.connect() as connection:
        context = MigrationContext.configure(connection)
        assert context.get_current_revision() == schema.REVISION
        assert compare_metadata(context, schema.metadata) == []
    engine.dispose()


def test_any_text_of_a_page_can_be_stored(project):
    with project.store() as store:
        store.add(sweep := Sweep("图书", 1, notes=["\0 \ud800 价格 '; --", math.inf]))
        assert store.sweeps("图书") == [sweep]


def test_a_store_that_cannot_be_used_is_named_and_left_alone(project):
    file = project.data / "store.sqlite"
    with project.store():
        pass
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(StoreError, match="written by a newer sitecrawler"):
        project.store()
    file.write_text("url,title\n" * 200)
    with pytest.raises(StoreError, match=r"store\.sqlite: file is not a database"):
        project.store()
    assert file.read_text() == "url,title\n" * 200
    project.store_url = "mysql://user:secret@127.0.0.1/db"
    with pytest.raises(InputError, match=r"^SITECRAWLER_STORE must be postgresql://USER"):
        project.store()
