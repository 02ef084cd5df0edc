"""X-Ray: a paper or a topic, explained the way it was worked out."""

from typing import Literal

from prefect import flow, unmapped
from prefect.client.schemas.objects import State
from prefect.states import Completed

from assay.xray.publishing import Explained
from assay.xray.subject import checked_request, is_topic
from flows.forms import Dollars
from tasks import xray as stages
from tasks.runtime import flow_run_id, output_folder, recorded_run, short_of_done, thread_pool


@flow(name="xray", flow_run_name="xray {subject}", task_runner=thread_pool())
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
) -> State[Explained]:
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
    run_id, subject, code = flow_run_id(), subject.strip(), code.strip()
    checked_request(subject, code, language)
    options = stages.XrayOptions(
        subject=subject, format=form, code=code, language=language, out=output_folder(out), no_llm=no_llm
    )
    run = recorded_run(run_id, "xray", subject, options, use_models=not no_llm, fresh=fresh, budget=budget)
    with run as context:
        parts = stages.divide(run_id, subject) if is_topic(subject) else []
        stages.gather(run_id, options, parts if yes else stages.confirm(parts))
        explanation = stages.explanation_of(run_id)
        if context.gateway:
            stages.read.map(unmapped(run_id), range(len(explanation.shards))).result()
            stages.outline(run_id)
        if explanation.plan:
            stages.write.map(unmapped(run_id), range(len(explanation.sections))).result()
            stages.review_completeness(run_id)
            stages.review_claims(run_id)
        explained = stages.publish(run_id, options)
    if explained.gaps:
        return short_of_done(
            "Partial", f"Published without: {'; '.join(explained.gaps)}. {explained.placement}", explained
        )
    return Completed(message=f"Published {explained.path}. {explained.placement}".strip(), data=explained)
