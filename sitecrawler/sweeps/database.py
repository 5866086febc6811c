"""One connection to SQLite or PostgreSQL, with transactions, locks and plain errors."""

import hashlib
import json
import os
import sqlite3
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from scrapy.settings import BaseSettings
from sqlalchemy import URL, Connection, Executable, NullPool, Result, create_engine, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError

from sitecrawler import extras
from sitecrawler.outcome import InputError
from sitecrawler.sites import data_dir
from sitecrawler.sweeps.schema import REVISION

SETTING = "SITECRAWLER_STORE"
# SQLite has one writer at a time, and a large site's sweep ends in one long transaction.
BUSY_SECONDS = 600
# Both ends give up on a silent peer after about a minute. That frees the locks of a machine that vanished.
_KEEPALIVE = {"keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3}
_UNANSWERED_MS = 60_000  # No keepalive is sent while data awaits its acknowledgement.
_SQLITE_HEADER_BYTES = 100


class StoreError(Exception):
    """The store cannot be read or written. The message is all that is shown."""


def store_url(settings: BaseSettings) -> URL:
    """The environment can give it too, since it may hold a password."""
    if not (given := settings.get(SETTING) or os.environ.get(SETTING)):
        return URL.create("sqlite", database=str((data_dir(settings) / "store.sqlite").resolve()))
    with suppress(ArgumentError, ValueError):
        url = make_url(given)
        if "@" in (url.host or ""):  # The rest of the password, which messages would show.
            raise InputError(f"In the password of {SETTING}, write @ as %40.")
        if url.get_backend_name() in {"postgres", "postgresql"}:
            extras.require("workers", "A PostgreSQL store")
            return url.set(drivername="postgresql+psycopg")
        if url.get_backend_name() == "sqlite" and url.database and url.database != ":memory:":
            return URL.create("sqlite", database=str(Path(url.database).expanduser().resolve()))
    raise InputError(f"{SETTING} must be postgresql://USER:PASSWORD@HOST/DATABASE or sqlite:///FILE.")


class Database:
    """Locks last as long as the connection, so a process that has lost one can write nothing more.

    The first error is final. Scrapy may swallow it in a pipeline, and the sweep must not be stored then.
    """

    def __init__(self, url: URL) -> None:
        self.file = Path(url.database or "") if url.drivername == "sqlite" else None
        self.name = str(self.file or url.set(drivername="postgresql", query={}))  # Without the password.
        self._locks: dict[str, Any] = {}
        self._failure: str | None = None
        with self.errors():
            self._connection = self._sqlite(url, self.file) if self.file else self._postgresql(url)
            try:
                if self._revision() != REVISION:
                    self._migrate()
            except BaseException:
                self.close()
                raise

    def close(self) -> None:
        self._connection.close()
        for lock in filter(None, self._locks.values()):
            lock.release()

    def execute(self, statement: Executable, values: Any = None) -> Result[*tuple[Any, ...]]:
        """The rows are fetched here, since damage shows only as they are."""
        with self.errors():
            result = self._connection.execute(statement, values)
            return result.freeze()() if result.returns_rows else result

    def check(self) -> None:
        """Reads the whole of a SQLite file. A sweep might write to it for long before it met the damage."""
        if self.file and self.execute(text("PRAGMA quick_check(1)")).scalar() != "ok":
            raise StoreError(f"Cannot use the store {self.name}: it is damaged.")

    @contextmanager
    def transaction(self, lock: str | None = None) -> Iterator[None]:
        """Those with the same `lock` take turns, as all do in SQLite."""
        with self.errors():
            # Immediate, since SQLite would not wait for the write lock once it had read.
            self._connection.exec_driver_sql("BEGIN IMMEDIATE" if self.file else "BEGIN")
            try:
                if lock and not self.file:
                    self.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _number(lock)})
                yield
                self._connection.exec_driver_sql("COMMIT")
            except BaseException:
                with suppress(Exception):  # A full disk or a lost connection has rolled back already.
                    self._connection.exec_driver_sql("ROLLBACK")
                raise

    def try_lock(self, name: str) -> bool:
        """Takes a lock that every user of this store sees, until `close` or the death of the process."""
        if name in self._locks:
            return True
        if not self.file:
            if self.execute(text("SELECT pg_try_advisory_lock(:key)"), {"key": _number(name)}).scalar():
                self._locks[name] = None
            return name in self._locks
        from filelock import FileLock, Timeout

        with self.errors(), suppress(Timeout):
            lock = FileLock(self.file.with_name(f"{self.file.name}-locks") / f"{abs(_number(name)):x}")
            lock.acquire(blocking=False)
            self._locks[name] = lock
        return name in self._locks

    def try_locks(self, names: Collection[str]) -> bool:
        """All of them or none, so that no two users each hold what the other waits for."""
        if all(map(self.try_lock, sorted(names))):
            return True
        for name in self._locks.keys() & names:
            if lock := self._locks.pop(name):
                lock.release()
            else:
                self.execute(text("SELECT pg_advisory_unlock(:key)"), {"key": _number(name)})
        return False

    def lock(self, name: str, patience: float) -> bool:
        deadline = time.monotonic() + patience
        while not self.try_lock(name):
            if time.monotonic() >= deadline:
                return False
            time.sleep(0.1)
        return True

    @contextmanager
    def errors(self) -> Iterator[None]:
        if self._failure:
            raise StoreError(self._failure)
        try:
            yield
        except (DBAPIError, sqlite3.Error, OSError, json.JSONDecodeError) as error:
            cause = getattr(error, "orig", error)
            reason = getattr(cause, "strerror", None) or str(cause).strip().partition("\n")[0]
            if reason == "disk I/O error":
                reason += "; the disk may be full"
            elif isinstance(error, json.JSONDecodeError):
                reason = "it is damaged"
            self._failure = f"Cannot use the store {self.name}: {reason}."
            raise StoreError(self._failure) from None

    def _sqlite(self, url: URL, file: Path) -> Connection:
        file.parent.mkdir(parents=True, exist_ok=True)
        if not file.exists():
            _create_sqlite(file)
        elif file.is_file() and file.stat().st_size < _SQLITE_HEADER_BYTES:  # SQLite would take it for new.
            raise StoreError(f"Cannot use the store {self.name}: it is empty. Restore it, or delete it.")
        connection = _connect(url, {"timeout": BUSY_SECONDS})
        # A power cut may then cost the last commits, whose pages are fetched again, but breaks nothing.
        connection.exec_driver_sql("PRAGMA synchronous = NORMAL")
        return connection

    def _postgresql(self, url: URL) -> Connection:
        defaults = {"connect_timeout": 20, "client_encoding": "utf8", "tcp_user_timeout": _UNANSWERED_MS}
        defaults |= _KEEPALIVE
        connection = _connect(url, {name: value for name, value in defaults.items() if name not in url.query})
        for name, value in _KEEPALIVE.items():
            connection.exec_driver_sql(f"SET tcp_{name} = {value}")
        connection.exec_driver_sql(f"SET tcp_user_timeout = {_UNANSWERED_MS}")
        return connection

    def _revision(self) -> str | None:
        """Read directly, because importing Alembic takes longer than sweeping a small site."""
        if not self._connection.dialect.has_table(self._connection, "alembic_version"):
            return None
        return self._connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()

    def _migrate(self) -> None:
        from alembic.command import upgrade
        from alembic.config import Config
        from alembic.script import ScriptDirectory

        config = Config(attributes={"connection": self._connection})
        config.set_main_option("script_location", "sitecrawler.sweeps:migrations")
        known = {None, *(script.revision for script in ScriptDirectory.from_config(config).walk_revisions())}
        with self.transaction(lock="migration"):
            if self._revision() not in known:
                raise StoreError(
                    f"The store {self.name} was written by a newer sitecrawler, or by another program."
                )
            upgrade(config, "head")


def _number(lock: str) -> int:
    return int.from_bytes(hashlib.blake2b(lock.encode(), digest_size=8).digest(), signed=True)


def _connect(url: URL, options: dict[str, Any]) -> Connection:
    return create_engine(
        url, poolclass=NullPool, isolation_level="AUTOCOMMIT", connect_args=options
    ).connect()


def _create_sqlite(file: Path) -> None:
    """Under a lock, because SQLite does not wait for others when it changes its kind of journal."""
    from filelock import FileLock

    with FileLock(file.with_name(f"{file.name}-locks") / "new"):
        if file.exists():
            return
        for suffix in ("-wal", "-shm"):  # Those of a deleted store, which SQLite would play into this one.
            file.with_name(file.name + suffix).unlink(missing_ok=True)
        draft = file.with_name(f"{file.name}-new")
        connection = sqlite3.connect(draft)
        try:
            connection.execute("PRAGMA auto_vacuum = FULL")  # A finished journal's space goes back.
            connection.execute("PRAGMA journal_mode = WAL")  # Readers never hold up a sweep.
        finally:
            connection.close()
        draft.replace(file)
