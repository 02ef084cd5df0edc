"""Release research: scope, retrieve, triangulate, synthesize, write, critique, refine, package."""

from prefect import flow
from prefect.client.schemas.objects import State

from assay.release.options import Mode, ResearchOptions
from assay.release.packaging import Published
from assay.release.run import ReleaseRun
from flows.forms import Dollars, Texts
from tasks.advice import advising_the_ui
from tasks.critique import edit, refine, repair, review_claims, review_completeness, review_facts
from tasks.mail import mailed, prepare_mail
from tasks.package import load_libraries, package
from tasks.pictures import pictures_of, read_picture
from tasks.rerun import starts_anew, unchanged_report
from tasks.retrieve import clusters_to_read, retrieve, wait_for_briefs
from tasks.runs import RETRY, Limits, RunHandle, ended, flow_run_id, recorded_run
from tasks.runtime import output_folder, thread_pool
from tasks.scope import scope
from tasks.sentences import read_sentences
from tasks.synthesize import synthesize
from tasks.tables import read_tables, table_batches_of
from tasks.triangulate import triangulate
from tasks.write import compare_code, define_terms, write, writers_of


@flow(name="research", flow_run_name="{model}", task_runner=thread_pool())
@advising_the_ui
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
) -> "State[Published]":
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
    limits = Limits(not options.no_llm, options.fresh, options.budget, token_cap)
    with recorded_run(run_id, ReleaseRun, options.model, options, limits) as run:
        prepare_mail(run, options.email)
        is_anew = starts_anew(run)
        if is_anew and (standing := unchanged_report(run)):
            return _final_state(run, mailed(run, standing, options.email))
        scope(run)
        read_picture.map(run, pictures_of(run)).result()
        tables, libraries = read_tables.map(run, table_batches_of(run)), load_libraries.submit()
        tables.result()
        sentences = read_sentences.submit(run)
        wait_for_briefs(retrieve.map(run, clusters_to_read(run, only)))
        sentences.result()
        triangulate(run)
        synthesize(run)
        code = compare_code.submit(run)
        write.map(run, writers_of(run)).result()
        glossary = define_terms.submit(run)
        if writers_of(run):
            facts = review_facts.submit(run)
            review_claims(run)
            facts.result()
            repair(run)
            gaps = review_completeness.submit(run)
            refine(run)
            gaps.result()
            edit(run)
        glossary.result()
        code.result()
        libraries.result()
        return _final_state(run, mailed(run, package(run, is_anew), options.email))


def _final_state(run: RunHandle, published: Published) -> State[Published]:
    if published.state == "draft":
        return ended(run, "Draft", f"A gate failed. The draft is in {published.folder}.", published)
    if published.state == "partial":
        gaps = [f"without: {', '.join(published.failed_clusters)}"] if published.failed_clusters else []
        gaps += [f"but could not {loss}" for loss in published.losses]
        return ended(run, "Partial", f"Published {'; '.join(gaps)}. {RETRY} {published.placement}", published)
    if published.mail_error:
        return ended(run, "Unsent", f"Published, but not mailed. {published.mail_error}", published)
    return ended(run, "Completed", f"Published in {published.folder}. {published.placement}", published)
