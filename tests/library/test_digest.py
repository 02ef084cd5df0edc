"""The digest and the feed."""

from datetime import timedelta

import pytest
from lxml import etree
from typer.testing import CliRunner

from assay.errors import UsageError
from assay.library.digest import build_digest, start_of
from assay.library.feed import ATOM, atom_feed
from assay.store.tables import now
from deployments.cli import build_app
from tests.support.mailbox import Mailbox
from tests.support.shelf import KITE, TERN, WREN, file_report


def test_each_release_is_set_against_the_users_models(researched, context):
    digest = build_digest(context, start_of("7d"), [WREN, "nobody/Nothing"])
    kite, wren = digest.releases
    (matchup,) = kite.matchups
    assert (kite.sheet.id, matchup.yours.id, wren.matchups) == (KITE, WREN, [])
    assert [row.benchmark for row in matchup.ahead] == ["MMLU"]
    assert {row.benchmark for row in matchup.close} == {"HumanEval", "IFEval"}
    assert digest.gaps[0].startswith("nobody/Nothing could not be read")
    assert build_digest(context, now() + timedelta(minutes=1)).releases == []


def test_the_command_writes_a_page_and_mails_it(researched, tmp_path, monkeypatch):
    monkeypatch.setenv("ASSAY_MY_MODELS", f"{TERN}, ")
    with Mailbox(tmp_path) as mailbox:
        mailbox.configure(monkeypatch)
        arguments = ["digest", "--out", str(tmp_path / "out"), "--email", "team@example.org"]
        CliRunner().invoke(build_app(), arguments, catch_exceptions=False)
    (page,), (message,) = (tmp_path / "out" / "digests").glob("*/digest.md"), mailbox.messages
    for text in (page.read_text("utf-8"), message.get_body(["plain"]).get_content()):
        assert "Tern-1-Instruct" in text and "78.0 against 55.5" in text
    assert [part.get_filename() for part in message.iter_attachments()] == ["digest.pdf"]


@pytest.mark.parametrize("period", ["", "0d", "-3d", "soon", "7", "9" * 30 + "w"])
def test_a_bad_period(period):
    with pytest.raises(UsageError, match="not a period"):
        start_of(period)


def test_the_feed_lists_the_newest_first_and_keeps_markup_as_text(researched, store):
    file_report(store, "a1", "<b>Bold</b> & \x07odd", kind="xray")
    feed = etree.fromstring(atom_feed(store, "http://library.test/feed.atom", lambda one: f"/{one.run_id}"))
    paper, kite, _ = feed.iterfind(f"{{{ATOM}}}entry")
    assert paper.findtext(f"{{{ATOM}}}summary").startswith("<b>Bold</b> &")
    assert kite.find(f"{{{ATOM}}}link").get("href") == f"/{researched[KITE].run_id}"
    assert "apache-2.0" in kite.findtext(f"{{{ATOM}}}summary")
