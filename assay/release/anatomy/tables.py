"""An anatomy as report blocks. Every cell cites its evidence, and the predecessor stands on the left."""

from collections.abc import Callable

from assay.evidence.report import Entry, Grid
from assay.release.anatomy.findings import component_noun, fit_verb, origin
from assay.release.anatomy.model import Anatomy, Specimen
from assay.release.anatomy.outline import ASPECTS
from assay.release.anatomy.wording import bytes_text, code, count_text, plural, slug, tokens_text
from assay.release.sizing.hardware import assumptions, simplest_fit
from assay.release.sizing.model import USUAL_LENGTHS

BASES = {
    "tensors": "counted from tensor shapes",
    "config": "worked out from the config",
    "plan": "worked out from a model's reading of the config",
}
GROUP_TITLES = {"layers": "Inside each layer", "identity": "Name of the architecture"}
MOST_DIFF_ROWS = 60
BLANK = "–"
UNKNOWN = "not known"
UNCOUNTED = "the total was not counted"


def size_entry(anatomy: Anatomy) -> Entry | None:
    """For the first page, as are the next two. Each is None when nothing is known."""
    model, sizing = anatomy.release, anatomy.release.sizing
    if not sizing.total:
        return None
    text, evidence = f"{count_text(sizing.total)} parameters", [model.calc("parameters")]
    if sizing.adapter:
        text += " in the adapter alone"
    elif sizing.active and sizing.active != sizing.total:
        text += f", {count_text(sizing.active)} active for each token"
        text += " as stated" if sizing.active_is_stated and sizing.basis != "stated" else ""
        evidence.append(model.calc("active-parameters"))
    return Entry(text=f"{text} ({_basis(model)})", evidence=evidence)


def context_entry(anatomy: Anatomy) -> Entry | None:
    model, sizing = anatomy.release, anatomy.release.sizing
    if not sizing.context:
        return None
    text, evidence = f"{tokens_text(sizing.context)} tokens", [model.calc("context")]
    if sizing.config_context and sizing.config_context != sizing.context:
        text += f" as advertised ({sizing.config_context:,} in the config)"
    elif not sizing.stated("context"):
        text += " in the config"
    if sizing.cache:
        text += f"; KV cache of {bytes_text(sizing.cache.at(sizing.context))} at that length"
        text += ", and a fixed state of unknown size" * sizing.cache.state_left_out
        evidence.append(model.calc(f"kv-{sizing.context}"))
    return Entry(text=text, evidence=evidence)


def hardware_entry(anatomy: Anatomy) -> Entry | None:
    model, sizing = anatomy.release, anatomy.release.sizing
    if not sizing.weights:
        return None
    fit, weights = simplest_fit(sizing.gpus), sizing.weights
    room = (
        f"with {tokens_text(sizing.gpu_context)} tokens of context" if sizing.gpu_context else "for the weights alone"
    )
    text = (
        f"{'' if weights.measured else 'About '}{bytes_text(weights.size)} of weights in {weights.precision}; "
        f"{fit_verb(sizing)} {fit.count} × {fit.gpu} ({fit.memory_gb} GB) {room}"
    )
    return Entry(text=text, evidence=[model.calc("weights"), model.calc("gpus")])


def _basis(model: Specimen) -> str:
    stated, count = model.sizing.stated("total"), model.sizing.count
    if stated and count and model.sizing.basis == "config" and not count.itemised:
        return f"{BASES['config']} and checked against {origin(stated)}"
    return BASES.get(str(model.sizing.basis)) or (f"according to {origin(stated)}; {UNCOUNTED}" if stated else "")


def _row(
    label: str,
    models: list[Specimen],
    name: str,
    show: Callable[[Specimen], object],
    otherwise: Callable[[Specimen], str] = lambda _: UNKNOWN,
) -> list[list[Entry]]:
    """One row, or none if no model has a value. `name` is the computed value that each cell cites."""
    shown = [(model, show(model)) for model in models]
    cells = [
        Entry(text=str(text), evidence=[model.calc(name)]) if text else Entry(text=otherwise(model))
        for model, text in shown
    ]
    return [[Entry(text=label), *cells]] if any(text for _, text in shown) else []


def _no_aspect(name: str) -> Callable[[Specimen], str]:
    def word(model: Specimen) -> str:
        if name == "unread" or model.lacks(name):
            return "none"
        return "not found in its config" if name in ("prediction", "encoders") or model.understood else "not read"

    return word


