"""`assay deepdive`."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from assay.errors import UsageError

if TYPE_CHECKING:
    from assay.reports.run import Finished
    from deployments.terminal import Board


def register(app: typer.Typer) -> None:
    app.command()(deepdive)


def deepdive(
    paper: Annotated[str | None, typer.Argument(help="An arXiv id or link, or a local PDF or LaTeX source.")] = None,
    code: Annotated[
        str | None, typer.Option(metavar="DIR|GIT_URL", help="A folder, or a git URL with an optional @REVISION.")
    ] = None,
    focus: Annotated[
        list[str] | None, typer.Option(metavar="INNOVATION", help="An innovation to go deep on. May be repeated.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Take the top-ranked innovations without asking.")] = False,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder that receives the report's folder.")] = Path(),
    no_llm: Annotated[bool, typer.Option("--no-llm", help="Give only the located code and the scan.")] = False,
    fresh: Annotated[bool, typer.Option("--fresh", help="Ignore stored fetches and model replies.")] = False,
    budget: Annotated[float | None, typer.Option(metavar="USD", min=0, help="Stop before spending more.")] = None,
) -> None:
    """Find what a paper's code does that the paper does not say. The code is read, never run."""
    from assay.llm.routing import HOW_TO_CONFIGURE, routes_from
    from assay.render.annotations import HINT
    from assay.render.folder import check_writable
    from assay.sources.code import settled
    from deployments.commands.deepdive_prompt import ask_in_terminal
    from deployments.launch import launch
    from deployments.prefect_api import settings_in_force
    from deployments.results import result_of
    from deployments.terminal import say, spending

    if not (paper or "").strip() and code is None:
        raise UsageError("Give a paper, --code, or both.")
    if not all(name.strip() for name in focus or []):
        raise UsageError("--focus needs the name of an innovation.")
    settings, repo = settings_in_force(), "" if code is None else settled(code)
    check_writable(out)
    with_models = not no_llm and routes_from(settings) is not None
    attended = not yes and sys.stdin.isatty() and sys.stderr.isatty()

    def load_flow(board: "Board") -> Callable[[], "Finished"]:
        from assay.reports.run import Finished
        from flows.deepdive import deepdive as flow
        from tasks.asking import asking_through

        def run() -> Finished:
            with asking_through(lambda question: ask_in_terminal(board, question)):
                state = flow(paper or "", repo, focus, not attended, str(out), no_llm, fresh, budget, return_state=True)
            return result_of(state, Finished)

        return run

    dived = launch(settings, load_flow, with_models=with_models)
    typer.echo(dived.path)
    if dived.placement:
        say(dived.placement, "yellow")
    for gap in dived.gaps:
        say(f"Gap: could not {gap}. Rules stood in.", "yellow")
    if not with_models and not no_llm:
        say(f"No model is configured, so this is the located code and the scan only. {HOW_TO_CONFIGURE}")
    say(HINT.format(page=dived.path.with_suffix(".html").name))
    say(f"Run {dived.run_id} {'partial' if dived.gaps else 'completed'}: {spending(dived.usage)}.", "bold")
