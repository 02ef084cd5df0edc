"""X-Ray's blocks. Each extends one of the report tree's, so citations, gates and search treat it as that."""

from collections.abc import Sequence

from pydantic import BaseModel

from assay.evidence.model import Claim
from assay.evidence.report import Bullets, Formula, Grid, Paragraph, Picture, ReportSection
from assay.xray.examples.working import Working
from assay.xray.figures import Drawing
from assay.xray.words import Words

TAGGED = ("inferred", "guess")


class About(BaseModel):
    """What a reader's mark on this block would be about."""

    concept: str = ""
    passage: str = ""
    route: str = ""


class Told(Paragraph, About):
    pass


class Worked(Paragraph, About):
    """Its claims are the lesson."""

    working: Working


class Drawn(Picture, About):
    """Its `svg` is the frame that the page opens with."""

    drawing: Drawing
    first: int = 0

    def disclaimer(self, words: Words) -> str:
        return words["made_up_figure" if self.drawing.is_made_up else "illustration"]


class ShownFormula(Formula, About):
    pass


class ShownTable(Grid, About):
    pass


class ShownPicture(Picture, About):
    pass


SHOWN: dict[str, type[ShownFormula | ShownTable | ShownPicture]] = {
    "formula": ShownFormula,
    "grid": ShownTable,
    "picture": ShownPicture,
}
"""A source's own exhibits, by their block's type."""


class Symbols(Grid, About):
    meanings: dict[str, str]
    """By TeX."""


class Panel(Bullets, About):
    """Sentences under labels. With `columns`, each label has one item for each of them."""

    title: str
    labels: list[str]
    columns: list[str] = []

    def rows(self) -> list[tuple[str, list[list[Claim]]]]:
        width = len(self.columns) or 1
        return [(label, self.items[n * width : (n + 1) * width]) for n, label in enumerate(self.labels)]


class Step(ReportSection):
    """One of a topic's steps, which the reader opens from the overview."""


def grade_tags(claims: Sequence[Claim], words: Words) -> list[str]:
    return [words[claim.grade] if claim.grade in TAGGED else "" for claim in claims]
