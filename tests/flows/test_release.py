"""The release flow, run through the installed command against a loopback web and a scripted model."""

import json
import signal
import subprocess
import threading

import httpx
import psutil
import pymupdf
import pytest

from tests.support import writer
from tests.support.model import Declined, Fault, ScriptedModel
from tests.support.prefect import ASSAY, assay
from tests.support.web import PAPER, PREDECESSOR, RELEASE


@pytest.fixture
def model(monkeypatch):
    with ScriptedModel(writer.heron_writer) as scripted:
        yield scripted.configure(monkeypatch)


def read(folder, name):
    text = (folder / RELEASE / name).read_text("utf-8")
    return json.loads(text) if name.endswith(".json") else text


def test_with_no_model_and_no_set_up_it_writes_an_evidence_report(web, tmp_path):
    (tmp_path / "tasks.py").write_text("raise SystemExit('the wrong tasks module')")
    done = assay("research", f"https://huggingface.co/{RELEASE.upper()}/tree/main?x=1", cwd=tmp_path)

    assert done.returncode == 0, done.stderr
    assert "ANTHROPIC_API_KEY" in done.stderr
    metadata, report = read(tmp_path, "metadata.json"), read(tmp_path, "research_report.md")
    assert (metadata["run"]["kind"], metadata["predecessor"]) == ("evidence", PREDECESSOR)
    assert metadata["papers"] == [f"https://arxiv.org/html/{PAPER}"]
    assert metadata["novelty"]["genuinely_novel_this_release"][0].startswith("Tidal Window Attention (TWA) - ")
    assert metadata["run"]["clusters"]["framework-docs"] == "done"
    assert report.startswith("# Heron-2-8B-Instruct: Evidence Report")
    assert "68.9" in report and "67.7" in report
    pdf = pymupdf.open(done.stdout.splitlines()[0])
    assert any("Bibliography" in title for _, title, _ in pdf.get_toc())
    assert assay("validate", tmp_path / RELEASE).returncode == 0


def test_a_written_report_keeps_the_true_mends_the_wrong_and_reruns_for_free(web, model, prefect_url, tmp_path):
    done = assay("research", RELEASE, "--out", tmp_path)

    assert done.returncode == 0, done.stderr
    assert "cost unknown" in done.stderr
    metadata, report = read(tmp_path, "metadata.json"), read(tmp_path, "research_report.md")
    assert (metadata["run"]["kind"], metadata["run"]["fallback_sections"]) == ("written", [])
    for kept in (writer.ANALOGY, "73%", "Its pre-training covered 9.5 trillion", "softmax"):
        assert kept in report
    for gone in ("91.37", "19.5 trillion", "Zibbleform", writer.MISLEADING, "That is the point"):
        assert gone not in report + json.dumps(metadata) + read(tmp_path, "research_notes.md")
    assert [entry.split(" - ")[0] for entry in metadata["novelty"]["genuinely_novel_this_release"]] == [
        "Tidal Window Attention (TWA)"
    ]
    assert "recent tokens only" in metadata["glossary"]["TWA"]["definition"]
    outcomes = {row["text"]: row["outcome"] for row in read(tmp_path, "audit.json")["claims"]}
    assert outcomes[writer.MISLEADING] == outcomes["That is the point."] == "removed"
    assert metadata["run"]["claims"]["removed"] == 2
    assert {request.model for request in model.requests} == {"fast", "strong"}

    calls = len(model.requests)
    again = assay("research", RELEASE, "--out", tmp_path)
    assert (again.returncode, again.stdout) == (0, done.stdout)
    assert f"Nothing has changed since run {metadata['run']['id']}" in again.stderr and "retrieve" not in again.stderr

    (tmp_path / RELEASE / "research_report.md").unlink()
    assert "Nothing has changed" not in assay("research", RELEASE, "--out", tmp_path).stderr
    assert len(model.requests) == calls
    assert read(tmp_path, "research_report.md") == report


