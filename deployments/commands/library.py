"""`assay runs`, `reports`, `search` and `ledger`: the library of past work."""

import re
import textwrap
from collections import Counter
from contextlib import closing
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from assay.errors import UsageError
from deployments.listing import Json, print_json, print_table

if TYPE_CHECKING:
    from assay.library.catalogue import Listing
    from assay.library.ledger import Account
    from assay.store.history import RunSummary

Csv = Annotated[bool, typer.Option("--csv", help="Print CSV.")]
Limit = Annotated[int, typer.Option("--limit", "-n", min=1, max=100_000, help="Most rows to show.")]
WIDEST_SUBJECT = 48
REPORT_HEADER = ["WRITTEN", "KIND", "SUBJECT", "TASK", "PARAMETERS", "MEMORY", "LICENCE", "FOLDER"]
LEDGER_HEADER = ["MODEL", "BENCHMARK", "SETTING", "VALUE", "", "REPORTED BY", "AS", "EVIDENCE", "IN THE REPORT ON"]


class Shelf(StrEnum):
    ALL = "all"
    REPORTS = "reports"
    SOURCES = "sources"


def register(app: typer.Typer) -> None:
    app.command()(runs)
    app.command()(reports)
    app.command()(search)
    app.command()(ledger)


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


def reports(
    matching: Annotated[str, typer.Argument(help="Part of a model's name or a paper's title.")] = "",
    organisation: Annotated[str, typer.Option("--org", metavar="NAME", help="As on the Hub.")] = "",
    task: Annotated[str, typer.Option(metavar="TAG", help="The Hub's task, such as text-generation.")] = "",
    licence: Annotated[str, typer.Option("--licence", "--license", metavar="ID", help="Such as mit.")] = "",
    min_size: Annotated[float | None, typer.Option(min=0, max=1e6, metavar="B", help="Billions of parameters.")] = None,
    max_size: Annotated[float | None, typer.Option(min=0, max=1e6, metavar="B", help="Billions of parameters.")] = None,
    fits: Annotated[int | None, typer.Option(min=1, max=10**6, metavar="GB", help="Fits one GPU of this size.")] = None,
    limit: Limit = 20,
    as_json: Json = False,
) -> None:
    """List the current reports, newest first."""
    from pydantic import ValidationError

    from assay.library.catalogue import Filters, list_reports
    from assay.store.database import Store
    from deployments.prefect_api import settings_without_a_flow
    from deployments.terminal import say

    try:
        filters = Filters(
            text=matching,
            organisation=organisation,
            task=task,
            licence=licence,
            min_billions=min_size,
            max_billions=max_size,
            gpu_gb=fits,
        )
    except ValidationError as error:
        raise UsageError(f"Cannot filter by {error.errors()[0]['input']!r}.") from None
    with closing(Store(settings_without_a_flow().store_url)) as store:
        page = list_reports(store, filters, limit=limit)
    if as_json:
        print_json(page.listings)
    elif page.listings:
        print_table(REPORT_HEADER, [report_row(listing) for listing in page.listings])
        if page.total > limit:
            say(f"These are {limit} of {page.total:,}. Use --limit for more.", "dim")
    else:
        say("No report matches." if filters != Filters() else "There are no reports yet. Try: assay research ORG/MODEL")


def ledger(
    model: Annotated[str, typer.Argument(help="A Hub id, or a name as tables print it. Unset: every model.")] = "",
    benchmark: Annotated[str, typer.Option(metavar="NAME", help="Only this benchmark.")] = "",
    disputed: Annotated[bool, typer.Option("--disputed", help="Only scores on which sources differ.")] = False,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Show each score as a model's makers, its rivals and the leaderboards print it."""
    from assay.library.ledger import read_ledger
    from assay.library.spreadsheets import ledger_csv
    from assay.store.database import Store
    from deployments.prefect_api import settings_without_a_flow
    from deployments.terminal import say

    if as_json and as_csv:
        raise UsageError("Give --json or --csv, not both.")
    with closing(Store(settings_without_a_flow().store_url)) as store:
        accounts = read_ledger(store, model, benchmark, only_disputed=disputed)
    if as_json:
        print_json(accounts)
    elif as_csv:
        typer.echo(ledger_csv(accounts), nl=False)
    elif accounts:
        print_table(LEDGER_HEADER, [row for account in accounts for row in ledger_rows(account)])
    else:
        say("No stored report has such a score.")


def search(
    query: Annotated[list[str], typer.Argument(help='Words to look for. Put a phrase in "quotes".')],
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
        say("No stored report or source holds any of those words.")
    elif not hits[0].has_every_word:
        say("No passage holds all of those words. These are the best matches.", "dim")
    for hit in hits:
        parts = enumerate(map(printable, marks.split(hit.excerpt)))
        excerpt = "".join(typer.style(part, fg="yellow", bold=True) if number % 2 else part for number, part in parts)
        title, place = typer.style(printable(hit.title), bold=True), printable(hit.place and f", {hit.place}")
        typer.echo(
            f"{title}{place}\n  {excerpt}\n  {typer.style(printable(f'{hit.kind}: {hit.location}'), dim=True)}\n"
        )


def report_row(listing: "Listing") -> list[str]:
    from assay.release.anatomy.wording import bytes_text, count_text

    return [
        f"{listing.written_at.astimezone():%Y-%m-%d}",
        listing.kind,
        _shortened(listing.subject),
        listing.task or "",
        count_text(listing.parameters) if listing.parameters else "",
        bytes_text(listing.memory_bytes) if listing.memory_bytes else "",
        listing.licence or "",
        str(listing.folder),
    ]


def ledger_rows(account: "Account") -> list[list[str]]:
    mark = "differs" * account.disputed
    return [
        [
            account.model,
            account.benchmark,
            _shortened(", ".join(filter(None, [entry.score.metric, *entry.score.setting]))),
            entry.score.printed_value,
            mark,
            _shortened(entry.reported_by),
            entry.reporter,
            entry.score.evidence,
            entry.release,
        ]
        for entry in account.entries
    ]


def _shortened(text: str) -> str:
    return text if " " not in text else textwrap.shorten(text, WIDEST_SUBJECT, placeholder="…")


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
        _shortened(run.subject),
        run.state,
        ", ".join(f"{counts[state]} {state}" for state in ("done", "empty", "failed") if counts[state]),
        str(run.calls),
        "unknown" if run.cost_usd is None else f"${run.cost_usd:.2f}",
        "; ".join(note for note in notes if note),
    ]
