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
Parts = dict[str, object]
"""An aspect's clauses by what each tells. One that is empty is left out."""
MOST_KEYS = 6
KINDS = {
    "cross": "cross-attention",
    "state-space": "state-space",
    "sliding": "sliding-window attention",
    "convolution": "convolution",
    "unknown": "of a kind that was not read",
}


def _layers(facts: Facts, _: ConfigView) -> Parts:
    kinds, depth, sharing = facts["layer_kinds"], facts["layers"], facts["cache_sharing_layers"]
    if not depth:
        sides = {"encoder": facts["encoder_layers"], "decoder": facts["decoder_layers"]}
        return {side: count and f"{count} in the {side}" for side, count in sides.items()}
    if not kinds:
        return {"depth": depth, "unread": "of kinds that were not read"}
    mix = ", ".join(f"{count} {KINDS.get(kind, f'{kind} attention')}" for kind, count in sorted(kinds.items()))
    return {
        "depth": depth,
        "kinds": kinds != {"full": depth} and f"of which {mix}",
        "sharing": sharing and f"with {sharing} reusing earlier layers' caches",
    }


def _heads(facts: Facts, view: ConfigView) -> Parts:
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
    return {
        "heads": counted("head", lambda heads: heads.queries),
        "key-value heads": grouped and counted("key-value head", lambda heads: heads.key_values),
    }


def _attention(facts: Facts, view: ConfigView) -> Parts:
    heads, window = _heads(facts, view), facts["sliding_window"]
    ratios = sorted({ratio for ratio in compression_of(view) if type(ratio) is int and ratio})
    return {
        "kind": facts["attention"],
        **heads,
        "latent": facts["attention"] == "MLA" and f"latent width {view.count('kv_lora_rank'):,}",
        "window": window and f"window of {window:,} tokens",
        "merging": ratios and f"older tokens merged {' or '.join(f'{ratio} to 1' for ratio in ratios)}",
        "norm": heads["heads"] and view.get("use_qk_norm") and "QK-Norm",
    }


def _indexer(facts: Facts, view: ConfigView) -> Parts:
    if not (picked := facts["indexer_top_k"]):
        return {}
    heads = view.count("index_n_heads")
    return {"picks": f"picks {picked:,} entries for each query", "heads": heads and plural(heads, "head")}


def _recurrent(facts: Facts, _: ConfigView) -> Parts:
    kinds = facts["layer_kinds"] or {}
    nouns = {"linear": "linear-attention layer", "state-space": "state-space layer", "convolution": "convolution layer"}
    return {kind: plural(kinds[kind], noun) for kind, noun in nouns.items() if kind in kinds}


def _dense(facts: Facts, view: ConfigView) -> Parts:
    dense, inner = facts["dense_layers"], facts["intermediate_size"]
    if not dense or not inner or any(is_of_kind(key, "feed_forward") for key in unread_keys(view, "weights")):
        return {}
    inner //= 2 if view.get("fused_gate_width") else 1
    return {
        # Without the architecture's code it is not known whether `silu` is gated, so the two are not compared.
        "block" if view.traits else "activation": facts["activation"],
        "width": f"inner width {inner:,}",
        "layers": facts["experts"] and f"in {plural(dense, 'layer')}",
    }


def _experts(facts: Facts, view: ConfigView) -> Parts:
    if not facts["experts"]:
        return {}
    inner = view.count("moe_intermediate_size") or (view.traits and view.count("intermediate_size"))
    return {
        "routed": f"{facts['experts']:,} routed",
        "used": facts["experts_per_token"] and f"{facts['experts_per_token']} used for each token",
        "shared": facts["shared_experts"] and f"{facts['shared_experts']} shared",
        "width": inner and f"inner width {inner:,}",
        "layers": facts["dense_layers"] and f"in {plural(facts['expert_layers'], 'layer')}",
    }


def _positions(facts: Facts, view: ConfigView) -> Parts:
    method, factor = facts["position_scaling"], view.count("rope_scaling.factor")
    return {
        "kind": facts["positions"],
        "scaling": method and f"{'YaRN' if method == 'yarn' else method} scaling{f' by {factor}' if factor else ''}",
        "limit": facts["max_positions"] and f"up to {facts['max_positions']:,}",
    }


