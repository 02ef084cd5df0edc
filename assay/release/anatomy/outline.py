"""An architecture in a dozen lines, which its table, its picture and its evidence all share."""

from collections.abc import Callable
from typing import Any

from assay.documents.model import Document
from assay.release.anatomy.model import Aspect
from assay.release.anatomy.wording import plural
from assay.release.configs.heads import Heads, heads_of
from assay.release.configs.layers import ATTENTION, KIND_KEYS, Layer, compression_of
from assay.release.configs.unread import is_of_kind, named, unread_keys
from assay.release.configs.view import ConfigView
from assay.release.sizing import Sizing

Facts = dict[str, Any]
"""An `architecture_summary`, with the layers themselves under `stack`."""
KINDS = {
    "cross": "cross-attention",
    "state-space": "state-space",
    "sliding": "sliding-window attention",
    "convolution": "convolution",
    "unknown": "of a kind that was not read",
}


def _joined(*parts: object) -> str:
    return ", ".join(str(part) for part in parts if part)


def _layers(facts: Facts, _: ConfigView) -> str:
    kinds, depth, sharing = facts["layer_kinds"], facts["layers"], facts["cache_sharing_layers"]
    if not depth:
        sides = {"encoder": facts["encoder_layers"], "decoder": facts["decoder_layers"]}
        return _joined(*(f"{count} in the {side}" for side, count in sides.items() if count))
    if not kinds:
        return f"{depth}, of kinds that were not read"
    mix = _joined(*(f"{count} {KINDS.get(kind, f'{kind} attention')}" for kind, count in kinds.items()))
    text = str(depth) if kinds == {"full": depth} else f"{depth}, of which {mix}"
    return f"{text}; the last {sharing} reuse earlier layers' caches" if sharing else text


def _heads(facts: Facts, view: ConfigView) -> list[str]:
    """A count that differs between layers is given for each kind of layer, or as a range."""
    stack: list[Layer] = facts["stack"]
    shapes = [(layer.mixer, heads_of(view, layer)) for layer in stack if layer.mixer in (*ATTENTION, "unknown")]

    def counted(noun: str, count_of: Callable[[Heads], int]) -> str:
        pairs = dict.fromkeys((kind, count_of(heads)) for kind, heads in shapes)
        counts = sorted({count for _, count in pairs})
        if not counts or not counts[0]:
            return ""
        if len(counts) == 1:
            return plural(counts[0], noun)
        if len(pairs) == len(dict(list(pairs))) == 2:
            (first, many), (second, others) = pairs
            return f"{plural(many, noun)} in {first} layers and {others} in {second} ones"
        return f"{counts[0]} to {plural(counts[-1], noun)} by layer"

    grouped = facts["attention"] not in ("MHA", "MLA")
    return [counted("head", lambda h: h.queries), counted("key-value head", lambda h: h.key_values) if grouped else ""]


def _attention(facts: Facts, view: ConfigView) -> str:
    heads, window = _heads(facts, view), facts["sliding_window"]
    ratios = sorted({ratio for ratio in compression_of(view) if type(ratio) is int and ratio})
    return _joined(
        facts["attention"],
        *heads,
        facts["attention"] == "MLA" and f"latent width {view.count('kv_lora_rank'):,}",
        window and f"window of {window:,} tokens",
        ratios and f"older tokens merged {' or '.join(f'{ratio} to 1' for ratio in ratios)}",
        any(heads) and view.get("use_qk_norm") and "QK-Norm",
    )


def _indexer(facts: Facts, view: ConfigView) -> str:
    picked, heads = facts["indexer_top_k"], view.count("index_n_heads")
    return _joined(f"picks {picked:,} entries for each query", heads and plural(heads, "head")) if picked else ""


def _recurrent(facts: Facts, _: ConfigView) -> str:
    kinds = facts["layer_kinds"] or {}
    nouns = {"linear": "linear-attention layer", "state-space": "state-space layer", "convolution": "convolution layer"}
    return _joined(*(plural(kinds[kind], noun) for kind, noun in nouns.items() if kind in kinds))


def _dense(facts: Facts, view: ConfigView) -> str:
    dense, inner = facts["dense_layers"], facts["intermediate_size"]
    if not dense or not inner or any(is_of_kind(key, "feed_forward") for key in unread_keys(view, "weights")):
        return ""
    inner //= 2 if view.get("fused_gate_width") else 1
    return _joined(facts["activation"], f"inner width {inner:,}", facts["experts"] and f"in {plural(dense, 'layer')}")


def _experts(facts: Facts, view: ConfigView) -> str:
    if not facts["experts"]:
        return ""
    inner = view.count("moe_intermediate_size") or (view.traits and view.count("intermediate_size"))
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
    "layers": (
        "Layers",
        _layers,
        ("num_hidden_layers", *KIND_KEYS, "num_kv_shared_layers", "encoder_layers", "decoder_layers"),
    ),
    "width": (
        "Hidden size",
        lambda facts, _: f"{facts['hidden_size']:,}" if facts["hidden_size"] else "",
        ("hidden_size",),
    ),
    "attention": (
        "Attention",
        _attention,
        (
            "num_attention_heads",
            "num_key_value_heads",
            "swa_num_key_value_heads",
            "kv_lora_rank",
            "sliding_window",
            "use_qk_norm",
        ),
    ),
    "indexer": ("Sparse-attention indexer", _indexer, ("index_topk", "index_n_heads")),
    "recurrent": (
        "Recurrent layers",
        _recurrent,
        KIND_KEYS,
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
    "unread": ("Config keys that no formula covers", lambda _, view: named(unread_keys(view, "shapes", "layout")), ()),
}


def outline_of(view: ConfigView, facts: Facts, layers: list[Layer]) -> dict[str, Aspect]:
    """Only the aspects that the model has."""
    return {
        name: Aspect(label=label, text=text, keys=tuple(view.keys_of(*keys)[:6] or view.keys_of("model_type")))
        for name, (label, word, keys) in ASPECTS.items()
        if (text := word(facts | {"stack": layers}, view))
    }


def prediction_outside_config(sizing: Sizing, card: Document, alias: str) -> dict[str, Aspect]:
    """Serving does without prediction modules, so a config may leave out some that ship."""
    label = ASPECTS["prediction"][0]
    if sizing.count and sizing.count.extra_prediction:
        return {"prediction": Aspect(label=label, text="in its checkpoint, though not in its config")}
    mentions = [f"{alias}.{passage.id}" for passage in card.passages if label.lower() in passage.text.lower()]
    mentioned = Aspect(
        label=label, text="mentioned in its card, though not in its config", passages=tuple(mentions[:1])
    )
    return {"prediction": mentioned} if mentions else {}