def _no_component(model: Specimen) -> str:
    return "none" if model.sizing.basis == "config" and model.understood else "not counted apart"


def _no_cache(model: Specimen) -> str:
    if model.sizing.cache and model.sizing.context:
        return "past its context"
    return "none" if model.sizing.keeps_cache is False else UNKNOWN


def _grid(caption: str, corner: str, models: list[Specimen], rows: list[list[Entry]], notes: list[str]) -> Grid | None:
    """None without this model's column: the predecessor's alone would be taken for it."""
    if not rows or all(model.prefix for model in models):
        return None
    return Grid(caption=caption, header=[corner, *(model.name for model in models)], rows=rows, notes=notes)


def architecture_grid(anatomy: Anatomy) -> Grid | None:
    models = [model for model in reversed(anatomy.specimens) if model.outline]
    rows = []
    for name, (label, _, _) in ASPECTS.items():
        texts = {model.prefix: model.outline[name].text for model in models if name in model.outline}
        if texts and name != "recurrent":  # the row of layers says it
            rows += _row(label, models, f"shape-{name}", _looked_up(texts), _no_aspect(name))
            rows[-1][-1].bold = len(models) == 2 and bool(models[1].change_from(models[0], name))
    notes = [f"Bold marks what differs from {models[0].name}."] if any(row[-1].bold for row in rows) else []
    if partly := " and ".join(model.name for model in models if not model.understood):
        notes.append(f"{partly}: only what standard config keys spell out is shown, so parts may be missing.")
    notes += [
        f"{model.name}: its layers were read by a model, and the count that follows was checked."
        for model in models
        if model.sizing.plan
    ]
    notes.append("These values are from the repo's files, and were not compared with the card's words.")
    return _grid("Architecture at a glance", "Part", models, rows, notes)


def _looked_up(texts: dict[str, str]) -> Callable[[Specimen], str | None]:
    return lambda model: texts.get(model.prefix)


def diff_grid(anatomy: Anatomy) -> Grid | None:
    """None when the configs are identical; `calc.config-diff` then says so."""
    diff = anatomy.diff
    if not diff or not anatomy.predecessor or diff.identical:
        return None
    rows, group = [], None
    for change in diff.changes[:MOST_DIFF_ROWS]:
        if change.group != group:
            group = change.group
            rows.append([Entry(text=GROUP_TITLES.get(group, group.capitalize()))])
        new = Entry(text=code(change.new), evidence=[anatomy.change_id(change)])
        rows.append(
            [Entry(text=code(change.key)), Entry(text=code(change.old)), new, Entry(text=change.meaning or BLANK)]
        )
    aside = {
        "further change": len(diff.changes[MOST_DIFF_ROWS:]),
        "default or unused key": len(diff.entries) - len(diff.changes),
        "moved or renamed key": len(diff.renamed),
        "bookkeeping key": len(diff.bookkeeping),
    }
    counted = [plural(count, noun) for noun, count in aside.items() if count]
    notes = [f"Not shown: {', '.join(counted)}."] if counted else []
    if any("(implied)" in change.old + change.new for change in diff.changes):
        notes.append("Implied: the config omits the key, and this is its default for that architecture.")
    if any(change.may_be_default for change in diff.changes):
        notes.append("Absent: the config omits the key. Its default may be the value that the other config writes.")
    header = ["Key", anatomy.predecessor.name, anatomy.release.name, "What it sets"]
    return Grid(
        caption="What changed in the config", header=header, rows=rows, notes=notes, evidence=["calc.config-diff"]
    )


def parameters_grid(anatomy: Anatomy) -> Grid | None:
    models = [model for model in reversed(anatomy.specimens) if model.sizing.total]
    counts = {
        model.prefix: model.sizing.count for model in models if model.sizing.count and model.sizing.count.itemised
    }
    components = {name: share.count for count in counts.values() for name, share in count.components.items()}
    rows = []
    for component in sorted(components, key=lambda name: -components[name]):
        texts = {
            prefix: f"{count_text(held)} ({held / count.total:.1%})"
            for prefix, count in counts.items()
            if (held := count.of(component))
        }
        rows += _row(
            component_noun(component).capitalize(),
            models,
            f"parameters-{slug(component)}",
            _looked_up(texts),
            _no_component,
        )
    if not rows:  # the first page gives the totals
        return None
    rows += _row(
        "Total", models, "parameters", lambda model: model.sizing.count and count_text(model.sizing.count.total)
    )
    rows += _row(
        "Active for each token", models, "active-parameters", lambda m: m.sizing.active and count_text(m.sizing.active)
    )
    extra = {prefix: count_text(count.extra_prediction) for prefix, count in counts.items() if count.extra_prediction}
    rows += _row("Multi-token prediction, not in the total", models, "parameters-extra", _looked_up(extra))
    notes = [f"{model.name}: {_basis(model)}." for model in models]
    if any(model.sizing.basis == "config" and "prediction" in model.outline for model in models):
        notes.append("Multi-token prediction modules are not counted.")
    return _grid("Parameters by component", "Component", models, rows, notes)


