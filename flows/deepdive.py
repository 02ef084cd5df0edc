"""The deep dive: what a paper's code does that the paper does not say."""

from prefect import flow
from prefect.client.schemas.objects import State

from assay.deepdive.dive import Dive, DiveOptions
from assay.reports.run import Finished
from flows.forms import Dollars, Texts
from tasks import deepdive as stages
from tasks.advice import advising_the_ui
from tasks.deepdive_form import confirm
from tasks.runs import Limits, final_state, flow_run_id, recorded_run
from tasks.runtime import output_folder, thread_pool


@flow(name="deepdive", flow_run_name="deepdive {paper} {code}", task_runner=thread_pool())
@advising_the_ui
def deepdive(
    paper: str = "",
    code: str = "",
    focus: Texts = (),
    yes: bool = False,
    out: str = "",
    no_llm: bool = False,
    fresh: bool = False,
    budget: Dollars = None,
) -> "State[Finished]":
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
    options = DiveOptions(
        paper=paper.strip(), code=code.strip(), focus=list(focus or ()), out=output_folder(out), no_llm=no_llm
    )
    with recorded_run(flow_run_id(), Dive, paper or code, options, Limits(not no_llm, fresh, budget)) as run:
        stages.pair_up(run)
        claims = stages.find_innovations(run)
        names = [innovation.name for innovation in (claims if yes else confirm(run)).innovations]
        specified = stages.specify.map(run, names)
        owner = stages.read_owner.submit(run)
        stages.locate(run)
        specified.result()
        stages.scan(run)
        stages.compare.map(run, [*names, None]).result()
        stages.review(run)
        owner.result()
        return final_state(run, stages.publish(run))
