"""One innovation's sections: the paper's claim, the real implementation, what is omitted, what differs."""

import base64
import re
from collections.abc import Sequence

from assay.deepdive.figures import figure_picture
from assay.deepdive.findings import is_quoted
from assay.deepdive.model import FigureAnalysis, FigureField, Finding, Innovation, Location, Span, Specification
from assay.deepdive.refutation import REVIEW
from assay.deepdive.report.links import Links
from assay.deepdive.report.listings import MOST_LISTINGS, excerpts, listing
from assay.deepdive.report.results import Results
from assay.deepdive.report.wording import Wording, grouped, heading_of, marked, split
from assay.documents.sentences import split_sentences
from assay.evidence.exhibits import exhibit, quotation
from assay.evidence.model import Claim
from assay.evidence.report import (
    Block,
    Bullets,
    Code,
    Formula,
    Notice,
    Paragraph,
    Picture,
    Quotation,
    ReportSection,
    claim_groups,
)

MOST_WORDS = 600
MOST_OMITTED = 8
CUTS = (("omitted", 2), ("differing", 1), ("omitted", 0), ("steps", 2))
"""What a long chapter gives up, in order, and how few of each may be left."""
FURTHER = "Further details"
FLAGS = {
    "discrepancy": "**Differs from the paper.**",
    "unmatched": "**May differ from the paper.**",
    "omitted": "**Not found in the paper's text.**",
}


