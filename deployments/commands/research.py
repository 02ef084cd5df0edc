"""`assay research` and `assay retry`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from assay.release.options import Mode, ResearchOptions

Budget = Annotated[float | None, typer.Option(min=0, metavar="USD", help="Stop, resumably, before spending more.")]
Strict = Annotated[bool, typer.Option("--strict", help="Exit with 3 if the report has gaps or warnings.")]


def register(app: typer.Typer) -> None:
    app.command()(research)
    app.command()(retry)


def research(
    model: Annotated[str, typer.Argument(help="A Hub id, id@revision, a Hub URL, or a local model folder.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The report goes in DIR/<org>/<model>/.")] = Path(),
    mode: Annotated[Mode, typer.Option(case_sensitive=False, help="How much to read.")] = Mode.ULTRADEEP,
    predecessor: Annotated[str, typer.Option(metavar="ID", help="Compare with this release.")] = "",
    paper: Annotated[list[str] | None, typer.Option(metavar="ID|URL|FILE", help="The release's own report.")] = None,
    code: Annotated[str, typer.Option(metavar="REPO", help="A folder or git URL to compare with the paper.")] = "",
    no_llm: Annotated[bool, typer.Option("--no-llm", help="Use no model, and write an evidence report.")] = False,
    fresh: Annotated[bool, typer.Option("--fresh", help="Ignore stored fetches and model replies.")] = False,
    budget: Budget = None,
    email: Annotated[str, typer.Option(metavar="ADDRESS", help="Send the PDF here.")] = "",
    strict: Strict = False,
) -> None:
    """Research a model release on Hugging Face, and write its report."""
    from deployments.research_runs import start_research

    options = ResearchOptions(
        model=_anchored_model(model),
        out=str(out.expanduser().absolute()),
        mode=mode,
        predecessor=predecessor and _anchored_model(predecessor),
        papers=[_anchored(one) for one in paper or []],
        code=_anchored(code),
        no_llm=no_llm,
        fresh=fresh,
        budget=budget,
        email=email,
    )
    raise typer.Exit(start_research(options, strict=strict))


def retry(
    run_id: Annotated[str, typer.Argument(help="As `assay runs` lists it; its first characters are enough.")],
    cluster: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Default: all that failed.")] = None,
    budget: Budget = None,
    email: Annotated[str, typer.Option(metavar="ADDRESS", help="Send the PDF here, even if it was sent.")] = "",
    strict: Strict = False,
) -> None:
    """Redo clusters of an earlier run, and what depends on them."""
    from deployments.research_runs import start_retry

    raise typer.Exit(start_retry(run_id, cluster or [], budget, email, strict=strict))


def _anchored_model(typed: str) -> str:
    """A folder named like the id may be an earlier report, so being there does not make it the model."""
    from assay.sources.model_ids import parse_model_ref

    folder = parse_model_ref(typed).folder
    return str(folder) if folder else typed


def _anchored(typed: str) -> str:
    """A local path is made absolute, since a retry may start in another folder."""
    with suppress(OSError, RuntimeError, ValueError):
        if typed and Path(typed).expanduser().exists():
            return str(Path(typed).expanduser().absolute())
    return typed
