"""Synthesize: the analyst's investigation of the whole release."""

from assay.evidence.editor import Editor
from assay.release.analysis.analyst import Release, analyse, analysis_by_rule
from assay.release.analysis.model import Analysis
from assay.release.run import ReleaseRun
from assay.release.stages import ANALYSIS, TRACED
from assay.release.tracing import trace_names
from tasks.runs import RunHandle, opened
from tasks.runtime import stage_task
from tasks.steps import step


@stage_task("synthesize")
def synthesize(handle: RunHandle) -> Analysis:
    run = opened(handle, ReleaseRun)
    release = Release(run.scope.release, run.measures, run.briefs, run.options.mode)
    with step(run, "synthesize") as outcome:
        if gateway := run.context.gateway:
            analysis = outcome.attempt(
                "analyse the release",
                lambda: analyse(run.context, Editor(gateway, run.measured), release),
                lambda error: analysis_by_rule(release, error),
            )
        else:
            analysis = analysis_by_rule(release)
        notes = run.put(ANALYSIS, analysis).notes
        names = [name for t in notes.techniques for name in [*[t.title] * (t.status != "invented"), *t.builds_on]]
        run.put(TRACED, trace_names(run, names))
        outcome.detail = f"{len(notes.facts()):,} facts, {len(notes.new)} new and {len(notes.inherited)} inherited"
    return analysis
