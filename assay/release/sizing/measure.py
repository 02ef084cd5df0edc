"""One model's sizing, on the best basis there is: tensors, else the config, else a plan, else what its makers state."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from assay.release.configs.layers import Layer, all_known
from assay.release.configs.unread import named, unread_keys
from assay.release.configs.view import ConfigView, whole_number
from assay.release.configs.vocabulary import meaning_of
from assay.release.sizing.cache import cache_from_layers, keeps_cache
from assay.release.sizing.checkpoint import count_from_tensors
from assay.release.sizing.formulas import belies_usual_layers, count_as_usual_decoder, count_from_config
from assay.release.sizing.hardware import assumptions, gpus_for, weights_by_precision
from assay.release.sizing.model import Basis, Cache, Count, Planned, Share, Sizing, Statement
from assay.release.sizing.packing import FLOATS, Unpacked, unpack
from assay.release.sizing.shapes import UnknownShapeError
from assay.release.sizing.stack import Stored, settled_layers, stored_layers
from assay.release.sizing.weights import estimated_weights, measured_weights, released_format
from assay.sources.tensors import Tensors

AGREEMENT = 0.02
CONVENTIONS_DIFFER = 0.1
SCORING_TASKS = ("feature-extraction", "sentence-similarity", "text-classification", "text-ranking", "fill-mask")
OTHER_MEDIA = ("image", "video", "audio", "speech", "any")


@dataclass(frozen=True)
class Published:
    """What a repo offers beside its config."""

    tensors: Sequence[Tensors] = ()
    files: Mapping[str, int | None] = field(default_factory=dict)
    gguf: dict[str, Any] | None = None
    """What the Hub read from a GGUF file's header."""
    safetensors: dict[str, Any] | None = None
    """The Hub's tally of elements by dtype, which it gives for gated repos too."""
    statements: Sequence[Statement] = ()
    task: str | None = None


def size_model(
    model_id: str, config: dict[str, Any] | None, published: Published | None = None, plan: Planned | None = None
) -> Sizing:
    """A `plan` fills in only what code could not settle."""
    view, published = ConfigView(config or {}), published or Published()
    notes: list[str] = []
    checkpoint = _unpacked(published.tensors, view, notes)
    stored = stored_layers(checkpoint, view)
    layers = settled_layers(view, stored)
    sizing = Sizing(model_id=model_id, statements=list(published.statements), adapter=view.kind == "adapter")
    if not stored and belies_usual_layers(view, sizing.stated("total")):
        layers = [replace(layer, mixer="unknown", feed_forward="unknown") for layer in layers]
        notes.append("Read as the usual decoder, the config does not give the makers' size, so its layers are unknown.")
    if plan and not all_known(layers):
        layers = plan.layers
    count, basis, uncounted = _count(view, published, checkpoint, layers, notes)
    if not count and plan and plan.is_whole:
        count, basis = plan.count, "plan"
    elif not count and uncounted:
        notes.append(uncounted)
    stated_active = sizing.stated("active")
    count = _with_active(count, stated_active, view, plan) if count else None
    generates = False if published.task in SCORING_TASKS else keeps_cache(view)
    cache: Cache | None = None
    try:
        doubts = [key for key in unread_keys(view) if meaning_of(key.rpartition(".")[2]).group == "experts"]
        if generates and doubts and not (view.traits or stored or count):
            # A new way of routing may span several attention blocks in what the config calls one layer.
            raise UnknownShapeError(f"its architecture is not known, and no formula covers {named(doubts)}")
        cache = cache_from_layers(view, layers, stored) if generates else None
    except UnknownShapeError as reason:
        cache = plan.cache if plan else None
        notes += [] if cache else [f"The KV cache cannot be worked out from the config: {reason}."]
    if not config or view.kind == "gguf":
        notes.append("No config was read, so the KV cache is unknown.")
    total = count.total if count else _stated_total(sizing, view, published.task, notes)
    active = count.active if count else None
    context = view.longest_input or ConfigView(published.gguf or {}).count("max_position_embeddings")
    sizing = sizing.model_copy(
        update={
            "total": total,
            "active": active or (stated_active.value if stated_active else None),
            "active_is_stated": bool(stated_active and not active),
            "basis": basis if count else "stated" if total else None,
            "count": count,
            "layers": layers,
            "config_context": context or None,
            "context_key": next(iter(view.keys_of("max_position_embeddings")), None),
            "cache": cache,
            "plan": plan,
            "keeps_cache": generates,
            "notes": notes,
        }
    )
    return sizing if sizing.adapter else _with_memory(sizing, view, published)


