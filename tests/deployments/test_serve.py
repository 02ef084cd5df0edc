"""`assay serve` with its real server, UI, runner and workers."""

import json
import shutil
import signal
import socket
import stat
import sys
import threading
import time
from pathlib import Path

import httpx
import psutil
import psycopg
import pytest
from playwright.sync_api import expect, sync_playwright

from deployments.catalogue import OFFERS
from deployments.credential import sign_in_link
from tests.support.mailbox import PASSWORD, Mailbox
from tests.support.model import ScriptedModel
from tests.support.postgres import postgres_url
from tests.support.prefect import assay
from tests.support.service import NEVER, PATIENCE, process, serving, until
from tests.support.web import HERON, ORGANISATION, RELEASE
from tests.support.writer import heron_writer

PROJECT = Path(__file__).resolve().parents[2]
PREFECT = Path(sys.executable).with_name("prefect")


@pytest.fixture
def model():
    with ScriptedModel(heron_writer) as scripted:
        yield scripted


def run_facts(folder, model_id=RELEASE):
    return json.loads((folder / model_id / "metadata.json").read_text("utf-8"))["run"]


def readings(requests):
    return [request.prompt for request in requests if "unconfirmed" in request.fields]


def test_it_refuses_an_open_address_a_taken_port_and_a_bad_schedule():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = assay("serve", "--port", taken.getsockname()[1])
    exposed, unscheduled = assay("serve", "--host", "0.0.0.0", "--port", 0), assay("serve", "--cron", "hourly")
    assert (busy.returncode, exposed.returncode, unscheduled.returncode) == (1, 2, 2)
    assert "already in use" in busy.stderr and "ASSAY_SERVER_AUTH" in exposed.stderr


@pytest.mark.slow
def test_it_asks_for_its_password_is_found_by_commands_and_stops_cleanly_mid_run(
    web, model, settings, tmp_path, monkeypatch
):
    called, release = threading.Event(), threading.Event()
    model.configure(monkeypatch).script = lambda _: called.set() or (release.wait() and {})
    with serving(tmp_path, auth=("admin", "open-sesame")) as service:
        assert httpx.post(f"{service.address}/api/deployments/filter", timeout=120).status_code == 401
        assert stat.S_IMODE((settings.home / "server.json").stat().st_mode) == 0o600
        assert {row["name"] for row in service.all("deployments")} == {offer.name for offer in OFFERS}
        assert service.deployment("watch")["schedules"][0]["active"]
        edits = {"concurrency_limit": 1, "parameters": {"mode": "quick"}}
        service.ask("PATCH", f"/deployments/{service.deployment('research')['id']}", edits)
        assert "already serving" in assay("serve", "--port", 0).stderr

        service.start("research", model=RELEASE)
        assert called.wait(PATIENCE)
        assert [run["state"] for run in json.loads(assay("runs", "--json").stdout)] == ["running"]
        family = psutil.Process(service.command.pid).children(recursive=True)
        service.command.send_signal(signal.SIGINT)
        assert service.command.wait(PATIENCE) == 0
        release.set()
        assert len(family) >= 2 and not [member for member in family if member.is_running()]
    assert "Traceback" not in service.log.read_text()
    assert not (settings.home / "server.json").exists()

    with serving(tmp_path, "--cron", "") as service:
        research = service.deployment("research")
        limit = research["global_concurrency_limit"]
        assert (limit["limit"], limit["active_slots"], research["parameters"]) == (1, 0, {"mode": "quick"})
        assert [row["schedule"]["cron"] for row in service.deployment("watch")["schedules"]] == [NEVER]
        assert [run["state_name"] for run in service.runs_of("research")] == ["Crashed"]
        assert [run["state"] for run in json.loads(assay("runs", "--json").stdout)] == ["crashed"]
        assert not service.deployment("watch")["paused"]
        assert httpx.post(f"{service.address}/api/block_documents/filter", timeout=120).status_code == 401
        assert service.credential.partition(":")[2] not in service.log.read_text()
        named = f"{service.address.replace('127.0.0.1', 'localhost')}/api"
        assert assay("runs", PREFECT_API_URL=named).returncode == 0
        foreign = service.api.get("/health", headers={"Origin": "https://other.example"})
        assert "access-control-allow-origin" not in foreign.headers


