"""The family's timeline, and the choice of the paper's main figure."""

import re

from assay.evidence.dossier import Dossier
from assay.evidence.report import Picture
from assay.release.assembly.material import Material
from assay.render.charts import Event, timeline_chart

_SHOWS_DESIGN = re.compile(r"architecture|illustration|overview|pipeline|framework|structure|diagram", re.I)
_ROLES = {"predecessor": "predecessor", "release": "this release", "later": "came later"}


def timeline_picture(material: Material) -> Picture | None:
    steps = material.scope.lineage.timeline
    if len(steps) < 2:
        return None
    events = [
        Event(
            f"{step.created:%b %Y}" if step.created else "undated",
            step.id.split("/")[-1],
            _ROLES.get(step.role, ""),
            step.role == "release",
        )
        for step in steps
    ]
    caption = "The family's releases, by the date on which each repo was created"
    return Picture(
        name="timeline", caption=caption, svg=timeline_chart(caption, events), evidence=material.cited("calc.timeline")
    )


def main_figure(dossier: Dossier) -> tuple[str | None, bool]:
    """The id of the first figure that shows the design, else of the first of all; and whether it shows the design."""
    for paper in dossier.about(dossier.model_id, "paper")[:1]:
        figures = [
            f for f in paper.document.figures if f.label and (f.box or f.images) and not f.label.startswith("Table")
        ]
        figures.sort(key=lambda figure: not _SHOWS_DESIGN.search(figure.caption[:120]))
        if figures:
            return f"{paper.alias}.{figures[0].id}", bool(_SHOWS_DESIGN.search(figures[0].caption[:120]))
    return None, False
