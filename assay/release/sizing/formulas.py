"""Parameters from a config. It raises UnknownShapeError rather than guess."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import copy

from assay.release.configs.layers import ATTENTION, Layer, all_known, layers_of, own_shape
from assay.release.configs.unread import is_of_kind, named, unread_keys
from assay.release.configs.view import ConfigView
from assay.release.configs.vocabulary import meaning_of, traits_of
from assay.release.sizing.encoders import image_encoder
from assay.release.sizing.mixers import mixer_weights
from assay.release.sizing.model import CLOSE_MATCH, Component, Count, Share, Statement
from assay.release.sizing.shapes import Shapes, UnknownShapeError
from assay.release.sizing.terms import NOTHING, Term, gathered, term

TYING = re.compile(r"((text|language|llm)_config\.)?tie_word_embeddings")
Parts = Iterator[tuple[Component, Term]]


def count_from_config(view: ConfigView) -> Count:
    if doubts := unread_keys(view):
        raise UnknownShapeError(f"no formula covers {named(doubts)}")
    view.consulted.clear()
    shapes, layers = Shapes(view), layers_of(view)
    if not all_known(layers):
        raise UnknownShapeError("it does not give a known kind for each layer")
    terms: dict[Component, list[Term]] = defaultdict(list)
    for component, amount in (*_ends(shapes), *(part for layer in layers for part in _layer(shapes, layer))):
        terms[component].append(amount)
    sums = {component: gathered(amounts) for component, amounts in terms.items()}
    components = {component: Share(count=whole.value, formula=whole.text) for component, whole in sums.items() if whole}
    active, formula = active_share(components, view)
    return Count(components=components, active=active, active_formula=formula, keys=tuple(view.consulted))


def count_as_usual_decoder(view: ConfigView, statements: Sequence[Statement]) -> Count:
    """An unknown architecture, read as the usual decoder. It stands only if it gives the makers' own total.

    Its components and active share are not given: a total can be right while a small part is far off.
    """
    kind = view.get("language_model_type") or view.get("model_type")
    unknown = f"the architecture {named([str(kind)])} is not known" if kind else "it names no architecture"
    stated = next((statement for statement in statements if statement.what == "total"), None)
    if not stated or not all_known(layers_of(view)):
        raise UnknownShapeError(unknown)
    count = count_from_config(_as_usual_decoder(view))
    tying_open = not view.keys_of("tie_word_embeddings") and count.of("output head") > CLOSE_MATCH * count.total
    if not stated.matches(count.total) or (tying_open and stated.matches(count.total - count.of("output head"))):
        raise UnknownShapeError(f"{unknown}, and the usual decoder's formulas do not confirm its {stated.printed}")
    whole = Share(count=count.total, formula=" + ".join(share.formula for share in count.components.values()))
    active = count.active if count.active == count.total else None
    return count.model_copy(update={"components": {"other": whole}, "active": active})


def belies_usual_layers(view: ConfigView, stated: Statement | None) -> bool:
    """Whether an unknown architecture, read as the usual decoder, gives another total than its makers do."""
    if view.traits or view.encoders or not stated:
        return False
    try:
        return not count_from_config(_as_usual_decoder(view)).bears_out(stated)
    except UnknownShapeError:
        return False


def _as_usual_decoder(view: ConfigView) -> ConfigView:
    usual = copy(view)
    usual.traits = traits_of("decoder")
    return usual


def active_share(components: dict[Component, Share], view: ConfigView) -> tuple[int | None, str]:
    """What one text token passes through: for a model with experts, all but the idle experts and the encoders."""
    total = sum(share.count for share in components.values())
    experts, chosen = view.count("n_routed_experts"), view.count("num_experts_per_tok")
    if any(item.value and is_of_kind(name, "idle") for name, item in view.written.items()):
        return None, ""
    if "routed experts" not in components:
        sparse = any(item.value and meaning_of(name).group == "experts" for name, item in view.written.items())
        dense = view.kind == "model" and view.written and (not sparse or (view.traits and experts <= 1))
        return (total, str(total)) if dense else (None, "")
    if not 0 < chosen <= experts:
        return None, ""
    routed = components["routed experts"].count
    always = total - routed - (components["encoders"].count if "encoders" in components else 0)
    return always + routed * chosen // experts, f"{always} + {routed} * {chosen} / {experts}"


def _ends(shapes: Shapes) -> Parts:
    view, width = shapes.view, shapes["hidden_size"]
    table = shapes["vocab_size"] * width
    yield "embeddings", table + shapes.maybe("type_vocab_size") * width
    if view.implied("position_embedding_type") == "absolute":
        if view.get("position_embedding_type") != "absolute":
            raise UnknownShapeError("it changes how its architecture encodes positions")
        yield "embeddings", shapes["max_position_embeddings"] * width
    if view.get("encoder_only"):
        has_head = view.get("pooler") or "For" in str(view.get("architectures"))
        yield "other", width * width + width if has_head else NOTHING
    elif len({bool(value) for key, value in view.leaves.items() if TYING.fullmatch(key)}) > 1:
        raise UnknownShapeError("it says both that the embeddings are tied and that they are not")
    elif view.predicts_tokens and not view.get("tie_word_embeddings"):
        yield "output head", table
    yield "encoders", image_encoder(shapes)
    yield "other", _norm(shapes)


def _norm(shapes: Shapes) -> Term:
    return (2 if shapes.view.get("norm_type") == "layernorm" else 1) * shapes["hidden_size"]


def _layer(shapes: Shapes, layer: Layer) -> Parts:
    width = shapes["hidden_size"]
    yield "attention" if layer.mixer in ATTENTION else "recurrent layers", mixer_weights(shapes, layer)
    blocks = (layer.mixer != "none") + (layer.feed_forward != "none")
    streams = shapes.maybe("hc_mult")
    norms = 2 * _norm(shapes) if shapes.view.get("output_norms") else _norm(shapes)
    yield "other", blocks * (norms + (streams + 2) * streams * streams * width)
    if layer.feed_forward == "unknown":
        raise UnknownShapeError("it does not say which layers have experts")
    if layer.feed_forward == "dense":
        yield "dense feed-forward", _block(shapes, width, _dense_width(shapes, layer))
    elif layer.feed_forward == "experts":
        experts, latent = shapes["n_routed_experts"], shapes.maybe("moe_latent_size")
        inner = shapes.maybe("moe_intermediate_size") or shapes["intermediate_size"]
        shared = shapes.maybe("shared_expert_intermediate_size") or shapes.maybe("n_shared_experts") * inner
        yield "routed experts", experts * _block(shapes, latent or width, inner)
        yield "shared experts", _block(shapes, width, shared) if shared else NOTHING
        yield "routers", experts * width + 2 * latent * width


def _block(shapes: Shapes, width: Term, inner: Term) -> Term:
    widening = 1 + shapes.on("gated_mlp")
    return (widening + 1) * width * inner + shapes.on("mlp_bias") * (widening * inner + width)


def _dense_width(shapes: Shapes, layer: Layer) -> Term:
    view, width = shapes.view, shapes["hidden_size"].value
    if own := own_shape(view, layer.index, "ffn"):
        if sum(map(bool, own.values())) > 1:
            raise UnknownShapeError("a layer has feed-forward settings that no formula covers")
        return _rounded_up(_factor(own.get("ffn_mult")) * width * 2 / 3, 256)
    if not view.count("intermediate_size") and (multiple := view.count("multiple_of")):
        return _rounded_up(_factor(view.get("ffn_dim_multiplier") or 1) * (8 * width // 3), multiple)
    if view.get("fused_gate_width"):
        return term(shapes["intermediate_size"].value // 2)
    if not view.count("n_routed_experts") and (shared := shapes.maybe("shared_expert_intermediate_size")):
        return shared  # with no routed experts, the shared one is the whole block
    if not view.count("intermediate_size") and (ratio := shapes.maybe("inner_ratio")):
        return ratio * width
    return shapes.maybe("dense_intermediate_size") or shapes["intermediate_size"]


def _factor(value: object) -> float:
    if not isinstance(value, int | float) or not 0 < value < 1000:
        raise UnknownShapeError("its feed-forward multiplier is not a usable number")
    return value


def _rounded_up(width: float, multiple: int) -> Term:
    return term(math.ceil(int(width) / multiple) * multiple)
