"""The figure kit. To add a kind, add its spec and a row to `KINDS`."""

from collections.abc import Callable
from typing import Any

from assay.evidence.dossier import Dossier
from assay.xray.figures.charts import draw_bars, draw_heat, draw_plot, draw_tokens
from assay.xray.figures.diagrams import draw_diagram, draw_steps
from assay.xray.figures.lint import faults
from assay.xray.figures.specs import Drawing, Figure, Spec
from assay.xray.labels import Labels, SpecError

KINDS: dict[str, Callable[[Any, Labels, Dossier], Drawing]] = {
    "diagram": draw_diagram,
    "steps": draw_steps,
    "plot": draw_plot,
    "heat": draw_heat,
    "tokens": draw_tokens,
    "bars": draw_bars,
}

__all__ = ["Drawing", "Figure", "draw"]


def draw(spec: Spec, labels: Labels, dossier: Dossier) -> Drawing:
    """Raises SpecError or FormulaError."""
    drawing = KINDS[spec.kind](spec, labels, dossier)
    if found := list(dict.fromkeys(faults(drawing))):
        raise SpecError(" ".join(found[:3]))
    described = f"A figure drawn by code from {spec.model_dump_json(exclude_defaults=True)}. {drawing.transcript}"
    return drawing.model_copy(update={"transcript": described.strip()})
