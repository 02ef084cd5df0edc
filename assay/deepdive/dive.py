"""One deep dive, stage by stage. Each stage first looks for the user's edit of its file."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from assay.deepdive.code.scan import Detail, scan
from assay.deepdive.comparison import compare
from assay.deepdive.confirmation import Answer, answered
from assay.deepdive.figures import looked_up
from assay.deepdive.findings import gather, paper_statements
from assay.deepdive.innovations import completed, is_named
from assay.deepdive.mapping import map_code
from assay.deepdive.model import CodeMap, Comparison, FigureAnalysis, Finding, PaperClaims, Specification
from assay.deepdive.ownership import with_owner
from assay.deepdive.pairing import Pairing, pair
from assay.deepdive.refutation import reviewed
from assay.deepdive.report.results import Results
from assay.deepdive.specification import specify
from assay.deepdive.stages import CLAIMS, CODE_MAP, FIGURES, FINDINGS, SPECIFICATIONS, Edits, StageFiles
from assay.deepdive.study import Study
from assay.deepdive.survey import find_innovations
from assay.llm.estimate import Tokens
from assay.reports.equations import with_transcripts
from assay.reports.marks import wishes_in
from assay.reports.run import Run, derived
from assay.store.stages import Stage


class DiveOptions(BaseModel):
    paper: str
    code: str
    focus: list[str] = []
    out: Path
    no_llm: bool = False


@dataclass
class Specified:
    specification: Specification
    figure: FigureAnalysis | None


@dataclass
class Scanned:
    details: list[Detail]
    figures: list[FigureAnalysis]
    """With what the code bears out."""


@dataclass
class Refuted:
    review: Comparison
    findings: list[Finding]


PAIRED = Stage("paired", Pairing)
OWNED = Stage("owned", Pairing)
"""With what the README says of whose the code is."""
EDITS = Stage("edits", Edits)
CHOSEN = Stage("chosen", PaperClaims)
SPECIFIED = Stage("specified", Specified)
"""Of each innovation."""
LOCATED = Stage("located", CodeMap)
SCANNED = Stage("scanned", Scanned)
COMPARED = Stage("compared", Comparison)
"""What cuts across the innovations, and of each of them."""
REFUTED = Stage("refuted", Refuted)


class Dive(Run[DiveOptions]):
    kind, options_shape = "deepdive", DiveOptions
    usual_tokens = (("fast", Tokens(6_000, 1_000)), ("strong", Tokens(113_000, 5_000)))
    steps = ("pair", "innovations", "specify", "locate", "scan", "compare", "review", "publish")

    @derived
    def pairing(self) -> Pairing:
        return self.get(PAIRED)

    @derived
    def study(self) -> Study:
        return Study(self.context, self.pairing.paper, self.pairing.code, self.journal)

    @derived
    def files(self) -> StageFiles:
        return StageFiles(self.options.out, self.study.paper, self.pairing.code)

    @derived
    def edits(self) -> Edits:
        return self.get(EDITS)

    @derived
    def claims(self) -> PaperClaims:
        return self.get(CHOSEN)

    @derived
    def code_map(self) -> CodeMap:
        return self.get(LOCATED)

    @derived
    def specifications(self) -> list[Specification]:
        return [self.get(SPECIFIED.of(name)).specification for name in self.names]

    @derived
    def details(self) -> list[Detail]:
        return self.get(SCANNED).details

    @derived
    def figures(self) -> list[FigureAnalysis]:
        return self.get(SCANNED).figures

    @derived
    def review(self) -> Comparison:
        return self.get(REFUTED).review

    @derived
    def findings(self) -> list[Finding]:
        return self.get(REFUTED).findings

    @derived
    def wishes(self) -> str:
        return wishes_in(self.files.folder / f"{self.files.stem}.html")

    @property
    def names(self) -> list[str]:
        return [innovation.name for innovation in self.claims.innovations]

    @property
    def honoured(self) -> list[str]:
        """The edited files that this run goes by."""
        return self.edits.files

    def pair(self) -> Pairing:
        pairing = self.put(PAIRED, pair(self.context.fetcher, self.options.paper, self.options.code))
        # Read now, so that a broken edit stops the run before anything is spent.
        self.put(EDITS, self.files.edits(self.study.repository))
        return pairing

    def copy_equations(self) -> None:
        if gateway := self.context.gateway:
            paper = with_transcripts(gateway, self.store, self.pairing.paper)
            self.put(PAIRED, self.pairing.model_copy(update={"paper": paper}))

    def read_owner(self) -> Pairing:
        return self.put(OWNED, with_owner(self.study, self.pairing))

    def find_innovations(self, focus: list[str]) -> PaperClaims:
        edit = self.edits.claims
        if edit and focus and not (len(focus) == len(edit.innovations) and all(map(is_named, focus, edit.innovations))):
            edit = self.put(EDITS, self.edits.model_copy(update={"claims": None})).claims
        if edit:
            innovations = {found.name: completed(self.study.paper, found) for found in edit.innovations}
            claims = edit.model_copy(update={"innovations": list(innovations.values()), "chosen_by": "user"})
        else:
            self.files.write(CLAIMS, claims := find_innovations(self.study, focus))
        return self.put(CHOSEN, claims)

    def confirm(self, answer: Answer) -> None:
        self.files.write(CLAIMS, self.put(CHOSEN, answered(self.study.paper, self.claims, answer)), as_edited=True)

    def specify(self, name: str) -> Specified:
        made, figure = specify(self.study, self.claims.innovations[self.names.index(name)], self.wishes)
        if self.edits.figures is not None:
            figure = next((edit for edit in self.edits.figures if edit.innovation == name), None)
        edits = (edit for edit in self.edits.specifications or [] if edit.innovation == name)
        return self.put(SPECIFIED.of(name), Specified(next(edits, made), figure))

    def locate(self) -> CodeMap:
        edit, names = self.edits.code_map, self.names
        if edit is None:
            self.files.write(CODE_MAP, code_map := map_code(self.study, self.claims))
            return self.put(LOCATED, code_map)
        known = {found.innovation: found for found in [*edit.others, *edit.innovations]}
        if not known.keys() >= set(names):
            known = {found.innovation: found for found in map_code(self.study, self.claims).innovations} | known
        others = [found for found in edit.others if found.innovation not in names]
        return self.put(LOCATED, CodeMap(innovations=[known[name] for name in names], others=others, setup=edit.setup))

    def scan(self) -> Scanned:
        repository, is_edited = self.study.repository, self.edits.figures is not None
        figures = [
            figure if is_edited else looked_up(figure, repository, found.spans)
            for found in self.code_map.innovations
            if (figure := self.get(SPECIFIED.of(found.innovation)).figure)
        ]
        if self.edits.specifications is None:
            self.files.write(SPECIFICATIONS, self.specifications)
        if not is_edited:
            self.files.write(FIGURES, figures)
        return self.put(SCANNED, Scanned(scan(repository, self.study.paper, self.code_map), figures))

    def compare(self, name: str | None) -> Comparison:
        """One innovation, or with None what cuts across them."""
        specification = self.get(SPECIFIED.of(name)).specification if name else None
        comparison = compare(self.study, self.claims, specification, self.code_map, self.details, self.wishes)
        return self.put(_compared(name), comparison)

    def refute(self) -> Refuted:
        trusted = self.edits.specifications is not None
        told = paper_statements(self.study.paper, self.claims, self.specifications, trusted=trusted)
        comparisons = [self.find(_compared(name)) or Comparison() for name in [*self.names, None]]
        review, findings = reviewed(self.study, [told, *comparisons], self.code_map), self.edits.findings
        if findings is None:
            self.files.write(FINDINGS, findings := gather(self.claims, self.code_map, self.details, review))
        return self.put(REFUTED, Refuted(review, findings))

    def results(self) -> Results:
        return Results(
            pairing=self.find(OWNED) or self.pairing,
            claims=self.claims,
            specifications=self.specifications,
            figures=self.figures,
            code_map=self.code_map,
            details=self.details,
            review=self.review,
            findings=self.findings,
            honoured=self.honoured,
        )


def _compared(name: str | None) -> Stage[Comparison]:
    return COMPARED.of(name) if name else COMPARED
