"""A Prefect server as a child process that ends with its parent, even after kill -9: it serves until its stdin closes.

`python -m deployments.embedded_server` is the bare API of one command. Given a host and a port, it is the whole server
of `assay serve`, with the UI and the scheduler. It prints one line: its port, or why it cannot listen.
"""

import gc
import os
import socket
import sys
import threading
import time
from pathlib import Path

from filelock import FileLock

from assay.errors import AssayError


def main() -> None:
    whole = len(sys.argv) > 1
    host, port = (sys.argv[1], int(sys.argv[2])) if whole else ("127.0.0.1", 0)
    try:
        listener = listen(host, port)  # here, because a child on Windows cannot inherit a socket by its descriptor
    except AssayError as error:
        print(error)
        sys.exit(1)
    port = listener.getsockname()[1]
    print(port, flush=True)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # nobody reads the pipe any more, and a full one would block
    address = own_address(host, port)
    os.environ |= {"PREFECT_API_URL": f"{address}/api", "PREFECT_SERVER_CORS_ALLOWED_ORIGINS": address}
    parent_gone = threading.Event()
    threading.Thread(target=_watch_parent, args=(parent_gone,), daemon=True).start()

    gc.disable()  # start-up makes little garbage, and a third of its time would go to looking for it
    import uvicorn
    from prefect.server.api.server import create_app
    from starlette.responses import HTMLResponse
    from starlette.routing import Route

    from deployments.block_checks import CheckBlocks
    from deployments.busy_database import WaitWhileBusy
    from deployments.credential import SIGN_IN_PAGE, SIGN_IN_PATH

    app = create_app(ephemeral=not whole, final=True)
    app.add_middleware(WaitWhileBusy)
    app.add_middleware(CheckBlocks)
    app.router.routes.insert(0, Route(SIGN_IN_PATH, lambda _: HTMLResponse(SIGN_IN_PAGE)))
    config = uvicorn.Config(
        app, log_level="warning" if whole else "critical", lifespan="on", timeout_graceful_shutdown=2
    )
    server = uvicorn.Server(config)
    serving = threading.Thread(target=server.run, args=([listener],), daemon=True)
    with FileLock(Path(os.environ["PREFECT_HOME"]) / "startup.lock"):  # two runs must not migrate at once
        serving.start()
        while serving.is_alive() and not server.started:
            time.sleep(0.02)
    gc.freeze()
    gc.enable()
    while serving.is_alive() and not parent_gone.wait(0.2):
        pass
    server.should_exit = True
    serving.join()
    os._exit(0 if parent_gone.is_set() else 1)


def own_address(host: str, port: int) -> str:
    """Where this machine reaches a server that listens there."""
    name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=256)
    except (OSError, TypeError, OverflowError) as error:
        cause = os.strerror(code).lower() if (code := getattr(error, "errno", 0) or 0) > 0 else "no such address"
        raise AssayError(f"Cannot listen on {host}:{port}: {cause}. Choose another host or port.") from None


def _watch_parent(gone: threading.Event) -> None:
    while os.read(sys.stdin.fileno(), 1):
        pass
    gone.set()
    time.sleep(5)  # long enough to record the last events
    os._exit(0)


if __name__ == "__main__":
    main()