@pytest.mark.slow
@pytest.mark.chromium
def test_in_the_ui_a_run_ends_partial_and_retry_redoes_only_the_failed_cluster(web, model, tmp_path, monkeypatch):
    (tmp_path / "tasks.py").write_text("raise SystemExit('the wrong tasks module')")
    model.configure(monkeypatch)
    web.fail("vllm", 500)
    expect.set_options(timeout=180_000)
    with serving(tmp_path, "--out", "library") as service, sync_playwright() as playwright:
        flags = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-gpu"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page = browser.new_page(viewport={"width": 1100, "height": 800}, reduced_motion="reduce")
        page.set_default_timeout(180_000)
        page.route(lambda url: not url.startswith(f"{service.address}/"), lambda route: route.abort())
        page.goto(sign_in_link(service.address, service.credential))
        page.wait_for_url("**/dashboard*")
        # Prefect's UI forgets the password if the page is left while it is being checked.
        expect(page.get_by_role("link", name="Deployments", exact=True).first).to_be_visible()
        ui = page.url.partition("/dashboard")[0]

        page.goto(f"{ui}/deployments/deployment/{service.deployment('research')['id']}/run")
        expect(page.get_by_text("The release to compare with.")).to_be_visible()
        page.get_by_role("textbox", name="model", exact=True).fill(RELEASE)
        page.get_by_role("switch", name="fresh").click()
        with page.expect_response("**/create_flow_run") as submitted:
            page.get_by_role("button", name="Submit").click()
        assert submitted.value.ok, submitted.value.text()
        run = submitted.value.json()["id"]
        page.goto("about:blank")  # the UI's live graph would take a core from the run
        assert service.ended(run)["state_name"] == "Partial"
        assert run_facts(tmp_path / "library")["clusters"]["framework-docs"] == "failed"

        page.goto(f"{ui}/runs/flow-run/{run}?tab=Artifacts")
        expect(page.get_by_role("navigation", name="breadcrumb")).to_contain_text(RELEASE)
        expect(page.get_by_text("Partial", exact=True).first).to_be_visible()
        for artifact in ("progress", "summary", "scores", "gates", "cost"):
            expect(page.get_by_role("heading", name=artifact, exact=True)).to_be_visible()

        web.heal()
        calls, papers = len(model.requests), len(web.asked("/src/"))
        page.get_by_role("main").get_by_role("button", name="Open menu").first.click()
        page.get_by_role("menuitem", name="Retry").click()
        with page.expect_response("**/set_state") as retried:
            page.get_by_role("alertdialog").get_by_role("button", name="Retry").click()
        assert retried.value.ok, retried.value.text()
        page.goto("about:blank")
        assert service.ended(run, tries=2)["state_name"] == "Completed"
        page.goto(f"{ui}/runs/flow-run/{run}")
        expect(page.get_by_text("Completed", exact=True).first).to_be_visible()

    assert run_facts(tmp_path / "library")["clusters"]["framework-docs"] == "done"
    assert not any(error in service.log.read_text() for error in ("TypeError", "FailedRun"))
    assert ["[vllm." in prompt for prompt in readings(model.requests[calls:])] == [True]
    assert len(web.asked("/src/")) == papers
    assert RELEASE in (tmp_path / "library" / "index.html").read_text("utf-8")


@pytest.mark.slow
def test_set_up_by_blocks_the_watcher_gives_one_report_and_one_email_and_leaks_no_secret(
    web, model, settings, tmp_path, monkeypatch
):
    key, token = "model-key-91c4e2", "hub-token-55d0b7"
    with Mailbox(tmp_path) as mailbox:
        monkeypatch.setenv("SSL_CERT_FILE", mailbox.env.pop("SSL_CERT_FILE"))
        with serving(tmp_path) as service:
            mail = {name.removeprefix("ASSAY_").lower(): value for name, value in mailbox.env.items()}
            service.set_block("assay-mail", **mail)
            service.set_block("assay-models", fast_model="openai/both", fast_base_url=model.url, fast_api_key=key)
            service.set_block("assay-sources", hf_token=token, hf_endpoint=f"{web.url}/huggingface.co")
            added = service.start("edit-watch", pattern=ORGANISATION, mode="quick", email="reader@example.org")
            assert service.ended(added)["state_name"] == "Completed"
            assert json.loads(assay("watch", "check", "--json").stdout)[0]["baseline"] == 2

            card, config = ((HERON / name).read_text("utf-8") for name in ("card-2.md", "config-2.json"))
            new = f"{ORGANISATION}/Heron-3-8B-Instruct"
            for name in (new, f"{new}-GGUF", new.replace("8B", "1B")):
                web.publish(name, card.replace("Heron-2", "Heron-3"), config, created="2025-03-20")
            for check in [service.start("watch"), service.start("watch")]:
                assert service.ended(check)["state_name"] == "Completed"
            assert service.ended(service.runs_of("research-watched")[0]["id"])["state_name"] == "Completed"
            repos = json.loads(assay("watch", "check", "--json").stdout)[0]["repos"]
            assert sorted(repo["state"] for repo in repos) == ["completed", "grouped", "skipped"]
            assert [run["name"] for run in service.runs_of("research-watched")] == [new]
            until(lambda: any("email: done" in row["message"] for row in service.all("logs")))
            kept = [service.all(kind) for kind in ("flow_runs", "task_runs", "logs", "artifacts", "block_documents")]

    assert [path.parent for path in settings.reports_folder.glob("*/*/*.pdf")] == [settings.reports_folder / new]
    assert run_facts(settings.reports_folder, new)["models"] == {"fast": "openai/both", "strong": "openai/both"}
    assert any(seen.headers.get("authorization") == f"Bearer {token}" for seen in web.requests)
    (message,) = mailbox.messages
    assert message["To"] == "reader@example.org" and "Heron-3-1B-Instruct" in message.get_body("plain").get_content()
    files = [service.log, *settings.home.glob("assay.db*"), *settings.home.glob("prefect/*.log")]
    files += filter(Path.is_file, settings.reports_folder.rglob("*"))
    written = b"".join([json.dumps(kept).encode(), *map(Path.read_bytes, files)])
    assert not [secret for secret in (key, token, PASSWORD) if secret.encode() in written]


