"""Tells a run that is going on from one whose process was killed."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

import psutil
from sqlalchemy.exc import SQLAlchemyError
from sqlmodel import col, select

from assay.store.database import Store, StoreFullError
from assay.store.tables import RunRow, now

BEAT_SECONDS = 15
SILENCE = timedelta(minutes=3)
"""After this long without a beat, a run on any machine counts as dead."""


def this_process() -> str:
    return f"{socket.gethostname()}:{psutil.Process().pid}"


def is_alive(run: RunRow) -> bool:
    if run.alive_at is None or now() - run.alive_at > SILENCE:
        return False
    host, _, pid = (run.process or "").rpartition(":")
    if host != socket.gethostname():
        return True
    try:
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.Error as error:
        return isinstance(error, psutil.AccessDenied)


@contextmanager
def beating(store: Store, run_id: str) -> Iterator[None]:
    ended = threading.Event()

    def beat() -> None:
        while not ended.wait(BEAT_SECONDS):
            with suppress(SQLAlchemyError, StoreFullError), store.write() as session:
                run = session.get_one(RunRow, run_id)
                if run.process == this_process() and run.state in ("running", "crashed"):  # a laptop may have slept
                    run.state, run.error, run.ended_at, run.alive_at = "running", None, None, now()

    heart = threading.Thread(target=beat, name="heartbeat", daemon=True)
    heart.start()
    try:
        yield
    finally:
        ended.set()
        heart.join()


def mark_crashed(store: Store) -> None:
    """Ends the runs whose process is gone."""
    with store.write() as session:
        for run in session.exec(select(RunRow).where(RunRow.state == "running")).all():
            if not is_alive(run):
                run.state, run.error, run.ended_at = "crashed", "Its process ended without a word.", now()


def crashed_flow_runs(store: Store) -> dict[str, datetime]:
    """Prefect's ids for the latest runs that crashed, each with its last sign of life."""
    mark_crashed(store)
    crashed = select(RunRow).where(RunRow.state == "crashed").order_by(col(RunRow.ended_at).desc())
    with store.read() as session:
        runs = session.exec(crashed.limit(100)).all()
    return {run.flow_run_id: run.alive_at for run in runs if run.flow_run_id and run.alive_at}
