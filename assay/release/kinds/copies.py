"""Quantisations and conversions: the original, and each file's size and fit."""

from dataclasses import dataclass

from assay.evidence.ids import parse_id
from assay.evidence.report import Entry, Grid
from assay.release.anatomy.wording import bytes_text, code, plural, slug
from assay.release.kinds.files import Checkpoint, checkpoints
from assay.release.kinds.study import Study
from assay.release.sizing.hardware import assumptions, gpus_for, simplest_fit

# GGUF files that hold an image projector or calibration data, and so no model.
COMPANIONS = ("mmproj", "imatrix")
UNITS = {"MB": 10**6, "GB": 10**9, "MiB": 2**20, "GiB": 2**30}
SCORES = "Take the card's scores as the original's, unless it says that they were measured on these files"


@dataclass(frozen=True)
class Variant:
    name: str
    size: int | None = None
    shown: str = "Not listed"
    evidence: tuple[str, ...] = ()

    @property
    def fit(self) -> str:
        if self.size is None:
            return "–"
        fit = simplest_fit(gpus_for(self.size))
        return f"{fit.count} × {fit.gpu} ({fit.memory_gb} GB)"


def describe_copy(study: Study) -> None:
    repo = study.repo
    if repo.base_model and repo.base_relation in (None, "quantized"):
        text = f"{', '.join(repo.base_model)}, the base model that this repo declares"
        study.row("Original", text, ["calc.hub-base"])
        study.profile.omitted += ["New", "Inherited"]  # whatever its card presents as new is the original's
    if any(parse_id(score.evidence).alias == "card" for score in study.dossier.scores):
        study.profile.rows["Scores"] = Entry(text=SCORES)
    weights, cells = study.anatomy.release.sizing.weights, (c for table in study.card.tables for c in table.cells())
    if weights and not weights.measured and any(cell.text.endswith(tuple(UNITS)) for cell in cells):
        study.profile.omitted.append("Hardware")  # its card gives the files' sizes, and an estimate may gainsay them
    if study.scope.predecessor is None:
        study.profile.omitted.append("Follows")


def list_gguf_files(study: Study) -> None:
    held = [found for found in checkpoints(study.repo.files) if found.file.suffix == ".gguf"]
    companions = [found for found in held if _is_companion(study, found)]
    variants = [_variant(study, found) for found in held if found not in companions]
    variants.sort(key=lambda variant: (variant.size is None, variant.size, variant.name))
    if not variants:
        return
    rows = [
        [Entry(text=code(v.name)), *(Entry(text=text, evidence=list(v.evidence)) for text in (v.shown, v.fit))]
        for v in variants
    ]
    share = assumptions()["usable_share"]
    notes = [
        f"Shards are summed. A fit holds that file alone in {share:.0%} of GPU memory: the cache and any other part "
        "of the model need more, and a runtime that keeps layers in main memory needs less."
    ]
    if companions:
        notes.append(f"Not shown, as they are not the model: {', '.join(code(found.path) for found in companions)}.")
    study.profile.deployment.append(
        Grid(caption="GGUF files", header=["File", "Size", "Fits on"], rows=rows, notes=notes)
    )

    sized = [variant for variant in variants if variant.size]
    ends = list(dict.fromkeys([*sized[:1], *sized[-1:]]))
    cited = [name for variant in ends for name in variant.evidence]
    text = plural(len(variants), "GGUF model file")
    if len(ends) == 2 and len(sized) == len(variants):
        text += f", from {ends[0].shown} to {ends[1].shown}"
    elif len(variants) == 1 and ends:
        text += f" of {ends[0].shown}"
    else:
        text += f": {', '.join(code(v.name) for v in variants[:3])}" + " and others" * (len(variants) > 3)
    study.row("Files", text, cited)
    fits = "; ".join(f"{code(variant.name)} ({variant.shown}) fits on {variant.fit}" for variant in ends)
    study.row("Hardware", f"{fits}, for the weights alone" if fits else "Unknown: no file's size is listed", cited)


def _is_companion(study: Study, found: Checkpoint) -> bool:
    """Nothing stores a model in less than one bit a parameter, so a file that small is a draft model or an encoder."""
    total = study.anatomy.release.sizing.total or 0
    too_small = found.size is not None and found.size * 8 < total
    return too_small or found.file.name.lower().startswith(COMPANIONS) or COMPANIONS[0] in found.path.lower()


def _variant(study: Study, found: Checkpoint) -> Variant:
    name = found.file.name
    size, inputs, how = found.size, [], "by the repo's listing"
    shown = bytes_text(size or 0)
    if size is None:
        if not (stated := _size_on_card(study, name)):
            return Variant(name)
        size, shown, cell = stated
        inputs, how = [cell], "by its card"
    fit = Variant(name, size).fit
    sentence = f"The file {name} of {study.repo.name} takes {shown}, {how}, so its weights alone fit on {fit}."
    return Variant(name, size, shown, (study.state(f"file-{slug(found.path)}", sentence, inputs, found.formula),))


def _size_on_card(study: Study, name: str) -> tuple[int, str, str] | None:
    """Bytes, the size as printed, and its cell: the only size in the row that the file's name heads."""
    sizes = []
    for cell in (cell for table in study.card.tables for cell in table.cells() if name in cell.row_headers):
        unit = next((unit for unit in UNITS if cell.text.endswith(unit)), "")
        number = cell.text.removesuffix(unit).strip()
        if unit and number.replace(".", "", 1).isdecimal():
            sizes.append((round(float(number) * UNITS[unit]), cell.text, f"card.{cell.id}"))
    return sizes[0] if len(sizes) == 1 else None
