"""`assay runs` and `assay search`: the library of past work."""

import re
import textwrap
from collections import Counter
from contextlib import closing
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from deployments.listing import Json, print_json, print_table

if TYPE_CHECKING:
    from assay.store.history import RunSummary

Limit = Annotated[int, typer.Option("--limit", "-n", min=1, max=100_000, help="Most rows to show.")]
WIDEST_SUBJECT = 48


class Shelf(StrEnum):
    ALL = "all"
    REPORTS = "reports"
    SOURCES = "sources"


def register(app: typer.Typer) -> None:
    app.command()(runs)
    app.command()(search)


def runs(
    matching: Annotated[str, typer.Argument(help="Part of a model's or paper's name, or the start of an id.")] = "",
    limit: Limit = 20,
    as_json: Json = False,
) -> None:
    """List past runs, newest first, with their state, clusters and cost."""
    from assay.store.database import Store
    from assay.store.history import recent_runs
    from deployments.prefect_api import settings_in_force
    from deployments.terminal import say

    with closing(Store(settings_in_force().store_url)) as store:
        found = recent_runs(store, limit, matching)
    if as_json:
        print_json(found)
    elif found:
        header = ["RUN", "STARTED", "KIND", "SUBJECT", "STATE", "CLUSTERS", "CALLS", "COST", "NOTE"]
        print_table(header, [_row(run) for run in found])
    else:
        say(f"No run matches {matching!r}." if matching else "There are no runs yet. Try: assay research ORG/MODEL")


def search(
    query: Annotated[list[str], typer.Argument(help='Words that a passage must hold. Put a phrase in "quotes".')],
    shelf: Annotated[Shelf, typer.Option("--in", help="Where to look.")] = Shelf.ALL,
    limit: Limit = 20,
    as_json: Json = False,
) -> None:
    """Search all stored reports and their sources."""
    from assay.store import search as index
    from assay.store.database import Store
    from deployments.prefect_api import settings_in_force
    from deployments.terminal import printable, say

    within: dict[Shelf, index.Within] = {Shelf.REPORTS: "report", Shelf.SOURCES: "source"}
    with closing(Store(settings_in_force().store_url)) as store:
        hits = index.search(store, " ".join(query), limit, within.get(shelf))
    marks = re.compile(f"[{index.MARK}{index.UNMARK}]")
    if as_json:
        print_json([hit.model_copy(update={"excerpt": marks.sub("", hit.excerpt)}) for hit in hits])
        return
    if not hits:
        say("No stored report or source holds all of those words.")
    for hit in hits:
        parts = enumerate(map(printable, marks.split(hit.excerpt)))
        excerpt = "".join(typer.style(part, fg="yellow", bold=True) if number % 2 else part for number, part in parts)
        title, place = typer.style(printable(hit.title), bold=True), printable(hit.place and f", {hit.place}")
        typer.echo(
            f"{title}{place}\n  {excerpt}\n  {typer.style(printable(f'{hit.kind}: {hit.location}'), dim=True)}\n"
        )


def _row(run: "RunSummary") -> list[str]:
    counts = Counter(run.clusters.values())
    failed = ", ".join(name for name, state in run.clusters.items() if state == "failed")
    mail = {"unsent": "email not sent", "sending": "email being sent", "uncertain": "email may not have gone"}.get(
        run.email or ""
    )
    notes = [run.error, failed and f"failed: {failed}", run.folder and mail]
    return [
        run.id,
        f"{run.started_at.astimezone():%Y-%m-%d %H:%M}",
        run.kind,
        run.subject if " " not in run.subject else textwrap.shorten(run.subject, WIDEST_SUBJECT, placeholder="…"),
        run.state,
        ", ".join(f"{counts[state]} {state}" for state in ("done", "empty", "failed") if counts[state]),
        str(run.calls),
        "unknown" if run.cost_usd is None else f"${run.cost_usd:.2f}",
        "; ".join(note for note in notes if note),
    ]
