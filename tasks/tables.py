"""Tables: the fast model labels their rows and columns, before anything is checked against their scores."""

from assay.evidence.scores import Labelling, label_tables
from assay.release.run import ReleaseRun
from assay.release.stages import TABLES
from tasks.runs import RunHandle, opened
from tasks.runtime import stage_task
from tasks.steps import step


@stage_task("tables")
def read_tables(handle: RunHandle) -> Labelling:
    run = opened(handle, ReleaseRun)
    if run.context.gateway is None:
        return Labelling()
    with step(run, "tables") as outcome:
        labelling = label_tables(run.context.gateway, run.with_pictures)
        labelled = sum(map(len, labelling.labels.values()))
        outcome.detail = f"{labelled} labelled by the model, {len(labelling.refused)} left to the rules"
    return run.put(TABLES, labelling)
