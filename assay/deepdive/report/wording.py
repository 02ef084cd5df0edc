"""Findings as a report words them. Each carries its confidence and cites its line."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from assay.deepdive.grounding import CitedCode
from assay.deepdive.model import Confidence, Finding, Statement
from assay.deepdive.report.listings import listing, statement_at
from assay.deepdive.study import Study
from assay.evidence.model import Claim
from assay.evidence.report import Block, Bullets, Entry, Grid, Paragraph, Quotation


def marked(text: str, confidence: Confidence) -> str:
    return f"**{confidence}** {text}"


def place(file: str | None, line: int | None) -> str:
    return f"`{PurePosixPath(file).name}:{line or 1}`" if file else ""


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count or 'no'} {one if count == 1 else many or one + 's'}"


class Wording:
    def __init__(self, study: Study) -> None:
        self.study, self.cited = study, CitedCode(study)

    def evidence(self, finding: Finding) -> list[str]:
        lines = [self.cited.cite(finding.file, finding.line or 1, finding.end_line)] if finding.file else []
        return [*lines, *finding.paper[:2]]

    def claim(self, finding: Finding) -> Claim:
        text = " ".join(filter(None, [finding.summary, finding.file and f"({place(finding.file, finding.line)})"]))
        return Claim(text=marked(text, finding.confidence), evidence=self.evidence(finding))

    def bullets(self, findings: Sequence[Finding]) -> list[Block]:
        return [Bullets(items=[[self.claim(finding)] for finding in findings])] if findings else []

    def sentences(self, statement: Statement) -> list[Claim]:
        """Citing the very line, not the stretch of code that the reviewer was shown."""
        line = [self.cited.cite(statement.at.file, statement.at.line)] if statement.at else []
        claims = [
            claim.model_copy(
                update={"evidence": [*line, *(n for n in claim.evidence if n in self.study.paper.evidence)]}
            )
            for claim in statement.claims
        ]
        claims[0].text = marked(claims[0].text, statement.confidence)
        return claims

    def discrepancy(self, finding: Finding) -> list[Block]:
        """What differs, then both sides in their own words."""
        cause = f" Likely cause: {finding.cause.removeprefix('likely ')}." if finding.cause else ""
        text = marked(finding.summary + cause, finding.confidence)
        blocks: list[Block] = [Paragraph(claims=[Claim(text=text, evidence=self.evidence(finding))])]
        quoted = self.study.paper.evidence.get(finding.paper[0]) if finding.paper else None
        if quoted and finding.paper_quote and finding.paper_quote in quoted.text and quoted.kind != "equation":
            blocks.append(Quotation(text=finding.paper_quote, evidence=quoted.id))
        if finding.file and finding.line:
            lines = statement_at(self.study.repository.outline(finding.file), finding.line)
            blocks.append(listing(self.study.repository, self.cited, lines))
        return blocks

    def table(self, findings: Sequence[Finding], caption: str) -> Grid:
        rows = [
            [
                Entry(text=place(finding.file, finding.line), evidence=self.evidence(finding)),
                Entry(text=finding.summary),
                Entry(text=finding.confidence),
            ]
            for finding in findings
        ]
        return Grid(caption=caption, header=["Where", "Detail", "Confidence"], rows=rows)
