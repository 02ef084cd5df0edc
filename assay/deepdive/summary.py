"""The deep dive's main findings, for a section of the release report."""

from collections.abc import Sequence

from pydantic import BaseModel

from assay.context import Context
from assay.deepdive.code.scan import scan
from assay.deepdive.comparison import compare
from assay.deepdive.findings import gather
from assay.deepdive.innovations import DEEPEST, by_rule, chosen
from assay.deepdive.mapping import map_code
from assay.deepdive.model import Specification
from assay.deepdive.refutation import reviewed
from assay.deepdive.report.gates import checks_of
from assay.deepdive.report.wording import Wording
from assay.deepdive.study import Study
from assay.evidence.dossier import Holding
from assay.evidence.model import Check
from assay.evidence.report import Block, Notice, claim_groups
from assay.reports.gating import published_verdicts
from assay.sources.code import open_code
from assay.sources.codebase import Codebase
from assay.threads import in_parallel

MOST = {"implementation": 3, "missing": 3, "discrepancy": 4, "omitted": 6}
MOST_UNMATCHED = 2


class CodeFindings(BaseModel):
    holdings: list[Holding] = []
    """The cited files, to add to the dossier."""
    blocks: list[Block] = []
    checks: dict[str, Check] = {}
    """The verdict on each sentence in the blocks."""


def code_findings(context: Context, paper: Holding, code: str | Codebase, focus: Sequence[str] = ()) -> CodeFindings:
    """`paper` may be a model card.

    `code` is what the user typed, or `sources.code.codebase_of(...)` for a model's own files. A model, if there is
    one, is asked only to compare and to review; the search goes by rule.
    """
    codebase = open_code(context.fetcher.unrestricted, code) if isinstance(code, str) else code
    study = Study(context, paper, codebase)
    claims = chosen(study.paper, by_rule(study.paper), focus[:DEEPEST]).model_copy(update={"others": []})
    code_map = map_code(study, claims, by_rule=True)
    details = scan(study.repository, study.paper, code_map)
    topics = [Specification(innovation=innovation.name) for innovation in claims.innovations]
    comparisons = in_parallel(lambda topic: compare(study, claims, topic, code_map, details), topics)
    for comparison in comparisons:
        comparison.statements = [s for s in comparison.statements if s.kind in MOST]
    review = reviewed(study, comparisons, code_map)
    findings = gather(claims, code_map, details, review)
    hearts = {(found.innovation, found.spans[0].line) for found in code_map.innovations if found.spans}
    findings = [f for f in findings if f.kind != "implementation" or (f.innovation, f.line) in hearts]
    wording = Wording(study)
    is_read = any(finding.found_by == "model" for finding in findings)
    how = "compared with" if is_read else "scanned for details that a search did not find in"
    blocks: list[Block] = [
        Notice(text=f"The code of {codebase.name} was {how} “{study.paper.title}”. `assay deepdive` goes deeper."),
        *wording.bullets([f for kind, most in MOST.items() for f in [f for f in findings if f.kind == kind][:most]]),
        *wording.unmatched([finding for finding in findings if finding.kind == "unmatched"][:MOST_UNMATCHED]),
    ]
    shown = [claim for block in blocks for group in claim_groups(block) for claim in group]
    written = {claim.text for statement in review.statements for claim in statement.claims}
    checks = checks_of(shown, wording.cited.dossier(), written, published_verdicts(review.audit))
    return CodeFindings(holdings=wording.cited.holdings(), blocks=blocks, checks=checks)
