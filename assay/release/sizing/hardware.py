"""Weight memory, and the GPUs that hold it."""

import math
import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from assay.release.configs.view import ConfigView
from assay.release.sizing.model import Component, Count, Fit, Weights

GB = 10**9
NODE = 8
MOST_NODES = 4
# The components that quantisers touch, each with the pattern by which a config exempts all of it.
QUANTISED: dict[Component, str] = {
    "routed experts": r"(?<!shared_)experts[.*]*$",
    "shared experts": r"shared_experts?[.*]*$",
    "attention": r"self_attn[.*]*$",
    "recurrent layers": r"(linear_attn|self_attn)[.*]*$",
    "dense feed-forward": r"mlp[.*]*$|mlp.*down.*_proj[.*]+$",
}


@cache
def assumptions() -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "hardware.toml").read_text(encoding="utf-8"))


def weights_by_precision(total: int) -> dict[str, int]:
    return {name: round(total * bits / 8) for name, bits in assumptions()["precisions"].items()}


def released_weights(total: int, count: Count | None, view: ConfigView, precision: str | None) -> Weights:
    """Measured where there are tensors. Else estimated, in 16 bits where the config names no format we know."""
    if count and count.stored_bytes:
        stored = count.stored_format or precision or "a packed format"
        return Weights(size=count.stored_bytes, precision=stored, measured=True)
    base = (precision or "").partition(" with ")[0]
    if not precision or not (bits := _bits(base)):
        return Weights(size=total * 2, precision="assumed BF16", formula=f"{total} * 16 / 8")
    if bits >= 16 or not count:
        return Weights(size=round(total * bits / 8), precision=base, formula=f"{total} * {bits:g} / 8")
    exempt = [str(module) for module in view.listed("quantization_config.modules_to_not_convert")]
    by_bits: dict[float, int] = {}
    for component, share in count.components.items():
        kept = component not in QUANTISED or any(re.search(QUANTISED[component], module) for module in exempt)
        own = _bits(str(view.get("expert_dtype")).upper()) if component == "routed experts" else None
        width = 16 if kept else own or bits
        by_bits[width] = by_bits.get(width, 0) + share.count
    return Weights(
        size=round(sum(width * held for width, held in by_bits.items()) / 8),
        precision=precision,
        formula=" + ".join(f"{held} * {width:g} / 8" for width, held in sorted(by_bits.items())),
    )


def _bits(precision: str) -> float | None:
    return next((bits for pattern, bits in assumptions()["formats"].items() if re.search(pattern, precision)), None)


def gpus_for(size: int) -> list[Fit]:
    """In counts that tensor parallelism can use: 1, 2, 4, then whole nodes. Impractical fits are left out."""
    fits = []
    for gpu, memory in assumptions()["gpus"].items():
        needed = max(1, math.ceil(size / (memory * GB * assumptions()["usable_share"])))
        count = 2 ** math.ceil(math.log2(needed)) if needed <= NODE else NODE * math.ceil(needed / NODE)
        fits.append(Fit(gpu=gpu, memory_gb=memory, count=count))
    return [fit for fit in fits if fit.count <= NODE * MOST_NODES] or fits[-1:]


def simplest_fit(fits: list[Fit]) -> Fit:
    """The smallest GPU that holds the model alone; else the smallest 80 GB or larger one that needs one node."""
    alone = [fit for fit in fits if fit.count == 1]
    one_node = [fit for fit in fits if fit.count <= NODE and fit.memory_gb >= 80]
    return (alone or one_node or [min(fits, key=lambda fit: fit.count)])[0]
