"""Alembic's entry point. database.py passes a connection that is inside a transaction and holds the lock."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], transactional_ddl=True)
context.run_migrations()
