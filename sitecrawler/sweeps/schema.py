"""The store's tables. A change here needs a migration in migrations/versions, and a new REVISION."""

import json
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    Boolean,
    Column,
    DateTime,
    Dialect,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)

REVISION = "0002"


class Json(TypeDecorator[Any]):
    """JSON as text. It holds what a page may and PostgreSQL's text and json refuse: NUL, NaN, surrogates."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        if value is None:
            return None
        text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
        return text.encode(errors="backslashreplace").decode()

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        return None if value is None else json.loads(value)


class Moment(TypeDecorator[datetime]):
    """Kept in UTC with no zone, which is all that SQLite has."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


metadata = MetaData()


def _site() -> Column[str]:
    return Column("site", Text, primary_key=True)


def _key() -> Column[str]:
    """A digest of the URL, which may itself be too long for an index."""
    return Column("key", Text, primary_key=True)


def _page_columns() -> list[Column[Any]]:
    """See visits.Visit."""
    return [
        _site(),
        _key(),
        Column("url", Text, nullable=False),
        Column("state", Text, nullable=False),
        Column("recipe", Text),
        Column("digest", Text),
        Column("etag", Text),
        Column("modified", Text),
        Column("title", Text),
        Column("anchor", Json),
        Column("story", Text),
        Column("links", LargeBinary),
    ]


# See store.Sweep.
sweeps = Table(
    "sweeps",
    metadata,
    _site(),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("status", Text, nullable=False),
    Column("started", Moment, nullable=False),
    Column("ended", Moment),
    Column("dispatched", Moment),
    Column("starts", Integer, nullable=False),
    Column("delivery", Text),
    Column("pages", Integer, nullable=False),
    Column("unchanged", Integer, nullable=False),
    Column("rows", Integer, nullable=False),
    Column("new", Integer, nullable=False),
    Column("changed", Integer, nullable=False),
    Column("removed", Integer, nullable=False),
    Column("columns", Json, nullable=False),
    Column("dropped", Json, nullable=False),
    Column("filled", Json, nullable=False),
    Column("notes", Json, nullable=False),
    Column("warnings", Json, nullable=False),
    Column("error", Json),
    Column("model", Integer),
    Column("recipe", Text),
)

# One row for each version of a record. It holds from sweep `since` up to, but not in, sweep `until`.
records = Table(
    "records",
    metadata,
    _site(),
    _key(),
    Column("since", Integer, primary_key=True, autoincrement=False),
    Column("until", Integer),
    Column("url", Text, nullable=False),
    Column("record", Json, nullable=False),
)

changes = Table(
    "changes",
    metadata,
    _site(),
    Column("sweep", Integer, primary_key=True, autoincrement=False),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("url", Text, nullable=False),
    Column("change", Text, nullable=False),
    Column("field", Json),
    Column("old", Json),
    Column("new", Json),
)

models = Table(
    "models",
    metadata,
    _site(),
    Column("version", Integer, primary_key=True, autoincrement=False),
    Column("sweep", Integer, nullable=False),
    Column("saved", Moment, nullable=False),
    Column("reason", Text, nullable=False),
    Column("options", Text, nullable=False),
    Column("model", Text, nullable=False),
)

# For the report: a URL and its packed HTML, by `journal.type_key`.
samples = Table("samples", metadata, _site(), Column("pages", Json, nullable=False))

# What the last sweep to reach each page found there.
pages = Table("pages", metadata, *_page_columns())

# The journal of a sweep under way. It ends by moving these into the tables above, in one transaction.
visits = Table(
    "visits",
    metadata,
    *_page_columns(),
    Column("news", Text, nullable=False),
    Column("fetched", Moment, nullable=False),
    Column("html", LargeBinary),
)
drafts = Table(
    "drafts",
    metadata,
    _site(),
    _key(),
    Column("late", Boolean, nullable=False),
    Column("record", Json, nullable=False),
)

Index("records_current", records.c.site, records.c.until, records.c.key)
