"""The watcher and the mailer through the installed command, with nothing being served."""

import json
import os

import pytest

from assay.watch.check import watch_statuses
from flows.watch import edit_watch
from tasks.watch import add_or_change
from tests.support.mailbox import Mailbox
from tests.support.model import ScriptedModel
from tests.support.prefect import assay
from tests.support.web import HERON, ORGANISATION, RELEASE
from tests.support.writer import heron_writer

READER = "reader@example.org"


@pytest.fixture
def mailbox(tmp_path, monkeypatch):
    with Mailbox(tmp_path) as opened:
        yield opened.configure(monkeypatch)


def listed(*arguments):
    return json.loads(assay(*arguments, "--json").stdout)


@pytest.mark.slow
def test_a_check_researches_a_release_itself_and_a_refreshed_report_says_what_changed(
    web, mailbox, prefect_url, tmp_path
):
    assert assay("watch", "add", ORGANISATION, "--email", READER, "--out", "reports", cwd=tmp_path).returncode == 0
    assert "2 repos when added" in assay("watch", "check").stdout
    new = f"{ORGANISATION}/Heron-3-8B-Instruct"
    card, config = ((HERON / name).read_text("utf-8") for name in ("card-2.md", "config-2.json"))
    card, report = card.replace("Heron-2", "Heron-3"), tmp_path / "reports" / new / "research_report.md"

    web.publish(new, card, config)
    assert [repo["state"] for repo in listed("watch", "check")[0]["repos"]] == ["completed"]
    assert "Updated since" not in report.read_text("utf-8") and len(mailbox.messages) == 1

    web.publish(new, card.replace("79.5", "81.5"), config)
    assert assay("watch", "check").returncode == 0
    change = "IFEval (Heron-3-8B-Instruct) from 79.5 to 81.5"
    assert change in report.read_text("utf-8").partition("At a glance")[0]
    assert [change in message.get_body("plain").get_content() for message in mailbox.messages] == [False, True]
    assert assay("validate", report.parent).returncode == 0

    web.fail("api/models", 403)
    assert assay("watch", "check").returncode == 1
    assert assay("watch", "remove", ORGANISATION).returncode == 0 and listed("watch", "list") == []
    assert [run["state"] for run in listed("runs")] == ["completed"] * 2


def test_changing_one_filter_keeps_the_rest_in_the_command_and_in_the_form(web, fetcher, tmp_path, monkeypatch):
    def watch():
        (status,) = watch_statuses(fetcher.store)
        return status.model_dump(include=set(kept))

    kept = {"tasks": ["text-generation"], "min_size": 7e9, "mode": "quick", "email": READER, "out": str(tmp_path)}
    typed = ["--task", "text-generation", "--min-size", "7B", "--mode", "quick", "--email", READER, "--out", tmp_path]
    for options in (typed, ["--min-likes", "5"]):
        assert assay("watch", "add", ORGANISATION, *options).returncode == 0
    assert watch() == kept
    assay("watch", "add", ORGANISATION, "--task", "")
    assert watch() == kept | {"tasks": []}

    monkeypatch.setattr("tasks.watch.current_settings", lambda: fetcher.settings)
    monkeypatch.setattr("flows.watch.add_or_change", add_or_change.fn)
    monkeypatch.setattr("flows.watch.show_watches", list)
    edit_watch.fn(**edit_watch.validate_parameters({"pattern": ORGANISATION, "min_size": "1B", "clear": ["email"]}))
    assert watch() == kept | {"tasks": [], "min_size": 1e9, "email": ""}
    assert watch_statuses(fetcher.store)[0].min_likes == 5


@pytest.mark.slow
def test_a_watched_run_on_a_model_without_a_price_stops_at_its_tokens(web, prefect_url, monkeypatch):
    assay("watch", "add", ORGANISATION)
    web.publish(f"{ORGANISATION}/Egret-1", (HERON / "card-2.md").read_text("utf-8"))
    with ScriptedModel(heron_writer) as model:
        model.configure(monkeypatch)
        for name in [name for name in os.environ if name.endswith("_PRICE")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("ASSAY_WATCH_DAILY_TOKENS", "500")
        (repo,) = listed("watch", "check")[0]["repos"]
    assert repo["state"] == "stopped" and "100 tokens" in repo["detail"]


@pytest.mark.slow
def test_a_mail_failure_loses_nothing_and_a_retry_sends_it(web, mailbox, prefect_url, tmp_path):
    mailbox.answer = "550 Mailbox full"
    done = assay("research", RELEASE, "--out", tmp_path, "--mode", "quick", "--email", READER)
    assert done.returncode == 0 and "Mailbox full" in done.stderr.partition("was not mailed")[2]
    (run,) = listed("runs")
    assert (run["state"], run["email"], run["folder"]) == ("completed", "unsent", str(tmp_path / RELEASE))

    mailbox.answer = "250 OK"
    assert assay("retry", run["id"]).returncode == 0
    (pdf,) = mailbox.messages[0].iter_attachments()
    assert pdf.get_content() == (tmp_path / RELEASE / pdf.get_filename()).read_bytes()
    assert run["id"] in assay("runs", "heron").stdout
    assert {hit["kind"] for hit in listed("search", "tidal", "window")} == {"report", "source"}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--email", "reader"], "not an email address"),
        (["--email", READER], "ASSAY_SMTP_HOST"),
        (["--code", "https://me:hunter2@git.example.org/a/b"], "holds a password"),
    ],
)
def test_what_cannot_be_sent_or_must_not_be_recorded_is_refused_at_once(web, tmp_path, arguments, said):
    done = assay("research", RELEASE, "--out", tmp_path, *arguments)
    assert done.returncode == 2 and said in done.stderr and "hunter2" not in done.stderr
    assert not web.requests
