"""The kind of each layer, from the many ways in which configs spell it."""

from dataclasses import dataclass
from typing import Any, Literal

from assay.release.configs.view import MOST_LAYERS, ConfigView

Mixer = Literal["full", "sliding", "chunked", "compressed", "cross", "linear", "state-space", "none", "unknown"]
FeedForward = Literal["dense", "experts", "none"]
ATTENTION: tuple[Mixer, ...] = ("full", "sliding", "chunked", "compressed", "cross")

MIXERS: dict[str, Mixer] = {
    **dict.fromkeys(("full_attention", "indexed_attention", "attention", "*", "1"), "full"),
    **dict.fromkeys(("linear_attention", "0"), "linear"),
    **dict.fromkeys(("mamba", "M"), "state-space"),
    **dict.fromkeys(("mlp", "moe", "-", "E"), "none"),
    "sliding_attention": "sliding",
    "chunked_attention": "chunked",
}
LONE_BLOCKS: dict[str, FeedForward] = {"mlp": "dense", "-": "dense", "moe": "experts", "E": "experts"}


@dataclass(frozen=True)
class Layer:
    index: int
    mixer: Mixer
    """How the layer lets tokens exchange information."""
    feed_forward: FeedForward


def layers_of(view: ConfigView) -> list[Layer]:
    """Empty when the config does not say how deep the model is."""
    pattern = view.get("hybrid_override_pattern")
    listed = view.listed("layer_types") or view.listed("attn_type_list")
    labels = list(pattern) if isinstance(pattern, str) else [str(label) for label in listed]
    depth = view.count("num_hidden_layers") or len(labels)
    if depth > MOST_LAYERS:
        return []
    labels = (labels + ["?" if labels else ""] * depth)[:depth]
    return [Layer(i, _mixer(view, i, label), _feed_forward(view, i, label)) for i, label in enumerate(labels)]


def window_of(view: ConfigView) -> int:
    return 0 if view.switched_off("sliding_window") else view.count("sliding_window")


def compression_of(view: ConfigView) -> list[Any]:
    """By layer, how many tokens are merged into one cache entry. Empty if no layer merges any."""
    rates = view.part("compress_rates")
    return view.listed("compress_ratios") or [rates.get(str(kind), 0) for kind in view.listed("layer_types") if rates]


def entry(view: ConfigView, name: str, index: int) -> Any:
    """One layer's value in a per-layer list, or None."""
    values = view.listed(name)
    return values[index] if index < len(values) else None


def own_shape(view: ConfigView, index: int, block: str) -> dict[str, Any]:
    """A block's settings, in configs that give each layer its own."""
    layer = entry(view, "block_configs", index)
    shape = layer.get(block) if isinstance(layer, dict) else None
    return shape if isinstance(shape, dict) else {}


def _mixer(view: ConfigView, index: int, label: str) -> Mixer:
    if ratios := compression_of(view):
        return "compressed" if any(ratios[index : index + 1]) else "sliding"
    if label:
        kind = MIXERS.get(label, "unknown")
        return "state-space" if kind == "linear" and view.get("state_space") else kind
    if own_shape(view, index, "attention").get("no_op"):
        return "none"
    if index in view.listed("cross_attention_layers"):
        return "cross"
    return _recurrent(view, index) or _local(view, index) or "full"


def _recurrent(view: ConfigView, index: int) -> Mixer | None:
    if index + 1 in view.listed("linear_attn_config.kda_layers"):
        return "linear"
    if (interval := view.count("full_attention_interval")) and (index + 1) % interval:
        return "linear"
    if (period := view.count("attn_layer_period")) and index % period != view.count("attn_layer_offset"):
        return "state-space"
    if attending := view.listed("attn_layer_indices"):
        return None if index in attending else "state-space"
    return "state-space" if view.get("every_layer") == "state-space" else None


def _local(view: ConfigView, index: int) -> Mixer | None:
    if view.count("attention_chunk_size"):
        interval = view.count("no_rope_layer_interval")
        rotary = entry(view, "no_rope_layers", index)
        return "chunked" if (not interval or (index + 1) % interval if rotary is None else rotary) else None
    if view.count("local_attention") and (period := view.count("sliding_window_pattern")):
        return "sliding" if index % period else None
    if not window_of(view) or index < view.count("max_window_layers"):
        return None
    pattern = view.get("sliding_window_pattern")
    if isinstance(pattern, str) and pattern:
        return "sliding" if pattern[index % len(pattern)] == "L" else None
    period = view.count("sliding_window_pattern")
    return "sliding" if not period or (index + 1) % period else None


def _feed_forward(view: ConfigView, index: int, label: str) -> FeedForward:
    if view.get("one_block_layers") or label in LONE_BLOCKS:
        return LONE_BLOCKS.get(label, "none")
    if own_shape(view, index, "ffn").get("no_op"):
        return "none"
    return "experts" if view.count("n_routed_experts") > 1 and _has_experts(view, index) else "dense"


def _has_experts(view: ConfigView, index: int) -> bool:
    if view.listed("mlp_layer_types"):
        return bool(entry(view, "mlp_layer_types", index) != "dense")
    if view.listed("moe_layer_freq"):
        return bool(entry(view, "moe_layer_freq", index))
    if listed := view.listed("moe_layers"):
        return index in listed
    if period := view.count("expert_layer_period"):
        return index % period == view.count("expert_layer_offset")
    first, last = view.count("first_k_dense_replace"), view.count("moe_layer_end_index") or MOST_LAYERS
    if not first <= index <= last or index in view.listed("mlp_only_layers"):
        return False
    return not index % (view.count("moe_layer_freq") or 1) and not (index + 1) % (
        view.count("decoder_sparse_step") or 1
    )
