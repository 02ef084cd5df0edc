"""The family's timeline, the choice of the paper's main figure, and the makers' pictures of scores."""

import re
from base64 import b64encode

from assay.documents.model import Figure, Viewing
from assay.evidence.dossier import Dossier, Holding
from assay.evidence.report import Block, Notice, Picture
from assay.release.assembly.material import Material
from assay.render.charts import Event, timeline_chart
from assay.store.database import Store
from assay.store.memo import get_blob

_SHOWS_DESIGN = re.compile(r"architecture|illustration|overview|pipeline|framework|structure|diagram", re.I)
_RELATIONS = {"predecessor": "predecessor", "base": "base model", "relative": "related model"}
_OUTCOMES = {
    "read": "A model read it twice, and the values on which both readings agree are marked as read from a picture.",
    "disputed": "Its scores are not given here, because a model's two readings of it agreed on none.",
    "failed": "It was not read, because the model failed. Its scores may be missing here.",
    "unread": "It was not read, because that takes a model that sees images. Its scores may be missing here.",
}


def timeline_picture(material: Material) -> Picture | None:
    steps, release = material.scope.lineage.timeline, material.scope.release.id
    if len(steps) < (3 if material.prose("lineage") else 2):  # prose tells of two releases as well as a chart does
        return None
    roles = {
        "predecessor": _RELATIONS[material.scope.lineage.relation],
        "release": "the original",
        "later": "came later",
    }
    events = [
        Event(
            f"{step.created:%b %Y}" if step.created else "undated",
            step.id.split("/")[-1],
            "this release" if step.role == "release" and step.id == release else roles.get(step.role, ""),
            step.role == "release",
        )
        for step in steps
    ]
    caption = "Related releases, by the date on which each repo was created"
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


def score_pictures(store: Store, dossier: Dossier, shown: set[str]) -> list[Block]:
    """Each with whether it was read. One that could not be fetched gives its address. `shown` gains their ids."""
    blocks: list[Block] = []
    for holding in dossier.about(dossier.model_id):
        for figure in holding.document.figures:
            name, viewing = f"{holding.alias}.{figure.id}", figure.viewing
            if viewing is None or viewing.state == "no scores":
                continue
            if viewing.state == "unfetched":
                blocks.append(Notice(text=_unfetched(holding, figure, viewing)))
                continue
            caption = f"{_named(holding, figure)}. {_OUTCOMES[viewing.state]}"
            if viewing.state == "read" and viewing.disputed:
                caption += f" Values left out because the readings differ: {viewing.disputed}."
            if name in shown:
                blocks.append(Notice(text=caption))
                continue
            shown.add(name)
            png = b64encode(get_blob(store, viewing.png)).decode()
            blocks.append(Picture(name=name.replace(".", "-"), caption=caption, png=png, evidence=[name]))
    return blocks


def _unfetched(holding: Holding, figure: Figure, viewing: Viewing) -> str:
    where = f"Open it at {viewing.address}" if viewing.address else viewing.fault
    return f"{_named(holding, figure)} may hold scores, but could not be fetched, so it was not read. {where}"


def _named(holding: Holding, figure: Figure) -> str:
    source = "the model card" if holding.role == "card" else "the paper"
    return f"{figure.label} of {source}" if figure.label else f"A picture in {source}"
