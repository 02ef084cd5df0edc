"""Sentences: the scores that a release gives in its running text."""

from assay.release.run import ReleaseRun
from assay.release.stages import QUOTES
from assay.release.triangulation import Quotes, find_quotes
from tasks.runs import RunHandle, opened
from tasks.runtime import stage_task
from tasks.steps import step


@stage_task("sentences")
def read_sentences(handle: RunHandle) -> Quotes:
    run = opened(handle, ReleaseRun)
    with step(run, "sentences") as outcome:
        quotes = find_quotes(run.core, run.context.gateway)
        outcome.detail = f"{len({(quote.score.benchmark, quote.score.value) for quote in quotes.found})} scores quoted"
    return run.put(QUOTES, quotes)
