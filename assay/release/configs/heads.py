"""The attention heads of one layer. Windowed and global layers, or every layer, may have their own."""

from dataclasses import dataclass

from assay.release.configs.layers import Layer, entry, own_shape
from assay.release.configs.view import ConfigView, whole_number


@dataclass(frozen=True)
class Heads:
    """0 for what the config does not settle."""

    queries: int
    key_values: int
    key_width: int
    value_width: int


def heads_of(view: ConfigView, layer: Layer) -> Heads:
    queries, key_width = (_dimension(view, layer, name) for name in ("num_attention_heads", "head_dim"))
    if own := own_shape(view, layer.index, "attention"):
        group = whole_number(own.get("n_heads_in_group"))
        key_values = queries // group if group and sum(map(bool, own.values())) == 1 else 0
    elif view.get("multi_query_attention") is False:
        key_values = queries
    elif not view.traits and (view.get("multi_query") or not view.keys_of("num_key_value_heads")):
        key_values = 0  # an unknown architecture's code may have a default of its own
    else:
        key_values = _dimension(view, layer, "num_key_value_heads")
    return Heads(queries, key_values, key_width, _dimension(view, layer, "v_head_dim") or key_width)


def _dimension(view: ConfigView, layer: Layer, name: str) -> int:
    for number in dict.fromkeys(f"{layer.index:0{digits}}" for digits in (1, 2, 3)):
        if own := view.count(f"per_layer_config.{number}.{name}"):
            return own
    for listing in (f"{name}_per_layer", name):
        if len(view.listed(listing)) > 1:
            return whole_number(entry(view, listing, layer.index))
    return view.count(f"swa_{name}" if layer.mixer == "sliding" else f"global_{name}") or view.count(name)
