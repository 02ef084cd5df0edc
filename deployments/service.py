"""`assay serve`: the Prefect server and UI as a child process, the library, and the runner that starts the flows."""

import ipaddress
import json
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

import httpx
from filelock import Timeout

from assay.errors import AssayError, UsageError
from assay.render.folder import check_writable
from assay.settings import Settings
from assay.store.database import Store
from deployments.credential import credential_file, server_credential, sign_in_link, write_private
from deployments.embedded_server import listen, own_address
from deployments.prefect_api import (
    NO_CALLS_HOME,
    keep_loopback_off_proxies,
    named_server,
    prefect_home,
    serve_lock,
    server_client,
    server_file,
    settings_in_force,
    start_server,
    wait_for,
)
from deployments.terminal import say

LIBRARY_URL = "ASSAY_LIBRARY_URL"
WARNINGS_ONLY = {"PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "WARNING"}  # the UI has the whole log


def serve(settings: Settings, host: str, port: int, *, library_port: int | None, cron: str, pool: bool) -> None:
    """Returns when told to stop. If the user has named a server, that is used and none is started."""
    check_writable(settings.reports_folder)
    store = Store(settings.store_url)
    store.close()
    home = prefect_home(settings)
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    _pin_paths(settings, store)
    keep_loopback_off_proxies()
    for name, value in (NO_CALLS_HOME | WARNINGS_ONLY).items():
        os.environ.setdefault(name, value)
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        stack.enter_context(_only_one(settings))
        if not settings.server_auth and not is_loopback(host):
            raise UsageError(
                f"Serving on {host} needs a password of your choice. Set ASSAY_SERVER_AUTH to user:password."
            )
        server = None
        if named := named_server(settings):
            os.environ |= named
            address = str(httpx.URL(os.environ["PREFECT_API_URL"]).copy_with(userinfo=b"")).removesuffix("/api")
        else:
            server, address = stack.enter_context(_own_server(settings, host, port))
        stack.enter_context(_library(settings, host, port and port + 1 if library_port is None else library_port))
        os.environ.setdefault("PREFECT_HOME", str(home))
        os.chdir(home)  # Prefect puts the current folder on the import path, where a `tasks.py` would hide ours
        say("Starting Prefect…", "dim")
        from deployments.runner import run_deployments

        if server:
            wait_for(server, os.environ["PREFECT_API_URL"], home / "server.log")
        announced = _announced(settings, address, is_own=server is not None)
        run_deployments(server, lambda: stack.enter_context(announced), cron=cron, pool=pool)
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
    lock = serve_lock(settings)
    try:
        lock.acquire(timeout=1)  # another command may be trying it, to see whether we run
    except Timeout:
        raise AssayError(f"Assay is already serving {settings.home}. `assay doctor` gives its address.") from None
    try:
        server_file(settings).unlink(missing_ok=True)  # a killed service's
        yield
    finally:
        lock.release()


@contextmanager
def _own_server(settings: Settings, host: str, port: int) -> Iterator[tuple[subprocess.Popen[bytes], str]]:
    """Points this process at it, and yields it with the UI's address."""
    credential, home = server_credential(settings), prefect_home(settings)
    os.environ.pop("PREFECT_API_KEY", None)
    os.environ |= {"PREFECT_HOME": str(home), "PREFECT_API_AUTH_STRING": credential}
    own = {
        "PREFECT_SERVER_API_AUTH_STRING": credential,
        "PREFECT_SERVER_UI_API_URL": "/api",
        "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(home / "ui"),
        "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
        "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
    }
    server, port = start_server(host, str(port), log=home / "server.log", variables=own)
    with server:  # closes its stdin, and waits for it to end
        address = own_address(host, port)
        os.environ["PREFECT_API_URL"] = f"{address}/api"
        yield server, address


@contextmanager
def _library(settings: Settings, host: str, port: int) -> Iterator[None]:
    """Runs find its address in ASSAY_LIBRARY_URL, and link their reports there."""
    from deployments.web.app import serving
    from deployments.web.site import Site

    with listen(host, port) as listener:
        name = socket.gethostname() if host in ("0.0.0.0", "::") else host
        os.environ[LIBRARY_URL] = settings.library_url or own_address(name, listener.getsockname()[1])
        site = Site(server_credential(settings), settings_in_force, partial(server_client, {}))
        with serving(site, listener):
            yield


@contextmanager
def _announced(settings: Settings, address: str, *, is_own: bool) -> Iterator[None]:
    """Tells the user, and the other commands, where the server is."""
    names = ("PREFECT_API_URL", "PREFECT_API_AUTH_STRING", "PREFECT_API_KEY", LIBRARY_URL)
    write_private(server_file(settings), json.dumps({name: os.environ[name] for name in names if name in os.environ}))
    try:
        print(address, flush=True)
        print(f"Library: {os.environ[LIBRARY_URL]}", flush=True)
        say(_how_to_sign_in(settings, [os.environ[LIBRARY_URL], *[address] * is_own]))
        say(f"Assay is serving at {address}. Reports go to {settings.reports_folder}. Ctrl-C stops it.", "bold")
        yield
    finally:
        server_file(settings).unlink(missing_ok=True)


def _how_to_sign_in(settings: Settings, addresses: list[str]) -> str:
    if settings.server_auth:
        return "Sign in with the whole of ASSAY_SERVER_AUTH, as user:password."
    if sys.stderr.isatty():  # a log may be readable by others
        links = (sign_in_link(address, server_credential(settings)) for address in addresses)
        return "\n".join(f"Open this link to sign in: {link}" for link in links)
    return f"Sign in with the line in {credential_file(settings)}."
