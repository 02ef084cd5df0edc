"""Registers the blocks, limits and deployments, and runs what is scheduled until a signal comes."""

import asyncio
import signal
import subprocess
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from uuid import UUID

import httpx
import psutil
from prefect import get_client
from prefect.client.schemas.actions import DeploymentScheduleCreate, GlobalConcurrencyLimitUpdate, WorkPoolCreate
from prefect.client.schemas.filters import FlowRunFilter
from prefect.deployments.runner import RunnerDeployment
from prefect.exceptions import ObjectAlreadyExists, ObjectNotFound, PrefectException
from prefect.runner import Runner
from prefect.schedules import Cron
from prefect.states import Crashed
from prefect.types.entrypoint import EntrypointType
from prefect.workers.process import ProcessWorker
from sqlalchemy.exc import SQLAlchemyError

from assay.errors import AssayError
from blocks.definitions import register_blocks
from deployments.catalogue import OFFERS, POOL, Offer
from deployments.prefect_api import flush_prefect
from tasks.runtime import opened_store
from tasks.watch import bury_crashed

POLL_SECONDS = 2
SWEEP_SECONDS = 20
STOP_SECONDS = 15
Server = subprocess.Popen[bytes] | None


def run_deployments(server: Server, ready: Callable[[], object], *, cron: str, pool: bool) -> None:
    """`server` is our own, if we started one. With `pool`, workers do the running."""
    register_blocks()
    if pool:
        _create_pool()
    deployments = [] if pool else [_deployment(offer, cron) for offer in OFFERS]
    try:
        asyncio.run(_serve(server, deployments, ready))
    finally:
        flush_prefect()


def _deployment(offer: Offer, cron: str) -> RunnerDeployment:
    """The schedule, limit and defaults that were set in the UI outlast a restart."""
    flow = offer.flow()
    settable: dict[str, Any] = {"concurrency_limit": offer.at_once}
    if offer.cron:
        settable["schedules"] = [Cron(cron or offer.cron, slug="check")]
    with get_client(sync_client=True) as client, suppress(ObjectNotFound):
        known = client.read_deployment_by_name(f"{offer.name}/{offer.name}")
        settable["concurrency_limit"] = known.global_concurrency_limit and known.global_concurrency_limit.limit
        settable["parameters"] = {k: v for k, v in known.parameters.items() if k in flow.parameters.properties}
        if not (offer.cron and cron):
            kept = {"schedule", "active", "parameters", "slug"}
            settable["schedules"] = [DeploymentScheduleCreate(**s.model_dump(include=kept)) for s in known.schedules]
    return RunnerDeployment.from_flow(flow, name=offer.name, entrypoint_type=EntrypointType.MODULE_PATH, **settable)


def _create_pool() -> None:
    """Through the client, because `prefect work-pool create` asks GitHub for the template."""
    pool = WorkPoolCreate(name=POOL, type="process", base_job_template=ProcessWorker.get_default_base_job_template())
    with get_client(sync_client=True) as client, suppress(ObjectAlreadyExists):
        client.create_work_pool(pool)


async def _serve(server: Server, deployments: list[RunnerDeployment], ready: Callable[[], object]) -> None:
    runner = Runner(name="assay", query_seconds=POLL_SECONDS, limit=None)
    served = [await runner.aadd_deployment(deployment) for deployment in deployments]
    if server and served:
        _free_slots(served)
    running = asyncio.create_task(runner.start() if served else asyncio.Event().wait())
    stop = asyncio.Event()
    try:
        while served and not running.done() and not await asyncio.to_thread(_polled, served):
            await asyncio.sleep(0.2)
        _set_on_signal(stop)  # after the runner has set its own handlers
        ready()
        while not stop.is_set():
            if running.done() or (server and server.poll() is not None):
                raise AssayError("Prefect stopped unasked. See prefect/server.log in ASSAY_HOME, and serve again.")
            await asyncio.to_thread(_sweep)
            with suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), SWEEP_SECONDS)
    finally:
        await _stop(server, running)


def _set_on_signal(stop: asyncio.Event) -> None:
    """Windows has no SIGHUP, and its event loop takes no signal handlers."""
    loop = asyncio.get_running_loop()
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(stop.set))


async def _stop(server: Server, running: asyncio.Task[object]) -> None:
    """A run waiting on a model cannot be interrupted, and all that it finished is in the store. So it is killed."""
    if _kill_runs(server):
        await asyncio.sleep(1)  # for the runner to mark them Crashed
    running.cancel()
    _kill_runs(server)
    await asyncio.wait([running], timeout=STOP_SECONDS)
    _sweep()


def _kill_runs(server: Server) -> bool:
    children = [child for child in psutil.Process().children(recursive=True) if not server or child.pid != server.pid]
    for child in children:
        with suppress(psutil.Error):
            child.kill()
    return bool(children)


def _polled(served: list[UUID]) -> bool:
    with get_client(sync_client=True) as client:
        return client.read_deployment(served[0]).status == "READY"


def _sweep() -> None:
    with suppress(AssayError, httpx.HTTPError, PrefectException, SQLAlchemyError), opened_store() as store:
        bury_crashed(store)


def _free_slots(served: list[UUID]) -> None:
    """A server that has just started holds no leases, so the last one's runs would keep their slots for ever."""
    begun = {"deployment_id": {"any_": served}, "state": {"type": {"any_": ["PENDING"]}}}
    with get_client(sync_client=True) as client:
        for run in client.read_flow_runs(flow_run_filter=FlowRunFilter.model_validate(begun)):
            client.set_flow_run_state(run.id, Crashed(message="The service stopped as it began."), force=True)
        for deployment in served:
            with suppress(ObjectNotFound):
                free = GlobalConcurrencyLimitUpdate(active_slots=0)
                client.update_global_concurrency_limit(f"deployment:{deployment}", free)