class Chapters:
    """Innovations share code and figures, so this remembers what has been shown."""

    def __init__(self, wording: Wording, results: Results) -> None:
        self._wording, self._results, self._study = wording, results, wording.study
        self._shown: set[object] = set()
        self.left_over: list[Finding] = []
        """Discrepancies and omitted details for which a chapter had no room."""

    def chapter(
        self, number: int, innovation: Innovation, specification: Specification, location: Location
    ) -> list[ReportSection]:
        name = innovation.name
        equations = self._equations(specification)
        implementation = self._implementation(location, equations)
        beside = any(isinstance(block, Code) and block.beside for block in implementation)
        equations = [] if beside else equations
        claim = [*self._claim(innovation, specification), *equations, *self._figure(name)]
        parts: dict[str, list[Block]] = {
            "The paper's claim": claim,
            "The real implementation": implementation,
            **self._findings(name, MOST_WORDS - words_in([*claim, *implementation]), located=bool(location.spans)),
        }
        sections = [ReportSection(title=title, level=2, blocks=blocks) for title, blocks in parts.items() if blocks]
        return [ReportSection(title=f"Innovation {number}: {name}"), *sections]

    def _claim(self, innovation: Innovation, specification: Specification) -> list[Block]:
        blocks: list[Block] = []
        benefit, written = innovation.benefit, self._results.said("claim", innovation.name)
        if not written and benefit and is_quoted(self._study.paper, benefit.text, benefit.evidence):
            blocks.append(Quotation(text=benefit.text, evidence=benefit.evidence[0]))
        if written:
            whole = written[0].model_copy(update={"claims": [claim for part in written for claim in part.claims]})
            blocks.append(Paragraph(claims=self._wording.sentences(whole)))
        upheld = {statement.text for statement in self._results.said("value", innovation.name)}
        if values := [given for given in specification.hyperparameters if given.sentence in upheld]:
            text = "Stated values: " + "; ".join(f"{given.name} = {given.value}" for given in values) + "."
            blocks.append(Paragraph(claims=[Claim(text=marked(text, "MEDIUM"), evidence=[v.evidence for v in values])]))
        passages = [item for item in self._study.paper.within(innovation.sections) if item.kind == "passage"]
        if passages and not blocks:
            blocks.append(quotation(self._study.paper.dossier, passages[0].id))
        return blocks or [Notice(text="No section of the paper was found for this name.", tone="warning")]

    def _equations(self, specification: Specification) -> list[Formula | Picture]:
        store, dossier = self._study.context.store, self._study.paper.dossier
        blocks = (
            Formula(latex=equation.latex, number=equation.number, evidence=[equation.evidence])
            if equation.latex
            else exhibit(store, dossier, equation.evidence)
            for equation in specification.equations
            if equation.latex or self._is_new(equation.evidence)
        )
        return [block for block in blocks if isinstance(block, Formula | Picture)]

    def _figure(self, name: str) -> list[Block]:
        figure = next((figure for figure in self._results.figures if figure.innovation == name), None)
        if not figure or not self._is_new(figure.figure):
            return []
        blocks: list[Block] = []
        if png := figure_picture(self._study, figure.figure):
            label, _, caption = figure.caption.partition(": ")
            caption = f"{' '.join(split_sentences(caption)[:1])} From the paper's {label}." if caption else label
            stem = re.sub(r"\W+", "-", figure.figure)
            blocks.append(
                Picture(name=stem, caption=caption, png=base64.b64encode(png).decode(), evidence=[figure.figure])
            )
        return blocks + _uncorroborated(figure, self._wording.links)

    def _implementation(self, location: Location, equations: list[Formula | Picture]) -> list[Block]:
        repository, cited = self._study.repository, self._wording.cited
        if not location.spans:
            return self._wording.bullets(self._results.found("missing", location.innovation))
        notes, parts = self._notes(location.innovation), list[Span]()
        for span in location.main or location.spans:
            found = excerpts(repository.outline(span.file), span, notes.get(span.file, {}))
            if not parts or _are_methods_of_one_class(parts[0], span):
                parts += [part for part in found if (part.file, part.line) not in self._shown]
        parts = parts[:MOST_LISTINGS]
        self._shown.update((part.file, part.line) for part in parts)
        listings = [listing(repository, cited, part, notes.get(part.file)) for part in parts]
        if listings:
            working = [code for code, part in zip(listings, parts, strict=True) if not part.symbol.endswith("__init__")]
            max(reversed(working or listings), key=_explained).beside = equations
        return [Paragraph(claims=self._whereabouts(location)), *listings]

    def _whereabouts(self, location: Location) -> list[Claim]:
        claims = []
        for role, lead in (("main", "Implemented in"), ("variant", "Variants:"), ("caller", "Called from")):
            if spans := [span for span in location.spans if span.role == role][:4]:
                place = self._wording.links.place
                names = ", ".join(f"`{span.symbol or span.file}` ({place(span.file, span.line)})" for span in spans)
                claims.append(
                    Claim(text=f"{lead} {names}.", evidence=[self._wording.cited.cite(s.file, s.line) for s in spans])
                )
        if claims:
            claims[0].text = marked(claims[0].text, location.confidence)
        if location.confidence == "LOW":
            claims.append(Claim(text="This code does not use the paper's name for it; it was matched by vocabulary."))
        return claims

    def _notes(self, name: str) -> dict[str, dict[int, str]]:
        """By file and line. Where a model has annotated, what the scan found to be stated is left out."""
        notes: dict[str, dict[int, str]] = {}
        annotations = self._results.said("annotation", name)
        for detail in self._results.details:
            if detail.stated and not annotations and not detail.kind.endswith("default"):
                notes.setdefault(detail.file, {})[detail.line] = detail.summary
        for statement in annotations:
            if statement.at:
                notes.setdefault(statement.at.file, {})[statement.at.line] = statement.text
        flags: dict[tuple[str, int], list[str]] = {}
        for finding in self._results.findings:
            if finding.file and finding.line and finding.kind in FLAGS:
                flag = f"{FLAGS[finding.kind]} {finding.summary} See {self._wording.links.to(finding)}."
                flags.setdefault((finding.file, finding.line), []).append(flag)
        for (file, line), flagged in flags.items():
            known = notes.setdefault(file, {}).get(line, "")
            notes[file][line] = " ".join([known, *dict.fromkeys(flagged)]).strip()
        return notes

    def _findings(self, name: str, room: int, *, located: bool) -> dict[str, list[Block]]:
        """As many as there are words left for. The other findings are told at the report's end."""
        wording, differing = self._wording, self._results.found("discrepancy", name)
        omitted, minor = self._results.omitted(name)
        steps = [wording.sentences(step) for step in self._results.said("step", name)]
        kept = {"omitted": min(MOST_OMITTED, len(grouped(omitted))), "differing": len(differing), "steps": len(steps)}

        def parts() -> dict[str, list[Block]]:
            told = self._discrepancies(name, differing, kept["differing"]) if located or differing else []
            return {
                heading_of(omitted): wording.bullets(split(omitted, kept["omitted"])[0]),
                "Discrepancies": told,
                "Reproduction checklist": [Bullets(items=steps[: kept["steps"]])] if steps else [],
            }

        for kind, fewest in CUTS:
            while kept[kind] > fewest and sum(map(words_in, parts().values())) > room:
                kept[kind] -= 1
        self.left_over += [*differing[kept["differing"] :], *split(omitted, kept["omitted"])[1], *minor]
        return parts()

    def _discrepancies(self, name: str, findings: Sequence[Finding], told: int) -> list[Block]:
        blocks = [block for finding in findings[:told] for block in self._wording.discrepancy(finding)]
        if untold := len(findings) - told:
            blocks.append(Notice(text=f"See {FURTHER} for {untold} more."))
        compared = any(self._results.said(kind, name) for kind in ("annotation", "omitted", "step"))
        cleared = compared and REVIEW not in self._study.gaps
        return blocks or ([Notice(text="None was found that survived review.")] if cleared else [])

    def _is_new(self, name: str) -> bool:
        new = name not in self._shown
        self._shown.add(name)
        return new


def _explained(code: Code) -> int:
    """How many of a listing's notes tie it to the paper, as opposed to flagging a finding."""
    return sum(not note.startswith("**") for note in code.annotations.values())


def _are_methods_of_one_class(first: Span, second: Span) -> bool:
    return "." in second.symbol and first.symbol.rpartition(".")[0] == second.symbol.rpartition(".")[0]


def _uncorroborated(figure: FigureAnalysis, links: Links) -> list[Block]:
    def label(field: FigureField) -> str:
        file, _, line = (field.in_code or "").rpartition(":")
        return f"{field.text} (in the code at {links.place(file, int(line))})" if links.has(file, line) else field.text

    low = [f for f in figure.fields if f.confidence == "LOW" and f.kind != "connection"] if figure.seen else []
    labels = "; ".join(map(label, low))
    claim = Claim(text=marked(f"Only the figure shows: {labels}.", "LOW"), evidence=[figure.figure])
    return [Paragraph(claims=[claim])] if low else []


def words_in(blocks: Sequence[Block]) -> int:
    texts = [claim.text for block in blocks for group in claim_groups(block) for claim in group]
    texts += [block.text for block in blocks if isinstance(block, Quotation | Notice)]
    return sum(len(text.split()) for text in texts)
