"""Sentences: the scores that a release gives in its running text."""

from assay.release.run import ReleaseRun
from assay.release.triangulation import find_quotes
from tasks.runtime import stage_task, state_of, step, will_be_retried


@stage_task("sentences")
def read_sentences(run_id: str) -> None:
    run = state_of(run_id, ReleaseRun)
    with step(run_id, "sentences") as outcome:
        quotes = find_quotes(run.core, run.context.gateway, will_be_retried)
        run.save("quotes", quotes)
        outcome.detail = f"{len({(quote.score.benchmark, quote.score.value) for quote in quotes.found})} scores quoted"
