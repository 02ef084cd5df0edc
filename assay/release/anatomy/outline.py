"""An architecture in a dozen lines, which its table, its picture and its evidence all share."""

from collections.abc import Callable
from typing import Any

from assay.release.anatomy.model import Aspect
from assay.release.anatomy.wording import plural
from assay.release.configs.layers import compression_of
from assay.release.configs.view import ConfigView

Facts = dict[str, Any]
KINDS = {"cross": "cross-attention", "state-space": "state-space", "sliding": "sliding-window attention"}


def _joined(*parts: object) -> str:
    return ", ".join(str(part) for part in parts if part)


def _layers(facts: Facts, _: ConfigView) -> str:
    kinds = facts["layer_kinds"] or {}
    if not facts["layers"] or not kinds or kinds == {"full": facts["layers"]}:
        return _joined(facts["layers"])
    mix = _joined(*(f"{count} {KINDS.get(kind, f'{kind} attention')}" for kind, count in kinds.items()))
    return f"{facts['layers']}, of which {mix}"


def _attention(facts: Facts, view: ConfigView) -> str:
    heads, shared, window = facts["attention_heads"], facts["key_value_heads"], facts["sliding_window"]
    ratios = sorted({ratio for ratio in compression_of(view) if type(ratio) is int and ratio})
    return _joined(
        facts["attention"],
        heads and plural(heads, "head"),
        shared and shared != heads and plural(shared, "key-value head"),
        facts["attention"] == "MLA" and f"latent width {view.count('kv_lora_rank'):,}",
        window and f"window of {window:,} tokens",
        ratios and f"older tokens merged {' or '.join(f'{ratio} to 1' for ratio in ratios)}",
        heads and view.get("use_qk_norm") and "QK-Norm",
    )


def _indexer(facts: Facts, view: ConfigView) -> str:
    picked, heads = facts["indexer_top_k"], view.count("index_n_heads")
    return _joined(f"picks {picked:,} entries for each query", heads and plural(heads, "head")) if picked else ""


def _recurrent(facts: Facts, _: ConfigView) -> str:
    kinds = facts["layer_kinds"] or {}
    named = {"linear": "linear-attention layer", "state-space": "state-space layer"}
    return _joined(*(plural(kinds[kind], noun) for kind, noun in named.items() if kind in kinds))


def _dense(facts: Facts, view: ConfigView) -> str:
    dense, inner = facts["dense_layers"], facts["intermediate_size"]
    if not dense or not inner:
        return ""
    inner //= 2 if view.get("fused_gate_width") else 1
    return _joined(facts["activation"], f"inner width {inner:,}", facts["experts"] and f"in {plural(dense, 'layer')}")


def _experts(facts: Facts, view: ConfigView) -> str:
    if not facts["experts"]:
        return ""
    inner = view.count("moe_intermediate_size") or view.count("intermediate_size")
    return _joined(
        f"{facts['experts']:,} routed",
        facts["experts_per_token"] and f"{facts['experts_per_token']} used for each token",
        facts["shared_experts"] and f"{facts['shared_experts']} shared",
        inner and f"inner width {inner:,}",
        facts["dense_layers"] and f"in {plural(facts['expert_layers'], 'layer')}",
    )


def _positions(facts: Facts, view: ConfigView) -> str:
    method, factor = facts["position_scaling"], view.count("rope_scaling.factor")
    stretched = method and f"{'YaRN' if method == 'yarn' else method} scaling{f' by {factor}' if factor else ''}"
    return _joined(facts["positions"], stretched, facts["max_positions"] and f"up to {facts['max_positions']:,}")


def _vocabulary(facts: Facts, _: ConfigView) -> str:
    return _joined(facts["vocab_size"] and plural(facts["vocab_size"], "token"), facts["tied_embeddings"] and "tied")


# Name: label, how it is worded, and the keys that it rests on.
ASPECTS: dict[str, tuple[str, Callable[[Facts, ConfigView], str], tuple[str, ...]]] = {
    "layers": ("Layers", _layers, ("num_hidden_layers", "layer_types", "attn_type_list", "hybrid_override_pattern")),
    "width": (
        "Hidden size",
        lambda facts, _: f"{facts['hidden_size']:,}" if facts["hidden_size"] else "",
        ("hidden_size",),
    ),
    "attention": (
        "Attention",
        _attention,
        ("num_attention_heads", "num_key_value_heads", "kv_lora_rank", "use_qk_norm"),
    ),
    "indexer": ("Sparse-attention indexer", _indexer, ("index_topk", "index_n_heads")),
    "recurrent": (
        "Recurrent layers",
        _recurrent,
        ("layer_types", "attn_type_list", "hybrid_override_pattern", "linear_attn_config.kda_layers"),
    ),
    "feed-forward": ("Dense feed-forward", _dense, ("intermediate_size", "hidden_act", "first_k_dense_replace")),
    "experts": (
        "Experts",
        _experts,
        ("n_routed_experts", "num_experts_per_tok", "n_shared_experts", "moe_intermediate_size"),
    ),
    "streams": ("Residual streams", lambda _, view: _joined(view.count("hc_mult")), ("hc_mult",)),
    "positions": (
        "Positions",
        _positions,
        ("max_position_embeddings", "rope_scaling.rope_type", "rope_scaling.factor"),
    ),
    "vocabulary": ("Vocabulary", _vocabulary, ("vocab_size", "tie_word_embeddings")),
    "prediction": (
        "Multi-token prediction",
        lambda facts, _: plural(count, "extra module") if (count := facts["extra_prediction_modules"]) else "",
        ("num_nextn_predict_layers",),
    ),
    "encoders": ("Encoders", lambda facts, _: _joined(*facts["encoders"]), ("vision_config", "audio_config")),
    "precision": (
        "Weight format",
        lambda facts, _: _joined(facts["precision"]),
        ("quantization_config.quant_method", "expert_dtype", "torch_dtype"),
    ),
}


def outline_of(view: ConfigView, facts: Facts) -> dict[str, Aspect]:
    """Only the aspects that the model has."""
    return {
        name: Aspect(label=label, text=text, keys=tuple(view.keys_of(*keys)[:4] or view.keys_of("model_type")))
        for name, (label, word, keys) in ASPECTS.items()
        if (text := word(facts, view))
    }
