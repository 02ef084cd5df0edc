"""`assay watch add|list|remove|check`."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from assay.release.options import Mode
from deployments.listing import Json, print_json, print_table

if TYPE_CHECKING:
    from assay.watch.check import WatchStatus

Pattern = Annotated[str, typer.Argument(help="An organisation on the Hub, or ORG/NAME with * and ?.")]
MOST_REPOS = 20


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="Research new releases as they appear on the Hub.", no_args_is_help=True)
    group.command()(add)
    group.command("list")(list_watches)
    group.command()(remove)
    group.command()(check)
    app.add_typer(group, name="watch")


def add(
    pattern: Pattern,
    task: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only this Hub task. Repeatable.")] = None,
    min_size: Annotated[str | None, typer.Option(metavar="SIZE", help="Fewest parameters, such as 7B.")] = None,
    max_size: Annotated[str | None, typer.Option(metavar="SIZE", help="Most parameters.")] = None,
    min_likes: Annotated[int | None, typer.Option(min=0, help="Wait until a repo has this many likes.")] = None,
    mode: Annotated[
        Mode | None, typer.Option(case_sensitive=False, help="How much to read. New watches use ultradeep.")
    ] = None,
    email: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Send each report here.")] = None,
    out: Annotated[str | None, typer.Option(metavar="DIR", help="New watches use the reports folder.")] = None,
) -> None:
    """Watch an organisation or a name pattern. Adding it again changes only the options given; '' clears one."""
    from assay.errors import UsageError
    from assay.mail.smtp import account_from
    from assay.render.folder import check_writable
    from assay.sources.http import Fetcher
    from assay.store.database import Store
    from assay.watch.editing import parse_changes, set_watch
    from deployments.prefect_api import settings_in_force
    from deployments.terminal import printable, say

    if out:
        check_writable(folder := Path(out).expanduser().absolute())
        out = str(folder)
    sizes = {"min_size": min_size, "max_size": max_size}
    tasks = " ".join(task) if task else None
    changes = parse_changes(tasks=tasks, **sizes, min_likes=min_likes, mode=mode, email=email, out=out)
    settings = settings_in_force()
    with closing(Store(settings.store_url)) as store:
        rule, found = set_watch(Fetcher(settings, store), pattern, changes)
    if found is None:
        typer.echo(printable(f"Changed the watch on {rule.pattern} ({rule.terms()})."))
    else:
        there = f"It has {found} repo{'s' * (found != 1)} now; only later ones are researched."
        typer.echo(printable(f"Watching {rule.pattern} ({rule.terms()}). {there}"))
    try:
        if rule.email:
            account_from(settings)
    except UsageError as error:
        say(f"Its reports will not be mailed until mail is set up where they run. {error}", "yellow")


def remove(pattern: Pattern) -> None:
    """Stop watching. Reports and runs stay."""
    from assay.store.database import Store
    from assay.watch.editing import remove_watch
    from deployments.prefect_api import settings_in_force

    with closing(Store(settings_in_force().store_url)) as store:
        remove_watch(store, pattern)
    typer.echo(f"No longer watching {pattern}.")


def list_watches(as_json: Json = False) -> None:
    """Show each watch, and what became of the repos that it found."""
    from deployments.prefect_api import settings_in_force
    from deployments.watch_checks import statuses

    _show(statuses(settings_in_force()), as_json)


def check(as_json: Json = False) -> None:
    """Check now. New releases are handed to `assay serve` if it runs, and else researched here."""
    from deployments.prefect_api import settings_in_force
    from deployments.watch_checks import run_check, statuses

    settings = settings_in_force()
    if statuses(settings):
        run_check(settings)
    _show(watches := statuses(settings), as_json)
    raise typer.Exit(1 if any(watch.error for watch in watches) else 0)


def _show(watches: list["WatchStatus"], as_json: bool) -> None:
    from deployments.terminal import printable, say

    if as_json:
        print_json(watches)
        return
    if not watches:
        say("Nothing is watched. Add an organisation with: assay watch add ORG")
    for watch in watches:
        checked = f"checked {watch.checked_at.astimezone():%Y-%m-%d %H:%M}" if watch.checked_at else "not checked yet"
        baseline = "" if watch.baseline is None else f"{watch.baseline} repos when added"
        facts = [watch.terms(), baseline, checked]
        typer.echo(printable(f"{watch.pattern}  ({'; '.join(filter(None, facts))})"))
        if watch.error:
            say(f"  The check failed. {watch.error}", "red")
        elif watch.baseline == 0 and not watch.repos:
            say("  The Hub lists nothing under it yet.", "yellow")
        rows = [["", repo.model_id, repo.state, repo.run_id or "", repo.detail] for repo in watch.repos]
        print_table([], rows[:MOST_REPOS])
        if len(rows) > MOST_REPOS:
            typer.echo(f"  and {len(rows) - MOST_REPOS} older ones, which --json lists")
