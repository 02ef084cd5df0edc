"""The keys of a config that code does not understand, and which figures each one leaves unknown."""

import re
from collections.abc import Iterable
from typing import Any, Literal

from assay.release.configs.view import ConfigView
from assay.release.configs.vocabulary import data_file, meaning_of, meanings

Bearing = Literal["weights", "shapes", "layout"]
"""`weights`: only the parameter count. `shapes`: also layers and cache, in a way that tensors would show.
`layout`: layers and cache in a way that they would not, as a window or a shared cache does."""

MOST_NAMED = 4
PER_LAYER = ("num_attention_heads", "num_key_value_heads", "head_dim", "v_head_dim")
"""What `per_layer_config` may override."""


def unread_keys(view: ConfigView, *bearings: Bearing) -> list[str]:
    """As the file spells them. With no bearing named, all that could change a figure."""
    found = {
        item.keys[0]: _bearing(name, item.value, known_code=bool(view.traits)) for name, item in view.written.items()
    }
    return [key for key, bearing in found.items() if bearing and (not bearings or bearing in bearings)]


def named(keys: Iterable[str]) -> str:
    shown = [f"`{' '.join(key.replace('`', ' ').split())}`" for key in keys]
    return ", ".join(shown[:MOST_NAMED]) + (" and more" if len(shown) > MOST_NAMED else "")


def is_of_kind(name: str, kind: str) -> bool:
    """Whether a key's name fits one of the patterns at the top of keys.toml."""
    return bool(re.search(data_file("keys")[kind], name, re.VERBOSE))


def _bearing(name: str, value: Any, *, known_code: bool) -> str | None:
    part = name.partition(".")[0]
    if not value or (part == "per_layer_config" and name.rpartition(".")[2] in PER_LAYER):
        return None
    if known := meanings().get(name) or meanings().get(part):
        return known.unsized
    if is_of_kind(name, "inert"):
        return None
    items = value if isinstance(value, list) else [value]
    if all(isinstance(item, float | str) for item in items) and not is_of_kind(name, "structural"):
        return None
    if meaning_of(part).group in ("modality", "experts") or is_of_kind(part, "weights_only"):
        return "weights"
    if is_of_kind(name, "layout"):
        return "layout"
    return "shapes" if not known_code or is_of_kind(name, "mixing") else "weights"
