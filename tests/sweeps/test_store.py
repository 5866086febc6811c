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
from tests.e2e.harness import TIMEOUT, finish, item
from tests.sweeps.kit import at, shelves, stalling


def test_the_migrations_make_the_schema(project):
    with project.store():
        pass
    engine = create_engine(f"sqlite:///{project.data}/store.sqlite")
    with engine.connect() as connection:
        context = MigrationContext.configure(connection)
        assert context.get_current_revision() == schema.REVISION
        assert compare_metadata(context, schema.metadata) == []
    engine.dispose()


def test_an_older_store_is_brought_up_to_date(project):
    with project.store() as store:
        store.add(sweep := Sweep("shop", 1))
    with closing(sqlite3.connect(project.data / "store.sqlite")) as connection:
        connection.executescript("DROP TABLE samples; UPDATE alembic_version SET version_num = '0001'")
    with project.store() as store:
        assert (store.sweeps("shop"), store.samples("shop")) == ([sweep], {})


def test_any_text_of_a_page_can_be_stored(project):
    with project.store() as store:
        store.add(sweep := Sweep("图书", 1, notes=["\0 \ud800 价格 '; --", math.inf]))
        assert store.sweeps("图书") == [sweep]


def test_a_store_that_cannot_be_used_is_named_and_left_alone(project):
    def assert_refused(reason):
        content = file.read_bytes()
        with pytest.raises(StoreError, match=rf"store\.sqlite:? {reason}"):
            project.store()
        assert file.read_bytes() == content

    file = project.data / "store.sqlite"
    with project.store():
        pass
    for revision in ("9999", "0000abc"):
        with closing(sqlite3.connect(file)) as connection, connection:
            connection.execute("UPDATE alembic_version SET version_num = ?", [revision])
        assert_refused("was written by a newer sitecrawler, or by another program")
    file.write_text("url,title\n" * 200)
    assert_refused("file is not a database")
    file.write_text("")
    assert_refused("it is empty")
    project.store_url = "postgresql://user:se@cret@127.0.0.1:1/db"
    with pytest.raises(InputError, match=r"write @ as %40\.$"):
        project.store()
    project.store_url = "mysql://user:secret@127.0.0.1/db"
    with pytest.raises(InputError, match=r"^SITECRAWLER_STORE must be postgresql://USER"):
        project.store()


def test_damage_deep_in_the_store_is_named_and_spoils_no_feed(project, serve):
    def assert_refused(*words):
        result = project.run(*words)
        assert len(result.stderr.splitlines()) == 1, result.stderr
        assert result.returncode != 0
        assert f"Cannot use the store {file}: " in result.stderr
        assert feed.read_bytes() == rows

    site, file, feed = serve(shelves(60)), project.data / "store.sqlite", project.data / "shop.csv"
    project.name_sites(shop={"url": site, "feeds": "shop.csv"})
    project.sweep()
    whole, rows = file.read_bytes(), feed.read_bytes()

    pages = (whole[start : start + 4096] for start in range(0, len(whole), 4096))
    damaged = b"".join(bytes(4096) if b'"title":"Thing 59"' in page else page for page in pages)
    file.write_bytes(damaged)
    assert_refused("export", "shop", "-O", feed)
    assert_refused("report", "shop", "-O", project.folder / "report.html")
    assert_refused("sweep")
    assert file.read_bytes() == damaged

    # SQLite cannot tell this, and a pipeline is the first to meet it.
    file.write_bytes(whole.replace(b'"title":"Thing 7"', b'"title"?"Thing 7"'))
    site.pages["/item/7"] = item(7, fields={"Weight": "1 t"})
    assert_refused("export", "shop", "-O", feed)
    assert_refused("sweep", "-s", "AUTOTHROTTLE_ENABLED=False")
    assert project.last("shop").status == "unfinished"


def test_a_store_that_is_deleted_after_a_kill_starts_afresh(project, serve):
    project.name_sites(shop=(site := serve(shelves(60))))
    project.sweep()
    with stalling(site, at("/item/50")) as reached:
        process = project.start_sweep()
        assert reached.wait(TIMEOUT)
        process.kill()
        finish(process)
    assert (project.data / "store.sqlite-wal").stat().st_size
    (project.data / "store.sqlite").unlink()
    assert "sweep 1 is complete, with 60 rows" in project.sweep()
