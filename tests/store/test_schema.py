from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import JSON, Boolean, DateTime, Float, Integer, LargeBinary, MetaData, create_engine, select
from sqlmodel import SQLModel

from assay.errors import AssayError
from assay.store.database import Store
from assay.store.history import recent_runs
from assay.store.schema import VERSION_TABLE, migrate
from assay.store.search import search
from assay.store.tables import now
from tests.support.postgres import DATABASES, database_url, empty_store

pytestmark = pytest.mark.parametrize("database", DATABASES)
SAMPLES = {
    Boolean: True,
    JSON: {"a": [1]},
    DateTime: now().replace(year=2020, day=1, tzinfo=None),
    Float: 1.5,
    Integer: 7,
    LargeBinary: b"\0\1",
}


def is_ours(name):
    return name != VERSION_TABLE and not (name or "").startswith("passages_fts")


def sample(column):
    return next((value for kind, value in SAMPLES.items() if isinstance(column.type, kind)), "running")


def test_the_migrations_make_the_tables_that_the_code_declares(database, tmp_path):
    with empty_store(database, tmp_path) as store, store.engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"include_name": lambda name, *_: is_ours(name)})
        assert compare_metadata(context, SQLModel.metadata) == []


@pytest.mark.parametrize(("revision", "tables"), [("0001", 13), ("0002", 17)])
def test_a_store_of_an_earlier_schema_keeps_every_row(database, tmp_path, revision, tables):
    with database_url(database, tmp_path) as url:
        engine, first = create_engine(url.replace("postgresql:", "postgresql+psycopg:")), MetaData()
        with engine.begin() as connection:
            migrate(connection, revision)
            first.reflect(connection, only=lambda name, _: is_ours(name))
            for table in first.sorted_tables:
                connection.execute(table.insert().values({column.name: sample(column) for column in table.columns}))
            before = {table.name: connection.execute(select(table)).all() for table in first.sorted_tables}
        engine.dispose()

        with closing(Store(url)) as store, store.engine.connect() as connection:
            assert {table.name: connection.execute(select(table)).all() for table in first.sorted_tables} == before
            assert len(before) == tables and all(before.values())
            assert len(search(store, "running")) == 1
            assert [run.state for run in recent_runs(store, 5)] == ["crashed"]


def test_a_store_from_a_later_version_is_refused(database, tmp_path):
    with database_url(database, tmp_path) as url:
        with closing(Store(url)) as store, store.engine.begin() as connection:
            connection.exec_driver_sql(f"UPDATE {VERSION_TABLE} SET version_num = '9999'")
        with pytest.raises(AssayError, match="newer Assay"):
            Store(url)
