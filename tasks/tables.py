"""Tables: the fast model labels their rows and columns, before anything is checked against their scores."""

from assay.evidence.scores import label_tables
from assay.release.run import ReleaseRun
from tasks.runtime import stage_task, state_of, step, will_be_retried


@stage_task("tables")
def read_tables(run_id: str) -> None:
    run = state_of(run_id, ReleaseRun)
    if run.context.gateway is None:
        return
    with step(run_id, "tables") as outcome:
        labelling = label_tables(run.context.gateway, run.with_pictures, will_be_retried)
        run.save("tables", labelling)
        labelled = sum(map(len, labelling.labels.values()))
        outcome.detail = f"{labelled} labelled by the model, {len(labelling.refused)} left to the rules"
