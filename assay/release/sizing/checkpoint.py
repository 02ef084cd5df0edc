"""Parameters from a checkpoint's tensor shapes."""

import math
import re
from collections import Counter

from assay.release.configs.layers import layers_of
from assay.release.configs.view import ConfigView
from assay.release.sizing.formulas import active_share
from assay.release.sizing.model import Component, Count, Share
from assay.release.sizing.shapes import UnknownShapeError
from assay.sources.tensors import Tensors

INTEGER_BITS = {"I8": 8, "U8": 8, "I16": 16, "U16": 16, "I32": 32, "U32": 32}
FLOATS = {"F32": "FP32", "F16": "FP16", "BF16": "BF16", "F8_E4M3": "FP8", "F8_E5M2": "FP8"}
BUFFER = re.compile(r"(inv_freq|position_ids|masked_bias|running_(mean|var)|\.(attn|attention)\.bias|tid2eid)$")
QUANTISATION_DATA = re.compile(
    r"(qzeros|g_idx|[._]scales|\.biases|\.SCB|weight_(shape|format)|zero_point|(weight|input|output|[kv]|act)_(global_)?"
    r"q?scale(_inv|_2)?|_scale_inv|\.qscale_\w+|absmax|quant_map|quant_state\.\w+)$"
)
WEIGHT_BITS = re.compile(r"quantization.*(\.bits|weights\.num_bits)$")
LAYER_NUMBER = re.compile(r"(?:^|\.)layers\.(\d+)\.")
EXTRA_PREDICTION = re.compile(r"(^|\.)(mtp|nextn)\w*\.")
# The first pattern found in a tensor's name gives its component.
COMPONENTS: dict[Component, re.Pattern[str]] = {
    "encoders": re.compile(r"vision|visual|audio|speech|projector|aligner|connector|text_encoder|^vae/"),
    "shared experts": re.compile(r"shared_(expert|mlp)"),
    "routed experts": re.compile(r"experts[._]|moe\.(input|output)_linear|switch_mlp"),
    "routers": re.compile(r"router|\.gate\.|latent_proj"),
    "output head": re.compile(r"lm_head|output_layer|embed_out|^(output|head|score)\.|classifier|pooler"),
    "embeddings": re.compile(r"embed|\bw[tp]e\."),
    "other": re.compile(r"(?i)(input|attention|feedforward|attn|ffn|post_\w+)_(layer)?norm|\bln_|\bhc_"),
    "recurrent layers": re.compile(r"linear_attn|mamba"),
    "attention": re.compile(r"att(n|ention)|mixer\.[qkvo]_proj"),
    "dense feed-forward": re.compile(r"mlp|ffn|feed_forward|\.ff\.|intermediate|output\.dense|\.fc\d|(up|down)_proj"),
}


def count_from_tensors(checkpoint: list[Tensors], view: ConfigView) -> Count:
    """Raises UnknownShapeError for weights that are packed in a way that the config does not explain."""
    view.consulted.clear()
    layers = layers_of(view)
    recurrent = {layer.index for layer in layers if layer.mixer in ("linear", "state-space")}
    names = {tensors.name for tensors in checkpoint}
    counts: Counter[Component] = Counter()
    stored: Counter[str] = Counter()
    extra = 0
    for tensors in checkpoint:
        component: Component = next(
            (name for name, pattern in COMPONENTS.items() if pattern.search(tensors.name)), "other"
        )
        number = int(found[1]) if (found := LAYER_NUMBER.search(tensors.name)) and component != "encoders" else -1
        held = _parameters(tensors, names, view) * tensors.copies
        if EXTRA_PREDICTION.search(tensors.name) or (
            view.count("num_nextn_predict_layers") and 0 < len(layers) <= number
        ):
            extra += held
        elif not ("lm_head" in tensors.name and view.get("tie_word_embeddings") and any("embed" in n for n in names)):
            mixes = number in recurrent and (component == "attention" or ".mixer." in tensors.name)
            counts["recurrent layers" if mixes else component] += held
            stored[tensors.dtype] += tensors.size * tensors.copies
    components = {component: Share(count=count) for component, count in counts.items() if count}
    active, formula = active_share(components, view)
    keys = tuple(view.keys_of("n_routed_experts", "num_experts_per_tok"))
    return Count(
        components=components,
        active=active,
        active_formula=formula,
        extra_prediction=extra,
        stored_bytes=stored.total(),
        stored_format=FLOATS.get(max(stored, key=stored.__getitem__, default="")),
        keys=keys,
    )


def _parameters(tensors: Tensors, names: set[str], view: ConfigView) -> int:
    """How many parameters one tensor holds: none for scales and buffers, several to an element when packed."""
    name, elements = tensors.name, math.prod(tensors.shape)
    beside_weight = name.endswith(".scale") and f"{name.removesuffix('scale')}weight" in names
    if tensors.dtype in ("BOOL", "I64") or beside_weight or BUFFER.search(name) or QUANTISATION_DATA.search(name):
        return 0
    if tensors.dtype not in INTEGER_BITS:
        return elements
    if bits := _packed_bits(name, view):
        return elements * INTEGER_BITS[tensors.dtype] // bits
    if tensors.dtype == "I8" and name.endswith("weight"):
        return elements
    raise UnknownShapeError("its weights are packed in a way that the config does not explain")


def _packed_bits(name: str, view: ConfigView) -> int:
    quantisation = view.part("quantization_config")
    if len({str(value) for key, value in view.leaves.items() if WEIGHT_BITS.search(key)}) > 1:
        raise UnknownShapeError("its weights are packed at several widths")
    formats = [quantisation.get("quant_method"), quantisation.get("quant_algo")]
    if "experts" in name:
        formats.append(view.get("expert_dtype"))
    if quantisation.get("load_in_4bit") or "fp4" in str(formats).lower():
        return 4
    return view.count("quantization_config.bits")
