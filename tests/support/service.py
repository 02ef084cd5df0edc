"""`assay serve` as a user starts it, and its API."""

import os
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil

from tests.support.prefect import ASSAY

PATIENCE = 900
"""Seconds. Nothing waits this long unless it is broken."""
ENDED = ("COMPLETED", "FAILED", "CRASHED", "CANCELLED")
NEVER = "0 0 29 2 *"


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.5)
    return found


@contextmanager
def process(command, log, cwd, **env):
    """Whatever it has started is ended with it."""
    with log.open("w") as output:
        pipes = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        started = subprocess.Popen(list(map(str, command)), cwd=cwd, env=os.environ | env, **pipes)
    try:
        yield started
    finally:
        with suppress(psutil.Error):
            if started.poll() is None:
                for member in [*psutil.Process(started.pid).children(recursive=True), psutil.Process(started.pid)]:
                    with suppress(psutil.Error):
                        member.kill()
        started.wait()
        print(log.read_text()[-6000:])


@contextmanager
def serving(folder, *arguments, auth=None):
    """The schedule is set to a leap day, so that only the test starts checks."""
    log, env = folder / "serve.log", {"ASSAY_SERVER_AUTH": ":".join(auth)} if auth else {}
    with process([ASSAY, "serve", "--port", "0", "--cron", NEVER, *arguments], log, folder, **env) as command:
        until(lambda: "Assay is serving" in log.read_text() or command.poll() is not None)
        assert command.poll() is None
        address = next(line for line in log.read_text().splitlines() if line.startswith("http://"))
        auth = auth or tuple((Path(os.environ["ASSAY_HOME"]) / "server-auth").read_text().strip().split(":"))
        transport = httpx.HTTPTransport(limits=httpx.Limits(max_keepalive_connections=0))
        with httpx.Client(base_url=f"{address}/api", auth=auth, timeout=120, transport=transport) as api:
            yield Service(command, address, api, log, ":".join(auth))


class Service:
    def __init__(self, command, address, api, log, credential):
        self.command, self.address, self.api, self.log = command, address, api, log
        self.credential = credential

    def ask(self, method, path, body=None):
        """The server answers 503 while its SQLite file is busy."""
        answer = until(lambda: (one := self.api.request(method, path, json=body)).status_code != 503 and one)
        assert answer.is_success, answer.text
        return answer.json() if answer.content else None

    def all(self, kind, **filters):
        rows = []
        while page := self.ask("POST", f"/{kind}/filter", filters | {"offset": len(rows)}):
            rows += page
        return rows

    def deployment(self, name):
        return self.ask("GET", f"/deployments/name/{name}/{name}")

    def start(self, name, **parameters):
        path = f"/deployments/{self.deployment(name)['id']}/create_flow_run"
        return self.ask("POST", path, {"parameters": parameters})["id"]

    def flow_run(self, run):
        return self.ask("GET", f"/flow_runs/{run}")

    def ended(self, run, tries=0):
        def done():
            found = self.flow_run(run)
            return found["state_type"] in ENDED and found["run_count"] >= tries and found

        return until(done)

    def runs_of(self, flow):
        return self.all("flow_runs", flows={"name": {"any_": [flow]}})

    def set_block(self, slug, **data):
        block = self.ask("GET", f"/block_types/slug/{slug}/block_documents/name/default")
        self.ask("PATCH", f"/block_documents/{block['id']}", {"data": data})
