"""Finds a running Prefect server, or starts a temporary one. Use this before anything imports Prefect."""

import json
import os
import secrets
import subprocess
import sys
import time
import tomllib
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
from filelock import FileLock, Timeout

from assay.errors import AssayError, UsageError
from assay.settings import Settings, load_settings
from blocks.overlay import PATH, QUERY, settings_under
from deployments.credential import basic_token

STARTUP_SECONDS = 180
LOOPBACK = ("127.0.0.1", "localhost", "::1")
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


class NoServerError(AssayError):
    """The server that the user named does not answer."""


def prefect_home(settings: Settings) -> Path:
    return settings.home / "prefect"


def server_file(settings: Settings) -> Path:
    """Where `assay serve` leaves the variables by which other commands reach it, as a JSON object."""
    return settings.home / "server.json"


def serve_lock(settings: Settings) -> FileLock:
    """`assay serve` holds it for as long as it runs."""
    return FileLock(settings.home / "serve.lock")


def named_server(settings: Settings) -> dict[str, str] | None:
    """The variables that reach the server in PREFECT_API_URL, or else in the profile that is named for Assay.

    Prefect's active profile is never used: it may be an employer's Cloud, and a run uploads a summary of its report.
    """
    if address := os.environ.get("PREFECT_API_URL"):
        setting, variables = "PREFECT_API_URL", {"PREFECT_API_URL": address}
    elif settings.prefect_profile:
        setting, variables = "ASSAY_PREFECT_PROFILE", _profile(settings.prefect_profile)
    else:
        return None
    if not _answers(address := variables["PREFECT_API_URL"]):
        shown = httpx.URL(address).copy_with(userinfo=b"")
        raise NoServerError(f"No Prefect server answers at {shown}. Start it, or unset {setting}.")
    return variables


def running_server(settings: Settings) -> dict[str, str] | None:
    """The variables that reach a server: one that the user named, or else that of `assay serve`."""
    named, served = named_server(settings), _served(settings)
    if named:  # it may be `assay serve` itself, whose password is then known
        return served if served and _is_same_server(named["PREFECT_API_URL"], served["PREFECT_API_URL"]) else named
    return served if served and _answers(served["PREFECT_API_URL"]) else None


def keep_loopback_off_proxies() -> None:
    """Prefect's own clients would hand a proxy the server's password, and all that a run logs."""
    listed = os.environ.get("no_proxy") or os.environ.get("NO_PROXY") or ""
    hosts = [host.strip() for host in listed.split(",") if host.strip()]
    if urllib.request.getproxies_environment() and hosts != ["*"]:
        os.environ["no_proxy"] = os.environ["NO_PROXY"] = ",".join(dict.fromkeys([*hosts, *LOOPBACK]))


def start_server(*arguments: str, log: Path, variables: dict[str, str]) -> tuple[subprocess.Popen[bytes], int]:
    """`deployments.embedded_server` as a child, and its port. It ends when its stdin is closed."""
    with log.open("wb") as errors:
        server = subprocess.Popen(
            [sys.executable, "-P", "-m", "deployments.embedded_server", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            cwd=log.parent,
            env=os.environ | variables,
            # Ctrl-C is ours to handle, and the server must outlive it long enough to record the stop.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
    assert server.stdout is not None
    said = server.stdout.readline().decode().strip()
    if not said.isdecimal():
        server.communicate()
        raise AssayError(said or f"Prefect's server did not start. Its log is {log}.")
    return server, int(said)


def server_client(variables: dict[str, str]) -> httpx.Client:
    """For the server that `running_server` found. Quick commands use it, because Prefect takes seconds to import."""
    known = os.environ | variables
    headers = {"Authorization": f"Bearer {key}"} if (key := known.get("PREFECT_API_KEY")) else {}
    if password := known.get("PREFECT_API_AUTH_STRING"):
        headers = {"Authorization": f"Basic {basic_token(password)}"}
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


def settings_without_a_flow() -> Settings:
    """For a command that needs no server. The blocks of one that runs still say which model and mirror may be used."""
    try:
        return settings_in_force()
    except NoServerError:
        return load_settings()


@contextmanager
def prefect_api(settings: Settings) -> Iterator[tuple[bool, Callable[[], None]]]:
    """Points Prefect at a server. Yields whether it is a temporary one, and a function that waits for it."""
    variables = running_server(settings)
    keep_loopback_off_proxies()
    for name, value in (NO_CALLS_HOME | QUIET_CONSOLE).items():
        os.environ.setdefault(name, value)
    if variables is not None:
        os.environ.update(variables)
        Path(os.environ.setdefault("PREFECT_HOME", str(prefect_home(settings)))).mkdir(parents=True, exist_ok=True)
        try:
            yield False, lambda: None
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
    server, port = start_server(log=log, variables=TEMPORARY_SERVER | {"PREFECT_SERVER_API_AUTH_STRING": password})
    with server:  # closes its stdin, and waits for it to end
        address = f"http://127.0.0.1:{port}/api"
        os.environ["PREFECT_API_URL"] = address
        try:
            yield True, lambda: wait_for(server, address, log)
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
    return httpx.URL(address).host in LOOPBACK


def _is_same_server(first: str, second: str) -> bool:
    one, other = httpx.URL(first), httpx.URL(second)
    return one.port == other.port and (one.host == other.host or (_is_local(first) and _is_local(second)))


def _served(settings: Settings) -> dict[str, str]:
    """A killed service leaves its file behind, and whoever listens on its port now must not get its password."""
    with suppress(OSError, ValueError):
        variables = dict(json.loads(server_file(settings).read_text("utf-8")))
        if "PREFECT_API_URL" in variables and _is_held(serve_lock(settings)):
            return variables
    return {}


def _is_held(lock: FileLock) -> bool:
    try:
        with lock.acquire(blocking=False):
            return False
    except Timeout:
        return True


def _profile(name: str) -> dict[str, str]:
    home = Path(os.environ.get("PREFECT_HOME", "~/.prefect"))
    path = Path(os.environ.get("PREFECT_PROFILES_PATH") or home / "profiles.toml").expanduser()
    with suppress(OSError, ValueError, KeyError):
        profile = tomllib.loads(path.read_text("utf-8"))["profiles"][name]
        if "PREFECT_API_URL" in profile:
            return {key: str(value) for key, value in profile.items() if key.startswith("PREFECT_API_")}
    raise UsageError(f"{path} has no profile {name!r} with a PREFECT_API_URL. Check ASSAY_PREFECT_PROFILE.")
