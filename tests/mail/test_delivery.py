from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from assay.errors import AssayError, UsageError
from assay.evidence.report import Entry, Grid, Notice, Report, ReportSection
from assay.mail.delivery import UncertainMailError, check_mail, deliver
from assay.mail.smtp import MailAccessError, MailError, account_from
from assay.settings import Settings
from assay.store.mails import ask_again, claim_mail
from assay.store.runs import start_run
from tests.support.mailbox import PASSWORD, Mailbox
from tests.support.sample_report import para, say

READER = "reader@example.org"
PANEL = Grid(layout="facts", header=["At a glance", ""], rows=[[Entry(text="New"), Entry(text="<b>Tidal</b> 路由")]])
REPORT = Report(
    title="Lumen-2\r\nBcc: other@example.org",
    sections=[
        ReportSection(title="Summary", blocks=[Notice(text="Updated."), PANEL, para(say("It may be.", grade="guess"))]),
        ReportSection(title="Later", blocks=[Notice(text="On the second page.")]),
    ],
)


@pytest.fixture
def send(store, tmp_path):
    start_run(store, "run", "research", "acme/Lumen-2", {})
    (pdf := tmp_path / "Lumen-2.pdf").write_bytes(b"%PDF-" + bytes(range(256)) * 200)
    return lambda: deliver(Settings(), store, "run", READER, REPORT, pdf)


@pytest.fixture
def mailbox(tmp_path, monkeypatch):
    with Mailbox(tmp_path) as opened:
        yield opened.configure(monkeypatch)


@pytest.mark.filterwarnings("ignore:Requiring AUTH")
@pytest.mark.parametrize("security", ["tls", "starttls", "none"])
def test_the_pdf_goes_once_with_the_first_page_as_the_body(send, security, tmp_path, monkeypatch):
    with Mailbox(tmp_path, security) as mailbox:
        mailbox.configure(monkeypatch)
        assert [send(), send()] == [True, False]
    (message,) = mailbox.messages
    assert (message["To"], message["X-RcptTo"], message["Bcc"]) == (READER, None, None)
    assert message["Date"] and message["Message-ID"] and message["Subject"].startswith("Lumen-2")
    text, html = (message.get_body(form).get_content() for form in ("plain", "html"))
    assert "New: <b>Tidal</b> 路由" in text and "It may be. (guess)" in text and "second page" not in text
    assert "&lt;b&gt;Tidal" in html and "Updated." in html
    (pdf,) = message.iter_attachments()
    assert (pdf.get_content_type(), pdf.get_content()) == ("application/pdf", (tmp_path / "Lumen-2.pdf").read_bytes())


@pytest.mark.parametrize(("answer", "passing"), [("451 Try later", True), ("550 No such user", False)])
def test_a_refused_message_can_be_sent_again(send, mailbox, answer, passing):
    mailbox.answer = answer
    with pytest.raises(MailError, match=answer[4:]) as refusal:
        send()
    assert refusal.value.worth_waiting == passing
    mailbox.answer = "250 OK"
    assert send() and len(mailbox.messages) == 1


def test_a_message_that_may_have_gone_is_sent_again_only_when_asked(send, mailbox, store):
    mailbox.answer = None
    for _ in range(2):
        with pytest.raises(UncertainMailError, match="assay retry run --email"):
            send()
        mailbox.answer = "250 OK"
    assert len(mailbox.messages) == 1
    ask_again(store, "run", READER)
    assert send() and len(mailbox.messages) == 2


def test_of_retries_at_the_same_moment_one_sends(send, mailbox):
    def attempt(_):
        with suppress(UncertainMailError):
            return send()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(attempt, range(4))).count(True) == len(mailbox.messages) == 1


def test_a_pdf_past_the_servers_limit_is_named_instead(send, tmp_path, monkeypatch):
    with Mailbox(tmp_path, data_size_limit=20_000) as mailbox:
        mailbox.configure(monkeypatch)
        send()
    assert not list(mailbox.messages[0].iter_attachments())
    assert "Lumen-2.pdf" in mailbox.messages[0].get_body("plain").get_content()


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("ASSAY_SMTP_PASSWORD", "not-it", "sign-in"),
        ("SSL_CERT_FILE", "", "certificate"),
        ("ASSAY_SMTP_SECURITY", "tls", "as set"),
    ],
)
def test_settings_that_cannot_work_are_found_beforehand(mailbox, monkeypatch, name, value, said):
    check_mail(Settings(), READER)
    monkeypatch.setenv(name, value)
    with pytest.raises(MailAccessError, match=said) as refusal:
        check_mail(Settings(), READER)
    assert PASSWORD not in str(refusal.value) and "not-it" not in str(refusal.value)


def test_no_password_goes_to_a_server_that_does_not_offer_starttls(tmp_path, monkeypatch):
    with Mailbox(tmp_path, "none") as mailbox, pytest.raises(MailAccessError):
        mailbox.configure(monkeypatch)
        check_mail(Settings(smtp_security="starttls"), READER)


def test_a_server_that_is_down_does_not_stop_a_run_but_fails_the_sending(send, tmp_path, monkeypatch):
    with Mailbox(tmp_path) as mailbox:
        mailbox.configure(monkeypatch)
    check_mail(Settings(), READER)
    with pytest.raises(MailError, match="cannot be reached"):
        send()


@pytest.mark.parametrize("address", ["reader", "a@b.org, c@d.org", "a@b.org\nBcc: c@d.org", "A <a@b.org>"])
def test_an_address_is_one_bare_address(mailbox, address):
    with pytest.raises(UsageError, match="not an email address"):
        check_mail(Settings(), address)


def test_gmail_needs_only_a_user_and_an_app_password():
    account = account_from(Settings(smtp_user="me@gmail.com", smtp_password="abcd efgh ijkl mnop"))
    assert (str(account), account.security, account.password) == ("smtp.gmail.com:587", "starttls", "abcdefghijklmnop")
    with pytest.raises(UsageError, match="unencrypted"):
        account_from(Settings(smtp_user="me@gmail.com", smtp_password="x", smtp_security="none"))


def test_asking_again_does_not_take_over_a_message_that_is_on_its_way(send, store):
    claim_mail(store, "run")
    with pytest.raises(AssayError, match="being sent"):
        ask_again(store, "run", READER)
