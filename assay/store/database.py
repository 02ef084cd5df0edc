"""Connections and transactions, on SQLite or PostgreSQL."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url, text
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlmodel import Session, SQLModel

from assay.errors import AssayError, UsageError
from assay.store.schema import bring_up_to_date

_WRITE_LOCK = 0x41535341  # any number will do, as long as every writer uses it
_POSTGRES_DISK_FULL = "53100"


class StoreFullError(AssayError):
    """The transaction was rolled back, so the store is as it was."""


class Store:
    """A migrated database. Safe to share between threads."""

    def __init__(self, url: str) -> None:
        address = _address(url)
        try:
            self.engine = _sqlite_engine(address) if address.drivername == "sqlite" else _postgres_engine(address)
            event.listen(self.engine, "handle_error", _explain_full_disk)
            bring_up_to_date(self.engine, self._locked)
        except (OSError, DBAPIError, sqlite3.Error) as error:
            cause = str(getattr(error, "orig", error)).strip().splitlines()[0]
            raise AssayError(
                f"Cannot open the store at {address.set(query={}).render_as_string()}: {cause}. "
                "Check ASSAY_HOME and ASSAY_DATABASE_URL."
            ) from None

    @property
    def is_sqlite(self) -> bool:
        return self.engine.dialect.name == "sqlite"

    @contextmanager
    def read(self) -> Iterator[Session]:
        with Session(self.engine, expire_on_commit=False) as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """A transaction that excludes all other writers, so read-modify-write is safe. Keep it short."""
        with self._locked() as connection, Session(connection, expire_on_commit=False) as session:
            yield session
            session.flush()

    def add_if_new(self, row: SQLModel) -> None:
        """Inserts a row unless its key is taken."""
        insert = sqlite.insert if self.is_sqlite else postgresql.insert
        with self._locked() as connection:
            connection.execute(insert(type(row)).values(row.model_dump()).on_conflict_do_nothing())

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _locked(self) -> Iterator[Connection]:
        with self.engine.begin() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                connection.execute(text("SELECT pg_advisory_xact_lock(:lock)"), {"lock": _WRITE_LOCK})
            yield connection


def _explain_full_disk(context: ExceptionContext) -> None:
    error = context.original_exception
    # SQLite reports a used-up quota, and a full disk under its shared memory file, as I/O errors.
    is_full = getattr(error, "sqlite_errorname", "") in ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE")
    if context.engine and (is_full or getattr(error, "sqlstate", None) == _POSTGRES_DISK_FULL):
        raise StoreFullError(
            f"Cannot write to the store {context.engine.url.database}: its disk is full or failing. "
            "Free some space and run the command again; what is stored is intact."
        )


def _address(url: str) -> URL:
    if url.startswith("sqlite:///"):  # a file's name may hold `?` or `%`
        return URL.create("sqlite", database=url.removeprefix("sqlite:///"))
    try:
        address = make_url(url)
    except (ArgumentError, ValueError):
        address = None
    if address is None or address.get_backend_name() not in ("postgres", "postgresql"):
        raise UsageError("ASSAY_DATABASE_URL must look like sqlite:////path/assay.db or postgresql://user@host/name.")
    return address.set(drivername="postgresql+psycopg")


def _sqlite_engine(address: URL) -> Engine:
    path = Path(address.database or "")
    path.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        path.touch(mode=0o600, exist_ok=False)  # it keeps copies of private sources
    engine = create_engine(address, connect_args={"timeout": 60, "isolation_level": None}, max_overflow=-1)

    @event.listens_for(engine, "connect")
    def prepare(connection: sqlite3.Connection, _: Any) -> None:
        if connection.execute("PRAGMA journal_mode").fetchone()[0] != "wal":
            from filelock import FileLock

            with FileLock(f"{path}.lock"):  # switching modes does not wait for other connections
                connection.execute("PRAGMA journal_mode=WAL")
        connection.execute("PRAGMA synchronous=NORMAL")
        connection.execute("PRAGMA foreign_keys=ON")

    return engine


def _postgres_engine(address: URL) -> Engine:
    try:
        return create_engine(address, connect_args={"connect_timeout": 10}, pool_pre_ping=True, max_overflow=20)
    except ImportError:
        raise AssayError("A PostgreSQL store needs its driver: install Assay with the `postgres` extra.") from None
