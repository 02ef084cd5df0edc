"""A form in the Prefect UI, on a real server."""

import subprocess
import sys

import pytest

# In a process of its own, because Prefect reads its server's address once.
RETRIED = """
import threading, time
from prefect import flow, get_client
from prefect.flow_engine import run_flow
from prefect.flow_runs import resume_flow_run
from prefect.input import RunInput
from prefect.states import Scheduled
from tasks.asking import filled_in

class Form(RunInput):
    choice: str = "the default"

@flow
def asks():
    print("chose", filled_in(Form, {}).choice)
    raise RuntimeError("and then it failed")

def user():
    with get_client(sync_client=True) as own:
        for choice in ("one", "two"):
            while not own.read_flow_run(run.id).state.is_paused():
                time.sleep(0.1)
            resume_flow_run(run.id, {"choice": choice})

with get_client(sync_client=True) as client:
    run = client.create_flow_run(asks)
    threading.Thread(target=user, daemon=True).start()
    for _ in range(2):
        run_flow(asks, flow_run=client.read_flow_run(run.id), return_type="state")
        client.set_flow_run_state(run.id, Scheduled(name="AwaitingRetry"), force=True)
"""


@pytest.mark.slow
def test_a_retry_asks_its_question_again(prefect_url):
    done = subprocess.run([sys.executable, "-c", RETRIED], capture_output=True, text=True)
    assert done.stdout.splitlines() == ["chose one", "chose two"], done.stderr
