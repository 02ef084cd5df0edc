"""`assay deepdive`."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from assay.errors import UsageError

if TYPE_CHECKING:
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
    fresh: Annotated[bool, typer.Option("--fresh", help="Ignore what earlier runs fetched and were told.")] = False,
    budget: Annotated[float | None, typer.Option(metavar="USD", min=0, help="Stop before spending more.")] = None,
) -> None:
    """Find what a paper's code does that the paper does not say. The code is read, never run."""
    from assay.llm.routing import routes_from
    from assay.render.folder import check_writable
    from assay.settings import load_settings
    from assay.sources.code import settled
    from deployments.commands.deepdive_prompt import ask_in_terminal
    from deployments.launch import launch

    if not (paper and paper.strip()) and code is None:
        raise UsageError("Give a paper, --code, or both.")
    if not all(name.strip() for name in focus or []):
        raise UsageError("--focus needs the name of an innovation.")
    settings, code = load_settings(), None if code is None else settled(code)
    check_writable(out)
    with_models = not no_llm and routes_from(settings) is not None
    attended = not yes and sys.stdin.isatty() and sys.stderr.isatty()

    def load_flow(board: "Board") -> Callable[[], str]:
        from flows.deepdive import deepdive as flow
        from tasks.deepdive_form import asking_through

        def run() -> str:
            with asking_through(lambda question: ask_in_terminal(board, question)):
                return flow(paper, code, focus, not attended, str(out), with_models, fresh, budget)

        return run

    typer.echo(launch(settings, load_flow, with_models=with_models))
