"""What all runs share: they work in separate processes, and Prefect's UI tells the truth of them."""

import json
import subprocess
import sys

import httpx
import pytest

from assay.store.calls import usage_where
from assay.store.history import recent_runs
from assay.store.tables import CallRow
from tests.support.model import ScriptedModel
from tests.support.web import RELEASE
from tests.support.writer import heron_writer

LIBRARY = "http://library.example:4201"
ON_PROCESSES = """
import sys
from prefect.task_runners import ProcessPoolTaskRunner
from flows.release import research

flow = research.with_options(task_runner=ProcessPoolTaskRunner(max_workers=2))
for budget in sys.argv[3:]:
    state = flow(sys.argv[1], out=sys.argv[2], mode="quick", budget=float(budget), return_state=True)
    print(state.name, state.message, flush=True)
    input()
"""
AS_A_WORKER = """
import sys, uuid
from prefect import get_client
from prefect.flow_engine import run_flow
from flows.release import research
from flows.retry import retry

for line in sys.stdin:
    with get_client(sync_client=True) as client:
        run = client.read_flow_run(uuid.UUID(line.strip()))
    run_flow(retry if "run" in run.parameters else research, run, run.parameters, return_type="state")
    print("ended", flush=True)
"""


def started(script, *arguments):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-c", script, *map(str, arguments)], text=True, bufsize=1, **pipes)


@pytest.mark.slow
def test_on_a_process_pool_the_budget_holds_and_the_report_is_written(web, prefect_url, store, tmp_path, monkeypatch):
    # A dollar for each million tokens sent, so the budget runs out among the readers, which are mapped over processes.
    for tier in ("FAST", "STRONG"):
        monkeypatch.setenv(f"ASSAY_{tier}_INPUT_PRICE", "1")
        monkeypatch.setenv(f"ASSAY_{tier}_OUTPUT_PRICE", "0")
    with ScriptedModel(heron_writer) as model:
        model.configure(monkeypatch)
        with started(ON_PROCESSES, RELEASE, tmp_path, 0.008, 1) as flows:
            assert "Stopped at the budget" in flows.stdout.readline()
            spent = usage_where(store, CallRow.id.is_not(None))
            assert 0 < spent.cost_usd <= 0.008 and spent.calls == len(model.requests)
            assert any("unconfirmed" in request.fields for request in model.requests), "no reader was reached"
            assert [run.state for run in recent_runs(store, 5)] == ["stopped"]
            assert flows.communicate("\n\n")[0].startswith("Completed")

    assert len({request.prompt for request in model.requests}) == len(model.requests), "a call was paid for twice"
    run = json.loads((tmp_path / RELEASE / "metadata.json").read_text("utf-8"))["run"]
    assert (run["state"], run["kind"]) == ("completed", "written")


def test_a_run_that_the_retry_deployment_mends_says_so_and_links_its_report(web, prefect_url, tmp_path, monkeypatch):
    monkeypatch.setenv("ASSAY_LIBRARY_URL", LIBRARY)
    web.fail("vllm", 500)
    with httpx.Client(base_url=prefect_url, timeout=60) as api, started(AS_A_WORKER) as worker:
        flow = api.post("/flows/", json={"name": "research"}).json()["id"]
        deployment = api.post("/deployments/", json={"name": "test", "flow_id": flow}).json()["id"]

        def ran(**parameters):
            body = {"parameters": parameters, "state": {"type": "PENDING"}}
            run = api.post(f"/deployments/{deployment}/create_flow_run", json=body).json()["id"]
            print(run, file=worker.stdin)
            assert worker.stdout.readline() == "ended\n"
            return api.get(f"/flow_runs/{run}").json()

        first = ran(model=RELEASE, out=str(tmp_path))
        run_id, told = first["id"][-12:], first["state"]["message"]
        assert (first["state_name"], first["tags"]) == ("Partial", [run_id])
        assert f"{LIBRARY}/reports/{run_id}" in told and "no model is configured" in told and "Assay Models" in told

        web.heal()
        second = ran(run=first["id"])
        assert (second["state_name"], api.get(f"/flow_runs/{first['id']}").json()["state_name"]) == (
            "Completed",
            "Mended",
        )
        both = {"artifacts": {"flow_run_id": {"any_": [first["id"], second["id"]]}}}
        artifacts = api.post("/artifacts/filter", json=both).json()
        assert sorted(row["key"] for row in artifacts) == ["cost", "gates", "progress", "scores", "summary"]
        assert all(f"{LIBRARY}/reports/{run_id}" in row["data"] for row in artifacts if row["type"] == "markdown")

        unknown = ran(run="beef")["state"]["message"]
        assert "The Runs page lists them" in unknown and "assay runs" not in unknown


@pytest.mark.parametrize(("address", "status"), [("mirror.example", 422), ("http://", 422), ("http://a.example", 404)])
def test_a_bad_address_in_a_block_is_refused_when_it_is_saved(prefect_url, address, status):
    absent = "0" * 32
    answer = httpx.patch(f"{prefect_url}/block_documents/{absent}", json={"data": {"mirror": address}}, timeout=60)
    assert answer.status_code == status
    assert ("mirror is not valid" in answer.text) == (status == 422)
