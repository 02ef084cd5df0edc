import sqlite3
import threading
from contextlib import closing

import httpx
import pytest
from starlette.responses import Response
from starlette.testclient import TestClient

from deployments.busy_database import WaitWhileBusy
from tests.support.prefect import assay
from tests.support.web import RELEASE


def test_a_run_is_created_once_another_writer_lets_go_of_the_database(prefect_url, prefect_home):
    flow = httpx.post(f"{prefect_url}/flows/", json={"name": "crowded"}, timeout=60).json()["id"]
    with closing(sqlite3.connect(prefect_home / "prefect.db", timeout=60, check_same_thread=False)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        release = threading.Timer(1, writer.rollback)
        release.start()
        answer = httpx.post(f"{prefect_url}/flow_runs/", json={"flow_id": flow}, timeout=60)
        release.join()
    assert (answer.status_code, answer.json()["flow_id"]) == (201, flow)


def test_a_database_that_stays_busy_is_reported_in_the_end():
    client = TestClient(WaitWhileBusy(Response("busy", 503), patience=0.01))
    assert client.post("/flow_runs/", json={}).status_code == 503


@pytest.mark.slow
@pytest.mark.parametrize("version", [500, 200])
def test_a_failing_server_is_named_without_a_traceback(web, tmp_path, version):
    web.serve("api/health", "true")
    web.serve("api/block_documents/filter", [])
    web.serve("api/admin/version", '"3.99.0"', version)
    web.serve("api/csrf-token", {"detail": "CSRF protection is disabled."}, 422)
    web.fail("api/flows", 500)
    done = assay("research", RELEASE, cwd=tmp_path, PREFECT_API_URL=f"{web.url}/api")
    assert done.returncode == 1
    assert "The Prefect server failed (HTTP 500)" in done.stderr
