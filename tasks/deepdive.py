"""The deep dive's tasks. When the model stays down, a stage is done by rule, so the run still ends with a report."""

from collections.abc import Callable
from typing import TypeVar

from assay.deepdive.comparison import SETUP
from assay.deepdive.dive import Dive, Refuted, Scanned, Specified
from assay.deepdive.model import CodeMap, Comparison, Origin, PaperClaims
from assay.deepdive.ownership import PURPOSE
from assay.deepdive.pairing import Pairing
from assay.deepdive.refutation import REVIEW
from assay.deepdive.report.files import publish_dive
from assay.reports.run import Finished
from assay.store.runs import rename_run
from tasks.runs import RunHandle, finish, opened
from tasks.runtime import stage_task
from tasks.steps import Outcome, step

Result = TypeVar("Result")


@stage_task("pair")
def pair_up(handle: RunHandle) -> Pairing:
    dive = opened(handle, Dive)
    with step(dive, "pair") as outcome:
        pairing = dive.pair()
        _or_by_rule(dive, outcome, "copy equations", Dive.copy_equations)
        rename_run(dive.store, dive.id, dive.study.paper.title)
        edits = f"; honouring {', '.join(dive.honoured)}" if dive.honoured else ""
        outcome.detail = f"{dive.files.name} against {pairing.code.name}{edits}"
    return pairing


@stage_task("read-owner")
def read_owner(handle: RunHandle) -> Origin:
    dive = opened(handle, Dive)
    return _or_by_rule(dive, Outcome(dive), PURPOSE, Dive.read_owner).origin


@stage_task("find-innovations")
def find_innovations(handle: RunHandle) -> PaperClaims:
    dive = opened(handle, Dive)
    with step(dive, "innovations") as outcome:
        claims = _or_by_rule(dive, outcome, "find the innovations", lambda d: d.find_innovations(d.options.focus))
        outcome.detail = ("top-ranked: " if claims.chosen_by == "rank" else "") + "; ".join(dive.names)
    return claims


@stage_task("specify", "specify {name}")
def specify(handle: RunHandle, name: str) -> Specified:
    dive = opened(handle, Dive)
    with step(dive, "specify", name) as outcome:
        return _or_by_rule(dive, outcome, f"specify {name}", lambda d: d.specify(name))


@stage_task("locate")
def locate(handle: RunHandle) -> CodeMap:
    dive = opened(handle, Dive)
    with step(dive, "locate") as outcome:
        code_map = _or_by_rule(dive, outcome, "choose among the search's results", Dive.locate)
        symbols = (found.spans[0].symbol if found.spans else "not in this code" for found in code_map.innovations)
        outcome.detail = "; ".join(symbols)
    return code_map


@stage_task("scan")
def scan(handle: RunHandle) -> Scanned:
    dive = opened(handle, Dive)
    with step(dive, "scan"):
        return dive.scan()


@stage_task("compare", "compare {name}")
def compare(handle: RunHandle, name: str | None) -> Comparison:
    """None is what cuts across the innovations."""
    dive = opened(handle, Dive)
    if dive.context.gateway is None:
        return Comparison()
    with step(dive, "compare", name or "cross-cutting") as outcome:
        return _or_by_rule(dive, outcome, f"compare {name or SETUP}", lambda d: d.compare(name))


@stage_task("review")
def review(handle: RunHandle) -> Refuted:
    dive = opened(handle, Dive)
    with step(dive, "review") as outcome:
        return _or_by_rule(dive, outcome, REVIEW, Dive.refute)


@stage_task("publish")
def publish(handle: RunHandle) -> Finished:
    dive = opened(handle, Dive)
    with step(dive, "publish"):
        finished = publish_dive(dive)
    finish(dive, "partial" if finished.gaps else "completed")
    return finished


def _or_by_rule(dive: Dive, outcome: Outcome, purpose: str, stage: Callable[[Dive], Result]) -> Result:
    return outcome.attempt(purpose, lambda: stage(dive), lambda _: stage(dive.without_models))
