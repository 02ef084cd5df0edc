"""Research takes longer than an agent waits for a tool, so it runs as `assay research` in a process of its own."""

import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

from pydantic import Field

from assay.errors import NotFoundError
from assay.release.options import Mode
from assay.render.folder import safe_name
from assay.sources.addresses import refuse_passwords
from assay.sources.model_ids import parse_model_ref
from assay.store.database import Store
from assay.store.history import recent_runs
from deployments.prefect_api import settings_without_a_flow

LAST_LINES = 12
_started: dict[str, tuple[subprocess.Popen[bytes], Path]] = {}


def research(model: str, mode: Mode = Mode.ULTRADEEP, no_llm: bool = False, budget_usd: float | None = None) -> str:
    """Start research on a release, by its Hub id, Hub link or local folder. Follow it with `research_status`.

    If Assay has a language model configured, this spends money on it, unless `no_llm` is set.
    """
    refuse_passwords([model])
    parse_model_ref(model)
    if model in _started and _started[model][0].poll() is None:
        return f"Research on {model} is already running."
    settings = settings_without_a_flow()
    log = settings.home / "mcp" / f"{safe_name(model)}.log"
    log.parent.mkdir(exist_ok=True)
    options = ["--out", str(settings.reports_folder), "--mode", mode.value, *["--no-llm"] * no_llm]
    options += [] if budget_usd is None else ["--budget", str(budget_usd)]
    command = [sys.executable, "-P", "-m", "deployments.cli", "research", *options, "--", model]
    with log.open("wb") as output:  # in a session of its own, it outlives the agent's
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True
        )
    _started[model] = process, log
    return f"Started. Call research_status with model={model!r}."


def research_status(model: str, wait_seconds: Annotated[float, Field(ge=0, le=600)] = 30) -> str:
    """How research on a model stands. It first waits up to `wait_seconds` for a run that `research` started."""
    if model in _started:
        process, log = _started[model]
        with suppress(subprocess.TimeoutExpired):
            process.wait(wait_seconds)
        state = {None: "running", 0: "finished: read it with read_report"}.get(process.returncode, "failed")
        return "\n".join([state, *log.read_text("utf-8", "replace").splitlines()[-LAST_LINES:]])
    with closing(Store(settings_without_a_flow().store_url)) as store:
        for run in recent_runs(store, 1, model):
            return run.model_dump_json(exclude_none=True)
    raise NotFoundError(f"No run on {model} was found. Start one with `research`.")