@pytest.mark.slow
@pytest.mark.postgres
def test_two_workers_share_postgresql_and_the_arxiv_pace_and_retry_each_others_runs(web, model, tmp_path, monkeypatch):
    interval, arrivals, answer = 1.5, [], web._answer
    monkeypatch.setattr(web, "_answer", lambda url: arrivals.append((url, time.monotonic())) or answer(url))
    monkeypatch.setenv("ASSAY_ARXIV_INTERVAL", str(interval))
    monkeypatch.setenv("ASSAY_REPORTS", str(tmp_path / "library"))
    model.configure(monkeypatch)
    web.fail("vllm", 500)
    shutil.copy(PROJECT / "prefect.yaml", tmp_path)

    def prefect(name, *arguments):
        """Each has a home of its own, as if on another machine."""
        (home := tmp_path / name).mkdir()
        env = {"ASSAY_HOME": str(home), "PREFECT_HOME": str(home), "PREFECT_API_URL": f"{service.address}/api"}
        env |= {"PREFECT_WORKER_QUERY_SECONDS": "1", "DO_NOT_TRACK": "1"}
        env |= {"PREFECT_API_AUTH_STRING": service.credential}
        return process([PREFECT, "--no-prompt", *arguments], home / "log", tmp_path, **env)

    def worker(name):
        return prefect(name, "worker", "start", "--pool", "assay", "--name", name, "--limit", "1")

    def worker_of(run):
        return next(name for name in ("one", "two") if f"/flow-run/{run}" in (tmp_path / name / "log").read_text())

    with postgres_url() as url, serving(tmp_path, "--pool") as service:
        service.set_block("assay-store", database_url=url)
        with prefect("deploy", "deploy", "--all") as deploying:
            assert deploying.wait(PATIENCE) == 0
        assert {row["name"] for row in service.all("deployments")} == {offer.name for offer in OFFERS}
        service.ask("POST", f"/deployments/{service.deployment('watch')['id']}/pause_deployment")
        both_began = threading.Event()
        model.script = lambda request: both_began.wait(PATIENCE) and heron_writer(request)
        with worker("one") as one, worker("two") as two:
            other = f"{ORGANISATION}/Heron-1-7B-Instruct"
            runs = [service.start("research", model=name) for name in (RELEASE, other)]
            until(lambda: all(service.flow_run(run)["run_count"] for run in runs))
            both_began.set()
            assert [service.ended(run)["state_name"] for run in runs] == ["Partial", "Partial"]
            first = worker_of(runs[0])
            assert first != worker_of(runs[1])

            leaving = {"one": one, "two": two}[first]
            leaving.kill()
            leaving.wait()
            web.heal()
            calls, papers = len(model.requests), len(web.asked("/src/"))
            retry = service.start("retry", run=run_facts(tmp_path / "library")["id"], clusters=["framework-docs"])
            assert service.ended(retry)["state_name"] == "Completed"
            assert worker_of(retry) != first
        assert sorted(run["state"] for run in json.loads(assay("runs", "--json").stdout)) == ["completed", "partial"]
        with psycopg.connect(url) as database:
            paced = [name for (name,) in database.execute("SELECT name FROM paces")]

    assert len(readings(model.requests[calls:])) == 1 and len(web.asked("/src/")) == papers
    assert not any((tmp_path / name / "assay.db").exists() for name in ("one", "two"))
    # A slow machine only makes requests later, so this bound cannot fail by chance.
    times = sorted(moment for asked, moment in arrivals if asked.startswith("export.arxiv.org"))
    assert "export.arxiv.org" in paced and len(times) >= 5
    assert all(moment - arrivals[0][1] >= 0.9 * interval * turn for turn, moment in enumerate(times))
