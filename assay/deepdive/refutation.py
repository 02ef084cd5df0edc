"""The second look. A fresh context, which may look things up, tries to refute or correct each finding.

What it leaves goes through the shared review with the notes.
"""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from assay.deepdive.cited import around
from assay.deepdive.code.listing import numbered
from assay.deepdive.code.values import Values
from assay.deepdive.grounding import Difference, Remark, admit, grounded_difference, grounded_remark, invented, removal
from assay.deepdive.looking import investigate, opening_room
from assay.deepdive.model import Cause, CodeMap, Comparison, Statement
from assay.deepdive.refinement import refined
from assay.deepdive.study import Study
from assay.evidence.bindings import with_marks
from assay.evidence.prose import Sentence, claims_from
from assay.llm.messages import batches, estimate_tokens
from assay.llm.prompts import Prompt
from assay.reports.investigation import Inquiring
from assay.threads import in_parallel

REFUTE = Prompt("assay.deepdive", "refute", "passages", "code", "findings")
REVIEW = "review the findings"
MOST_TOKENS = 40_000
FINDINGS_SHARE = 0.2
CODE_SHARE = 0.45
FINDING_KINDS = ("discrepancy", "omitted")


class Ruling(BaseModel):
    finding: int
    verdict: Literal["stands", "amended", "only omitted", "cannot tell", "refuted", "repeat"]
    cause: Cause | None = None
    reason: str = Field("", description="Why it falls; or, for `cannot tell`, the open question.")


class AmendedDifference(Difference):
    finding: int


class AmendedOmission(Remark):
    finding: int


class Rulings(Inquiring):
    rulings: list[Ruling]
    amended_discrepancies: list[AmendedDifference] = Field([])
    amended_omissions: list[AmendedOmission] = Field([])


def reviewed(study: Study, comparisons: Sequence[Comparison], code_map: CodeMap) -> Comparison:
    """The comparisons as one, holding only what may be published."""
    statements = _without_repeats([statement for comparison in comparisons for statement in comparison.statements])
    trusted = [s for s in statements if s.reviewed]
    findings = [s for s in statements if not s.reviewed and s.kind in FINDING_KINDS]
    notes = [s for s in statements if not s.reviewed and s.kind not in FINDING_KINDS]
    tried = _tried(study, findings if study.has_model else [], code_map)
    passed = refined(study, code_map, [*tried.statements, *notes])
    parts = [*comparisons, tried, passed]
    return Comparison(
        statements=_without_repeats([*trusted, *passed.statements]),
        dismissed=[line for part in parts for line in part.dismissed],
        audit=[row for part in parts for row in part.audit],
        rejected=[topic for part in parts for topic in part.rejected],
    )


def _without_repeats(statements: Sequence[Statement]) -> list[Statement]:
    """Innovations share code, so two comparisons may find one thing. A line that differs is not also omitted.

    One comparison may find two things in one line, such as a launch command.
    """
    kept: list[Statement] = []
    for statement in sorted(statements, key=lambda statement: statement.kind != "discrepancy"):
        there = [other for other in kept if other.at == statement.at and other.kind in FINDING_KINDS]
        topic = statement.innovation, statement.kind
        is_another = all((other.innovation, other.kind) == topic and other.text != statement.text for other in there)
        if statement.kind not in FINDING_KINDS or is_another:
            kept.append(statement)
    return kept


def _tried(study: Study, findings: Sequence[Statement], code_map: CodeMap) -> Comparison:
    """What is left of the findings. One that the refuter passes over is not published."""
    room, result = opening_room(study, REFUTE, MOST_TOKENS), Comparison()
    groups = batches(findings, int(room * FINDINGS_SHARE), _described)
    for group, reply in zip(groups, in_parallel(lambda g: _ask(study, g, code_map, room), groups), strict=True):
        for number, finding in enumerate(group, 1):
            _apply(study, finding, number, reply or Rulings(rulings=[]), result)
    return result


def _apply(study: Study, finding: Statement, number: int, reply: Rulings, result: Comparison) -> None:
    ruling = next((ruling for ruling in reply.rulings if ruling.finding == number), None)
    if amended := _amended(study, finding, number, reply):
        result.audit.append(removal(finding, "The second look amended it.", "rewritten"))
        admit(*amended, result)
    elif ruling is None:
        result.audit.append(removal(finding, "No reviewer ruled on it."))
    elif ruling.verdict == "stands":
        cause = (ruling.cause or finding.cause) if finding.kind == "discrepancy" else None
        result.statements.append(finding.model_copy(update={"cause": cause}))
    elif ruling.verdict == "only omitted":
        demoted = {"kind": "omitted", "claims": finding.claims[-1:], "cause": None, "paper_quote": ""}
        result.statements.append(finding.model_copy(update=demoted))
    else:
        result.audit.append(removal(finding, f"{ruling.verdict}: {ruling.reason}"))
        if ruling.verdict == "cannot tell":
            question = _question(study, finding, ruling.reason)
            admit(question, invented(study, question.text), result)
        elif ruling.verdict == "refuted" and finding.at:  # a repeat is true, so the scan may keep it
            result.dismissed.append((finding.at.file, finding.at.line))


def _amended(study: Study, finding: Statement, number: int, reply: Rulings) -> tuple[Statement, str] | None:
    if difference := next((each for each in reply.amended_discrepancies if each.finding == number), None):
        return grounded_difference(study, finding.innovation, difference)
    if remark := next((each for each in reply.amended_omissions if each.finding == number), None):
        return grounded_remark(study, finding.innovation, "omitted", remark)
    return None


def _question(study: Study, finding: Statement, text: str) -> Statement:
    claims = claims_from(study.paper.dossier, [Sentence(text=text, evidence=finding.paper, basis="explanation")])
    return Statement(kind="question", innovation=finding.innovation, claims=claims, at=finding.at, confidence="LOW")


def _described(finding: Statement) -> str:
    places = " ".join(f"{span.file}:{span.line}" for span in finding.lines)
    text = " ".join(map(with_marks, finding.claims))
    return f"({finding.kind}) {places} {text} {' '.join(f'[{name}]' for name in finding.paper)}".strip()


def _ask(study: Study, findings: Sequence[Statement], code_map: CodeMap, room: int) -> Rulings | None:
    paper, listed = study.paper, "\n".join(f"{n}. {_described(f)}" for n, f in enumerate(findings, 1))
    names = {finding.innovation for finding in findings}
    spans = [line for finding in findings for line in finding.lines]
    spans += [around(study, line) for line in spans]
    located = [span for found in code_map.innovations if found.innovation in names for span in found.spans]
    spans += [
        span for role in ("main", "settings", "caller") for span in [*located, *code_map.setup] if span.role == role
    ]
    code = numbered(study.repository, Values(study.repository, code_map.setup), spans, int(room * CODE_SHARE))
    passages = [paper.evidence[name] for finding in findings for name in finding.paper] + paper.drawn
    hits = [paper.search(finding.text, 4) for finding in findings]
    passages += [found[rank] for rank in range(4) for found in hits if rank < len(found)]
    passages += paper.recipe
    messages = REFUTE(passages=paper.shown(passages, room - estimate_tokens(code + listed)), code=code, findings=listed)
    return investigate(study, code_map, messages, Rulings, REVIEW)
