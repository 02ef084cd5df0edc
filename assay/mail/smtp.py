"""The mail server: its settings, and a connection that is encrypted before any password is sent."""

import re
import smtplib
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field

from assay.errors import AssayError, TransientError, UsageError
from assay.settings import Settings

TIMEOUT = 60
TLS_PORT, SUBMISSION_PORT = 465, 587
GMAIL = "smtp.gmail.com"
LOOPBACK = ("localhost", "127.0.0.1", "::1")
ADDRESS = re.compile(r"[\w!#$%&'*+/=?^`{|}~-]+(?:\.[\w!#$%&'*+/=?^`{|}~-]+)*@[\w-]+(?:\.[\w-]+)*", re.ASCII)


class MailError(TransientError):
    """The mail server could not be reached, or did not take the message."""


class MailAccessError(AssayError):
    """The mail server and the settings do not agree. Waiting will not help."""


@dataclass(frozen=True)
class Account:
    host: str
    port: int
    security: str
    sender: str
    user: str
    password: str = field(repr=False)

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


def checked_address(typed: str) -> str:
    if not ADDRESS.fullmatch(typed.strip()):
        raise UsageError(f"{typed!r} is not an email address. Give one, such as name@example.org.")
    return typed.strip()


def account_from(settings: Settings) -> Account:
    user = (settings.smtp_user or "").strip()
    host = settings.smtp_host or (GMAIL if user.lower().endswith(("@gmail.com", "@googlemail.com")) else "")
    password = settings.smtp_password.get_secret_value() if settings.smtp_password else ""
    security = settings.smtp_security or ("tls" if settings.smtp_port == TLS_PORT else "starttls")
    sender = (settings.mail_from or user).strip()
    if not host:
        raise UsageError("Email needs a mail server. Set ASSAY_SMTP_HOST, ASSAY_SMTP_USER and ASSAY_SMTP_PASSWORD.")
    if not ADDRESS.fullmatch(sender):
        raise UsageError("Email needs a sender. Set ASSAY_MAIL_FROM to an address, such as name@example.org.")
    if bool(user) != bool(password):
        raise UsageError("Set both ASSAY_SMTP_USER and ASSAY_SMTP_PASSWORD, or neither.")
    if password and security == "none" and host not in LOOPBACK:
        raise UsageError("The mail password would travel unencrypted. Set ASSAY_SMTP_SECURITY to tls or starttls.")
    if host == GMAIL:
        password = "".join(password.split())  # Google shows an app password in groups of four
    if not (user + password).isascii():
        raise UsageError("ASSAY_SMTP_USER and ASSAY_SMTP_PASSWORD can hold only ASCII characters.")
    port = settings.smtp_port or (TLS_PORT if security == "tls" else SUBMISSION_PORT)
    return Account(host, port, security, sender, user, password)


@contextmanager
def connected(account: Account) -> Iterator[smtplib.SMTP]:
    """Signed in. Whatever fails inside becomes a MailError or a MailAccessError."""
    try:
        with closing(_open(account)) as server:
            server.ehlo_or_helo_if_needed()
            if account.security == "starttls":
                server.starttls(context=ssl.create_default_context())
                server.ehlo_or_helo_if_needed()
            if account.user:
                server.login(account.user, account.password)
            yield server
            with suppress(OSError):
                server.quit()
    except (OSError, UnicodeError) as error:  # smtplib's and ssl's errors are OSErrors too
        raise _explained(error, account) from None


def _open(account: Account) -> smtplib.SMTP:
    if account.security == "tls":
        return smtplib.SMTP_SSL(account.host, account.port, timeout=TIMEOUT, context=ssl.create_default_context())
    return smtplib.SMTP(account.host, account.port, timeout=TIMEOUT)


def _explained(error: Exception, account: Account) -> AssayError:
    server = f"The mail server {account}"
    match error:
        case smtplib.SMTPAuthenticationError() if error.smtp_code >= 500:
            hint = " Gmail needs an app password." * (account.host == GMAIL)
            return MailAccessError(f"{server} refused the sign-in. Check ASSAY_SMTP_USER and its password.{hint}")
        case ssl.SSLCertVerificationError():
            return MailAccessError(f"{server} has a certificate that is not trusted ({error.verify_message}).")
        case smtplib.SMTPNotSupportedError() | ssl.SSLError(reason="WRONG_VERSION_NUMBER"):
            return MailAccessError(f"{server} does not work as set. Check ASSAY_SMTP_PORT and ASSAY_SMTP_SECURITY.")
        case smtplib.SMTPRecipientsRefused():
            return _refusal(server, *next(iter(error.recipients.values())))
        case smtplib.SMTPResponseException():
            return _refusal(server, error.smtp_code, error.smtp_error)
    return MailError(f"{server} cannot be reached ({getattr(error, 'strerror', None) or error}).")


def _refusal(server: str, code: int, said: bytes | str) -> MailError:
    words = " ".join((said.decode(errors="replace") if isinstance(said, bytes) else said).split())
    error = MailError(f"{server} answered {code} ({words[:200]}).")
    error.worth_waiting = code < 500
    return error
