"""All that the stages found."""

from dataclasses import dataclass

from assay.deepdive.code.scan import Detail
from assay.deepdive.model import CodeMap, Comparison, FigureAnalysis, Finding, PaperClaims, Specification, Statement
from assay.deepdive.pairing import Pairing


@dataclass(frozen=True)
class Results:
    pairing: Pairing
    claims: PaperClaims
    specifications: list[Specification]
    figures: list[FigureAnalysis]
    code_map: CodeMap
    details: list[Detail]
    review: Comparison
    findings: list[Finding]
    honoured: list[str]
    """The stages' files that the user edited."""

    def found(self, kind: str, innovation: str | None) -> list[Finding]:
        """With None, also those of an innovation that is no longer among the chosen."""
        chosen = {found.name for found in self.claims.innovations}
        owners = ((f, f.innovation if f.innovation in chosen else None) for f in self.findings if f.kind == kind)
        return [finding for finding, owner in owners if owner == innovation]

    def omitted(self, innovation: str | None) -> tuple[list[Finding], list[Finding]]:
        """The details worth telling, and the scan's leads that a model saw and did not take up."""
        found = self.found("omitted", innovation)
        if not any(finding.found_by == "model" for finding in self.findings):
            return found, []
        return [f for f in found if f.found_by != "scan"], [f for f in found if f.found_by == "scan"]

    def said(self, kind: str, innovation: str | None) -> list[Statement]:
        return [s for s in self.review.statements if s.kind == kind and s.innovation == innovation]
