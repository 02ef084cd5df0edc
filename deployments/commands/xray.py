"""`assay xray`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from assay.errors import UsageError

if TYPE_CHECKING:
    from assay.xray.publishing import Explained
    from deployments.terminal import Board

STDIN = "-"


def register(app: typer.Typer) -> None:
    app.command()(xray)


def xray(
    subject: Annotated[
        str,
        typer.Argument(
            metavar="PAPER|TOPIC", help="An arXiv id or link, a local file, a topic in quotes, or - for stdin."
        ),
    ] = "",
    form: Annotated[
        Literal["md", "html"] | None, typer.Option("--format", help="Unset: ask once, and remember.")
    ] = None,
    code: Annotated[
        str | None, typer.Option(metavar="DIR|GIT_URL", help="The paper's code. Its findings outrank the paper.")
    ] = None,
    language: Annotated[str, typer.Option(metavar="L", help="The language to write in, such as en or zh.")] = "en",
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Ask nothing, and take what is proposed.")] = False,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder that receives the explainer's folder.")] = Path(),
    no_llm: Annotated[bool, typer.Option("--no-llm", help="Give only the reading sheet.")] = False,
    fresh: Annotated[bool, typer.Option("--fresh", help="Ignore what earlier runs fetched and were told.")] = False,
    budget: Annotated[float | None, typer.Option(metavar="USD", min=0, help="Stop before spending more.")] = None,
) -> None:
    """Explain a paper or a topic the way it was worked out."""
    from assay.llm.routing import HOW_TO_CONFIGURE, routes_from
    from assay.render.folder import check_writable
    from assay.sources.code import settled
    from assay.xray.reader.profile import Reader
    from assay.xray.subject import checked_request
    from deployments.commands.deepdive_prompt import ask_in_terminal
    from deployments.commands.reader import ask_background, settle_format
    from deployments.launch import launch
    from deployments.prefect_api import settings_in_force
    from deployments.results import result_of
    from deployments.terminal import say

    settings, repo = settings_in_force(), "" if code is None else settled(code)
    check_writable(out)
    with_models = not no_llm and routes_from(settings) is not None
    attended = not yes and sys.stdin.isatty() and sys.stderr.isatty()

    def load_flow(board: "Board") -> Callable[[], "Explained"]:
        from assay.xray.publishing import Explained
        from flows.xray import xray as flow
        from tasks.asking import asking_through

        def run() -> Explained:
            with asking_through(lambda question: ask_in_terminal(board, question)):
                options = (repo, language, not attended, str(out), no_llm, fresh, budget)
                return result_of(flow(typed, chosen, *options, return_state=True), Explained)

        return run

    with _pasted_or(subject.strip()) as typed:
        checked_request(typed, repo, language)
        reader = Reader(settings.home)
        chosen = form or settle_format(reader, attended=attended)
        if not reader.profile().asked and attended and with_models:
            ask_background(reader)
        explained = launch(settings, load_flow, with_models=with_models)
    _sum_up(explained)
    if not with_models and not no_llm:
        say(f"No model is configured, so this is a reading sheet. {HOW_TO_CONFIGURE}")


@contextmanager
def _pasted_or(subject: str) -> Iterator[str]:
    """Pasted text goes by way of a file, since a flow's parameters must be small."""
    from assay.xray.subject import keep_pasted

    if subject not in ("", STDIN):
        yield subject
    elif not subject and sys.stdin.isatty():
        raise UsageError("Give a paper or a topic, or - to paste a paper's text.")
    else:
        with TemporaryDirectory() as folder:
            yield str(keep_pasted(sys.stdin.buffer.read(), Path(folder)))


def _sum_up(explained: "Explained") -> None:
    from assay.render.annotations import HINT
    from deployments.terminal import say, spending

    typer.echo(explained.path)
    if explained.placement:
        say(explained.placement, "yellow")
    for gap in explained.gaps:
        say(f"Gap: the model failed at “{gap}”. Run the same command again to redo just that.", "yellow")
    if explained.path.suffix == ".html":
        say(f"{HINT.format(page=explained.path.name)} Later runs adapt to your marks.")
    checked = f"{explained.published:,} sentences published, {explained.removed:,} removed; "
    state = "partial" if explained.gaps else "completed"
    say(f"Run {explained.run_id} {state}: {checked * (not explained.is_sheet)}{spending(explained.usage)}.", "bold")
