"""The deep dive: what a paper's code does that the paper does not say."""

from prefect import flow, unmapped
from prefect.client.schemas.objects import State
from prefect.states import Completed

from flows.forms import Dollars, Texts
from tasks import deepdive as stages
from tasks.deepdive_form import confirm
from tasks.runtime import flow_run_id, output_folder, recorded_run, short_of_done, thread_pool


@flow(name="deepdive", flow_run_name="deepdive {paper} {code}", task_runner=thread_pool())
def deepdive(
    paper: str = "",
    code: str = "",
    focus: Texts = (),
    yes: bool = False,
    out: str = "",
    no_llm: bool = False,
    fresh: bool = False,
    budget: Dollars = None,
) -> State[stages.Dived]:
    """Compare a paper with its code, and write the report.

    Args:
        paper: An arXiv id or link, a PDF or LaTeX source. Without it, the code's README says which.
        code: A folder, or a git URL with an optional @REVISION. Without it, the paper says which.
        focus: The innovations to go deep on.
        yes: Take the top-ranked innovations instead of pausing to ask.
        out: The folder that receives the report's folder. Empty: the reports folder.
        no_llm: Give only the located code and the scan.
        fresh: Ignore stored fetches and model replies.
        budget: Most dollars to spend.
    """
    run_id, folder = flow_run_id(), output_folder(out)
    options = stages.DiveOptions(paper=paper.strip(), code=code.strip(), focus=list(focus or ()), out=folder)
    run = recorded_run(run_id, "deepdive", paper or code, options, use_models=not no_llm, fresh=fresh, budget=budget)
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
        dived = stages.publish(run_id, no_llm)
    if dived.gaps:
        return short_of_done("Partial", f"Published, but could not: {'; '.join(dived.gaps)}. {dived.placement}", dived)
    return Completed(message=f"Published {dived.report}. {dived.placement}".strip(), data=dived)
