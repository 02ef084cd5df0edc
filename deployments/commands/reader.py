"""`assay reader`: what X-Ray knows of its reader. Also the questions that `assay xray` asks on first use."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, get_args

import typer

if TYPE_CHECKING:
    from assay.xray.reader.profile import Format, Reader

commands = typer.Typer(help="Show, change or reset what X-Ray knows of you.", no_args_is_help=True)


def register(app: typer.Typer) -> None:
    app.add_typer(commands, name="reader")


@commands.command()
def show(as_json: Annotated[bool, typer.Option("--json", help="Print the profile and every mark.")] = False) -> None:
    """Show your profile, and what your saved marks will change."""
    from assay.xray.reader.adaptation import adaptation_for, next_route
    from deployments.terminal import printable

    reader = _reader()
    profile, marks = reader.profile(), reader.learn().marks()
    if as_json:
        shown = {"profile": profile.model_dump(mode="json"), "marks": [mark.model_dump(mode="json") for mark in marks]}
        typer.echo(json.dumps(shown, indent=2, ensure_ascii=False))
        return
    adaptation = adaptation_for(profile, marks)
    lost = [concept for concept in adaptation.concepts if adaptation.losses(concept)]
    rows = {
        "Format": profile.format,
        "Maths": profile.maths,
        "Practice": profile.practice,
        "Marks": len(marks),
        "Explained anew": "; ".join(f"{concept} (by {next_route(adaptation.losses(concept))})" for concept in lost),
        "Only a reminder": "; ".join(adaptation.known),
        "Trimmed passages": ", ".join(adaptation.trimmed),
        "Kept in": reader.folder,
    }
    for name, value in rows.items():
        typer.echo(printable(f"{name + ':':18}{value or '-'}"))


@commands.command("set")
def set_(
    form: Annotated[Literal["md", "html"] | None, typer.Option("--format", help="The usual format.")] = None,
    maths: Annotated[Literal["school", "university", "research"] | None, typer.Option(help="Your maths.")] = None,
    practice: Annotated[Literal["none", "user", "builder"] | None, typer.Option(help="Your practice.")] = None,
) -> None:
    """Change an answer."""
    answers = {"format": form, "maths": maths, "practice": practice, "asked": bool(maths or practice)}
    _reader().update(**{name: answer for name, answer in answers.items() if answer})
    show()


@commands.command()
def learn(page: Annotated[Path, typer.Argument(help="An X-Ray page that you saved somewhere else.")]) -> None:
    """Learn from the marks in a page, now and in later runs."""
    from assay.errors import UnreadableError
    from assay.render.annotations import read_annotations
    from assay.sources.local import read_file

    content = read_file(page.expanduser())
    try:
        read_annotations(content)
    except UnreadableError as error:
        raise UnreadableError(f"Cannot learn from {page}. {error}") from None
    _reader().learn(page.expanduser())
    show()


@commands.command()
def reset() -> None:
    """Forget your profile and marks. The annotations in your pages stay."""
    _reader().reset()
    typer.echo("The profile and the log of marks are empty. Your pages keep their annotations.", err=True)


def settle_format(reader: "Reader", *, attended: bool) -> "Format":
    """The remembered one, else the user's answer. With nobody to ask it is HTML, and nothing is remembered."""
    if not reader.profile().format and attended:
        reader.update(format=_ask("Format: html is one interactive page, md is Markdown", ("html", "md"), "html"))
    return reader.profile().format or "html"


def ask_background(reader: "Reader") -> None:
    from assay.xray.reader.profile import Maths, Practice

    typer.echo("Two questions, so that explanations fit you. Enter skips one.", err=True)
    maths = _ask("How far does your maths go", get_args(Maths))
    practice = _ask("Training models: none yet, as a user of libraries, or as a builder of systems", get_args(Practice))
    reader.update(maths=maths, practice=practice, asked=True)


def _ask(question: str, choices: tuple[str, ...], default: str | None = None) -> str | None:
    from rich.console import Console
    from rich.prompt import Prompt

    try:
        console = Console(stderr=True)
        return Prompt.ask(question, choices=list(choices), default=default, case_sensitive=False, console=console)
    except EOFError:
        return default


def _reader() -> "Reader":
    from assay.settings import load_settings
    from assay.xray.reader.profile import Reader

    return Reader(load_settings().home)
