"""Release research: scope, retrieve, triangulate, synthesize, write, critique, refine, package."""

from prefect import flow
from prefect.client.schemas.objects import State
from prefect.states import Completed

from assay.release.options import Mode, ResearchOptions
from assay.release.packaging import Published
from flows.forms import Dollars, Texts
from tasks.critique import edit, refine, repair, review_claims, review_completeness, review_facts
from tasks.mail import mailed, prepare_mail
from tasks.package import package
from tasks.pictures import read_pictures
from tasks.retrieve import clusters_to_read, retrieve, wait_for_briefs
from tasks.runtime import flow_run_id, output_folder, recorded_run, short_of_done, thread_pool
from tasks.scope import scope
from tasks.sentences import read_sentences
from tasks.synthesize import synthesize
from tasks.tables import read_tables
from tasks.triangulate import triangulate
from tasks.write import compare_code, define_terms, write, writers_of


@flow(name="research", flow_run_name="{model}", task_runner=thread_pool())
def research(
    model: str,
    out: str = "",
    mode: Mode = Mode.ULTRADEEP,
    predecessor: str = "",
    papers: Texts = (),
    code: str = "",
    no_llm: bool = False,
    fresh: bool = False,
    budget: Dollars = None,
    email: str = "",
) -> State[Published]:
    """Research a model release on Hugging Face, and write its report.

    Args:
        model: A Hub id such as ORG/MODEL, id@revision, or a Hub URL.
        out: The report goes in ORG/MODEL under this folder. Empty: the reports folder.
        mode: How much to read.
        predecessor: The release to compare with. Empty: it is worked out.
        papers: The release's own reports, as arXiv ids, links or files. Empty: they are looked for.
        code: A folder or git URL to compare with the paper.
        no_llm: Use no model, and write an evidence report.
        fresh: Ignore stored fetches and model replies.
        budget: Stop, resumably, before spending more.
        email: Send the PDF to this address.
    """
    options = ResearchOptions(
        model=model,
        out=str(output_folder(out)),
        mode=mode,
        predecessor=predecessor,
        papers=list(papers or ()),
        code=code,
        no_llm=no_llm,
        fresh=fresh,
        budget=budget,
        email=email,
    )
    return pipeline(flow_run_id(), options, only=[])


def pipeline(run_id: str, options: ResearchOptions, only: list[str], token_cap: int | None = None) -> State[Published]:
    """A run that exists rereads the clusters in `only`, or else those that failed. The memo spares the rest."""
    limits = {"use_models": not options.no_llm, "fresh": options.fresh}
    with recorded_run(run_id, "research", options.model, options, budget=options.budget, token_cap=token_cap, **limits):
        prepare_mail(run_id, options.email)
        scope(run_id)
        read_pictures(run_id)
        read_tables(run_id)
        sentences = read_sentences.submit(run_id)
        wait_for_briefs(retrieve.map(run_id, clusters_to_read(run_id, only)))
        sentences.result()
        triangulate(run_id)
        synthesize(run_id)
        code = compare_code.submit(run_id)
        write.map(run_id, writers_of(run_id)).result()
        glossary = define_terms.submit(run_id)
        side_work = [glossary, code]
        if writers_of(run_id):
            review_claims(run_id)
            repair(run_id)
            gaps = review_completeness.submit(run_id)
            refine(run_id)
            side_work.append(review_facts.submit(run_id, wait_for=[glossary, code], return_state=False))
            gaps.result()
            edit(run_id)
        for pending in side_work:
            pending.result()
        return _final_state(mailed(package(run_id), options.email))


def _final_state(published: Published) -> State[Published]:
    if published.state == "draft":
        return short_of_done("Draft", f"A gate failed. The draft is in {published.folder}.", published)
    if published.state == "partial":
        gaps = [f"without: {', '.join(published.failed_clusters)}"] if published.failed_clusters else []
        gaps += [f"but could not {loss}" for loss in published.losses]
        message = f"Published {'; '.join(gaps)}. Retry redoes only that. {published.placement}"
        return short_of_done("Partial", message.strip(), published)
    if published.mail_error:
        return short_of_done("Unsent", f"Published, but not mailed. {published.mail_error}", published)
    return Completed(message=f"Published in {published.folder}. {published.placement}".strip(), data=published)
