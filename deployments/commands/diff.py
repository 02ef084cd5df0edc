"""`assay diff`: what changed in a model's config, and what the model takes to run."""

import gc
import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from assay.errors import FetchError, NotFoundError

if TYPE_CHECKING:
    from assay.release.anatomy import Anatomy
    from assay.release.anatomy.model import Specimen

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
        from assay.release.anatomy import examine
        from assay.release.scope import settle_scope
        from deployments.prefect_api import settings_without_a_flow

    context = open_context(settings_without_a_flow(), use_models=False)
    scope = settle_scope(context, model, predecessor, with_papers=False)
    failure = scope.failures.get("predecessor")
    if failure and predecessor:
        raise FetchError(failure)
    anatomy = examine(context, scope)
    if not (scope.release.config_values or anatomy.release.sizing.total):
        raise NotFoundError(f"{scope.release.id} has no readable config, no safetensors and no stated size to compare.")
    for warning in [*filter(None, [failure and f"The predecessor could not be checked. {failure}"]), *anatomy.gaps]:
        typer.echo(f"assay: {warning}", err=True)
    reason = "" if predecessor else scope.lineage.reason
    if as_json:
        typer.echo(json.dumps(_document(anatomy, reason), indent=2, allow_nan=False))
    else:
        from deployments.commands.diff_view import print_anatomy

        print_anatomy(anatomy, reason)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Imports are most of this command's time, and what they create never becomes garbage."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _document(anatomy: "Anatomy", reason: str) -> dict[str, Any]:
    found = anatomy.diff
    shown = {"key", "kind", "old", "new", "group", "meaning"}
    return {
        "schema_version": 1,
        "model": _model(anatomy.release),
        "predecessor": anatomy.predecessor and _model(anatomy.predecessor),
        "predecessor_reason": reason or None,
        "identical": found and found.identical,
        "config_diff": found and found.as_metadata(),
        "changes": found and [change.model_dump(include=shown) for change in found.entries],
        "renamed": found and found.renamed,
        "oddities": [claim.text for claim in anatomy.oddities],
    }


def _model(model: "Specimen") -> dict[str, Any]:
    sizing, weights = model.sizing, model.sizing.weights
    advertised = sizing.stated("context")
    components = sizing.count and {name: share.count for name, share in sizing.count.components.items()}
    return {
        "id": sizing.model_id,
        "architecture": model.architecture or None,
        "parameters": {**sizing.as_metadata(), "components": components},
        "context": {"config": sizing.config_context, "advertised": advertised and advertised.value},
        "weights": weights and {"bytes": weights.size, "precision": weights.precision, "measured": weights.measured},
        "weight_bytes_by_precision": sizing.weights_by_precision or None,
        "kv_cache": sizing.cache_as_metadata(),
        "gpus": [fit.model_dump() for fit in sizing.gpus],
        "notes": sizing.notes,
    }
