"""Runs the Alembic migrations. Alembic is imported only when there is something to do."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from sqlalchemy import Connection, Engine, inspect, text

from assay.errors import AssayError

# A migration's file is named for its revision, and revisions count up.
REVISIONS = sorted(path.name[:4] for path in (Path(__file__).parent / "migrations" / "versions").glob("[0-9]*.py"))
VERSION_TABLE = "assay_version"  # Prefect, which may share the database, has taken Alembic's default


def bring_up_to_date(engine: Engine, locked: Callable[[], AbstractContextManager[Connection]]) -> None:
    with engine.connect() as connection:
        current = _revision(connection)
    if current == REVISIONS[-1]:
        return
    if current and current not in REVISIONS:
        raise AssayError(f"The store was written by a newer Assay (schema {current}). Upgrade Assay to open it.")
    with locked() as connection:
        migrate(connection, "head")


def migrate(connection: Connection, revision: str) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "assay.store:migrations")
    command.upgrade(config, revision)


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table(VERSION_TABLE):
        return None
    return connection.execute(text(f"SELECT version_num FROM {VERSION_TABLE}")).scalar()
