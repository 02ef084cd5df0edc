"""Runs a flow from the command line: finds or starts Prefect, shows progress, and stops cleanly on Ctrl-C."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from types import FrameType
from typing import TypeVar

import psutil

from assay import threads
from assay.errors import TransientError
from assay.offline import load_litellm
from assay.settings import Settings
from assay.sources.addresses import refuse_passwords
from deployments.prefect_api import prefect_api, server_faults_explained
from deployments.terminal import Board
from tasks import SELDOM
from tasks.progress import Step, listening

Result = TypeVar("Result")


def launch(
    settings: Settings,
    load_flow: Callable[[Board], Callable[[], Result]],
    *,
    with_models: bool,
    meanwhile: Callable[[], object] | None = None,
) -> Result:
    """`load_flow` imports the flow and returns a call to it.

    That import, LiteLLM's, and `meanwhile` all fill the wait for the server. `meanwhile` should only warm the
    memo: a transient fault is left for the flow to retry, and any other error ends the command at once.
    """
    refuse_passwords(sys.argv)  # the arguments become the flow's parameters, which Prefect keeps
    board = Board()
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda number, frame: _interrupted(settings, board, number, frame))
    board.start()
    try:
        board.show(Step("", "start", detail="starting Prefect"))
        with prefect_api(settings) as (is_temporary, wait_for_server), listening(board.show):
            gc.disable()  # imports make little garbage, and collecting slows them by a quarter
            run = load_flow(board)
            gc.freeze()
            gc.set_threshold(*SELDOM)
            gc.enable()
            if is_temporary:  # otherwise each is left until it is needed
                imported = threads.meanwhile(lambda: _import_ahead(with_models))
                try:
                    with suppress(TransientError):
                        if meanwhile:
                            meanwhile()
                finally:
                    imported()
                gc.freeze()
            wait_for_server()
            with server_faults_explained():
                return run()
    finally:
        board.stop()
        gc.freeze()  # or Python spends a second on leaving, to collect what the run made


def _import_ahead(with_models: bool) -> None:
    import_module("fastapi.encoders")  # Prefect needs it as the flow starts
    if with_models:
        load_litellm()


def _interrupted(settings: Settings, board: Board, number: int, _: FrameType | None) -> None:
    """Threads that wait on a model cannot be interrupted. All that is finished is in the store, so we just leave."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    contexts = getattr(sys.modules.get("prefect.context"), "FlowRunContext", None)
    running = contexts.get() if contexts else None
    # In a thread, because this one may have been interrupted while it held a lock.
    tidying = threading.Thread(target=_record_stop, args=(settings, board, running), daemon=True)
    tidying.start()
    tidying.join(3)
    children = psutil.Process().children(recursive=True)
    for child in children:
        with suppress(psutil.Error):
            child.kill()
    psutil.wait_procs(children, timeout=2)
    os.write(2, b"assay: Stopped. Run the same command again to resume; finished work is kept.\n")
    os._exit(128 + number)


def _record_stop(settings: Settings, board: Board, running: object) -> None:
    with suppress(Exception):
        board.stop()
        if running is None:
            return
        from prefect import get_client
        from prefect.context import FlowRunContext
        from prefect.states import Cancelled

        from assay.store.database import Store
        from assay.store.runs import stop_own_runs

        stop_own_runs(Store(settings.store_url), "Interrupted.")
        if isinstance(running, FlowRunContext) and running.flow_run:
            with get_client(sync_client=True) as client:
                client.set_flow_run_state(running.flow_run.id, Cancelled(message="Interrupted."), force=True)
