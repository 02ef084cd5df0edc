"""An architecture in a few normalised facts."""

from collections import Counter
from typing import Any

from assay.release.configs.layers import ATTENTION, layers_of, window_of
from assay.release.configs.view import ConfigView

GATED_ACTIVATIONS = {"silu": "SwiGLU", "swish": "SwiGLU", "swiglu": "SwiGLU", "gelu": "GeGLU"}
NORMS = {"rmsnorm": "RMSNorm", "rms_norm": "RMSNorm", "layernorm": "LayerNorm", "layer_norm": "LayerNorm"}
POSITIONS = {"rotary": "RoPE", "rope": "RoPE", "absolute": "learned", "alibi": "ALiBi", "nope": "none"}
DTYPES = {"bfloat16": "BF16", "float16": "FP16", "float32": "FP32"}


def architecture_summary(config: dict[str, Any]) -> dict[str, Any]:
    """Strict JSON. What the config does not settle is null."""
    return summarise(ConfigView(config))


def summarise(view: ConfigView) -> dict[str, Any]:
    layers = layers_of(view)
    mixers = Counter(layer.mixer for layer in layers if layer.mixer != "none")
    attends = any(kind in mixers for kind in ATTENTION)
    attention = _attention(view) if attends else None
    experts = view.count("n_routed_experts") if view.count("n_routed_experts") > 1 else 0
    has_blocks = view.traits or view.count("intermediate_size")
    classes = view.listed("architectures") or [view.get("architectures")]
    shared = view.count("n_shared_experts") or int(view.count("shared_expert_intermediate_size") > 0)
    return {
        "model_type": _text(view.get("model_type")),
        "class": _text(classes[0]),
        "layers": len(layers) or None,
        "layer_kinds": dict(mixers) if view.traits or set(mixers) - {"full"} else None,
        "hidden_size": view.count("hidden_size") or None,
        "intermediate_size": view.count("dense_intermediate_size") or view.count("intermediate_size") or None,
        "vocab_size": view.count("vocab_size") or None,
        "tied_embeddings": bool(view.get("tie_word_embeddings")) if view.traits else _flag(view, "tie_word_embeddings"),
        "attention": attention,
        "attention_heads": view.count("num_attention_heads") or None if attends else None,
        "key_value_heads": view.count("num_key_value_heads") if attention in ("MHA", "GQA", "MQA") else None,
        "sliding_window": window_of(view) or view.count("local_attention") or None if "sliding" in mixers else None,
        "indexer_top_k": view.count("index_topk") or None,
        "experts": experts or None,
        "experts_per_token": view.count("num_experts_per_tok") or None if experts else None,
        "shared_experts": shared if experts else None,
        "dense_layers": sum(layer.feed_forward == "dense" for layer in layers) if layers and has_blocks else None,
        "expert_layers": sum(layer.feed_forward == "experts" for layer in layers) if experts else None,
        "activation": _activation(view),
        "norm": _norm(view),
        "positions": _positions(view),
        "position_scaling": _scaling(view),
        "max_positions": view.count("max_position_embeddings") or None,
        "extra_prediction_modules": view.count("num_nextn_predict_layers") or None,
        "precision": _precision(view),
        "encoders": [name for name in ("vision", "audio") if view.part(f"{name}_config")],
    }


def _text(value: object) -> str | None:
    return value if isinstance(value, str) and value else None


def _flag(view: ConfigView, name: str) -> bool | None:
    return bool(view.get(name)) if view.keys_of(name) else None


def _attention(view: ConfigView) -> str | None:
    if view.count("kv_lora_rank") and view.get("use_mla") is not False:
        return "MLA"
    if view.listed("block_configs"):
        return "varies by layer"
    heads, shared = view.count("num_attention_heads"), view.count("num_key_value_heads")
    if not heads or not shared or not (view.traits or view.keys_of("num_key_value_heads")):
        return None
    return "MHA" if shared == heads else "MQA" if shared == 1 else "GQA"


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
    if view.get("alibi"):
        return "ALiBi"
    if view.get("mla_use_nope"):
        return "none"
    if view.traits and view.traits.get("position_embedding_type") == "rotary":
        return "RoPE"  # some rotary encoders carry over an unused `absolute` from an older config
    name = _text(view.get("position_embedding_type"))
    return POSITIONS.get(name, name) if name else "RoPE" if view.get("rope_theta") else None


def _scaling(view: ConfigView) -> str | None:
    name = _text(view.get("rope_scaling.rope_type"))
    return None if name in ("default", "mrope") else name


def _precision(view: ConfigView) -> str | None:
    quantisation = view.part("quantization_config")
    method = _text(quantisation.get("quant_algo")) or _text(quantisation.get("quant_method"))
    bits = view.count("quantization_config.bits") or (4 if quantisation.get("load_in_4bit") else 0)
    if "mxfp4" in str(quantisation.get("format")):
        name = "MXFP4"
    elif bits and not quantisation.get("quant_algo"):
        floating = quantisation.get("config_groups.group_0.weights.type") == "float"
        name = f"{bits}-bit" if method == "bitsandbytes" else f"{'FP' if floating else 'INT'}{bits}"
    elif method:
        name = "INT8" if quantisation.get("load_in_8bit") else method.upper()
    else:
        dtype = _text(view.get("torch_dtype"))
        name = DTYPES.get(dtype or "", dtype or "")
    experts = _text(view.get("expert_dtype"))
    return f"{name} with {experts.upper()} experts" if name and experts else name or None
