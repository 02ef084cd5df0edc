"""What the analyst found."""

from typing import Literal

from pydantic import BaseModel

from assay.evidence.dossier import Dossier, Holding
from assay.evidence.model import Evidence
from assay.evidence.prose import AuditRow, Draft, DraftParagraph, Line, audit_row
from assay.release.retrieval.briefs import Fact, Topic
from assay.release.synthesis.notes import Group, Notes

Ruling = Literal["holds", "holds only if", "overstated", "cannot be told"]
Kind = Literal["thesis", "unprinted figure", "pattern", "missing control", "absence", "advice"]
VERDICTS = "verdicts"
_RULINGS: dict[Ruling, str] = {
    "holds": "holds",
    "holds only if": "holds only under conditions",
    "overstated": "is overstated",
    "cannot be told": "cannot be judged from the sources read",
}
_TOPICS: dict[Kind, Topic] = {"advice": "deployment", "missing control": "limitations", "absence": "limitations"}


class Finding(BaseModel):
    """Checked by code. It is reviewed in the words of the writer who uses it."""

    kind: Kind
    part: str
    """The key of the part that tells it."""
    lines: list[Line]
    share: int = 0
    """For a point of the thesis: how much of the spare room it deserves, against the other points."""


class Verdict(BaseModel):
    quote: str
    """The makers' own words."""
    evidence: str
    ruling: Ruling

    @property
    def statement(self) -> str:
        """The ruling as a sentence, so that the reviewer judges it like any other."""
        return f"The makers' claim “{self.quote}” {_RULINGS[self.ruling]}."

    def stands_in(self, paragraph: DraftParagraph) -> bool:
        return len(paragraph.lines) > 1 and paragraph.lines[0].claim.text == self.statement


class Analysis(BaseModel):
    notes: Notes
    findings: list[Finding] = []
    verdicts: list[Verdict] = []
    reasons: Draft = Draft(key=VERDICTS)
    """For each verdict a paragraph: its statement, then its conditions and arithmetic."""
    holdings: list[Holding] = []
    """The modelling code that was read."""
    tallies: list[Evidence] = []
    records: list[str] | None = None
    """Ids of the records against rivals that are worth printing, the leading one first. None leaves code's choice."""

    def added_to(self, dossier: Dossier) -> Dossier:
        return dossier.extended(self.holdings, computed=self.tallies)

    def reasoned_verdicts(self) -> list[tuple[Verdict, list[Line]]]:
        """Those whose ruling still stands in `reasons`, each with the sentences that follow it."""
        return [
            (verdict, paragraph.lines[1:])
            for verdict, paragraph in zip(self.verdicts, self.reasons.paragraphs, strict=False)
            if verdict.stands_in(paragraph)
        ]

    def printed_reasons(self) -> Draft:
        """For the audit. A ruling and its reasons are printed together, or not at all."""
        printed = Draft(key=VERDICTS, audit=[*self.reasons.audit])
        for verdict, paragraph in zip(self.verdicts, self.reasons.paragraphs, strict=False):
            if verdict.stands_in(paragraph):
                printed.paragraphs.append(paragraph)
            else:
                printed.audit += [audit_row(VERDICTS, line, "removed", "Its verdict fell.") for line in paragraph.lines]
        return printed

    def groups(self) -> list[Group]:
        """The findings that code bore out, for the research notes."""
        groups: dict[Kind, Group] = {}
        for finding in self.findings:
            topic = _TOPICS.get(finding.kind, "benchmarks")
            group = groups.setdefault(finding.kind, Group(topic=topic, heading=f"Analysis: {finding.kind}", facts=[]))
            claims = (line.published() for line in finding.lines if line.check.publishable)
            group.facts += [Fact(claim=claim, topic=topic) for claim in claims if claim.evidence]
        return list(groups.values())

    def rejected(self) -> list[AuditRow]:
        paragraphs = [DraftParagraph(lines=finding.lines) for finding in self.findings]
        return Draft(key="analysis", paragraphs=paragraphs).failures()
