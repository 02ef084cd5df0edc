"""The kind of each layer, from the many ways in which configs spell it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from assay.release.configs.unread import unread_keys
from assay.release.configs.view import MOST_LAYERS, ConfigView
from assay.release.configs.vocabulary import meaning_of

Mixer = Literal[
    "full", "sliding", "chunked", "compressed", "cross", "linear", "state-space", "convolution", "none", "unknown"
]  # fmt: skip
FeedForward = Literal["dense", "experts", "none", "unknown"]
ATTENTION: tuple[Mixer, ...] = ("full", "sliding", "chunked", "compressed", "cross")
RECURRENT: tuple[Mixer, ...] = ("linear", "state-space", "convolution")

MIXERS: dict[str, Mixer] = {
    **dict.fromkeys(("full_attention", "global_attention", "indexed_attention", "attention", "global", "*"), "full"),
    "deepseek_sparse_attention": "full",
    **dict.fromkeys(("sliding_attention", "sliding_window_attention", "local_attention"), "sliding"),
    **dict.fromkeys(("mamba", "mamba2", "M"), "state-space"),
    **dict.fromkeys(("conv", "short_conv"), "convolution"),
    **dict.fromkeys(("mlp", "moe", "-", "E"), "none"),
    "linear_attention": "linear",
    "chunked_attention": "chunked",
}
# Lists of 0 and 1, and the label that each digit stands for.
FLAGS = {
    "attn_type_list": {"0": "linear_attention", "1": "full_attention"},
    "hybrid_layer_pattern": {"0": "full_attention", "1": "sliding_attention"},
}
LONE_BLOCKS: dict[str, FeedForward] = {"mlp": "dense", "-": "dense", "moe": "experts", "E": "experts"}
# The keys that size each kind of recurrent layer.
RECURRENT_KEYS: dict[Mixer, tuple[str, ...]] = {
    "state-space": ("ssm_state_size", "mamba_num_heads"),
    "linear": ("linear_num_value_heads", "linear_conv_kernel_dim", "linear_attn_config"),
    "convolution": ("conv_L_cache",),
}
ANY_RECURRENT_KEYS = ("conv_kernel", "expand", "chunk_size", "time_step_rank", "mamba_head_dim")
KIND_KEYS = ("layer_types", "hybrid_override_pattern", *FLAGS, "linear_attn_config.kda_layers", "attn_layer_indices")
"""The keys that spell out the kind of every layer."""
EXPERT_PLACES = ("mlp_layer_types", "moe_layer_freq", "moe_layers", "first_k_dense_replace", "mlp_only_layers")


@dataclass(frozen=True)
class Layer:
    index: int
    mixer: Mixer
    """How the layer lets tokens exchange information."""
    feed_forward: FeedForward
    shares_cache: bool = False
    """It reads an earlier layer's keys and values, and keeps none."""


def layers_of(view: ConfigView) -> list[Layer]:
    """Empty when the config does not describe one stack of a known depth. What it leaves open is `unknown`."""
    labels = _labels(view)
    depth = view.count("num_hidden_layers") or len(labels)
    if depth > MOST_LAYERS or view.has_two_stacks:
        return []
    labels = (labels + ["?" if labels else ""] * depth)[:depth]
    mixers = [_mixer(view, index, label) for index, label in enumerate(labels)]
    if not _settles_mixers(view, mixers):
        mixers = ["unknown"] * depth
    blocks_known, first_sharing = _settles_blocks(view), depth - view.count("num_kv_shared_layers")
    return [
        Layer(index, mixer, _feed_forward(view, index, label) if blocks_known else "unknown", index >= first_sharing)
        for index, (mixer, label) in enumerate(zip(mixers, labels, strict=True))
    ]


def all_known(layers: Sequence[Layer]) -> bool:
    return bool(layers) and all(layer.mixer != "unknown" for layer in layers)


def _labels(view: ConfigView) -> list[str]:
    if isinstance(pattern := view.get("hybrid_override_pattern"), str):
        return list(pattern)
    if listed := view.listed("layer_types"):
        return [str(label) for label in listed]
    return [labels.get(str(flag), "?") for name, labels in FLAGS.items() for flag in view.listed(name)]


