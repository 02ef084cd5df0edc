"""An architecture in a few normalised facts."""

from collections import Counter
from typing import Any

from assay.release.configs.heads import heads_of
from assay.release.configs.layers import ATTENTION, Layer, layers_of, window_of
from assay.release.configs.precision import precision_of
from assay.release.configs.view import ConfigView
from assay.release.configs.vocabulary import meanings

GATED_ACTIVATIONS = {"silu": "SwiGLU", "swish": "SwiGLU", "swiglu": "SwiGLU", "gelu": "GeGLU"}
NORMS = {"rmsnorm": "RMSNorm", "rms_norm": "RMSNorm", "layernorm": "LayerNorm", "layer_norm": "LayerNorm"}
POSITIONS = {"rotary": "RoPE", "rope": "RoPE", "absolute": "learned", "alibi": "ALiBi", "nope": "none"}


def architecture_summary(config: dict[str, Any]) -> dict[str, Any]:
    """Strict JSON. What the config does not settle is null."""
    return summarise(ConfigView(config))


def summarise(view: ConfigView, layers: list[Layer] | None = None) -> dict[str, Any]:
    """`layers`: as tensors or a layer plan settled them, where the config alone does not."""
    layers = layers or layers_of(view)
    mixers = Counter(layer.mixer for layer in layers if layer.mixer != "none")
    blocks = Counter(layer.feed_forward for layer in layers)
    attending = [layer for layer in layers if layer.mixer in (*ATTENTION, "unknown")]
    heads = {(shape.queries, shape.key_values) for shape in (heads_of(view, layer) for layer in attending)}
    queries, key_values = (_only({pair[side] for pair in heads}) for side in (0, 1))
    attention = _attention(view, heads) if attending else None
    experts = view.count("n_routed_experts") if view.count("n_routed_experts") > 1 else 0
    blocks_known = layers and "unknown" not in blocks and (view.traits or view.count("intermediate_size"))
    classes = view.listed("architectures") or [view.get("architectures")]
    shared = view.count("n_shared_experts") or int(view.count("shared_expert_intermediate_size") > 0)
    shared_known = experts and (shared or view.traits or view.keys_of("n_shared_experts"))
    return {
        "model_type": _text(view.get("model_type")),
        "type": _text(view.get("model_type")),
        "class": _text(classes[0]),
        "layers": len(layers) or None,
        "num_hidden_layers": len(layers) or None,
        "layer_kinds": dict(mixers) if set(mixers) - {"unknown"} else None,
        "cache_sharing_layers": sum(layer.shares_cache for layer in layers) or None,
        "encoder_layers": _encoder_depth(view) or None,
        "decoder_layers": view.count("decoder_layers") or None,
        "hidden_size": view.count("hidden_size") or None,
        "intermediate_size": view.count("dense_intermediate_size") or view.count("intermediate_size") or None,
        "vocab_size": view.count("vocab_size") or None,
        "tied_embeddings": bool(view.get("tie_word_embeddings")) if view.traits else _flag(view, "tie_word_embeddings"),
        "attention": attention,
        "attention_heads": queries,
        "key_value_heads": key_values if attention != "MLA" else None,
        "sliding_window": window_of(view) or view.count("local_attention") or None if "sliding" in mixers else None,
        "indexer_top_k": view.count("index_topk") or None,
        "experts": experts or None,
        "experts_per_token": view.count("num_experts_per_tok") or None if experts else None,
        "shared_experts": shared if shared_known else None,
        "dense_layers": blocks["dense"] if blocks_known else None,
        "expert_layers": blocks["experts"] if experts and layers and "unknown" not in blocks else None,
        "activation": _activation(view),
        "norm": _norm(view),
        "positions": _positions(view),
        "position_scaling": _scaling(view),
        "max_positions": view.longest_input or None,
        "extra_prediction_modules": view.count("num_nextn_predict_layers") or None,
        "precision": precision_of(view),
        "encoders": view.encoders,
    }


def _text(value: object) -> str | None:
    return value if isinstance(value, str) and value else None


def _flag(view: ConfigView, name: str) -> bool | None:
    return bool(view.get(name)) if view.keys_of(name) else None


def _only(values: set[int]) -> int | None:
    return next(iter(values)) or None if len(values) == 1 else None


def _encoder_depth(view: ConfigView) -> int:
    return view.count("encoder_layers") or view.count("num_hidden_layers") if view.has_two_stacks else 0


def _attention(view: ConfigView, heads: set[tuple[int, int]]) -> str | None:
    if view.count("kv_lora_rank") and view.get("use_mla") is not False:
        return "MLA"
    if not all(queries and shared for queries, shared in heads):
        return None
    kinds = {"MHA" if shared == queries else "MQA" if shared == 1 else "GQA" for queries, shared in heads}
    return kinds.pop() if len(kinds) == 1 else "varies by layer"


def _activation(view: ConfigView) -> str | None:
    name = _text(view.get("hidden_act"))
    if name and (view.get("gated_mlp") or name.startswith("swiglu")):
        return next((gated for plain, gated in GATED_ACTIVATIONS.items() if name.startswith(plain)), name)
    return name


def _norm(view: ConfigView) -> str | None:
    if view.get("rmsnorm") is False:
        return "LayerNorm"
    name = _text(view.get("norm_type"))
    by_key = "RMSNorm" if any(key.endswith("rms_norm_eps") for key in view.keys_of("rms_norm_eps")) else None
    return NORMS.get(name.lower(), name) if name else by_key


def _positions(view: ConfigView) -> str | None:
    kind, by_layer = _position_kind(view), view.get("no_rope_layers")
    if kind != "RoPE":
        return kind
    if not all(by_layer) if by_layer and isinstance(by_layer, list) else view.count("no_rope_layer_interval"):
        return "RoPE in some layers"
    unread = [name for name, item in view.written.items() if item.value and "." not in name and name not in meanings()]
    doubtful = any({"rope", "nope", "rotary"} & set(name.split("_")) for name in unread)
    return "RoPE in some or all layers" if doubtful else kind


def _position_kind(view: ConfigView) -> str | None:
    if view.get("alibi"):
        return "ALiBi"
    if view.get("mla_use_nope"):
        return "none"
    if view.traits and view.traits.get("position_embedding_type") == "rotary":
        return "RoPE"  # some rotary encoders carry over an unused `absolute` from an older config
    name = _text(view.get("position_embedding_type"))
    rotary = any(key.endswith("rope_theta") for key in view.keys_of("rope_theta", "rope_scaling"))
    return POSITIONS.get(name, name) if name else "RoPE" if rotary else None


def _scaling(view: ConfigView) -> str | None:
    name = _text(view.get("rope_scaling.rope_type"))
    return None if name in ("default", "mrope") else name
