"""Alembic runs this file, inside the transaction that `upgrade` was given."""

from alembic import context

from sumgate.adapters.store.migrations import VERSION_TABLE

# Alembic loads it under this name. An ordinary import must do nothing.
if __name__ == "env_py":
    context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
    context.run_migrations()
