"""Findings as a report words them. Each carries its confidence and cites its line."""

from collections.abc import Sequence

from assay.deepdive.cited import CitedCode
from assay.deepdive.model import Confidence, Finding, Origin, Statement
from assay.deepdive.report.links import Links
from assay.deepdive.report.listings import listing, statement_at
from assay.deepdive.study import Study
from assay.evidence.exhibits import exhibit
from assay.evidence.model import Claim
from assay.evidence.report import Block, Bullets, Entry, Formula, Grid, Notice, Paragraph, Picture, Quotation

MOST_PASSAGES = 3
UNMATCHED = (
    "The paper seems to give something else for these, in like words or in a figure. Each may be a discrepancy, or "
    "the paper may be speaking of another thing: read the place that is quoted."
)


def marked(text: str, confidence: Confidence) -> str:
    return f"**{confidence}** {text}"


def marked_claim(claim: Claim, confidence: Confidence) -> Claim:
    """Its bindings move along with its words."""
    text = marked(claim.text, confidence)
    figures = [f.model_copy(update={"start": f.start + len(text) - len(claim.text)}) for f in claim.figures]
    return claim.model_copy(update={"text": text, "figures": figures})


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count or 'no'} {one if count == 1 else many or one + 's'}"


def heading_of(omitted: Sequence[Finding]) -> str:
    """A search cannot tell that the paper omits a thing. Only a reader can."""
    is_searched = any(finding.found_by == "scan" for finding in omitted)
    return "Details not found in the paper's text" if is_searched else "Details the paper omits"


def grouped(findings: Sequence[Finding]) -> list[list[Finding]]:
    """Sibling classes repeat each other, so findings that read the same are told once."""
    groups: dict[tuple[str | None, str], list[Finding]] = {}
    for finding in findings:
        groups.setdefault((finding.innovation, finding.summary), []).append(finding)
    return list(groups.values())


def split(findings: Sequence[Finding], count: int) -> tuple[list[Finding], list[Finding]]:
    """The first few distinct findings with their repeats, and the rest."""
    groups = grouped(findings)
    return [f for group in groups[:count] for f in group], [f for group in groups[count:] for f in group]


class Wording:
    def __init__(self, study: Study, origin: Origin = "unknown", labelled: Sequence[Finding] = ()) -> None:
        """The `labelled` findings get a label, by which other parts of the report can link to them."""
        self.study, self.cited = study, CitedCode(study, origin)
        self.links = Links(study.repository, labelled)

    def evidence(self, finding: Finding) -> list[str]:
        lines = [self.cited.cite(finding.file, finding.line or 1, finding.end_line)] if finding.file else []
        lines += [self.cited.cite(span.file, span.line, span.end_line) for span in finding.related]
        return [*lines, *finding.paper[:MOST_PASSAGES]]

    def places(self, alike: Sequence[Finding]) -> str:
        lines = [(f.file, f.line or 1) for f in alike if f.file] + [(s.file, s.line) for s in alike[0].related]
        return ", ".join(self.links.place(*line) for line in dict.fromkeys(lines))

    def claim(self, alike: Sequence[Finding], *, in_full: bool = True) -> Claim:
        """One finding, or the same thing found in several places. A headline links to where it is told in full."""
        first, places = alike[0], self.places(alike)
        if len(alike) == 1 and first.file and first.kind == "omitted":
            owner = self.study.repository.outline(first.file).around(first.line or 1)
            places = places if owner.kind == "file" else f"`{owner.name}`, {places}"
        text = f"{first.summary.removesuffix('.')} ({places})." if places else first.summary
        label = self.links.target(first) if in_full else self.links.to(first)
        return Claim(text=f"{label} {marked(text, first.confidence)}".strip(), evidence=self.evidence(first))

    def bullets(self, findings: Sequence[Finding], *, in_full: bool = True) -> list[Block]:
        items = [[self.claim(alike, in_full=in_full)] for alike in grouped(findings)]
        return [Bullets(items=items)] if items else []

    def sentences(self, statement: Statement) -> list[Claim]:
        """Citing the very lines, not the stretch of code that the reviewer was shown."""
        lines = [self.cited.cite(span.file, span.line, span.end_line) for span in statement.lines]
        first, *rest = (
            claim.model_copy(
                update={"evidence": [*lines, *(n for n in claim.evidence if n in self.study.paper.evidence)]}
            )
            for claim in statement.claims
        )
        return [marked_claim(first, statement.confidence), *rest]

    def discrepancy(self, finding: Finding) -> list[Block]:
        """What differs, then both sides in their own words."""
        claim = self.claim([finding])
        claim.text += f" Likely cause: {finding.cause.removeprefix('likely ')}." if finding.cause else ""
        blocks: list[Block] = [Paragraph(claims=[claim])]
        quoted = self.study.paper.evidence.get(finding.paper[0]) if finding.paper else None
        if quoted and finding.paper_quote and finding.paper_quote in quoted.text and quoted.kind != "equation":
            blocks.append(Quotation(text=finding.paper_quote, evidence=quoted.id))
        if finding.file and finding.line:
            lines = statement_at(self.study.repository.outline(finding.file), finding.line)
            blocks.append(code := listing(self.study.repository, self.cited, lines))
            shown = (
                exhibit(self.study.context.store, self.study.paper.dossier, name) for name in self._equations(finding)
            )
            code.beside = [block for block in shown if isinstance(block, Formula | Picture)][:1]
        return blocks

    def _equations(self, finding: Finding) -> list[str]:
        known = self.study.paper.evidence
        return [name for name in finding.paper if name in known and known[name].kind == "equation"]

    def table(self, findings: Sequence[Finding], caption: str) -> Grid:
        rows = [[*self._entries(alike), Entry(text=alike[0].confidence)] for alike in grouped(findings)]
        return Grid(caption=caption, header=["Where", "Detail", "Confidence"], rows=rows)

    def unmatched(self, findings: Sequence[Finding]) -> list[Block]:
        """Both sides, for the reader to judge."""
        blocks: list[Block] = [Notice(text=UNMATCHED)] if findings else []
        for alike in grouped(findings):
            blocks.append(Paragraph(claims=[self.claim(alike)]))
            blocks += [
                Quotation(text=f.paper_quote, evidence=f.paper[0]) for f in alike[:1] if f.paper and f.paper_quote
            ]
        return blocks

    def _entries(self, alike: Sequence[Finding]) -> list[Entry]:
        detail = f"{self.links.target(alike[0])} {alike[0].summary}".strip()
        return [Entry(text=self.places(alike), evidence=self.evidence(alike[0])), Entry(text=detail)]