def test_a_failed_cluster_publishes_as_partial_and_a_retry_redoes_it_alone(web, model, prefect_url, tmp_path):
    web.fail("vllm", 500)
    done = assay("research", RELEASE, "--out", tmp_path, "--strict")

    run = read(tmp_path, "metadata.json")["run"]
    assert (done.returncode, run["state"], run["clusters"]["framework-docs"]) == (3, "partial", "failed")
    assert "framework-docs cluster failed" in read(tmp_path, "research_report.md")
    flow_runs = httpx.post(f"{prefect_url}/flow_runs/filter", json={}).json()
    assert [row["state_name"] for row in flow_runs if row["id"].endswith(run["id"])] == ["Partial"]

    web.heal()
    calls, papers = len(model.requests), len(web.asked("/src/"))
    assert assay("retry", run["id"][:8]).returncode == 0
    healed = read(tmp_path, "metadata.json")["run"]
    assert (healed["id"], healed["state"], healed["clusters"]["framework-docs"]) == (run["id"], "completed", "done")
    readings = [request for request in model.requests[calls:] if "unconfirmed" in request.fields]
    assert len(readings) == 1 and "[vllm." in readings[0].prompt
    assert len(web.asked("/src/")) == papers


def test_prose_lost_to_a_refusal_ends_partial_with_the_cause_and_a_retry_writes_it(web, model, prefect_url, tmp_path):
    model.script = lambda request: Declined() if "sections" in request.fields else writer.heron_writer(request)
    done = assay("research", RELEASE, "--out", tmp_path, "--mode", "quick")

    run = read(tmp_path, "metadata.json")["run"]
    assert (run["state"], "failed" in run["clusters"].values()) == ("partial", False)
    flow_runs = httpx.post(f"{prefect_url}/flow_runs/filter", json={}).json()
    (state,) = (row["state"] for row in flow_runs if row["id"].endswith(run["id"]))
    assert state["name"] == "Partial"
    for told in (state["message"], done.stderr, read(tmp_path, "research_report.md")):
        assert "could not write" in told and "declined to answer" in told

    model.script = writer.heron_writer
    assert assay("retry", run["id"]).returncode == 0
    healed = read(tmp_path, "metadata.json")["run"]
    assert (healed["state"], healed["kind"]) == ("completed", "written")


def test_a_bad_key_is_one_line_and_leaves_the_earlier_report_alone(web, model, prefect_url, tmp_path):
    (tmp_path / RELEASE).mkdir(parents=True)
    (tmp_path / RELEASE / "research_report.md").write_text("earlier")
    model.script = lambda _: Fault(401, "Incorrect API key")
    done = assay("research", RELEASE, "--out", tmp_path)
    assert done.returncode == 1
    assert "refused the key" in done.stderr.splitlines()[-1]
    assert read(tmp_path, "research_report.md") == "earlier"


def test_bad_input_is_refused_before_any_call(web, model, prefect_url, tmp_path):
    (tmp_path / "file").touch()
    missing = assay("research", "quillon-ai/Nothing", "--out", tmp_path)
    unwritable = assay("research", RELEASE, "--out", tmp_path / "file" / "below")
    assert (missing.returncode, unwritable.returncode, assay("retry", "beef").returncode) == (1, 1, 2)
    assert "quillon-ai/Nothing" in missing.stderr.splitlines()[-1]
    assert "below" in unwritable.stderr.splitlines()[-1]
    assert not model.requests


def test_ctrl_c_during_a_model_call_leaves_no_process_and_no_traceback(web, model, tmp_path):
    called, release = threading.Event(), threading.Event()
    model.script = lambda _: called.set() or (release.wait() and {})
    with subprocess.Popen([ASSAY, "research", RELEASE], cwd=tmp_path, stderr=subprocess.PIPE, text=True) as command:
        assert called.wait(300)
        children = psutil.Process(command.pid).children(recursive=True)
        command.send_signal(signal.SIGINT)
        errors = command.communicate(timeout=60)[1]
        release.set()
    assert command.returncode == 130
    assert "Traceback" not in errors and "Stopped" in errors
    assert children and not psutil.wait_procs(children, timeout=20)[1]


@pytest.mark.hub
def test_a_small_model_on_the_real_hub(web, prefect_url, tmp_path):
    name = "HuggingFaceTB/SmolLM2-135M-Instruct"
    done = assay("research", name, "--out", tmp_path, "--mode", "quick", HF_ENDPOINT="https://huggingface.co")
    assert done.returncode == 0, done.stderr
    parameters = json.loads((tmp_path / name / "metadata.json").read_text())["parameters"]
    assert (round(parameters["total"], -6), parameters["basis"]) == (135_000_000, "tensors")
