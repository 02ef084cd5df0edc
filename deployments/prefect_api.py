"""Finds a running Prefect server, or starts a temporary one. Use this before anything imports Prefect."""

import base64
import json
import os
import secrets
import subprocess
import sys
import time
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from assay.errors import AssayError
from assay.settings import Settings, load_settings
from blocks.overlay import PATH, QUERY, settings_under

STARTUP_SECONDS = 180
NO_CALLS_HOME = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
}
# A command reports its own progress and errors. Prefect's logs still reach the server.
QUIET_CONSOLE = {"PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL", "PREFECT_LOGGING_INTERNAL_LEVEL": "CRITICAL"}
TEMPORARY_SERVER = {
    "PREFECT_SERVER_LOGGING_LEVEL": "CRITICAL",
    "PREFECT_SERVER_UI_ENABLED": "false",
    "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
}


def prefect_home(settings: Settings) -> Path:
    return settings.home / "prefect"


def server_file(settings: Settings) -> Path:
    """Where `assay serve` leaves the variables by which other commands reach it, as a JSON object."""
    return settings.home / "server.json"


def running_server(settings: Settings) -> dict[str, str] | None:
    """The variables that reach a server: the one in PREFECT_API_URL, `assay serve`, or the Prefect profile's."""
    if address := os.environ.get("PREFECT_API_URL"):
        if not _answers(address):
            shown = httpx.URL(address).copy_with(userinfo=b"")
            raise AssayError(f"No Prefect server answers at {shown}. Start it, or unset PREFECT_API_URL.")
        return {}
    for variables in (_served(settings), _profile()):
        if "PREFECT_API_URL" in variables and _answers(variables["PREFECT_API_URL"]):
            return variables
    return None


def server_client(variables: dict[str, str]) -> httpx.Client:
    """For the server that `running_server` found. Quick commands use it, because Prefect takes seconds to import."""
    known = os.environ | variables
    headers = {"Authorization": f"Bearer {key}"} if (key := known.get("PREFECT_API_KEY")) else {}
    if password := known.get("PREFECT_API_AUTH_STRING"):
        headers = {"Authorization": f"Basic {base64.b64encode(password.encode()).decode()}"}
    address = known["PREFECT_API_URL"]
    return httpx.Client(base_url=address, headers=headers, timeout=60, trust_env=not _is_local(address))


def settings_in_force() -> Settings:
    """The environment's, under the blocks of a server if one is running."""
    settings = load_settings()
    if not settings.use_blocks or (variables := running_server(settings)) is None:
        return settings
    try:
        with server_client(variables) as client:
            return settings_under(client.post(PATH, json=QUERY))
    except httpx.HTTPError as error:
        raise AssayError(f"The Prefect server stopped answering ({type(error).__name__}). Try again.") from None


@contextmanager
def prefect_api(settings: Settings) -> Iterator[Callable[[], None]]:
    """Points Prefect at a server. Yields a function that waits for it, so that other work can fill the wait."""
    variables = running_server(settings)
    for name, value in (NO_CALLS_HOME | QUIET_CONSOLE).items():
        os.environ.setdefault(name, value)
    if variables is not None:
        os.environ.update(variables)
        Path(os.environ.setdefault("PREFECT_HOME", str(prefect_home(settings)))).mkdir(parents=True, exist_ok=True)
        try:
            yield lambda: None
        finally:
            flush_prefect()
        return
    home = prefect_home(settings)
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    password = f"assay:{secrets.token_urlsafe()}"  # the database may hold blocks with keys in them
    os.environ |= {"PREFECT_HOME": str(home), "PREFECT_API_AUTH_STRING": password}
    os.environ["ASSAY_USE_BLOCKS"] = "false"  # commands that start no server cannot read them, and all must agree
    os.environ.pop("PREFECT_API_KEY", None)
    log = home / "temporary-server.log"
    with log.open("wb") as errors:
        server = subprocess.Popen(
            [sys.executable, "-P", "-m", "deployments.embedded_server"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            env=os.environ | TEMPORARY_SERVER | {"PREFECT_SERVER_API_AUTH_STRING": password},
            start_new_session=True,  # Ctrl-C is ours to handle
        )
    with server:  # closes its stdin, and waits for it to end
        assert server.stdout is not None
        address = f"http://127.0.0.1:{server.stdout.readline().decode().strip() or 1}/api"
        os.environ["PREFECT_API_URL"] = address
        try:
            yield lambda: wait_for(server, address, log)
        finally:
            flush_prefect()


@contextmanager
def server_faults_explained() -> Iterator[None]:
    """Around a flow. Sources and models have errors of their own, so a bare HTTP error is from Prefect's client."""
    try:
        yield
    except (httpx.HTTPError, RuntimeError) as error:
        fault = error.__cause__ if isinstance(error, RuntimeError) else error
        if not isinstance(fault, httpx.HTTPError):
            raise
        cause = (
            f"HTTP {fault.response.status_code}" if isinstance(fault, httpx.HTTPStatusError) else type(fault).__name__
        )
        raise AssayError(
            f"The Prefect server failed ({cause}). Run the same command again to resume; finished work is kept."
        ) from None


def flush_prefect() -> None:
    """Sends the logs and task events that are still queued."""
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    APILogWorker.drain_all(timeout=5)
    EventsWorker.drain_all(timeout=5)


def wait_for(server: subprocess.Popen[bytes], address: str, log: Path) -> None:
    deadline = time.monotonic() + STARTUP_SECONDS
    while not _answers(address):
        if server.poll() is not None or time.monotonic() > deadline:
            raise AssayError(f"Prefect's server did not start. Its log is {log}.")
        time.sleep(0.1)


def _answers(address: str) -> bool:
    try:
        health = httpx.get(f"{address.rstrip('/')}/health", timeout=10, trust_env=not _is_local(address))
        return health.status_code < 500
    except (httpx.HTTPError, httpx.InvalidURL):
        return False


def _is_local(address: str) -> bool:
    return httpx.URL(address).host in ("127.0.0.1", "localhost", "::1")


def _served(settings: Settings) -> dict[str, str]:
    with suppress(OSError, ValueError):
        return dict(json.loads(server_file(settings).read_text("utf-8")))
    return {}


def _profile() -> dict[str, str]:
    home = Path(os.environ.get("PREFECT_HOME", "~/.prefect")).expanduser()
    with suppress(OSError, ValueError, KeyError):
        saved = tomllib.loads((home / "profiles.toml").read_text("utf-8"))
        profile = saved["profiles"][os.environ.get("PREFECT_PROFILE") or saved["active"]]
        return {name: str(value) for name, value in profile.items() if name.startswith("PREFECT_API_")}
    return {}
