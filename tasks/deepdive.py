"""The deep dive's tasks. Each takes the run's id; the store and the stages' files are what outlasts the process."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import BaseModel

from assay.deepdive.dive import Dive
from assay.deepdive.pairing import pair
from assay.deepdive.report.files import publish_dive
from assay.errors import ModelError
from assay.store.calls import Usage, usage_of
from assay.store.runs import end_run, rename_run
from tasks.runtime import Outcome, context_of, stage_task, step, will_be_retried

CROSS_CUTTING = "cross-cutting"

_dives: dict[str, Dive] = {}
_lock = threading.Lock()


class DiveOptions(BaseModel):
    paper: str
    code: str
    focus: list[str]
    out: Path


class Dived(BaseModel):
    run_id: str
    report: Path
    gaps: list[str]
    usage: Usage
    placement: str = ""
    """What became of the report that was in the folder."""


def dive_of(run_id: str) -> Dive:
    return _dives[run_id]


@contextmanager
def held_open(run_id: str) -> Iterator[None]:
    """Frees the run's index of the code when the flow ends."""
    try:
        yield
    finally:
        with _lock:
            _dives.pop(run_id, None)


@stage_task("pair")
def pair_up(run_id: str, options: DiveOptions) -> None:
    context = context_of(run_id)
    with step(run_id, "pair") as outcome:
        dive = Dive(context, pair(context.fetcher, options.paper, options.code), options.out)
        with _lock:
            _dives[run_id] = dive
        rename_run(context.store, run_id, dive.study.paper.title)
        edits = f"; honouring {', '.join(dive.honoured)}" if dive.honoured else ""
        outcome.detail = f"{dive.files.name} against {dive.pairing.code.name}{edits}"


@stage_task("find-innovations")
def find_innovations(run_id: str, focus: list[str]) -> None:
    with step(run_id, "innovations") as outcome:
        _or_by_rule(run_id, outcome, "find the innovations", lambda dive: dive.find_innovations(focus))
        dive = dive_of(run_id)
        outcome.detail = ("top-ranked: " if dive.claims.chosen_by == "rank" else "") + "; ".join(dive.names)


@stage_task("specify", "specify-{number}")
def specify(run_id: str, number: int) -> None:
    name = dive_of(run_id).names[number - 1]
    with step(run_id, "specify", name) as outcome:
        _or_by_rule(run_id, outcome, f"specify {name}", lambda dive: dive.specify(name))


@stage_task("locate")
def locate(run_id: str) -> None:
    with step(run_id, "locate") as outcome:
        _or_by_rule(run_id, outcome, "choose among the search's results", Dive.locate)
        located = dive_of(run_id).code_map.innovations
        outcome.detail = "; ".join(found.spans[0].symbol if found.spans else "not in this code" for found in located)


@stage_task("scan")
def scan(run_id: str) -> None:
    with step(run_id, "scan"):
        dive_of(run_id).scan()


@stage_task("compare", "compare-{number}")
def compare(run_id: str, number: int) -> None:
    """Number 0 is what cuts across the innovations."""
    name = [None, *dive_of(run_id).names][number]
    with step(run_id, "compare", name or CROSS_CUTTING) as outcome:
        _or_by_rule(run_id, outcome, f"compare {name or 'the training setup'}", lambda dive: dive.compare(name))


@stage_task("review")
def review(run_id: str) -> None:
    with step(run_id, "review") as outcome:
        _or_by_rule(run_id, outcome, "review the findings", Dive.refute)


@stage_task("publish")
def publish(run_id: str, no_llm: bool) -> Dived:
    store, dive = context_of(run_id).store, dive_of(run_id)
    with step(run_id, "publish"):
        report, placement = publish_dive(dive.study, dive.results(), dive.files, run_id, no_llm=no_llm)
    end_run(store, run_id, "partial" if dive.study.gaps else "completed")
    gaps, usage = dive.study.gaps_with_causes(), usage_of(store, run_id)
    return Dived(run_id=run_id, report=report, gaps=gaps, usage=usage, placement=placement)


def _or_by_rule(run_id: str, outcome: Outcome, purpose: str, stage: Callable[[Dive], None]) -> None:
    """When the model stays down, the stage is done without it, so that the run still ends with a report."""
    dive = dive_of(run_id)
    try:
        stage(dive)
    except ModelError as error:
        if will_be_retried(error):
            raise
        outcome.state = "failed"
        dive.study.give_up_on_models(purpose, str(error))
        stage(dive)
