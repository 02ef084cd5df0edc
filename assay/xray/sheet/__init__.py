"""What code measures in a paper without a model: number checks, noise and disclosures."""

from pydantic import BaseModel

from assay.evidence.dossier import Holding
from assay.evidence.model import Evidence
from assay.xray.sheet.numbers import Gap, Headline, headlines, leads
from assay.xray.sheet.signs import ablations, disclosures


class Sheet(BaseModel):
    alias: str
    headlines: list[Headline]
    gaps: list[Gap]
    disclosures: dict[str, list[str]]
    """For seeds, variance, tuning and compute, the ids of what mentions each."""
    ablations: list[str]

    def evidence(self) -> list[Evidence]:
        return [row.evidence for rows in (self.headlines, self.gaps) for row in rows]


def measure(paper: Holding) -> Sheet:
    items = [item for item in paper.evidence() if item.kind != "cell"]
    return Sheet(
        alias=paper.alias,
        headlines=headlines(paper),
        gaps=leads(paper),
        disclosures=disclosures(items),
        ablations=ablations(items),
    )
