"""Keeps the UI true of a run that has had several tries, in one flow run or in several."""

import uuid
from contextlib import suppress

import httpx
from prefect import get_client
from prefect.client.schemas.filters import ArtifactFilter, FlowRunFilter
from prefect.exceptions import PrefectException
from prefect.runtime import flow_run
from prefect.states import Completed


def note_try(run_id: str, last_try: str | None) -> None:
    """Tags this flow run with the run's id, and deletes the artifacts of earlier tries, which it makes anew."""
    with suppress(httpx.HTTPError, PrefectException), get_client(sync_client=True) as client:
        client.update_flow_run(uuid.UUID(flow_run.id), tags=sorted({*flow_run.tags, run_id}))
        if last_try is None:
            return
        theirs = ArtifactFilter.model_validate({"flow_run_id": {"any_": [last_try]}})
        for artifact in client.read_artifacts(artifact_filter=theirs):
            client.delete_artifact(artifact.id)
        last = client.read_flow_run(uuid.UUID(last_try))
        if run_id not in last.tags:  # a flow run without the tag would never be marked as mended
            client.update_flow_run(last.id, tags=[*last.tags, run_id])


def mark_mended(run_id: str, link: str | None) -> None:
    """A try that fell short would otherwise show as Partial or Failed for ever."""
    message = f"Report: {link} " * bool(link) + f"A later flow run with the tag “{run_id}” finished this run."
    short = {"tags": {"all_": [run_id]}, "state": {"type": {"any_": ["FAILED", "CRASHED"]}}}
    with suppress(httpx.HTTPError, PrefectException), get_client(sync_client=True) as client:
        for run in client.read_flow_runs(flow_run_filter=FlowRunFilter.model_validate(short)):
            client.set_flow_run_state(run.id, Completed(name="Mended", message=message), force=True)
