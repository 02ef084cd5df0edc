"""The weights and the cache of one attention, linear-attention or state-space layer."""

from dataclasses import dataclass

from assay.release.configs.layers import Layer, compression_of, entry, own_shape, window_of
from assay.release.sizing.shapes import Shapes, UnknownShapeError
from assay.release.sizing.terms import NOTHING, Term, term


@dataclass(frozen=True)
class Mixing:
    """Counts of values, not of bytes."""

    weights: Term = NOTHING
    per_token: Term = NOTHING
    per_window_token: Term = NOTHING
    window: int = 0
    state: Term = NOTHING


def mixing(shapes: Shapes, layer: Layer) -> Mixing:
    view = shapes.view
    if layer.mixer == "none":
        return Mixing()
    if layer.mixer in ("linear", "state-space"):
        kind = view.get("linear_attention" if layer.mixer == "linear" else "state_space")
        if not isinstance(kind, str) or kind not in RECURRENT:
            raise UnknownShapeError(f"its {layer.mixer} layers are of an unknown kind")
        return RECURRENT[kind](shapes)
    if compression_of(view):
        return _compressed(shapes, layer)
    latent = view.count("kv_lora_rank") and view.get("use_mla") is not False
    weights, cached = _latent(shapes) if latent else _grouped(shapes, layer)
    if view.count("index_topk") and entry(view, "indexer_types", layer.index) != "shared":
        if view.count("index_topk_freq") > 1 and not view.listed("indexer_types"):
            raise UnknownShapeError("it does not say which layers have an indexer")
        weights += _indexer(shapes) + shapes["hidden_size"] * shapes["index_head_dim"]
        cached += shapes["index_head_dim"]
    if layer.mixer in ("full", "cross"):
        return Mixing(weights, per_token=cached if layer.mixer == "full" else NOTHING)
    sliding = window_of(view) or view.count("local_attention")
    if not (window := sliding if layer.mixer == "sliding" else view.count("attention_chunk_size")):
        raise UnknownShapeError("it has windowed layers and no window size")
    return Mixing(weights, per_window_token=cached, window=window)


