"""The architecture with what changed highlighted, and memory against context."""

import re

from assay.evidence.report import Picture
from assay.release.anatomy.model import Anatomy, Specimen
from assay.release.anatomy.wording import bytes_text, tokens_text
from assay.render.charts import Axis, Box, Group, Series, line_chart, stack_diagram

SHORTEST = 2048
MOST_KEYS_NAMED = 3
# Top to bottom. Aspects in one tuple stand side by side.
BEFORE_LAYERS = (("encoders", "vocabulary"), ("width",))
IN_LAYERS = (("positions",), ("indexer",), ("attention", "recurrent"), ("feed-forward", "experts"), ("streams",))
OTHER_MIXERS = re.compile(r"index|linear_|mamba_|ssm_")
LABELS = {"vocabulary": "Token embeddings", "width": "Numbers that stand for each token"}


def architecture_picture(anatomy: Anatomy) -> Picture | None:
    model = anatomy.release
    old = anatomy.predecessor if anatomy.diff and anatomy.predecessor and anatomy.predecessor.outline else None
    # The drawing is of one stack that reads tokens, and would misrepresent anything else.
    if not model.architecture.get("layer_kinds") or not model.outline.keys() & {"attention", "recurrent"}:
        return None

    def row(names: tuple[str, ...]) -> list[Box]:
        present = [name for name in names if name in model.outline]
        return [_box(anatomy, name, old, alone=len(present) == 1) for name in present]

    before, inside = ([boxes for names in part if (boxes := row(names))] for part in (BEFORE_LAYERS, IN_LAYERS))
    if not model.outline.keys() & {"feed-forward", "experts"} and not model.lacks("feed-forward"):
        inside.append([Box("Feed-forward", "not read")])
    after = [Box("Output"), *row(("prediction",))]
    depth, was = model.architecture["layers"], old.architecture["layers"] if old else None
    repeat = f"× {depth} layers" + (f" (before: {was})" if was and was != depth else "")
    title = f"The architecture of {model.name}"
    svg = stack_diagram(
        title, [*before, Group(repeat, inside), after], legend=f"differs from {old.name}" if old else ""
    )
    caption = f"{title}, drawn from its config."
    if old and any(box.highlight for boxes in (*before, *inside, after) for box in boxes):
        caption += f" Highlighted parts differ from {old.name}."
    drawn = ["layers", *(name for names in (*BEFORE_LAYERS, *IN_LAYERS) for name in names), "prediction"]
    cited = [model.calc(f"shape-{name}") for name in drawn if name in model.outline]
    cited += ["calc.config-diff"] if old else []
    return Picture(name="architecture", caption=caption, svg=svg, evidence=cited)


def _box(anatomy: Anatomy, name: str, old: Specimen | None, *, alone: bool) -> Box:
    aspect = anatomy.release.outline[name]
    label = LABELS.get(name, aspect.label)
    note = _difference(anatomy, name, old) if old else ""
    return Box(label, aspect.text, highlight=bool(note), note=note if alone or not note else f"{label} – {note}")


def _difference(anatomy: Anatomy, name: str, old: Specimen) -> str:
    if change := anatomy.release.change_from(old, name):
        return change
    if name not in old.outline or not (anatomy.release.understood and old.understood):
        return ""
    # A change that the outline does not word, such as the router's scoring, still marks its part.
    changes = anatomy.diff.by_group().get(name, []) if anatomy.diff else []
    keys = [change.name for change in changes if not OTHER_MIXERS.match(change.name)]
    return f"changed: {', '.join(keys[:MOST_KEYS_NAMED])}" if keys else ""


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
            series.append(Series(model.name, [(length, cache.at(length)) for length in lengths]))
    if len(series) == 2 and series[0].points == series[1].points:
        series = [Series("Both models", series[0].points)]
    title = "KV cache against context length"
    across = Axis("Context length in tokens", log=True, ticks=_doublings(longest), show=tokens_text)
    svg = line_chart(title, series, across, Axis("KV cache for one sequence", log=True, show=bytes_text))
    weights = [(model, model.sizing.weights.size) for model in models if model.sizing.weights]
    added = " and ".join(f"{bytes_text(size)} for {model.name}" for model, size in weights)
    caption = f"{title}, up to full context, on logarithmic axes." + (f" The weights add {added}." if added else "")
    cited = [*(model.calc("kv-per-token") for model in models), *(model.calc("weights") for model, _ in weights)]
    return Picture(name="memory", caption=caption, svg=svg, evidence=cited)


def _doublings(end: int) -> list[int]:
    return [SHORTEST * 2**power for power in range((end // SHORTEST).bit_length())]
