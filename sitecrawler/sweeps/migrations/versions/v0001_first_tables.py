"""The first tables."""

from typing import Any

from alembic import op
from sqlalchemy import Boolean, Column, DateTime, Integer, LargeBinary, Text

revision = "0001"
down_revision = None


def _keys(kind: Any, names: str) -> list[Column[Any]]:
    return [Column(name, kind, primary_key=True, autoincrement=False) for name in names.split()]


def _required(kind: Any, names: str) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name in names.split()]


def _optional(kind: Any, names: str) -> list[Column[Any]]:
    return [Column(name, kind) for name in names.split()]


def _page() -> list[Column[Any]]:
    return [
        *_keys(Text, "site key"),
        *_required(Text, "url state"),
        *_optional(Text, "recipe digest etag modified title anchor story"),
        *_optional(LargeBinary, "links"),
    ]


def upgrade() -> None:
    op.create_table(
        "sweeps",
        *_keys(Text, "site"),
        *_keys(Integer, "number"),
        *_required(Text, "status"),
        *_required(DateTime, "started"),
        *_optional(DateTime, "ended dispatched"),
        *_required(Integer, "starts pages unchanged rows new changed removed"),
        *_required(Text, "columns dropped filled notes warnings"),
        *_optional(Text, "error delivery recipe"),
        *_optional(Integer, "model"),
    )
    op.create_table(
        "records",
        *_keys(Text, "site key"),
        *_keys(Integer, "since"),
        *_optional(Integer, "until"),
        *_required(Text, "url record"),
    )
    op.create_index("records_current", "records", ["site", "until", "key"])
    op.create_table(
        "changes",
        *_keys(Text, "site"),
        *_keys(Integer, "sweep number"),
        *_required(Text, "url change"),
        *_optional(Text, "field old new"),
    )
    op.create_table(
        "models",
        *_keys(Text, "site"),
        *_keys(Integer, "version"),
        *_required(Integer, "sweep"),
        *_required(DateTime, "saved"),
        *_required(Text, "reason options model"),
    )
    op.create_table("pages", *_page())
    op.create_table(
        "visits",
        *_page(),
        *_required(Text, "news"),
        *_required(DateTime, "fetched"),
        Column("html", LargeBinary),
    )
    op.create_table(
        "drafts", *_keys(Text, "site key"), *_required(Boolean, "late"), *_required(Text, "record")
    )
