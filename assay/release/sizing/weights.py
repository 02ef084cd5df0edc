"""The bytes of a model's weights as released: measured where there are files, else estimated from a known format."""

import re
from collections.abc import Mapping, Sequence

from assay.release.configs.precision import is_quantised, precision_of
from assay.release.configs.view import ConfigView
from assay.release.sizing.hardware import assumptions
from assay.release.sizing.model import Component, Count, Weights
from assay.sources.model_names import parse_name
from assay.sources.tensors import Tensors

UNNAMED = "a format that the config does not name"
# In order of preference: a repo that has both holds the same weights twice.
WEIGHT_FILES = (("model", ".safetensors"), ("pytorch_model", ".bin"))
PLAUSIBLE_BITS = (1, 34)
# The components that quantisers touch, each with the pattern by which a config exempts all of it.
QUANTISED: dict[Component, str] = {
    "routed experts": r"(?<!shared_)experts[.*]*$",
    "shared experts": r"shared_experts?[.*]*$",
    "attention": r"self_attn[.*]*$",
    "recurrent layers": r"(linear_attn|self_attn)[.*]*$",
    "dense feed-forward": r"mlp[.*]*$|mlp.*down.*_proj[.*]+$",
}


def released_format(model_id: str, view: ConfigView, files: Mapping[str, int | None]) -> str | None:
    """None for a quantisation that kept its original's config, whose format is then the original's."""
    precision = precision_of(view)
    formats = parse_name(model_id).formats
    only_gguf = any(name.endswith(".gguf") for name in files) and not _weight_files(files)
    repacked = only_gguf or "hf_quant_config.json" in files or (formats and str(precision).lower() not in formats)
    return None if repacked and not is_quantised(view) else precision


def measured_weights(
    tensors: Sequence[Tensors], files: Mapping[str, int | None], total: int | None, precision: str | None
) -> Weights | None:
    """From the headers; else from the sizes of the files, which are not trusted if they could be pointers."""
    size = sum(held.size * held.copies for held in tensors)
    if not size and total and all(sizes := _weight_files(files)):
        listed = sum(filter(None, sizes))
        size = listed if PLAUSIBLE_BITS[0] <= listed * 8 / total <= PLAUSIBLE_BITS[1] else 0
    return Weights(size=size, precision=precision or UNNAMED, measured=True) if size else None


def estimated_weights(total: int, count: Count | None, view: ConfigView, precision: str | None) -> Weights | None:
    base = precision_of(view, with_experts=False)
    if not precision or not base or not (bits := _bits(base)):
        return None
    if bits >= 16 or not count or len(count.components) == 1:
        # At four bits, what a quantiser leaves alone weighs too much to be passed over.
        known = bits >= 8 and precision == base
        return (
            Weights(size=round(total * bits / 8), precision=base, formula=f"{total} * {bits:g} / 8") if known else None
        )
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
    formats: dict[str, float] = assumptions()["formats"]
    return formats.get(precision)


def _weight_files(files: Mapping[str, int | None]) -> list[int | None]:
    for stem, suffix in WEIGHT_FILES:
        named = [name for name in files if name.startswith(stem) and name.endswith(suffix) and "/" not in name]
        # Shards beside a whole file are a second copy.
        if named:
            return [files[name] for name in ([stem + suffix] if stem + suffix in named else named)]
    return []
