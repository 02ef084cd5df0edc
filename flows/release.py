"""Release research: scope, retrieve, triangulate, synthesize, write, critique, refine, package."""

from pathlib import Path

from prefect import flow
from prefect.client.schemas.objects import State
from prefect.futures import PrefectFuture
from prefect.states import Completed, Failed

from assay.release.options import Mode, ResearchOptions
from assay.release.packaging import Published
from tasks.critique import refine, review_claims, review_completeness
from tasks.package import package
from tasks.retrieve import clusters_to_read, retrieve, wait_for_briefs
from tasks.runtime import flow_run_id, recorded_run, thread_pool
from tasks.scope import scope
from tasks.synthesize import synthesize
from tasks.triangulate import triangulate
from tasks.write import compare_code, define_terms, parts_of, write


@flow(name="research", flow_run_name="{model}", task_runner=thread_pool())
def research(
    model: str,
    out: str = "",
    mode: Mode = Mode.ULTRADEEP,
    predecessor: str = "",
    papers: list[str] | None = None,
    code: str = "",
    no_llm: bool = False,
    fresh: bool = False,
    budget: float | None = None,
    email: str = "",
) -> State[Published]:
    """Research a model release on Hugging Face, and write its report."""
    options = ResearchOptions(
        model=model,
        out=str(Path(out).expanduser().absolute()),
        mode=mode,
        predecessor=predecessor,
        papers=papers or [],
        code=code,
        no_llm=no_llm,
        fresh=fresh,
        budget=budget,
        email=email,
    )
    return pipeline(flow_run_id(), options, only=[])


def pipeline(run_id: str, options: ResearchOptions, only: list[str]) -> State[Published]:
    """A run that exists rereads the clusters in `only`, or else those that failed. The memo spares the rest."""
    limits = {"use_models": not options.no_llm, "fresh": options.fresh}
    with recorded_run(run_id, "research", options.model, options, budget=options.budget, **limits):
        scope(run_id)
        wait_for_briefs(retrieve.map(run_id, clusters_to_read(run_id, only)))
        triangulate(run_id)
        synthesize(run_id)
        code = compare_code.submit(run_id)
        parts = parts_of(run_id)
        write.map(run_id, parts).result()
        for pending in [*_critique_and_refine(run_id, parts), code]:
            pending.result()
        return _final_state(package(run_id))


def _critique_and_refine(run_id: str, parts: list[str]) -> list[PrefectFuture[None]]:
    """Each draft is reviewed and refined as soon as it exists. The glossary and the additions come a call later."""
    glossary = define_terms.submit(run_id)
    if not parts:
        return [glossary]
    gaps = review_completeness.submit(run_id)
    later = {"glossary": [glossary], "additions": [gaps]}
    keys = [*parts, "novelty", *later]
    reviews = {key: review_claims.submit(run_id, key, wait_for=later.get(key, []), return_state=False) for key in keys}
    repairs = [refine.submit(run_id, key, wait_for=[reviews[key]], return_state=False) for key in keys]
    return [glossary, gaps, *reviews.values(), *repairs]


def _final_state(published: Published) -> State[Published]:
    if published.state == "draft":
        return Failed(name="Draft", message=f"A gate failed. The draft is in {published.folder}.", data=published)
    if published.state == "partial":
        failed = ", ".join(published.failed_clusters)
        return Failed(name="Partial", message=f"Published without: {failed}. Retry redoes only that.", data=published)
    return Completed(message=f"Published in {published.folder}.", data=published)
