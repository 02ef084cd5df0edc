"""One Prefect API for the whole test run, and the command line as a user starts it."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx

from deployments.prefect_api import NO_CALLS_HOME, TEMPORARY_SERVER

ASSAY = str(Path(sys.executable).with_name("assay"))


@contextmanager
def prefect_api_url(home):
    command = [sys.executable, "-m", "deployments.embedded_server"]
    env = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
    env |= NO_CALLS_HOME | TEMPORARY_SERVER | {"PREFECT_HOME": str(home)}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env) as server:
        url = f"http://127.0.0.1:{int(server.stdout.readline())}/api"
        httpx.get(f"{url}/health", timeout=300).raise_for_status()
        yield url


def assay(*arguments, cwd=None, **env):
    done = subprocess.run(
        [ASSAY, *map(str, arguments)],
        capture_output=True,
        text=True,
        stdin=subprocess.DEVNULL,
        cwd=cwd,
        env=os.environ | env,
        timeout=600,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done
