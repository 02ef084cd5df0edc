"""`assay serve`: the Prefect server and UI as a child process, and the runner that starts the flows."""

import ipaddress
import json
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx
from filelock import FileLock, Timeout

from assay.errors import AssayError, UsageError
from assay.render.folder import check_writable
from assay.settings import Settings
from assay.store.database import Store
from deployments.prefect_api import NO_CALLS_HOME, prefect_home, running_server, server_file, wait_for
from deployments.terminal import say

WARNINGS_ONLY = {"PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "WARNING"}  # the UI has the whole log


def serve(settings: Settings, host: str, port: int, *, cron: str, pool: bool) -> None:
    """Returns when told to stop. With PREFECT_API_URL set, that server is used and none is started."""
    check_writable(settings.reports_folder)
    store = Store(settings.store_url)
    store.close()
    home = prefect_home(settings)
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    _pin_paths(settings, store)
    for name, value in (NO_CALLS_HOME | WARNINGS_ONLY).items():
        os.environ.setdefault(name, value)
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        stack.enter_context(_only_one(settings))
        server = None
        if "PREFECT_API_URL" in os.environ and running_server(settings) is not None:
            address = str(httpx.URL(os.environ["PREFECT_API_URL"]).copy_with(userinfo=b"")).removesuffix("/api")
        else:
            server, address = stack.enter_context(_own_server(settings, host, port))
        os.environ.setdefault("PREFECT_HOME", str(home))
        os.chdir(home)  # Prefect puts the current folder on the import path, where a `tasks.py` would hide ours
        say("Starting Prefect…", "dim")
        from deployments.runner import run_deployments

        if server:
            wait_for(server, os.environ["PREFECT_API_URL"], home / "server.log")
        run_deployments(server, lambda: stack.enter_context(_announced(settings, address)), cron=cron, pool=pool)
    say("Stopped.")


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def _pin_paths(settings: Settings, store: Store) -> None:
    """The runs start in another folder."""
    os.environ |= {"ASSAY_HOME": str(settings.home), "ASSAY_REPORTS": str(settings.reports_folder)}
    if store.is_sqlite and settings.database_url:
        os.environ["ASSAY_DATABASE_URL"] = f"sqlite:///{Path(store.engine.url.database or '').absolute()}"


@contextmanager
def _only_one(settings: Settings) -> Iterator[None]:
    lock = FileLock(settings.home / "serve.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise AssayError(f"Assay is already serving {settings.home}. `assay doctor` gives its address.") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _own_server(settings: Settings, host: str, port: int) -> Iterator[tuple[subprocess.Popen[bytes], str]]:
    """Points this process at it, and yields it with the UI's address."""
    password = settings.server_auth.get_secret_value() if settings.server_auth else ""
    if not password and not is_loopback(host):
        raise UsageError(f"Serving on {host} needs a password. Set ASSAY_SERVER_AUTH to user:password.")
    if password and not all(password.partition(":")):
        raise UsageError("ASSAY_SERVER_AUTH must look like user:password.")
    home = prefect_home(settings)
    with _listen(host, port) as listener, (home / "server.log").open("wb") as log:
        name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        address = str(httpx.URL(scheme="http", host=name, port=listener.getsockname()[1]))
        os.environ.pop("PREFECT_API_KEY", None)
        os.environ |= {"PREFECT_HOME": str(home), "PREFECT_API_URL": f"{address}/api"}
        os.environ |= {"PREFECT_API_AUTH_STRING": password} if password else {}
        own = {
            "PREFECT_SERVER_UI_API_URL": "/api",
            "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(home / "ui"),
            "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
            "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
            "PREFECT_SERVER_CORS_ALLOWED_ORIGINS": address,  # else any page in the browser could read the blocks
        } | ({"PREFECT_SERVER_API_AUTH_STRING": password} if password else {})
        server = subprocess.Popen(
            [sys.executable, "-P", "-m", "deployments.embedded_server", str(listener.fileno())],
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            cwd=home,
            env=os.environ | own,
            pass_fds=[listener.fileno()],
            start_new_session=True,  # it outlives Ctrl-C long enough to record the stop
        )
    with server:  # closes its stdin, and waits for it to end
        yield server, address


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=256
        )
    except (OSError, TypeError) as error:
        cause = os.strerror(code).lower() if (code := getattr(error, "errno", 0) or 0) > 0 else "unknown host"
        raise AssayError(f"Cannot listen on {host}:{port}: {cause}. Choose another --host or --port.") from None


@contextmanager
def _announced(settings: Settings, address: str) -> Iterator[None]:
    """Tells the user, and the other commands, where the server is."""
    path = server_file(settings)
    variables = {
        name: os.environ[name] for name in ("PREFECT_API_URL", "PREFECT_API_AUTH_STRING") if name in os.environ
    }
    path.unlink(missing_ok=True)
    path.touch(mode=0o600)
    path.write_text(json.dumps(variables), "utf-8")
    try:
        print(address, flush=True)
        say(f"Assay is serving at {address}. Reports go to {settings.reports_folder}. Ctrl-C stops it.", "bold")
        yield
    finally:
        path.unlink(missing_ok=True)
