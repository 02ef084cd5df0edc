"""Alembic's entry point. The caller supplies a connection that already holds the write lock."""

from alembic import context

from assay.store.schema import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
