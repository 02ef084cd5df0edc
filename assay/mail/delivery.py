"""Sends a run's report once, however often the run is retried."""

import smtplib
from contextlib import suppress
from pathlib import Path

from assay.errors import AssayError
from assay.evidence.report import Report
from assay.mail.letter import compose
from assay.mail.smtp import MailError, account_from, checked_address, connected
from assay.settings import Settings
from assay.store.database import Store
from assay.store.mails import claim_mail, mail_state, release_mail, settle_mail


class UncertainMailError(AssayError):
    """The message left, and no answer came. Only the user can tell whether it arrived."""

    def __init__(self, run_id: str, address: str) -> None:
        super().__init__(
            "The mail server may have taken the message, so it is not sent again unasked. "
            f"If it did not arrive: assay retry {run_id} --email {address}"
        )


def check_mail(settings: Settings, address: str) -> None:
    """Raises what is wrong with the address, the settings or the sign-in. A server that is down may come back."""
    checked_address(address)
    with suppress(MailError), connected(account_from(settings)):
        pass


def deliver(settings: Settings, store: Store, run_id: str, address: str, report: Report, pdf: Path) -> bool:
    """False if the run's report was sent before."""
    if mail_state(store, run_id) == "sent":
        return False
    account, address = account_from(settings), checked_address(address)
    message = compose(report, pdf, account.sender, address).as_bytes()
    with connected(account) as server:
        limit = server.esmtp_features.get("size", "")
        if limit.isdigit() and 0 < int(limit) < len(message):
            message = compose(report, pdf, account.sender, address, attach=False).as_bytes()
        if not claim_mail(store, run_id):
            raise UncertainMailError(run_id, address)
        try:
            server.sendmail(account.sender, [address], message)
        except (smtplib.SMTPResponseException, smtplib.SMTPRecipientsRefused):
            release_mail(store, run_id)
            raise
        except OSError:
            settle_mail(store, run_id, "uncertain")
            raise UncertainMailError(run_id, address) from None
        settle_mail(store, run_id, "sent")
    return True
