"""The deep dive: what a paper's code does that the paper does not say."""

from pathlib import Path

from prefect import flow, unmapped

from assay.store.runs import end_run
from tasks import deepdive as stages
from tasks.deepdive_form import confirm
from tasks.runtime import flow_run_id, recorded_run, thread_pool


@flow(name="deepdive", task_runner=thread_pool())
def deepdive(
    paper: str | None = None,
    code: str | None = None,
    focus: list[str] | None = None,
    yes: bool = False,
    out: str = ".",
    use_models: bool = True,
    fresh: bool = False,
    budget: float | None = None,
) -> str:
    """Compares a paper with its code, and returns the report's path.

    Args:
        paper: An arXiv id or link, a PDF or LaTeX source. Without it, the code's README says which.
        code: A folder, or a git URL with an optional @REVISION. Without it, the paper says which.
        focus: The innovations to go deep on.
        yes: Take the top-ranked innovations instead of pausing to ask.
        out: The folder that receives the report's folder.
        use_models: Turn off for the located code and the scan alone.
        fresh: Ignore what earlier runs fetched and were told.
        budget: Most dollars to spend.
    """
    run_id = flow_run_id()
    options = stages.DiveOptions(paper=paper, code=code, focus=focus or [], out=Path(out).expanduser().absolute())
    run = recorded_run(
        run_id, "deepdive", paper or "", options.public(), use_models=use_models, fresh=fresh, budget=budget
    )
    with run as context, stages.held_open(run_id):
        stages.pair_up(run_id, options)
        stages.find_innovations(run_id, options.focus)
        if not yes:
            confirm(run_id)

        numbers = list(range(1, len(stages.dive_of(run_id).names) + 1))
        specified = stages.specify.map(unmapped(run_id), numbers)
        stages.locate(run_id)
        specified.result()
        stages.scan(run_id)
        if context.gateway:
            stages.compare.map(unmapped(run_id), [*numbers, 0]).result()
        stages.review(run_id)

        report = stages.publish(run_id)
        end_run(context.store, run_id, "partial" if stages.dive_of(run_id).study.gaps else "completed")
    return str(report)