def layers_in(published: Published, view: ConfigView) -> dict[int, Stored]:
    return stored_layers(_unpacked(published.tensors, view, []), view)


def _unpacked(tensors: Sequence[Tensors], view: ConfigView, notes: list[str]) -> list[Unpacked]:
    try:
        return unpack(tensors, view)
    except UnknownShapeError as reason:
        notes.append(f"The tensors cannot be counted: {reason}.")
        return []


def _count(
    view: ConfigView, published: Published, checkpoint: list[Unpacked], layers: list[Layer], notes: list[str]
) -> tuple[Count | None, Basis, str]:
    """The count and its basis, or why there is none."""
    counted = count_from_tensors(checkpoint, view, layers)
    worked_out, reason = _from_config(view, published.statements)
    if counted.total and worked_out and view.traits and abs(counted.total / worked_out.total - 1) > AGREEMENT:
        notes.append(f"The tensors give {counted.total:,} parameters, and the config {worked_out.total:,}.")
        # Shapes are the truth, unless they are packed: then the fault may lie in how we unpack them.
        if any(held.packed for held in checkpoint):
            return worked_out, "config", ""
    if counted.total:
        return counted, "tensors", ""
    if worked_out:
        return worked_out, "config", ""
    return _from_hub(view, published), "tensors", reason


def _from_config(view: ConfigView, statements: Sequence[Statement]) -> tuple[Count | None, str]:
    """The count, or why there is none."""
    if view.kind == "pipeline":
        return None, "The pipeline's parameters were not counted: that takes the tensor headers of its parts."
    if view.kind != "model" or not view.leaves:
        return None, ""
    try:
        return count_from_config(view) if view.traits else count_as_usual_decoder(view, statements), ""
    except UnknownShapeError as reason:
        return None, f"The parameters cannot be worked out from the config: {reason}."


def _from_hub(view: ConfigView, published: Published) -> Count | None:
    """The Hub counts stored elements, which are parameters only if nothing is packed."""
    total = whole_number((published.gguf or {}).get("total"))
    by_dtype = (published.safetensors or {}).get("parameters")
    if not total and isinstance(by_dtype, dict) and view.kind == "model" and by_dtype.keys() <= FLOATS.keys():
        total = sum(map(whole_number, by_dtype.values()))
    return Count(components={"other": Share(count=total)}, active=None) if total else None


def _stated_total(sizing: Sizing, view: ConfigView, task: str | None, notes: list[str]) -> int | None:
    if sizing.adapter or not (stated := sizing.stated("total")):
        return None
    several_parts = view.encoders or view.kind == "pipeline" or any(word in (task or "") for word in OTHER_MEDIA)
    if several_parts and not stated.evidence:
        notes.append(f"The {stated.printed} in its name may count one part alone, so it is not given as the total.")
        return None
    return stated.value


def _with_active(count: Count, stated: Statement | None, view: ConfigView, plan: Planned | None) -> Count:
    """Without an active share where the makers' own figure should stand instead."""
    if not count.active and not stated and plan:
        return count.model_copy(update={"active": plan.count.active, "active_formula": plan.count.active_formula})
    if not count.active or not stated:
        return count
    if count.bears_out(stated):
        # They count embeddings another way, and two figures for one model would only confuse.
        gives_way = bool(stated.evidence) and abs(count.active / stated.value - 1) > CONVENTIONS_DIFFER
    else:
        gives_way = bool(plan) or not view.traits  # an unknown architecture may leave more idle than its experts
    return count.model_copy(update={"active": None, "active_formula": ""}) if gives_way else count


def _with_memory(sizing: Sizing, view: ConfigView, published: Published) -> Sizing:
    total, count = sizing.total, sizing.count
    precision = released_format(sizing.model_id, view, published.files)
    stored_format = count.stored_format if count else None
    weights = measured_weights(published.tensors, published.files, total, stored_format or precision)
    # The size in a name is a class of model, and a card that repeats it has not counted either.
    if not count and any(s.what == "total" and s.value == total and not s.evidence for s in sizing.statements):
        total = None
    if total and not weights:
        weights = estimated_weights(total, count, view, precision)
    context = min(assumptions()["context"], sizing.context or assumptions()["context"]) if sizing.cache else None
    cached = sizing.cache.at(context) if sizing.cache and context else 0
    return sizing.model_copy(
        update={
            "weights": weights,
            "weights_by_precision": weights_by_precision(total) if total else {},
            "gpus": gpus_for(weights.size + cached) if weights else [],
            "gpu_context": context,
        }
    )
