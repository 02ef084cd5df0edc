"""A Prefect server as a child process that ends with its parent, even after kill -9: it serves until its stdin closes.

`python -m deployments.embedded_server` is the bare API of one command, and prints its port. Given the descriptor of
a listening socket, it is the whole server of `assay serve`, with the UI and the scheduler.
"""

import gc
import os
import socket
import sys
import threading
import time
from pathlib import Path

from filelock import FileLock


def main() -> None:
    whole = len(sys.argv) > 1
    listener = socket.socket(fileno=int(sys.argv[1])) if whole else socket.create_server(("127.0.0.1", 0), backlog=256)
    print(listener.getsockname()[1], flush=True)
    parent_gone = threading.Event()
    threading.Thread(target=_watch_parent, args=(parent_gone,), daemon=True).start()

    gc.disable()  # start-up makes little garbage, and a third of its time would go to looking for it
    import uvicorn
    from prefect.server.api.server import create_app
    from starlette.middleware.trustedhost import TrustedHostMiddleware

    from deployments.busy_database import WaitWhileBusy

    app = create_app(ephemeral=not whole, final=True)
    app.add_middleware(WaitWhileBusy)
    if "PREFECT_SERVER_API_AUTH_STRING" not in os.environ:  # a web page could point a name of its own at loopback
        app.add_middleware(TrustedHostMiddleware, allowed_hosts=["localhost", "[::1]", listener.getsockname()[0]])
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


def _watch_parent(gone: threading.Event) -> None:
    while os.read(sys.stdin.fileno(), 1):
        pass
    gone.set()
    time.sleep(5)  # long enough to record the last events
    os._exit(0)


if __name__ == "__main__":
    main()
