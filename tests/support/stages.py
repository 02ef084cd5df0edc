"""A release run with no Prefect server: the tasks' own functions, called in the flow's order."""

import uuid
from contextlib import closing, suppress
from unittest.mock import patch

from assay.context import open_context
from assay.release.options import ResearchOptions
from assay.release.packaging import publish_run
from assay.release.run import ReleaseRun
from assay.settings import Settings
from assay.store.runs import end_run, start_run
from tasks import critique, pictures, retrieve, runtime, scope, sentences, synthesize, tables, triangulate, write


def research(model, out, run_id=None, **chosen):
    """Returns what was published. No task is retried; a `run_id` that exists is resumed."""
    options, run_id = ResearchOptions(model=str(model), out=str(out), **chosen), run_id or uuid.uuid4().hex[:12]
    limits = {"use_models": not options.no_llm, "fresh": options.fresh, "budget": options.budget}
    context = open_context(Settings(), run_id=run_id, **limits)
    with closing(context.store), patch.dict(runtime._contexts, {run_id: context}), patch.dict(runtime._states):
        start_run(context.store, run_id, "research", options.model, options.model_dump(mode="json"), None)
        try:
            _read(run_id)
            _write(run_id)
            return publish_run(runtime.state_of(run_id, ReleaseRun))
        finally:
            end_run(context.store, run_id, "stopped")


def _read(run_id):
    scope.scope.fn(run_id)
    pictures.read_pictures.fn(run_id)
    tables.read_tables.fn(run_id)
    sentences.read_sentences.fn(run_id)
    for cluster in retrieve.clusters_to_read(run_id, []):
        with suppress(retrieve.ClusterFailedError):
            retrieve.retrieve.fn(run_id, cluster)
    triangulate.triangulate.fn(run_id)
    synthesize.synthesize.fn(run_id)


def _write(run_id):
    write.compare_code.fn(run_id)
    writers = write.writers_of(run_id)
    for writer in writers:
        write.write.fn(run_id, writer)
    write.define_terms.fn(run_id)
    if writers:
        critique.review_claims.fn(run_id)
        critique.repair.fn(run_id)
        critique.review_completeness.fn(run_id)
        critique.refine.fn(run_id)
        critique.review_facts.fn(run_id)
        critique.edit.fn(run_id)
