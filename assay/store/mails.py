"""Which runs have had their email."""

from datetime import timedelta
from typing import Literal

from sqlmodel import col, delete

from assay.errors import AssayError
from assay.store.database import Store
from assay.store.tables import MailRow, RunRow, now

LONGEST_SENDING = timedelta(minutes=10)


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


def settle_mail(store: Store, run_id: str, state: Literal["sent", "uncertain"]) -> None:
    with store.write() as session:
        session.merge(MailRow(run_id=run_id, state=state))


def release_mail(store: Store, run_id: str) -> None:
    """For the holder of the claim, when the server has said no."""
    with store.write() as session:
        session.exec(delete(MailRow).where(col(MailRow.run_id) == run_id))


def ask_again(store: Store, run_id: str, address: str) -> None:
    """Lets the run's next try send to this address, whatever went before."""
    with store.write() as session:
        if row := session.get(MailRow, run_id):
            if row.state == "sending" and now() - row.at < LONGEST_SENDING:
                raise AssayError(f"The email of run {run_id} is being sent. If it does not arrive, try in 10 minutes.")
            session.delete(row)
        run = session.get_one(RunRow, run_id)
        run.options = run.options | {"email": address}
