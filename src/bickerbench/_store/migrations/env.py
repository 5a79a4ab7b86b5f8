"""Alembic runs this file, inside the transaction that `layout.migrate` hands it."""

from alembic import context

from bickerbench._store.schema import version

context.configure(
    connection=context.config.attributes["connection"], version_table=version.name, transactional_ddl=True
)
context.run_migrations()
