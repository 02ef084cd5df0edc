"""Synthesize: the notes, a topic at a time, and the judgment of what is new."""

from collections.abc import Callable
from functools import partial

from assay.llm.parallel import in_parallel
from assay.release.options import Mode
from assay.release.run import ReleaseRun
from assay.release.synthesis.notes import TOPIC_TITLES, Notes
from assay.release.synthesis.techniques import judge_techniques, techniques_by_rule
from assay.release.synthesis.topics import gathered_notes, merged, topic_notes
from assay.release.tracing import trace_names
from tasks.runtime import attempt, stage_task, state_of, step, will_be_retried


@stage_task("synthesize")
def synthesize(run_id: str) -> None:
    run = state_of(run_id, ReleaseRun)
    with step(run_id, "synthesize") as outcome:
        notes = merged(in_parallel(lambda job: job(), _jobs(run)))
        run.save("notes", notes)
        run.save("draft:novelty", notes.summaries)
        names = [name for t in notes.techniques for name in [*[t.title] * (t.status != "invented"), *t.builds_on]]
        run.save("traced", trace_names(run, names, will_be_retried))
        outcome.detail = f"{len(notes.facts()):,} facts, {len(notes.new)} new and {len(notes.inherited)} inherited"


def _jobs(run: ReleaseRun) -> list[Callable[[], Notes]]:
    by_rule = [
        partial(techniques_by_rule, run.measures),
        *(partial(gathered_notes, t, run.briefs) for t in TOPIC_TITLES),
    ]
    if run.context.gateway is None:
        return list(by_rule)
    by_model = [partial(judge_techniques, run.note_taker, run.measures, run.briefs)]
    if run.options.mode is not Mode.QUICK:
        by_model += [partial(topic_notes, run.note_taker, topic, run.briefs) for topic in TOPIC_TITLES]
    tried = [partial(attempt, job, partial(_instead, rule)) for job, rule in zip(by_model, by_rule, strict=False)]
    return [*tried, *by_rule[len(tried) :]]


def _instead(rule: Callable[[], Notes], error: str) -> Notes:
    return rule().model_copy(update={"remarks": [f"Part of the synthesis was done by rule. {error}"]})
