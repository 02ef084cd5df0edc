"""Synthesize: the analyst's investigation of the whole release."""

from assay.evidence.editor import Editor
from assay.release.analysis.analyst import Release, analyse, analysis_by_rule
from assay.release.run import ReleaseRun
from assay.release.tracing import trace_names
from tasks.runtime import attempt, stage_task, state_of, step, will_be_retried


@stage_task("synthesize")
def synthesize(run_id: str) -> None:
    run = state_of(run_id, ReleaseRun)
    release = Release(run.scope.release, run.measures, run.briefs, run.options.mode)
    with step(run_id, "synthesize") as outcome:
        if gateway := run.context.gateway:
            analysis = attempt(
                lambda: analyse(run.context, Editor(gateway, run.measured), release),
                lambda error: analysis_by_rule(release, error),
            )
        else:
            analysis = analysis_by_rule(release)
        run.save("analysis", analysis)
        notes = analysis.notes
        names = [name for t in notes.techniques for name in [*[t.title] * (t.status != "invented"), *t.builds_on]]
        run.save("traced", trace_names(run, names, will_be_retried))
        outcome.detail = f"{len(notes.facts()):,} facts, {len(notes.new)} new and {len(notes.inherited)} inherited"
