"""Starting research, following it, and the watches."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Form, Response
from fastapi.responses import RedirectResponse

from assay.errors import NotFoundError, UsageError
from assay.release.options import Mode
from assay.sources.addresses import refuse_passwords
from assay.sources.model_ids import hub_ref
from assay.store.history import recent_runs
from assay.store.reports import stored_report
from assay.store.runs import run_id_of
from assay.watch.check import watch_statuses
from deployments.watch_checks import ENDED
from deployments.web.site import CurrentSite, OpenStore, page

router = APIRouter()
MOST_RUNS = 30


@router.get("/runs")
def run_list(store: OpenStore) -> Response:
    return page("runs", runs=recent_runs(store, MOST_RUNS), modes=list(reversed(Mode)))


@router.post("/runs")
def start(
    site: CurrentSite,
    model: Annotated[str, Form(max_length=500)] = "",
    mode: Annotated[Mode, Form()] = Mode.ULTRADEEP,
    no_llm: Annotated[bool, Form()] = False,
) -> Response:
    refuse_passwords([model])
    if hub_ref(model.strip()) is None:
        raise UsageError(f"“{model[:100]}” is no Hugging Face model. Paste its id, as ORG/MODEL, or its address.")
    with site.prefect() as prefect:
        offered = prefect.get("/deployments/name/research/research")
        if offered.status_code == 404:
            raise NotFoundError("This server has no `research` deployment. With --pool, run `prefect deploy --all`.")
        path = f"/deployments/{offered.raise_for_status().json()['id']}/create_flow_run"
        parameters = {"model": model.strip(), "mode": mode.value, "no_llm": no_llm}
        started = prefect.post(path, json={"parameters": parameters}).raise_for_status().json()
    return RedirectResponse(f"/runs/{started['id']}", 303)


@router.get("/runs/{flow_run}")
def progress(flow_run: UUID, site: CurrentSite, store: OpenStore) -> Response:
    wanted = {
        "artifacts": {"flow_run_id": {"any_": [str(flow_run)]}, "key": {"any_": ["progress"]}},
        "sort": "UPDATED_DESC",
    }
    with site.prefect() as prefect:
        answer = prefect.get(f"/flow_runs/{flow_run}")
        if answer.status_code == 404:
            raise NotFoundError("Prefect has no such run.")
        run = answer.raise_for_status().json()
        bars = prefect.post("/artifacts/filter", json=wanted).raise_for_status().json()
    return page(
        "run",
        subject=run["parameters"].get("model") or run["name"],
        state=run["state_name"],
        message=(run["state"] or {}).get("message"),
        has_ended=run["state_type"] in ENDED,
        percent=bars[0]["data"] if bars else 0,
        stage=bars[0]["description"].rpartition(": ")[2] if bars else "",
        report=stored_report(store, run_id_of(flow_run)),
    )


@router.get("/watches")
def watches(store: OpenStore) -> Response:
    found = watch_statuses(store)
    run_ids = (repo.run_id for watch in found for repo in watch.repos)
    return page("watches", watches=found, reported={name for name in run_ids if name and stored_report(store, name)})
