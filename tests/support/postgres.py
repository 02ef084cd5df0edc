"""An empty database of its own on the tests' PostgreSQL server."""

import os
from contextlib import closing, contextmanager
from uuid import uuid4

import psycopg
import pytest
from sqlalchemy import make_url

from assay.store.database import Store

DATABASES = ["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)]


@contextmanager
def postgres_url():
    server, name = os.environ["ASSAY_TEST_POSTGRES_URL"], f"assay_{uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            yield make_url(server).set(database=name).render_as_string(hide_password=False)
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def database_url(kind, folder):
    if kind == "sqlite":
        yield f"sqlite:///{folder / 'assay.db'}"
        return
    with postgres_url() as url:
        yield url


@contextmanager
def empty_store(kind, folder):
    with database_url(kind, folder) as url, closing(Store(url)) as store:
        yield store
