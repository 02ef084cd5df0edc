"""A release run with no Prefect server: the tasks' own functions, called in the flow's order."""

import uuid
from contextlib import closing, suppress
from functools import partial
from unittest.mock import patch

from assay.release.options import ResearchOptions
from assay.release.packaging import publish_run
from assay.release.run import ReleaseRun
from assay.settings import Settings
from assay.store.runs import end_run
from assay.threads import in_parallel
from tasks import critique, pictures, retrieve, runs, scope, sentences, synthesize, tables, triangulate, write


def research(model, out, run_id=None, **chosen):
    """Returns what was published. No task is retried; a `run_id` that exists is resumed."""
    options, run_id = ResearchOptions(model=str(model), out=str(out), **chosen), run_id or uuid.uuid4().hex[:12]
    with patch.object(runs, "current_settings", Settings):
        limits = runs.Limits(not options.no_llm, options.fresh, options.budget)
        handle = runs.begin(run_id, ReleaseRun, options.model, options, limits)
        with closing(runs.opened(handle, ReleaseRun).store) as store:
            try:
                _read(handle)
                _write(handle)
                return publish_run(runs.opened(handle, ReleaseRun))
            finally:
                end_run(store, run_id, "stopped")
                runs.forget_opened()


def _read(run):
    scope.scope.fn(run)
    for number in pictures.pictures_of(run):
        pictures.read_picture.fn(run, number)
    in_parallel(partial(tables.read_tables.fn, run), tables.table_batches_of(run))
    sentences.read_sentences.fn(run)
    for cluster in retrieve.clusters_to_read(run, []):
        with suppress(retrieve.ClusterFailedError):
            retrieve.retrieve.fn(run, cluster)
    triangulate.triangulate.fn(run)
    synthesize.synthesize.fn(run)


def _write(run):
    write.compare_code.fn(run)
    writers = write.writers_of(run)
    for writer in writers:
        write.write.fn(run, writer)
    write.define_terms.fn(run)
    if writers:
        critique.review_facts.fn(run)
        critique.review_claims.fn(run)
        critique.repair.fn(run)
        critique.review_completeness.fn(run)
        critique.refine.fn(run)
        critique.edit.fn(run)
