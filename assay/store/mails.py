"""Which runs have had their email."""

from sqlmodel import col, delete

from assay.store.database import Store
from assay.store.tables import MailRow, RunRow


def mail_state(store: Store, run_id: str) -> str | None:
    with store.read() as session:
        row = session.get(MailRow, run_id)
    return row.state if row else None


def claim_mail(store: Store, run_id: str) -> bool:
    """True for the one caller that may send."""
    with store.write() as session:
        if session.get(MailRow, run_id):
            return False
        session.add(MailRow(run_id=run_id, state="sending"))
        return True


def mark_sent(store: Store, run_id: str) -> None:
    with store.write() as session:
        session.merge(MailRow(run_id=run_id, state="sent"))


def release_mail(store: Store, run_id: str, address: str | None = None) -> None:
    """Lets the run's next try send, to a new address if one is given."""
    with store.write() as session:
        session.exec(delete(MailRow).where(col(MailRow.run_id) == run_id))
        if address:
            run = session.get_one(RunRow, run_id)
            run.options = run.options | {"email": address}