def _vocabulary(facts: Facts, view: ConfigView) -> Parts:
    tokens, tied = facts["vocab_size"], facts["tied_embeddings"] and view.predicts_tokens
    return {"size": tokens and plural(tokens, "token"), "tied": tokens and tied and "tied"}


def _one(word: Callable[[Facts, ConfigView], object]) -> Callable[[Facts, ConfigView], Parts]:
    return lambda facts, view: {"value": word(facts, view)}


# Name: label, how it is worded, and the keys that it rests on.
ASPECTS: dict[str, tuple[str, Callable[[Facts, ConfigView], Parts], tuple[str, ...]]] = {
    "layers": (
        "Layers",
        _layers,
        ("num_hidden_layers", *KIND_KEYS, "num_kv_shared_layers", "encoder_layers", "decoder_layers"),
    ),
    "width": (
        "Hidden size",
        _one(lambda facts, _: facts["hidden_size"] and f"{facts['hidden_size']:,}"),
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
        "Fixed-state layers",
        _recurrent,
        KIND_KEYS,
    ),
    "feed-forward": ("Dense feed-forward", _dense, ("intermediate_size", "hidden_act", "first_k_dense_replace")),
    "experts": (
        "Experts",
        _experts,
        ("n_routed_experts", "num_experts_per_tok", "n_shared_experts", "moe_intermediate_size"),
    ),
    "streams": ("Residual streams", _one(lambda _, view: view.count("hc_mult")), ("hc_mult",)),
    "positions": (
        "Positions",
        _positions,
        ("max_position_embeddings", "rope_scaling.rope_type", "rope_scaling.factor"),
    ),
    "vocabulary": ("Vocabulary", _vocabulary, ("vocab_size", "tie_word_embeddings")),
    "prediction": (
        "Multi-token prediction",
        _one(lambda facts, _: (count := facts["extra_prediction_modules"]) and plural(count, "extra module")),
        ("num_nextn_predict_layers",),
    ),
    "encoders": ("Encoders", _one(lambda facts, _: ", ".join(facts["encoders"])), ("vision_config", "audio_config")),
    "precision": (
        "Weight format",
        _one(lambda facts, _: facts["precision"]),
        ("quantization_config.quant_method", "expert_dtype", "torch_dtype"),
    ),
    "unread": (
        "Config keys that no formula covers",
        _one(lambda facts, view: facts["layers"] and named(unread_keys(view, "shapes", "layout"))),
        (),
    ),
}
# The fields of an `architecture_summary` that each aspect words.
SUMMARY_FIELDS = {
    "layers": (
        "layers", "num_hidden_layers", "layer_kinds", "cache_sharing_layers", "encoder_layers", "decoder_layers",
        "dense_layers", "expert_layers",
    ),
    "width": ("hidden_size",),
    "attention": ("attention", "attention_heads", "key_value_heads", "sliding_window"),
    "indexer": ("indexer_top_k",),
    "recurrent": ("layer_kinds",),
    "feed-forward": ("activation", "intermediate_size", "dense_layers"),
    "experts": ("experts", "experts_per_token", "shared_experts", "dense_layers", "expert_layers"),
    "positions": ("positions", "position_scaling", "max_positions"),
    "vocabulary": ("vocab_size", "tied_embeddings"),
    "prediction": ("extra_prediction_modules",),
    "encoders": ("encoders",),
    "precision": ("precision",),
}  # fmt: skip


def outline_of(view: ConfigView, facts: Facts, layers: list[Layer]) -> dict[str, Aspect]:
    """Only the aspects that the model has."""
    outline = {}
    for name, (label, word, keys) in ASPECTS.items():
        if parts := {part: str(text) for part, text in word(facts | {"stack": layers}, view).items() if text}:
            written = tuple(view.keys_of(*keys)[:MOST_KEYS] or view.keys_of("model_type"))
            outline[name] = Aspect(label=label, text=", ".join(parts.values()), parts=parts, keys=written)
    return outline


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
