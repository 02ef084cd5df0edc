"""Parameters from a checkpoint's tensor shapes."""

import re
from collections import Counter
from collections.abc import Sequence

from assay.release.configs.layers import RECURRENT, Layer
from assay.release.configs.view import ConfigView
from assay.release.sizing.formulas import active_share
from assay.release.sizing.model import Component, Count, Share
from assay.release.sizing.packing import Unpacked

LAYER_NAME = re.compile(r"(?P<stack>.*?\b(?:layers?|h|blocks))\.(?P<number>\d{1,6})\.(?P<rest>.+)")
EXTRA_PREDICTION = re.compile(r"(^|\.)(mtp|nextn)\w*\.")
# The first pattern found in a tensor's name gives its component.
COMPONENTS: dict[Component, re.Pattern[str]] = {
    "encoders": re.compile(r"vision|visual|audio|speech|projector|aligner|connector|text_encoder|^vae/|sam_model|vpm"),
    "shared experts": re.compile(r"shared?_(expert|mlp)"),
    "routed experts": re.compile(r"experts[._]|moe\.((input|output)_linear|(up|gate|down)_proj)|switch_mlp"),
    "routers": re.compile(r"router|\.gate\.|latent_proj"),
    "output head": re.compile(r"lm_head|output_layer|embed_out|^(output|head|score)\.|classifier"),
    "embeddings": re.compile(r"embed|\bw[tp]e\."),
    "other": re.compile(r"(?i)(input|attention|feedforward|attn|ffn|post_\w+)_(layer)?norm|\bln_|\bhc_"),
    "recurrent layers": re.compile(r"linear_attn|mamba"),
    "attention": re.compile(r"att(n|ention)|mixer\.[qkvo]_proj"),
    "dense feed-forward": re.compile(r"mlp|ffn|feed_forward|\.ff\.|intermediate|output\.dense|\.fc\d|(up|down)_proj"),
}
NOT_LINEAR: tuple[Component, ...] = ("embeddings", "output head", "encoders")
NAMED_SHARE = 0.05


def component_of(name: str) -> Component:
    return next((component for component, pattern in COMPONENTS.items() if pattern.search(name)), "other")


def count_from_tensors(checkpoint: Sequence[Unpacked], view: ConfigView, layers: Sequence[Layer]) -> Count:
    recurrent = {layer.index for layer in layers if layer.mixer in RECURRENT}
    tables = {held.parameters for held in checkpoint if component_of(held.tensors.name) == "embeddings"}
    tied = tables if view.get("tie_word_embeddings") else set()
    appended = view.count("num_nextn_predict_layers")
    counts: Counter[Component] = Counter()
    formats: Counter[str] = Counter()
    extra = 0
    for held in checkpoint:
        name, component = held.tensors.name, component_of(held.tensors.name)
        number = int(found["number"]) if (found := LAYER_NAME.match(name)) and component != "encoders" else -1
        if EXTRA_PREDICTION.search(name) or (appended and 0 < len(layers) <= number):
            extra += held.parameters
        elif not ("lm_head" in name and held.parameters in tied):
            mixes = number in recurrent and (component == "attention" or ".mixer." in name or ".conv." in name)
            counts["recurrent layers" if mixes else component] += held.parameters
            formats[held.format] += held.parameters if component not in NOT_LINEAR else 0
    components = {component: Share(count=count) for component, count in counts.items() if count}
    active, formula = active_share(components, view)
    main = [name for name, count in formats.most_common() if count >= NAMED_SHARE * formats.total()]
    return Count(
        components=components,
        active=active,
        active_formula=formula,
        extra_prediction=extra,
        stored_format=" and ".join(main) or None,
        keys=tuple(view.keys_of("n_routed_experts", "num_experts_per_tok")),
    )
