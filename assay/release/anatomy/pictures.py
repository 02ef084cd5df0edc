"""The architecture with what changed highlighted, and memory against context."""

from assay.evidence.report import Picture
from assay.release.anatomy.model import Anatomy, Specimen
from assay.release.anatomy.wording import bytes_text, tokens_text
from assay.render.charts import Axis, Box, Group, Series, line_chart, stack_diagram

SHORTEST = 2048
# Top to bottom. Aspects in one tuple stand side by side.
BEFORE_LAYERS = (("encoders", "vocabulary"), ("width", "positions"))
IN_LAYERS = (("indexer",), ("attention", "recurrent"), ("feed-forward", "experts"), ("streams",))
AFTER_LAYERS = (("prediction",),)


def architecture_picture(anatomy: Anatomy) -> Picture | None:
    model = anatomy.release
    old = anatomy.predecessor if anatomy.predecessor and anatomy.predecessor.outline else None
    if "layers" not in model.outline or not model.outline.keys() & {"attention", "recurrent"}:
        return None
    before, inside, after = (
        [boxes for row in part if (boxes := [_box(name, model, old) for name in row if name in model.outline])]
        for part in (BEFORE_LAYERS, IN_LAYERS, AFTER_LAYERS)
    )
    depth, was = model.architecture["layers"], old.architecture["layers"] if old else None
    repeat = f"× {depth} layers" + (f" (was {was})" if was and was != depth else "")
    title = f"The architecture of {model.name}"
    legend = f"differs from {old.name}" if old else ""
    svg = stack_diagram(title, [*before, Group(repeat, inside), *after], legend=legend)
    caption = f"{title}, drawn from its config."
    if old and any(box.highlight for row in (*before, *inside, *after) for box in row):
        caption += f" Highlighted parts differ from {old.name}."
    cited = [model.calc(f"shape-{name}") for name in ("layers", "attention") if name in model.outline]
    return Picture(
        name="architecture", caption=caption, svg=svg, evidence=cited + ["calc.config-diff"] * bool(anatomy.diff)
    )


def _box(name: str, model: Specimen, old: Specimen | None) -> Box:
    aspect, was = model.outline[name], old.outline.get(name) if old else None
    if not old or (was and was.text == aspect.text):
        return Box(aspect.label, aspect.text)
    if not was:
        return Box(aspect.label, aspect.text, highlight=True, note=f"{aspect.label}: new")
    gone = [part for part in was.text.split(", ") if part not in aspect.text.split(", ")]
    came = [part for part in aspect.text.split(", ") if part not in was.text.split(", ")]
    note = f"was {', '.join(gone)}" if gone else f"adds {', '.join(came)}"
    return Box(aspect.label, aspect.text, highlight=True, note=f"{aspect.label}: {note}")


def memory_picture(anatomy: Anatomy) -> Picture | None:
    """The cache alone: beside the weights of a large model it would be a flat line."""
    models = [model for model in anatomy.specimens if model.sizing.cache]
    longest = max((model.sizing.cache_lengths[-1] for model in models), default=0)
    if anatomy.release not in models or longest <= SHORTEST:
        return None
    series = []
    for model in models:
        cache, end = model.sizing.cache, model.sizing.cache_lengths[-1]
        lengths = sorted({end, *_doublings(end)})
        if cache:
            label = f"{model.name}: {bytes_text(cache.at(end))} at {tokens_text(end)}"
            series.append(Series(label, [(n, cache.at(n)) for n in lengths], dashed=bool(model.prefix), dots=False))
    title = "KV cache against context length"
    across = Axis("Context length in tokens", log=True, ticks=_doublings(longest), show=tokens_text)
    svg = line_chart(title, series, across, Axis("KV cache for one sequence", log=True, show=bytes_text))
    caption = f"{title}, up to each model's full context. Both axes are logarithmic, and the weights come on top."
    return Picture(name="memory", caption=caption, svg=svg, evidence=[model.calc("kv-per-token") for model in models])


def _doublings(end: int) -> list[int]:
    return [SHORTEST * 2**power for power in range((end // SHORTEST).bit_length())]
