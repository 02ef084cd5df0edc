"""The weights of one attention layer, and the weights and state of a recurrent one."""

from dataclasses import dataclass

from assay.release.configs.heads import heads_of
from assay.release.configs.layers import RECURRENT, Layer, compression_of, entry
from assay.release.configs.view import ConfigView
from assay.release.sizing.shapes import Shapes, UnknownShapeError
from assay.release.sizing.terms import NOTHING, Term, term


@dataclass(frozen=True)
class Mixing:
    """Counts of values, not of bytes."""

    weights: Term = NOTHING
    per_token: Term = NOTHING
    state: Term = NOTHING


def mixer_weights(shapes: Shapes, layer: Layer) -> Term:
    view = shapes.view
    if layer.mixer == "none":
        return NOTHING
    if layer.mixer in RECURRENT:
        return recurrent(shapes, layer).weights
    if merged := compressed_attention(shapes, layer):
        return merged.weights
    weights = _latent(shapes) if is_latent(view) else _grouped(shapes, layer)
    if has_indexer(view, layer):
        weights += _indexer(shapes) + shapes["hidden_size"] * shapes["index_head_dim"]
    return weights


def recurrent(shapes: Shapes, layer: Layer) -> Mixing:
    if layer.mixer == "convolution":
        width, taps = shapes["hidden_size"], shapes["conv_L_cache"]
        return Mixing(width * (4 * width + taps), state=width * taps)
    kind = shapes.view.get("linear_attention" if layer.mixer == "linear" else "state_space")
    if not isinstance(kind, str) or kind not in RECURRENT_FORMULAS:
        raise UnknownShapeError(f"its {layer.mixer} layers are of an unknown kind")
    return RECURRENT_FORMULAS[kind](shapes)


def is_latent(view: ConfigView) -> bool:
    return bool(view.count("kv_lora_rank")) and view.get("use_mla") is not False


def has_indexer(view: ConfigView, layer: Layer) -> bool:
    if view.count("index_topk_freq") > 1 and not view.listed("indexer_types"):
        raise UnknownShapeError("it does not say which layers have an indexer")
    return bool(view.count("index_topk")) and entry(view, "indexer_types", layer.index) != "shared"


def _grouped(shapes: Shapes, layer: Layer) -> Term:
    """Multi-head, grouped-query and multi-query attention differ only in their number of key-value heads."""
    width, own = shapes["hidden_size"], heads_of(shapes.view, layer)
    if not (own.queries and own.key_values and own.key_width):
        raise UnknownShapeError("it does not give the heads of each layer")
    if layer.shares_cache:
        raise UnknownShapeError("it does not say which projections the layers that share a cache have")
    heads, shared, head, value = map(term, (own.queries, own.key_values, own.key_width, own.value_width))
    cached = 2 * shared * head if value == head else shared * (head + value)
    queries = (1 + shapes.on("attn_output_gate")) * heads * head
    weights = width * (queries + cached) + heads * value * width
    weights += shapes.on("attention_bias") * (queries + cached)
    return weights + shapes.on("use_qk_norm") * 2 * head + shapes.on("attention_sinks") * heads


def _latent(shapes: Shapes) -> Term:
    width, heads, rank = shapes["hidden_size"], shapes["num_attention_heads"], shapes["kv_lora_rank"]
    plain, rotary, value = shapes["qk_nope_head_dim"], shapes["qk_rope_head_dim"], shapes["v_head_dim"]
    query_rank = shapes.maybe("q_lora_rank")
    queries = width * query_rank + query_rank + (query_rank or width) * heads * (plain + rotary)
    keys_and_values = width * (rank + rotary) + rank + rank * heads * (plain + value)
    return queries + keys_and_values + heads * value * width


def _indexer(shapes: Shapes) -> Term:
    """Its queries and head weights. How its keys are made depends on the layer."""
    heads = shapes["index_n_heads"]
    return shapes["q_lora_rank"] * heads * shapes["index_head_dim"] + shapes["hidden_size"] * heads


def compressed_attention(shapes: Shapes, layer: Layer) -> Mixing | None:
    """One vector is both key and value. A window of tokens is kept whole, and the rest merged in blocks.

    None in a model that merges nothing.
    """
    if not (by_layer := compression_of(shapes.view)):
        return None
    width, heads, head = shapes["hidden_size"], shapes["num_attention_heads"], shapes["head_dim"]
    rank, groups, out = shapes["q_lora_rank"], shapes["o_groups"], shapes["o_lora_rank"]
    weights = width * rank + rank * heads * head + width * head + heads * head * out + groups * out * width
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
    return Mixing(weights, per_token=cached)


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


RECURRENT_FORMULAS = {
    "gated-delta": _gated_delta,
    "channel-delta": _channel_delta,
    "lightning": _lightning,
    "mamba": _mamba,
    "mamba2": _mamba2,
}
