"""One model's sizing, on the best basis there is: tensors, else the config, else what its makers state."""

from collections.abc import Sequence
from typing import Any

from assay.release.configs.summary import summarise
from assay.release.configs.view import ConfigView
from assay.release.configs.vocabulary import traits_of
from assay.release.sizing.checkpoint import count_from_tensors
from assay.release.sizing.formulas import cache_from_config, count_from_config
from assay.release.sizing.hardware import assumptions, gpus_for, released_weights, weights_by_precision
from assay.release.sizing.model import Cache, Count, Share, Sizing, Statement
from assay.release.sizing.shapes import UnknownShapeError
from assay.sources.tensors import Tensors

AGREEMENT = 0.01


def size_model(
    model_id: str,
    config: dict[str, Any] | None,
    *,
    tensors: Sequence[Tensors] = (),
    gguf: dict[str, Any] | None = None,
    statements: Sequence[Statement] = (),
    generates: bool = True,
) -> Sizing:
    """`gguf` is what the Hub read from a GGUF file's header. A model that `generates` nothing keeps no cache."""
    view = ConfigView(config or {})
    sizing = Sizing(model_id=model_id, statements=list(statements), adapter=view.kind == "adapter")
    notes: list[str] = []
    counted = _from_tensors(tensors, view, notes) or _from_gguf(gguf or {})
    if counted and view.traits is None and view.kind == "model":
        _adopt_usual_traits(view, counted)
    worked_out, cache = _from_config(view, notes) if config and view.kind == "model" else (None, None)
    if not config or view.kind == "gguf":
        notes.append("No config is published, so the KV cache is unknown.")
    elif view.kind == "pipeline" and not counted:
        notes.append("A pipeline's index names its parts and gives none of their sizes.")
    if counted and worked_out and abs(counted.total / worked_out.total - 1) > 2 * AGREEMENT:
        notes.append(f"The tensors give {counted.total:,} parameters, and the config {worked_out.total:,}.")
        # Shapes are the truth, unless they are packed: then the fault may lie in how we unpack them.
        counted = counted if counted.stored_format else None
    count = counted or worked_out
    stated_total, stated_active = sizing.stated("total"), sizing.stated("active")
    total = count.total if count else stated_total.value if stated_total and not sizing.adapter else None
    active = count.active if count else None
    context = view.count("max_position_embeddings") or ConfigView(gguf or {}).count("max_position_embeddings")
    sizing = sizing.model_copy(
        update={
            "total": total,
            "active": active or (stated_active.value if stated_active else None),
            "active_is_stated": bool(stated_active and not active),
            "basis": "tensors" if counted else "config" if worked_out else "stated" if total else None,
            "count": count,
            "config_context": context or None,
            "context_key": next(iter(view.keys_of("max_position_embeddings")), None),
            "cache": cache if generates else None,
            "notes": notes,
        }
    )
    return _with_memory(sizing, total, view) if total and not sizing.adapter else sizing


def _from_tensors(tensors: Sequence[Tensors], view: ConfigView, notes: list[str]) -> Count | None:
    try:
        count = count_from_tensors(list(tensors), view)
    except UnknownShapeError as reason:
        notes.append(f"The tensors cannot be counted: {reason}.")
        return None
    return count if count.total else None


def _from_gguf(gguf: dict[str, Any]) -> Count | None:
    total = gguf.get("total")
    return Count(components={"other": Share(count=total)}, active=None) if type(total) is int and total > 0 else None


def _from_config(view: ConfigView, notes: list[str]) -> tuple[Count | None, Cache | None]:
    """The cache can be known when the count is not: it does not depend on an image encoder."""
    count = cache = None
    try:
        cache = cache_from_config(view)
        count = count_from_config(view)
    except UnknownShapeError as reason:
        lost = "The parameters" if cache else "The parameters and KV cache"
        notes.append(f"{lost} cannot be worked out from the config: {reason}.")
    return count, cache


def _adopt_usual_traits(view: ConfigView, counted: Count) -> None:
    """An unlisted architecture is read as the usual decoder, if its tensors bear that out.

    Shapes cannot show which layers a window applies to, so a config with a window has to list them.
    """
    if view.count("sliding_window") and not view.switched_off("sliding_window") and not view.listed("layer_types"):
        return
    view.traits = traits_of("decoder")
    try:
        usual = count_from_config(view)
    except UnknownShapeError:
        usual = None
    pairs = [(usual.total, counted.total), (usual.of("attention"), counted.of("attention"))] if usual else []
    if not pairs or any(abs(ours - theirs) > AGREEMENT * theirs for ours, theirs in pairs):
        view.traits = None


def _with_memory(sizing: Sizing, total: int, view: ConfigView) -> Sizing:
    weights = released_weights(total, sizing.count, view, summarise(view)["precision"])
    context = min(assumptions()["context"], sizing.context or assumptions()["context"]) if sizing.cache else None
    needed = weights.size + (sizing.cache.at(context) if sizing.cache and context else 0)
    return sizing.model_copy(
        update={
            "weights": weights,
            "weights_by_precision": weights_by_precision(total),
            "gpus": gpus_for(needed),
            "gpu_context": context,
        }
    )
