"""What a checkpoint's tensors show of each layer: its kind, and how wide its keys and values are."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from assay.release.configs.layers import ATTENTION, Layer, Mixer, layers_of, limits_attention
from assay.release.configs.unread import unread_keys
from assay.release.configs.view import ConfigView
from assay.release.sizing.checkpoint import LAYER_NAME, component_of
from assay.release.sizing.packing import Unpacked

KEYS, VALUES = {"k_proj", "wk", "key"}, {"v_proj", "wv", "value"}
QUERIES, OUTPUTS = {"q_proj", "wq", "query"}, {"o_proj", "wo", "out_proj", "dense", "c_proj"}
FUSED = {"qkv_proj", "wqkv", "Wqkv", "query_key_value", "c_attn", "W_pack"}
LATENT = {"q_a_proj", "q_b_proj", "kv_a_proj_with_mqa", "kv_b_proj"}
DECAYS = {"A_log", "dt_bias", "linear_attn", "mamba"}


@dataclass(frozen=True)
class Stored:
    """One layer, as its tensors show it."""

    attends: int
    """How many attention modules it has."""
    plain: bool
    """Its attention has the usual projections and nothing else. With more, it may be linear attention in disguise."""
    recurrent: Mixer | None
    cached: int
    """Outputs of its key and value projections; 0 if they cannot be told apart."""


def stored_layers(checkpoint: Sequence[Unpacked], view: ConfigView) -> dict[int, Stored]:
    """Empty unless exactly one stack of tensors is as deep as the config says."""
    stacks: dict[str, dict[int, dict[str, Unpacked]]] = defaultdict(lambda: defaultdict(dict))
    for held in checkpoint:
        if (found := LAYER_NAME.match(held.tensors.name)) and component_of(held.tensors.name) != "encoders":
            stacks[found["stack"]][int(found["number"])][found["rest"]] = held
    depth = len(layers_of(view))
    depths = {depth, depth + view.count("num_nextn_predict_layers")}
    fitting = [stack for stack in stacks.values() if len(stack) in depths and max(stack) < len(stack)]
    if len(fitting) != 1:
        return {}
    return {index: _stored(fitting[0][index], view.count("hidden_size")) for index in range(depth)}


def settled_layers(view: ConfigView, stored: dict[int, Stored]) -> list[Layer]:
    """The config's layers, corrected and completed by the tensors."""
    layers = layers_of(view)
    if not stored:
        return layers
    # Tensors cannot show a window, so an attention layer is global only if the config hints at none.
    attention: Mixer = "unknown" if limits_attention(view) or unread_keys(view, "layout") else "full"
    return [replace(layer, mixer=_mixer(layer.mixer, stored[layer.index], attention)) for layer in layers]


def _mixer(configured: Mixer, stored: Stored, attention: Mixer) -> Mixer:
    if stored.recurrent and not stored.attends and configured in (*ATTENTION, "unknown"):
        return stored.recurrent
    return attention if configured == "unknown" and stored.attends and stored.plain else configured


def _stored(tensors: dict[str, Unpacked], width: int) -> Stored:
    parts = {name: set(name.split(".")) for name in tensors}
    every = set().union(*parts.values())
    recurrent = _recurrent(every)
    # Matrices only: norms, biases and sinks change neither the kind nor the cache.
    matrices = [name for name, held in tensors.items() if len(held.tensors.shape) > 1]
    attending = [name for name in matrices if component_of(name) == "attention"]
    if recurrent == "linear" or any(parts[name] & DECAYS for name in tensors if component_of(name) == "attention"):
        attending = []

    def outputs(names: set[str]) -> int:
        held = [tensors[name] for name in attending if parts[name] & names]
        if len(held) != 1 or not width:
            return 0
        return held[0].parameters // width if held[0].packed or held[0].tensors.shape[-1] == width else 0

    keys, values = outputs(KEYS), outputs(VALUES)
    return Stored(
        attends=sum(bool(parts[name] & OUTPUTS) for name in attending) or int(bool(attending)),
        plain=all(parts[name] & (KEYS | VALUES | QUERIES | OUTPUTS | FUSED | LATENT) for name in attending),
        recurrent=recurrent,
        cached=keys + values if keys and values else 0,
    )


def _recurrent(parts: set[str]) -> Mixer | None:
    if parts & DECAYS:
        return "state-space" if parts & {"mamba", "D"} else "linear" if parts & {"linear_attn", "b_proj"} else "unknown"
    return "convolution" if {"conv", "in_proj"} <= parts else None
