"""What the UI shows of a run: its log, its progress, and at its end a summary, scores, gates and cost."""

import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx
from prefect import get_client, get_run_logger
from prefect.client.schemas.actions import ArtifactCreate, ArtifactUpdate
from prefect.runtime import flow_run

from assay.evidence.gates import Finding
from assay.render.markdown.escaping import inline
from assay.store.calls import usage_by_model
from assay.store.database import Store
from assay.store.reports import stored_report
from tasks.progress import Step, listening

MOST_SCORES = 200
_CHAPTER = re.compile(r"^(?=## )", re.MULTILINE)
_PICTURE = re.compile(r"^!\[.*\n\n.*\n|^> \[!\w+\]\n", re.MULTILINE)  # the UI has neither the files nor alerts


@contextmanager
def showing_progress(run_id: str, stages: Sequence[str]) -> Iterator[None]:
    logger, lock = get_run_logger(), threading.Lock()
    bar, reached = _create("progress", "progress", 0.0, f"Run {run_id}"), -1

    def move(percent: float, stage: str) -> None:
        if bar:
            with suppress(httpx.HTTPError), get_client(sync_client=True) as client:
                client.update_artifact(bar, ArtifactUpdate(data=percent, description=f"Run {run_id}: {stage}"))

    def show(step: Step) -> None:
        nonlocal reached
        if step.run_id != run_id:
            return
        if step.state != "running":
            log = logger.warning if step.state in ("failed", "retrying") else logger.info
            log("%s: %s%s", f"{step.stage} {step.name}".strip(), step.state, f" ({step.detail})" * bool(step.detail))
        with lock:
            if step.stage in stages and stages.index(step.stage) > reached:
                reached = stages.index(step.stage)
                move(100 * reached / len(stages), step.stage)

    with listening(show):
        yield
    move(100.0, "done")


def show_results(store: Store, run_id: str, link: str | None) -> None:
    """`link` is the report's address in the library."""
    report = stored_report(store, run_id)
    link = link if report else None
    if link:
        get_run_logger().info("Report: %s", link)
    if report:
        opening = _PICTURE.sub("", "".join(_CHAPTER.split(report.markdown)[:2]))
        _create(
            "summary",
            "markdown",
            _linked(f"{opening}\n\nIts files are in {inline(report.folder)}", link),
            report.subject,
        )
        own = [score for score in report.details.get("scores", []) if score.get("own")][:MOST_SCORES]
        if own:
            columns = ("benchmark", "value", "setting", "evidence")
            show_table(
                "scores", report.subject, columns, [[score[name] for name in columns] for score in own], link=link
            )
    rows = [
        [model, usage.calls, usage.input_tokens, usage.output_tokens, _dollars(usage.cost_usd)]
        for model, usage in usage_by_model(store, run_id).items()
    ]
    show_table(
        "cost", f"Run {run_id}", ("model", "calls", "tokens in", "tokens out", "cost"), rows, "No model calls.", link
    )


def show_page(key: str, page: Path) -> None:
    """One of the library's pages, from the Markdown beside its HTML."""
    _create(key, "markdown", _PICTURE.sub("", page.with_suffix(".md").read_text("utf-8")), str(page))


def show_gates(subject: str, findings: Sequence[Finding], link: str | None) -> None:
    rows = [[f.gate, "waived" if f.waiver else f.level, f.section, f.message] for f in findings]
    show_table("gates", subject, ("gate", "result", "section", "message"), rows, "Every gate passed.", link)


def show_table(
    key: str, about: str, header: Sequence[str], rows: Sequence[Sequence[Any]], empty: str = "", link: str | None = None
) -> None:
    """As Markdown that is escaped here, because the cells hold the words of sources."""
    cells = [[inline("" if cell is None else str(cell), cell=True) for cell in row] for row in rows]
    lines = [f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *cells]]
    _create(key, "markdown", _linked("\n".join(lines) if rows else empty, link), about)


def _linked(markdown: str, link: str | None) -> str:
    return f"[Open the report](<{link}>)\n\n{markdown}" if link else markdown


def _dollars(cost: float | None) -> str:
    return "unknown" if cost is None else f"{cost:.4f} USD"


def _create(key: str, kind: str, data: object, about: str) -> Any:
    """The artifact's id. A run does not fail for want of one."""
    artifact = ArtifactCreate(key=key, type=kind, data=data, description=inline(about), flow_run_id=flow_run.id)
    with suppress(httpx.HTTPError), get_client(sync_client=True) as client:
        return client.create_artifact(artifact).id
    return None
