import socket
import subprocess
import sys

import pytest

from assay.store import liveness
from assay.store.history import recent_runs
from assay.store.runs import RunBusyError, end_run, find_run, start_run
from assay.store.tables import RunRow, now
from tests.support.service import until


def begin(store, **changes):
    start_run(store, "run", "research", "acme/Lumen-2", {})
    with store.write() as session:
        session.get_one(RunRow, "run").sqlmodel_update(changes)


def state(store):
    return recent_runs(store, 1)[0].state


def test_a_run_is_crashed_as_soon_as_its_process_is_killed_and_can_then_be_resumed(store):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as worker:
        begin(store, process=f"{socket.gethostname()}:{worker.pid}")
        assert state(store) == "running"
        with pytest.raises(RunBusyError):
            begin(store)
        worker.kill()
    assert state(store) == "crashed"
    begin(store)
    assert state(store) == "running"


@pytest.mark.parametrize(("silences", "expected"), [(0, "running"), (2, "crashed")])
def test_a_run_on_another_machine_is_judged_by_its_heartbeat(store, silences, expected):
    begin(store, process="elsewhere:1", alive_at=now() - silences * liveness.SILENCE)
    assert state(store) == expected


def test_a_beat_revives_a_run_that_only_slept(store, monkeypatch):
    monkeypatch.setattr(liveness, "BEAT_SECONDS", 0.01)
    begin(store, alive_at=now() - 2 * liveness.SILENCE)
    assert state(store) == "crashed"
    with liveness.beating(store, "run"):
        until(lambda: state(store) == "running")
        end_run(store, "run", "completed")
    assert find_run(store, "run").state == "completed"
