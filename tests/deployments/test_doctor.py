import json

from typer.testing import CliRunner

from deployments.cli import build_app
from tests.support.mailbox import Mailbox
from tests.support.model import Fault, ScriptedModel


def doctor():
    done = CliRunner().invoke(build_app(), ["doctor", "--json"], catch_exceptions=False)
    return done.exit_code, {row["check"]: row["status"] for row in json.loads(done.stdout)}, done.stdout


def test_what_is_merely_not_set_up_is_no_failure(web):
    code, found, _ = doctor()
    assert code == 0
    assert [found[name] for name in ("store", "Hugging Face", "models", "mail", "server")] == ["ok"] * 2 + ["off"] * 3


def test_a_refused_key_fails_without_being_shown_and_the_other_checks_go_on(web, tmp_path, monkeypatch):
    def script(request):
        return "OK" if request.model == "fast" else Fault(401, "Incorrect API key: hunter2hunter2")

    monkeypatch.setenv("ASSAY_STRONG_API_KEY", "hunter2hunter2")
    with ScriptedModel(script) as model, Mailbox(tmp_path) as mailbox:
        model.configure(monkeypatch)
        mailbox.configure(monkeypatch)
        code, found, said = doctor()
    assert (code, found["fast model"], found["strong model"], found["mail"]) == (1, "warning", "failed", "ok")
    assert "hunter2" not in said


def test_a_store_and_a_server_that_are_down_are_each_named(monkeypatch):
    monkeypatch.setenv("ASSAY_DATABASE_URL", "postgresql://assay:hunter2@127.0.0.1:1/assay?password=hunter2")
    monkeypatch.setenv("PREFECT_API_URL", "http://127.0.0.1:1/api")
    code, found, said = doctor()
    assert (code, found["store"], found["server"]) == (1, "failed", "failed") and "hunter2" not in said