def _settles_mixers(view: ConfigView, mixers: list[Mixer]) -> bool:
    if not view.traits:
        unplaced = (_recurrent_kinds(view) or view.keys_of(*ANY_RECURRENT_KEYS)) and not set(mixers) & set(RECURRENT)
        unsized_window = "sliding" in mixers and not (window_of(view) or view.count("local_attention"))
        if unplaced or unsized_window or not (view.count("vocab_size") and view.keys_of("num_attention_heads")):
            return False
    return any(map(view.get, KIND_KEYS)) or not unread_keys(view, "shapes", "layout")


def _settles_blocks(view: ConfigView) -> bool:
    if any(meaning_of(key.rpartition(".")[2]).group == "experts" for key in unread_keys(view)):
        return False
    return bool(view.traits or view.count("n_routed_experts") <= 1 or view.keys_of(*EXPERT_PLACES))


def _recurrent_kinds(view: ConfigView) -> list[Mixer]:
    return [kind for kind, names in RECURRENT_KEYS.items() if view.keys_of(*names)]


def window_of(view: ConfigView) -> int:
    return 0 if view.switched_off("sliding_window") else view.count("sliding_window")


def limits_attention(view: ConfigView) -> bool:
    """Whether a window or chunk is set that a sequence can outgrow."""
    sizes = window_of(view), view.count("local_attention"), view.count("attention_chunk_size")
    longest = view.count("max_position_embeddings")
    return any(size and (not longest or size < longest) for size in sizes)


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
        return "unknown" if not view.traits else "compressed" if any(ratios[index : index + 1]) else "sliding"
    if label:
        kind = MIXERS.get(label, "unknown")
        # Transformers calls every recurrent layer linear attention.
        return _recurrent_kind(view) if kind == "linear" and _recurrent_kind(view) != "unknown" else kind
    if own_shape(view, index, "attention").get("no_op"):
        return "none"
    if index in view.listed("cross_attention_layers"):
        return "cross"
    return _recurrent_kind(view) if _is_recurrent(view, index) else _attention(view, index)


def _recurrent_kind(view: ConfigView) -> Mixer:
    if view.get("state_space") or view.get("linear_attention"):
        return "state-space" if view.get("state_space") else "linear"
    kinds = _recurrent_kinds(view)
    return kinds[0] if len(kinds) == 1 else "unknown"


def _is_recurrent(view: ConfigView, index: int) -> bool:
    if linear := view.listed("linear_attn_config.kda_layers"):
        return index + 1 in linear
    if interval := view.count("full_attention_interval"):
        return bool((index + 1) % interval)
    if period := view.count("attn_layer_period"):
        return index % period != view.count("attn_layer_offset")
    if attending := view.listed("attn_layer_indices"):
        return index not in attending
    return bool(view.get("every_layer"))


def _attention(view: ConfigView, index: int) -> Mixer:
    """A window's size does not say which layers have it. That takes a pattern, or an architecture that is known."""
    pattern, traits = view.get("sliding_window_pattern"), view.traits or {}
    if not limits_attention(view):
        return "full"
    if isinstance(pattern, str) and set(pattern) == {"L", "G"}:
        return "sliding" if pattern[index % len(pattern)] == "L" else "full"
    if view.count("attention_chunk_size"):
        if "no_rope_layer_interval" not in traits:
            return "unknown"
        rotary, interval = entry(view, "no_rope_layers", index), view.count("no_rope_layer_interval")
        return "chunked" if (not interval or (index + 1) % interval if rotary is None else rotary) else "full"
    period = view.count("sliding_window_pattern")
    # In whole periods, the number of each kind is the same wherever an unlisted architecture puts the global layer.
    if period and (traits or view.count("num_hidden_layers") % period == 0):
        place = index if view.count("local_attention") else index + 1
        return "sliding" if place % period else "full"
    if traits.get("windows_by_default"):
        return "full" if index < view.count("max_window_layers") else "sliding"
    return "unknown"


def _feed_forward(view: ConfigView, index: int, label: str) -> FeedForward:
    if view.get("one_block_layers") or view.get("hybrid_override_pattern") or label in LONE_BLOCKS:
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
