"""Tables: the fast model labels their rows and columns, before anything is checked against their scores."""

from assay.evidence.scores.labelling import Labelling, label_batch
from assay.release.run import ReleaseRun
from assay.release.stages import TABLES
from tasks.runs import RunHandle, opened
from tasks.runtime import stage_task
from tasks.steps import step


def table_batches_of(handle: RunHandle) -> list[int]:
    return list(range(len(opened(handle, ReleaseRun).table_batches)))


@stage_task("tables", "tables-{number}")
def read_tables(handle: RunHandle, number: int) -> Labelling:
    run = opened(handle, ReleaseRun)
    assert run.context.gateway, "without a model there are no batches"
    with step(run, "tables", f"batch {number + 1}") as outcome:
        labelling = label_batch(run.context.gateway, run.with_pictures, run.table_batches[number])
        labelled = sum(map(len, labelling.labels.values()))
        outcome.detail = f"{labelled} labelled by the model, {len(labelling.refused)} left to the rules"
    return run.put(TABLES.of(number), labelling)