def _grouped(shapes: Shapes, layer: Layer) -> tuple[Term, Term]:
    """Multi-head, grouped-query and multi-query attention differ only in their number of key-value heads."""
    width, heads, head = shapes["hidden_size"], shapes["num_attention_heads"], shapes["head_dim"]
    if own := own_shape(shapes.view, layer.index, "attention"):
        group = own.get("n_heads_in_group")
        if type(group) is not int or group < 1 or sum(map(bool, own.values())) > 1:
            raise UnknownShapeError("a layer has attention settings that no formula covers")
        shared = term(heads.value // group)
    else:
        shared = heads if shapes.view.get("multi_query_attention") is False else shapes["num_key_value_heads"]
    value = shapes.maybe("v_head_dim") or head
    cached = 2 * shared * head if value == head else shared * (head + value)
    queries = (1 + shapes.on("attn_output_gate")) * heads * head
    weights = width * (queries + cached) + heads * value * width
    weights += shapes.on("attention_bias") * (queries + cached)
    return weights + shapes.on("use_qk_norm") * 2 * head + shapes.on("attention_sinks") * heads, cached


def _latent(shapes: Shapes) -> tuple[Term, Term]:
    width, heads, rank = shapes["hidden_size"], shapes["num_attention_heads"], shapes["kv_lora_rank"]
    plain, rotary, value = shapes["qk_nope_head_dim"], shapes["qk_rope_head_dim"], shapes["v_head_dim"]
    query_rank = shapes.maybe("q_lora_rank")
    queries = width * query_rank + query_rank + (query_rank or width) * heads * (plain + rotary)
    keys_and_values = width * (rank + rotary) + rank + rank * heads * (plain + value)
    return queries + keys_and_values + heads * value * width, rank + rotary


def _indexer(shapes: Shapes) -> Term:
    """Its queries and head weights. How its keys are made depends on the layer."""
    heads = shapes["index_n_heads"]
    return shapes["q_lora_rank"] * heads * shapes["index_head_dim"] + shapes["hidden_size"] * heads


def _compressed(shapes: Shapes, layer: Layer) -> Mixing:
    """One vector is both key and value. A window of tokens is kept whole, and the rest merged in blocks."""
    width, heads, head = shapes["hidden_size"], shapes["num_attention_heads"], shapes["head_dim"]
    rank, groups, out = shapes["q_lora_rank"], shapes["o_groups"], shapes["o_lora_rank"]
    weights = width * rank + rank * heads * head + width * head + heads * head * out + groups * out * width
    by_layer = compression_of(shapes.view)
    ratios = list(filter(None, by_layer))
    if not all(type(ratio) is int and ratio > 0 for ratio in ratios):
        raise UnknownShapeError("its `compress_ratios` are not whole numbers")
    cached = NOTHING
    if layer.mixer == "compressed":
        ratio = by_layer[layer.index]
        # The lightly compressed layers overlap their blocks, and pick among them with an indexer.
        indexed = ratio == min(ratios) and shapes.on("index_topk")
        merged = head + shapes["index_head_dim"] if indexed else head
        weights += (2 if indexed else 1) * merged * (2 * width + ratio) + (_indexer(shapes) if indexed else NOTHING)
        cached = Term(merged.value // ratio, f"{merged.value} / {ratio}")
    return Mixing(weights, per_token=cached, per_window_token=head, window=shapes["sliding_window"].value)


def _gated_delta(shapes: Shapes) -> Mixing:
    width, heads = shapes["hidden_size"], shapes["linear_num_value_heads"]
    keys = shapes["linear_num_key_heads"] * shapes["linear_key_head_dim"]
    values = heads * shapes["linear_value_head_dim"]
    convolved = (2 * keys + values) * shapes["linear_conv_kernel_dim"]
    weights = width * (2 * keys + 3 * values + 2 * heads) + convolved
    return Mixing(weights, state=values * shapes["linear_key_head_dim"] + convolved)


def _channel_delta(shapes: Shapes) -> Mixing:
    """A delta rule whose decay and output gate are low-rank maps onto every channel."""
    width, heads = shapes["hidden_size"], shapes["linear_attn_config.num_heads"]
    head = shapes["linear_attn_config.head_dim"]
    convolved = 3 * heads * head * shapes["linear_conv_kernel_dim"]
    weights = 4 * width * heads * head + 2 * head * (width + heads * head) + width * heads + convolved
    return Mixing(weights, state=heads * head * head + convolved)


def _lightning(shapes: Shapes) -> Mixing:
    inner = shapes["num_attention_heads"] * shapes["head_dim"]
    return Mixing(5 * shapes["hidden_size"] * inner + inner, state=inner * shapes["head_dim"])


def _mamba(shapes: Shapes) -> Mixing:
    width, state = shapes["hidden_size"], shapes["ssm_state_size"]
    inner, rank = shapes["expand"] * width, shapes.maybe("time_step_rank") or term(-(-width.value // 16))
    weights = inner * (3 * width + shapes["conv_kernel"] + 2 * rank + 3 * state + 3)
    return Mixing(weights, state=inner * (state + shapes["conv_kernel"]))


def _mamba2(shapes: Shapes) -> Mixing:
    width, state = shapes["hidden_size"], shapes["ssm_state_size"]
    heads = shapes.maybe("mamba_num_heads") or shapes["num_attention_heads"]
    inner = heads * shapes.maybe("mamba_head_dim") or shapes["expand"] * width
    convolved = inner + 2 * shapes["n_groups"] * state
    weights = width * (2 * inner + convolved + heads) + convolved * (shapes["conv_kernel"] + 1) + inner + 3 * heads
    return Mixing(weights, state=inner * state + convolved * shapes["conv_kernel"])


RECURRENT = {
    "gated-delta": _gated_delta,
    "channel-delta": _channel_delta,
    "lightning": _lightning,
    "mamba": _mamba,
    "mamba2": _mamba2,
}