def memory_grid(anatomy: Anatomy) -> Grid | None:
    models = [model for model in reversed(anatomy.specimens) if model.sizing.takes_memory]
    weights = {model.prefix: model.sizing.weights for model in models if model.sizing.weights}
    released = {prefix: f"{bytes_text(held.size)} ({held.precision})" for prefix, held in weights.items()}
    rows = _row("Weights", models, "weights", _looked_up(released))
    for precision in assumptions()["precisions"]:
        sized = [model for model in models if model.sizing.weights_by_precision]
        sizes = {model.prefix: bytes_text(model.sizing.weights_by_precision[precision]) for model in sized}
        rows += _row(f"Weights, all in {precision}", models, f"weights-{slug(precision)}", _looked_up(sizes))
    caches = {model.prefix: model.sizing.cache for model in models if model.sizing.cache}
    growth = {prefix: bytes_text(cache.per_token) for prefix, cache in caches.items()}
    rows += _row("KV cache growth for each token", models, "kv-per-token", _looked_up(growth), _no_cache)
    for length in USUAL_LENGTHS:
        able = [model.prefix for model in models if length in model.sizing.cache_lengths]
        sizes = {prefix: bytes_text(cache.at(length)) for prefix, cache in caches.items() if prefix in able}
        rows += _row(f"KV cache at {tokens_text(length)} tokens", models, f"kv-{length}", _looked_up(sizes), _no_cache)
    if any(model.sizing.cache and model.sizing.context not in (None, *USUAL_LENGTHS) for model in models):
        rows.append([Entry(text="KV cache at full context"), *map(_full_cache, models)])
    for gpu, memory in assumptions()["gpus"].items():
        needed = {m.prefix: str(fit.count) for m in models for fit in m.sizing.gpus if fit.gpu == gpu}
        rows += _row(f"GPUs needed: {gpu}, {memory} GB", models, "gpus", _looked_up(needed))
    title = "Memory and GPUs" if any(model.sizing.gpus for model in models) else "Memory"
    return _grid(title, "Measure", models, rows, _memory_notes(anatomy, cached=bool(caches)))


def _full_cache(model: Specimen) -> Entry:
    cache, length = model.sizing.cache, model.sizing.context
    if not cache or not length:
        return Entry(text=_no_cache(model))
    text = f"{bytes_text(cache.at(length))} ({tokens_text(length)} tokens)"
    return Entry(text=text, evidence=[model.calc(f"kv-{length}")])


def _memory_notes(anatomy: Anatomy, *, cached: bool) -> list[str]:
    share, context = assumptions()["usable_share"], tokens_text(assumptions()["context"])
    load = f"the weights and the cache of one sequence of up to {context} tokens" if cached else "the weights alone"
    notes = ["The KV cache is for one sequence, at 16 bits a value."] if cached else []
    if any(model.sizing.gpus for model in anatomy.specimens):
        notes.append(f"GPU counts hold {load} in {share:.0%} of memory, rounded up to 1, 2, 4 or a multiple of 8.")
    if any(model.sizing.weights_by_precision for model in anatomy.specimens):
        bits = assumptions()["precisions"]["4-bit"]
        notes.append(f"A 4-bit weight is counted as {bits} bits, to allow for the scales that are stored with it.")
    for model in anatomy.specimens:
        if model.sizing.cache and model.sizing.cache.state_left_out:
            notes.append(f"{model.name}: the fixed state that some layers keep is not counted, so it may need more.")
        elif cached and model.sizing.gpus and not model.sizing.cache:
            notes.append(f"{model.name}: its GPU counts hold the weights alone.")
    weighed = (model for model in anatomy.specimens if model.sizing.weights)
    return notes + [f"{model.name}: {note}" for model in weighed for note in model.sizing.notes]
