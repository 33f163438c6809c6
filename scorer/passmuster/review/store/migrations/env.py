"""Alembic runs this, on the connection and in the transaction that `Database` has opened."""

from alembic import context

context.configure(context.config.attributes["connection"], transactional_ddl=True)
context.run_migrations()
