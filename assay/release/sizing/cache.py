"""The KV cache, layer by layer. It needs only the attention's shapes, so it is often known when the count is not."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from assay.release.configs.heads import heads_of
from assay.release.configs.layers import KIND_KEYS, RECURRENT, Layer, all_known, window_of
from assay.release.configs.unread import named, unread_keys
from assay.release.configs.view import ConfigView
from assay.release.sizing.mixers import compressed_attention, has_indexer, is_latent, recurrent
from assay.release.sizing.model import Cache
from assay.release.sizing.shapes import Shapes, UnknownShapeError
from assay.release.sizing.stack import Stored
from assay.release.sizing.terms import NOTHING, Term, gathered, term

CACHE_BYTES = 2
STATE_BYTES = 4
GENERATORS = ("CausalLM", "LMHeadModel")


@dataclass(frozen=True)
class Kept:
    """What one layer keeps, in values."""

    per_token: Term = NOTHING
    per_window_token: Term = NOTHING
    window: int = 0
    state: int | None = 0
    """None: it has one, of an unknown size."""


def keeps_cache(view: ConfigView) -> bool | None:
    """Whether the config is that of one stack that generates token by token. None if it does not say."""
    two_way = view.get("is_causal") is False or view.get("use_bidirectional_attention") in (True, "all")
    if view.get("encoder_only") or two_way:
        return False
    if view.kind != "model" or view.has_two_stacks:
        return None
    if view.traits and not view.predicts_tokens:
        return False
    classes = [str(name) for name in (*view.listed("architectures"), *view.listed("language_architectures"))]
    conditional = (view.traits or view.encoders) and any(name.endswith("ConditionalGeneration") for name in classes)
    own_code = any(f"auto_map.{name}" in view.leaves for name in ("AutoModelForCausalLM", "AutoModelForSeq2SeqLM"))
    generates = conditional or any(name.endswith(GENERATORS) for name in classes)
    generates = generates or (bool(view.traits) and (own_code or not classes))
    # A mask token marks a model that fills in many positions at once, whatever its class is called.
    return True if generates and view.leaves.get("mask_token_id") is None else None


def cache_from_layers(view: ConfigView, layers: Sequence[Layer], stored: dict[int, Stored]) -> Cache:
    """Raises UnknownShapeError rather than guess."""
    if doubts := unread_keys(view, "layout") or ([] if stored else unread_keys(view, "shapes")):
        raise UnknownShapeError(f"no formula covers {named(doubts)}")
    if not all_known(layers):
        raise UnknownShapeError("it does not give a known kind for each layer")
    doubts = unread_keys(view, "shapes")
    view.consulted = dict.fromkeys(view.keys_of("num_hidden_layers", "num_kv_shared_layers", *KIND_KEYS))
    shapes = Shapes(view)
    kept = [_kept(shapes, layer, stored.get(layer.index), doubts) for layer in layers]
    return cache_of(kept, tuple(view.consulted))


def cache_of(kept: Sequence[Kept], keys: tuple[str, ...]) -> Cache:
    growing = CACHE_BYTES * gathered(item.per_token for item in kept)
    windowed: dict[int, int] = defaultdict(int)
    for item in filter(lambda item: item.window, kept):
        windowed[item.window] += CACHE_BYTES * item.per_window_token.value
    return Cache(
        per_token=growing.value,
        windowed=windowed,
        fixed=STATE_BYTES * sum(item.state or 0 for item in kept),
        state_left_out=any(item.state is None for item in kept),
        formula=growing.text,
        keys=keys,
    )


def _kept(shapes: Shapes, layer: Layer, stored: Stored | None, doubts: list[str]) -> Kept:
    view = shapes.view
    if layer.mixer in ("none", "cross") or layer.shares_cache:
        return Kept()
    if layer.mixer in RECURRENT:
        return Kept(state=_state(shapes, layer))
    if stored and stored.attends > 1 and not view.traits:
        raise UnknownShapeError("its tensors show several attention modules in one layer")
    if doubts and not (stored and stored.plain and stored.cached):
        raise UnknownShapeError(f"no formula covers {named(doubts)}")
    if merged := compressed_attention(shapes, layer):
        return Kept(merged.per_token, shapes["head_dim"], shapes["sliding_window"].value)
    cached = _cached(shapes, layer, stored)
    state = None if stored and stored.recurrent else 0
    if layer.mixer == "full":
        return Kept(per_token=cached, state=state)
    sliding = window_of(view) or view.count("local_attention")
    if not (window := sliding if layer.mixer == "sliding" else view.count("attention_chunk_size")):
        raise UnknownShapeError("it has windowed layers and no window size")
    return Kept(per_window_token=cached, window=window, state=state)


def _cached(shapes: Shapes, layer: Layer, stored: Stored | None) -> Term:
    """Values for each token in an attention layer."""
    view = shapes.view
    if is_latent(view):
        indexer = shapes["index_head_dim"] if has_indexer(view, layer) else NOTHING
        return shapes["kv_lora_rank"] + shapes["qk_rope_head_dim"] + indexer
    if view.keys_of("index_topk", "index_head_dim"):
        raise UnknownShapeError("it does not say what its indexer caches")
    if (latent_keys := view.keys_of("qk_head_dim", "qk_nope_head_dim")) and not (
        view.traits or (stored and stored.cached)
    ):
        raise UnknownShapeError(f"it has {named(latent_keys)} and no latent width")
    heads = heads_of(view, layer)
    key, value = term(heads.key_width), term(heads.value_width)
    configured = 2 * term(heads.key_values) * key if key == value else heads.key_values * (key + value)
    if stored and stored.cached and stored.cached != configured.value:
        if not stored.plain:
            raise UnknownShapeError("its tensors and its config disagree on the width of its keys and values")
        return term(stored.cached)
    if not configured:
        raise UnknownShapeError("it gives no usable `num_key_value_heads`, `head_dim` or `hidden_size`")
    return configured


def _state(shapes: Shapes, layer: Layer) -> int | None:
    try:
        return recurrent(shapes, layer).state.value
    except UnknownShapeError:
        return None
