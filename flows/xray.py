"""X-Ray: a paper or a topic, explained the way it was worked out."""

from typing import Literal

from prefect import flow
from prefect.client.schemas.objects import State

from assay.xray.critique import Strand
from assay.xray.publishing import Explained
from assay.xray.run import XrayOptions, XrayRun
from assay.xray.subject import checked_request, is_topic
from flows.forms import Dollars
from tasks import xray as stages
from tasks.advice import advising_the_ui
from tasks.runs import Limits, final_state, flow_run_id, recorded_run
from tasks.runtime import output_folder, thread_pool


@flow(name="xray", flow_run_name="xray {subject}", task_runner=thread_pool())
@advising_the_ui
def xray(
    subject: str,
    form: Literal["html", "md"] = "html",
    code: str = "",
    language: str = "en",
    yes: bool = False,
    out: str = "",
    no_llm: bool = False,
    fresh: bool = False,
    budget: Dollars = None,
) -> "State[Explained]":
    """Explain a paper or a topic the way it was worked out.

    Args:
        subject: An arXiv id or link, a PDF or LaTeX source, or a topic in a few words.
        form: One HTML page, or Markdown with SVG figures.
        code: The paper's code, whose findings outrank it: a folder, or a git URL with an optional @REVISION.
        language: The language to write in, such as en or zh.
        yes: Take a large topic's division as proposed instead of pausing to ask.
        out: The folder that receives the explainer's folder. Empty: the reports folder.
        no_llm: Give only the reading sheet.
        fresh: Ignore stored fetches and model replies.
        budget: Most dollars to spend.
    """
    subject, code = subject.strip(), code.strip()
    checked_request(subject, code, language)
    options = XrayOptions(
        subject=subject, format=form, code=code, language=language, out=output_folder(out), no_llm=no_llm
    )
    with recorded_run(flow_run_id(), XrayRun, subject, options, Limits(not no_llm, fresh, budget)) as run:
        parts = stages.divide(run) if is_topic(subject) else []
        if shards := stages.gather(run, parts if yes else stages.confirm(parts)):
            stages.read.map(run, shards).result()
        if plan := stages.outline(run):
            stages.write.map(run, range(len(plan.sections))).result()
            beside = stages.review_claims.map(run, [Strand.PROSE, Strand.LABELS, Strand.CAPTIONS])
            stages.review_completeness(run)
            stages.review_claims(run, Strand.ADDITIONS)
            beside.result()
        return final_state(run, stages.publish(run))
