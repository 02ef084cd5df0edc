"""The deep dive's flow, through the installed command and as a deployment."""

import json
import subprocess
import sys
import time

import httpx
import pymupdf
import pytest

from tests.support import tern
from tests.support.model import ScriptedModel
from tests.support.prefect import assay

AS_A_WORKER = '''
import sys, time, uuid
from prefect import get_client
from prefect.flow_engine import run_flow
from flows.deepdive import deepdive
import tasks.asking

def once_paused(run_id, proposed, resume=tasks.asking.resume_flow_run):
    """On a busy machine, so short a patience runs out before the pause has begun."""
    with get_client(sync_client=True) as client:
        while not client.read_flow_run(run_id).state.is_paused():
            time.sleep(0.3)
    while True:
        try:
            return resume(run_id, proposed)
        except RuntimeError:  # the form is saved just after the pause
            time.sleep(0.3)

tasks.asking.resume_flow_run = once_paused
tasks.asking.PATIENCE = float(sys.argv[2])
with get_client(sync_client=True) as client:
    run = client.read_flow_run(uuid.UUID(sys.argv[1]))
run_flow(deepdive, flow_run=run, parameters=run.parameters)
'''


@pytest.fixture
def project(tmp_path):
    return tern.write_files(tmp_path, {"paper.tex": tern.PAPER} | {f"code/{n}": t for n, t in tern.CODE.items()})


def test_a_useless_model_still_leaves_every_file_and_names_the_gaps(prefect_url, project):
    with ScriptedModel(lambda request: "No.") as model:
        done = assay("deepdive", "paper.tex", "--code", "code", cwd=project, **model.env)

    folder = project / "Tern"
    assert (done.returncode, done.stdout.strip()) == (0, str(folder / "deepdive_Tern.md"))
    assert "find the innovations" in done.stderr and "(openai/strong gave no usable reply" in done.stderr
    stages = {"paper_claims", "innovation_analysis", "figure_analysis", "code_map", "findings"}
    assert stages <= {path.stem for path in folder.glob("*.json")}
    assert "taken without asking" in (folder / "deepdive_Tern.html").read_text("utf-8")
    assert "xavier_uniform_" in "".join(page.get_text() for page in pymupdf.open(folder / "deepdive_Tern.pdf"))


@pytest.mark.parametrize("arguments", [[], ["paper.tex", "--code", "nowhere"], ["paper.tex", "--focus", " "]])
def test_bad_usage_is_refused_before_anything_starts(project, arguments):
    done = assay("deepdive", *arguments, cwd=project)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)


@pytest.mark.parametrize(("answered", "chosen_by", "count"), [(True, "user", 1), (False, "rank", 3)])
def test_a_deployments_run_pauses_with_a_form(prefect_url, project, answered, chosen_by, count):
    with httpx.Client(base_url=prefect_url, timeout=60) as api:
        flow = api.post("/flows/", json={"name": "deepdive"}).json()["id"]
        deployment = api.post("/deployments/", json={"name": "test", "flow_id": flow}).json()["id"]
        parameters = {"paper": str(project / "paper.tex"), "code": str(project / "code"), "out": str(project)}
        body = {"parameters": parameters, "state": {"type": "PENDING"}}
        run = api.post(f"/deployments/{deployment}/create_flow_run", json=body).json()["id"]
        with subprocess.Popen([sys.executable, "-c", AS_A_WORKER, run, "3600" if answered else "0"]) as worker:
            while answered and worker.poll() is None:
                found = api.get(f"/flow_runs/{run}").json()
                keys = found["state"]["state_details"]["run_input_keyset"]
                if keys and (form := api.get(f"/flow_runs/{run}/input/{keys['schema']}")).is_success:
                    assert found["name"].startswith("Needs your answer")
                    assert "Spectral Replay" in form.text
                    api.post(f"/flow_runs/{run}/resume", json={"run_input": {"innovations": [{"name": "GTM"}]}})
                    break
                time.sleep(0.3)
        ended = api.get(f"/flow_runs/{run}").json()
        assert (ended["state_name"], ended["name"].startswith("deepdive")) == ("Completed", True)

    claims = json.loads((project / "Tern/paper_claims.json").read_text("utf-8"))
    assert (claims["chosen_by"], len(claims["innovations"])) == (chosen_by, count)
