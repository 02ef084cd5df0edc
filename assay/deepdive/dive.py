"""One deep dive, stage by stage. Each stage first looks for the user's edit of its file."""

from pathlib import Path

from assay.context import Context
from assay.deepdive.code.scan import Detail, scan
from assay.deepdive.comparison import compare
from assay.deepdive.confirmation import Answer, answered
from assay.deepdive.figures import looked_up
from assay.deepdive.findings import gather, paper_statements
from assay.deepdive.innovations import completed, is_named
from assay.deepdive.mapping import map_code
from assay.deepdive.model import CodeMap, Comparison, FigureAnalysis, Finding, PaperClaims, Specification
from assay.deepdive.pairing import Pairing
from assay.deepdive.refutation import reviewed
from assay.deepdive.report import Results
from assay.deepdive.specification import specify
from assay.deepdive.stages import CLAIMS, CODE_MAP, FIGURES, FINDINGS, SPECIFICATIONS, StageFiles
from assay.deepdive.study import Study
from assay.deepdive.survey import find_innovations


class Dive:
    """Call the stages in the order in which they stand here. `specify` and `compare` may run side by side."""

    claims: PaperClaims
    code_map: CodeMap
    details: list[Detail]
    review: Comparison
    findings: list[Finding]

    def __init__(self, context: Context, pairing: Pairing, out: Path) -> None:
        self.pairing = pairing
        self.study = Study(context, pairing.paper, pairing.code)
        self.files = StageFiles(out, self.study.paper, pairing.code)
        # Read now, so that a broken edit stops the run before anything is spent.
        self._edited_claims = self.files.edited(CLAIMS)
        self._edited_specifications = self.files.edited(SPECIFICATIONS)
        self._edited_figures = self.files.edited(FIGURES)
        self._edited_map = self.files.edited(CODE_MAP)
        self._edited_findings = self.files.edited(FINDINGS)
        self.files.check_lines(
            CODE_MAP.file, self.study.repository, self._edited_map.spans() if self._edited_map else []
        )
        self.files.check_lines(FINDINGS.file, self.study.repository, self._edited_findings or [])
        self._specified: dict[str, tuple[Specification, FigureAnalysis | None]] = {}
        self._compared: dict[str | None, Comparison] = {}

    @property
    def names(self) -> list[str]:
        return [innovation.name for innovation in self.claims.innovations]

    @property
    def honoured(self) -> list[str]:
        """The edited files that this run goes by."""
        edits = {
            CLAIMS.file: self._edited_claims,
            SPECIFICATIONS.file: self._edited_specifications,
            FIGURES.file: self._edited_figures,
            CODE_MAP.file: self._edited_map,
            FINDINGS.file: self._edited_findings,
        }
        return [file for file, edit in edits.items() if edit is not None]

    def find_innovations(self, focus: list[str]) -> None:
        edit = self._edited_claims
        if edit and focus and not (len(focus) == len(edit.innovations) and all(map(is_named, focus, edit.innovations))):
            edit = self._edited_claims = None
        if edit:
            innovations = {found.name: completed(self.study.paper, found) for found in edit.innovations}
            self.claims = edit.model_copy(update={"innovations": list(innovations.values()), "chosen_by": "user"})
        else:
            self.claims = find_innovations(self.study, focus)
            self.files.write(CLAIMS, self.claims)

    def confirm(self, answer: Answer) -> None:
        self.claims = answered(self.study.paper, self.claims, answer)
        self.files.write(CLAIMS, self.claims, as_edited=True)

    def specify(self, name: str) -> None:
        made, figure = specify(self.study, self.claims.innovations[self.names.index(name)])
        if self._edited_figures is not None:
            figure = next((edit for edit in self._edited_figures if edit.innovation == name), None)
        edits = (edit for edit in self._edited_specifications or [] if edit.innovation == name)
        self._specified[name] = next(edits, made), figure

    def locate(self) -> None:
        edit = self._edited_map
        if edit is None:
            self.code_map = map_code(self.study, self.claims)
            self.files.write(CODE_MAP, self.code_map)
            return
        known = {found.innovation: found for found in [*edit.others, *edit.innovations]}
        if not known.keys() >= set(self.names):
            known = {found.innovation: found for found in map_code(self.study, self.claims).innovations} | known
        others = [found for found in edit.others if found.innovation not in self.names]
        self.code_map = CodeMap(innovations=[known[name] for name in self.names], others=others, setup=edit.setup)

    def scan(self) -> None:
        for found in self.code_map.innovations:
            specification, figure = self._specified[found.innovation]
            if figure and self._edited_figures is None:
                self._specified[found.innovation] = specification, looked_up(figure, self.study.repository, found.spans)
        if self._edited_specifications is None:
            self.files.write(SPECIFICATIONS, self.specifications)
        if self._edited_figures is None:
            self.files.write(FIGURES, self.figures)
        self.details = scan(self.study.repository, self.study.paper, self.code_map)

    def compare(self, name: str | None) -> None:
        """One innovation, or with None what cuts across them."""
        specification = self._specified[name][0] if name else None
        self._compared[name] = compare(self.study, self.claims, specification, self.code_map, self.details)

    def refute(self) -> None:
        trusted = self._edited_specifications is not None
        told = paper_statements(self.study.paper, self.claims, self.specifications, trusted=trusted)
        comparisons = [self._compared.get(name, Comparison()) for name in [*self.names, None]]
        self.review = reviewed(self.study, [told, *comparisons], self.code_map)
        if self._edited_findings is None:
            self.findings = gather(self.claims, self.code_map, self.details, self.review)
            self.files.write(FINDINGS, self.findings)
        else:
            self.findings = self._edited_findings

    @property
    def specifications(self) -> list[Specification]:
        return [self._specified[name][0] for name in self.names]

    @property
    def figures(self) -> list[FigureAnalysis]:
        return [figure for name in self.names if (figure := self._specified[name][1])]

    def results(self) -> Results:
        return Results(
            pairing=self.pairing,
            claims=self.claims,
            specifications=self.specifications,
            figures=self.figures,
            code_map=self.code_map,
            details=self.details,
            review=self.review,
            findings=self.findings,
            honoured=self.honoured,
        )
