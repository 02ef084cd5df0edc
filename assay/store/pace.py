"""Spacing between requests to one host, shared by every process that uses the store."""

import time

from sqlalchemy import text
from sqlmodel import Session

from assay.store.database import Store
from assay.store.tables import PaceRow


def claim_turn(store: Store, name: str, interval: float) -> float:
    """Takes the turn and returns 0 if it is due; otherwise the seconds to wait before asking again.

    Turns are not booked ahead: a waiter that woke late would crowd the next one, and a killed one would leave a gap.
    """
    with store.write() as session:
        now, row = _clock(store, session), session.get(PaceRow, name)
        if row is not None and row.next_at > now:
            return row.next_at - now
        session.merge(PaceRow(name=name, next_at=now + interval))
        return 0


def hold_back(store: Store, name: str, seconds: float) -> None:
    """Gives nobody a turn for that long."""
    with store.write() as session:
        row = session.get(PaceRow, name)
        session.merge(PaceRow(name=name, next_at=max(_clock(store, session) + seconds, row.next_at if row else 0)))


def _clock(store: Store, session: Session) -> float:
    if store.is_sqlite:
        return time.time()
    # Workers on several machines disagree about the time; their database does not.
    return float(session.connection().execute(text("SELECT extract(epoch FROM clock_timestamp())")).scalar_one())
