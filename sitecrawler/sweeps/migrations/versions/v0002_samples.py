"""The report's sample pages, so that any machine can show them."""

from alembic import op
from sqlalchemy import Column, Text

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table("samples", Column("site", Text, primary_key=True), Column("pages", Text, nullable=False))
