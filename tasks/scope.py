"""Scope: what the run is about, and which clusters will read it."""

from assay.errors import FetchError
from assay.fallback import raise_unless_last_try
from assay.mail.smtp import checked_address
from assay.release.folders import report_folder
from assay.release.options import ResearchOptions
from assay.release.retrieval.retriever import Plan, plan_clusters
from assay.release.run import ReleaseRun, options_to_retry
from assay.release.scope import mend_scope, pin_release, settle_scope
from assay.release.stages import PLAN, SCOPE
from assay.render.folder import check_writable
from assay.sources.code import check_code
from assay.store.mails import ask_again
from assay.store.runs import drop_briefs, rename_run
from tasks.runs import RunHandle, opened
from tasks.runtime import opened_store, output_folder, stage_task
from tasks.steps import step


@stage_task("scope")
def scope(handle: RunHandle) -> Plan:
    """A run that is retried keeps its revisions, and redoes only the steps that failed."""
    run = opened(handle, ReleaseRun)
    options = run.options
    with step(run, "scope") as outcome:
        if options.code:
            check_code(run.context.fetcher, options.code)  # a wrong address should fail before money is spent
        if found := run.find(SCOPE):
            check_writable(report_folder(options.out, found.release.id))
            before, found = found, mend_scope(run.context, found)
            if found.contents != before.contents:
                # Other clusters read these too. Those whose text is the same are answered from the memo.
                drop_briefs(run.store, run.id, keep=[])
        else:
            release = pin_release(run.context, options.model, has_paper=bool(options.papers))
            check_writable(report_folder(options.out, release.id))
            rename_run(run.store, run.id, release.id)
            found = settle_scope(run.context, release, options.predecessor or None, options.papers)
        run.put(SCOPE, found)
        if found.failures:
            raise_unless_last_try(FetchError(" ".join(found.failures.values())))
        plan = run.put(PLAN, plan_clusters(run.sources, options.mode))
        after = f"after {found.predecessor.id}" if found.predecessor else "no predecessor"
        outcome.detail = f"{found.release.id}, {after}, {len(found.papers)} paper{'s' * (len(found.papers) != 1)}"
    return plan


def stored_options(typed: str, budget: float | None, email: str = "") -> tuple[str, ResearchOptions]:
    """A run's id, and the options with which to take it up again."""
    with opened_store() as store:
        if email:
            ask_again(store, options_to_retry(store, typed, budget)[0], checked_address(email))
        run_id, options = options_to_retry(store, typed, budget)
    # A run that the watcher queued has no folder until it first starts.
    return run_id, options.model_copy(update={"out": str(output_folder(options.out, served=True))})
