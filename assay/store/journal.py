"""What one try of a run has learnt, where all of its processes can see it."""

from datetime import timedelta
from typing import Any, Literal

from sqlmodel import Session, col, delete, select

from assay.store.database import Store
from assay.store.tables import JournalRow, ReservationRow, RunRow, now

Topic = Literal["answered", "loss", "stand-in", "rate limit", "private", "cited", "asked", "unrepeatable"]
Entry = dict[str, Any]

KEPT_FOR = timedelta(days=7)


class Journal:
    def __init__(self, store: Store, run_id: str) -> None:
        self._store, self._run_id = store, run_id

    def write(self, topic: Topic, key: str, **entry: Any) -> None:
        with self._store.write() as session:
            session.merge(JournalRow(run_id=self._run_id, topic=topic, key=key, value=entry))

    def has(self, topic: Topic, key: str | None = None) -> bool:
        """Without a key, whether it has anything on the topic."""
        keys = select(JournalRow.key).filter_by(run_id=self._run_id, topic=topic)
        with self._store.read() as session:
            return session.exec(keys if key is None else keys.filter_by(key=key)).first() is not None

    def strike(self, topic: Topic, key: str) -> None:
        if self.has(topic, key):  # reading takes no lock, and there is seldom anything to strike
            with self._store.write() as session:
                session.exec(delete(JournalRow).filter_by(run_id=self._run_id, topic=topic, key=key))

    def entries(self, topic: Topic) -> list[Entry]:
        rows = select(JournalRow).filter_by(run_id=self._run_id, topic=topic).order_by(JournalRow.key)
        with self._store.read() as session:
            return [row.value for row in session.exec(rows)]


def forget_last_try(session: Session, run_id: str) -> None:
    """Also sweeps out what runs left long ago."""
    running = select(RunRow.id).where(RunRow.state == "running")
    abandoned = (col(JournalRow.at) < now() - KEPT_FOR) & col(JournalRow.run_id).not_in(running)
    session.exec(delete(JournalRow).where((col(JournalRow.run_id) == run_id) | abandoned))
    expired = col(ReservationRow.expires_at) < now()
    session.exec(delete(ReservationRow).where((col(ReservationRow.run_id) == run_id) | expired))
