"""Weight memory by precision, and the GPUs that hold a model."""

import math
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from assay.release.sizing.model import Fit

GB = 10**9
NODE = 8
MOST_NODES = 4


@cache
def assumptions() -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "hardware.toml").read_text(encoding="utf-8"))


def weights_by_precision(total: int) -> dict[str, int]:
    return {name: round(total * bits / 8) for name, bits in assumptions()["precisions"].items()}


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
