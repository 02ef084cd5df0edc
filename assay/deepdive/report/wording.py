"""Findings as a report words them. Each carries its confidence and cites its line."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from assay.deepdive.grounding import CitedCode
from assay.deepdive.model import Confidence, Finding, Statement
from assay.deepdive.report.listings import listing, statement_at
from assay.deepdive.study import Study
from assay.evidence.exhibits import exhibit
from assay.evidence.model import Claim
from assay.evidence.report import Block, Bullets, Entry, Formula, Grid, Paragraph, Quotation


def marked(text: str, confidence: Confidence) -> str:
    return f"**{confidence}** {text}"


def place(file: str | None, line: int | None) -> str:
    return f"`{PurePosixPath(file).name}:{line or 1}`" if file else ""


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count or 'no'} {one if count == 1 else many or one + 's'}"


def grouped(findings: Sequence[Finding]) -> list[list[Finding]]:
    """Sibling classes repeat each other, so findings that read the same are told once."""
    groups: dict[str, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(finding.summary, []).append(finding)
    return list(groups.values())


def split(findings: Sequence[Finding], count: int) -> tuple[list[Finding], list[Finding]]:
    """The first few distinct findings with their repeats, and the rest."""
    groups = grouped(findings)
    return [f for group in groups[:count] for f in group], [f for group in groups[count:] for f in group]


class Wording:
    def __init__(self, study: Study) -> None:
        self.study, self.cited = study, CitedCode(study)

    def evidence(self, finding: Finding) -> list[str]:
        lines = [self.cited.cite(finding.file, finding.line or 1, finding.end_line)] if finding.file else []
        return [*lines, *finding.paper[:2]]

    def claim(self, alike: Sequence[Finding]) -> Claim:
        """One finding, or the same thing found in several places."""
        first, places = alike[0], ", ".join(place(f.file, f.line) for f in alike if f.file)
        if len(alike) == 1 and first.file and first.kind == "omitted":
            owner = self.study.repository.outline(first.file).around(first.line or 1)
            places = places if owner.kind == "file" else f"`{owner.name}`, {places}"
        text = f"{first.summary.removesuffix('.')} ({places})." if places else first.summary
        return Claim(text=marked(text, first.confidence), evidence=self.evidence(first))

    def bullets(self, findings: Sequence[Finding]) -> list[Block]:
        return [Bullets(items=[[self.claim(alike)] for alike in grouped(findings)])] if findings else []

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
            blocks.append(code := listing(self.study.repository, self.cited, lines))
            shown = (
                exhibit(self.study.context.store, self.study.paper.dossier, name) for name in self._equations(finding)
            )
            code.beside = [block for block in shown if isinstance(block, Formula)][:1]
        return blocks

    def _equations(self, finding: Finding) -> list[str]:
        known = self.study.paper.evidence
        return [name for name in finding.paper if name in known and known[name].kind == "equation"]

    def table(self, findings: Sequence[Finding], caption: str) -> Grid:
        rows = [
            [
                Entry(text=", ".join(place(f.file, f.line) for f in alike), evidence=self.evidence(alike[0])),
                Entry(text=alike[0].summary),
                Entry(text=alike[0].confidence),
            ]
            for alike in grouped(findings)
        ]
        return Grid(caption=caption, header=["Where", "Detail", "Confidence"], rows=rows)
