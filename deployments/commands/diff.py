"""`assay diff`: what changed in a model's config, and what the model takes to run."""

import gc
import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from assay.release.anatomy import Anatomy
    from assay.release.scope import Scope

MODEL = "A Hugging Face model id or link, or a local folder."
PREDECESSOR = "The model to compare it with. Unset: the release before it."


def register(app: typer.Typer) -> None:
    app.command("diff")(diff)


def diff(
    model: Annotated[str, typer.Argument(help=MODEL)],
    predecessor: Annotated[str | None, typer.Argument(help=PREDECESSOR)] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")] = False,
) -> None:
    """Compare a model's config, size and memory with its predecessor's. No language model is used."""
    with _collector_paused():
        from assay.context import open_context
        from deployments.commands.diff_view import anatomy_report, examined
        from deployments.prefect_api import settings_without_a_flow

    context = open_context(settings_without_a_flow(), use_models=False)
    scope, anatomy, reason, warnings = examined(context, model, predecessor)
    for warning in warnings:
        typer.echo(f"assay: {warning}", err=True)
    if as_json:
        typer.echo(json.dumps(_document(scope, anatomy, reason), indent=2, allow_nan=False))
    else:
        from deployments.report_view import print_report

        print_report(anatomy_report(anatomy, reason))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Imports are most of this command's time, and what they create never becomes garbage."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _document(scope: "Scope", anatomy: "Anatomy", reason: str) -> dict[str, Any]:
    from assay.release.sheet import sheet_of

    examined = zip(scope.repos, anatomy.specimens, strict=True)
    sheets = [sheet_of(repo, model, anatomy).model_dump(mode="json") for repo, model in examined]
    found = anatomy.diff
    shown = {"key", "kind", "old", "new", "group", "meaning"}
    return {
        "schema_version": 1,
        "model": sheets[0],
        "predecessor": sheets[1] if anatomy.predecessor else None,
        "predecessor_reason": reason or None,
        "identical": found and found.identical,
        "config_diff": found and found.as_metadata(),
        "changes": found and [change.model_dump(include=shown) for change in found.entries],
        "renamed": found and found.renamed,
        "oddities": [claim.text for claim in anatomy.oddities],
    }
