"""The second look. A fresh context tries to refute each finding; all other sentences take the shared review."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from assay.deepdive.code.defaults import defaults_named
from assay.deepdive.code.listing import numbered
from assay.deepdive.code.reach import span_of
from assay.deepdive.grounding import CitedCode, invented
from assay.deepdive.model import Cause, CodeMap, Comparison, Span, Statement
from assay.deepdive.study import Study
from assay.evidence.bindings import with_marks
from assay.evidence.editor import Editor
from assay.evidence.prose import AuditRow, Draft, Sentence, WrittenParagraph
from assay.llm.messages import batches, estimate_tokens
from assay.llm.parallel import in_parallel
from assay.llm.prompts import Prompt

REFUTE = Prompt("assay.deepdive", "refute", "passages", "code", "findings")
REVIEW = "review the findings"
MOST_TOKENS = 45_000
FINDINGS_SHARE = 0.1
CODE_SHARE = 0.45
CONTEXT_LINES = 60
FINDING_KINDS = ("discrepancy", "omitted")


class Ruling(BaseModel):
    finding: int
    verdict: Literal["stands", "refuted", "only omitted", "repeat"]
    cause: Cause | None = None
    reason: str = ""


class Rulings(BaseModel):
    rulings: list[Ruling]


def reviewed(study: Study, comparisons: Sequence[Comparison], code_map: CodeMap) -> Comparison:
    """The comparisons as one, holding only what may be published."""
    statements = _without_repeats([statement for comparison in comparisons for statement in comparison.statements])
    result = Comparison(
        statements=[statement for statement in statements if statement.reviewed],
        dismissed=[line for comparison in comparisons for line in comparison.dismissed],
        audit=[row for comparison in comparisons for row in comparison.audit],
    )
    findings = [s for s in statements if not s.reviewed and s.kind in FINDING_KINDS]
    prose = [s for s in statements if not s.reviewed and s.kind not in FINDING_KINDS]
    if study.context.gateway is None or not findings + prose:
        return result
    cited = CitedCode(study)
    for statement in findings + prose:
        _cite_code(study, cited, statement, code_map)
    editor = Editor(study.context.gateway, cited.dossier())
    jobs = [
        lambda: _refined(study, editor, "findings", _standing(study, findings, code_map, result), accepted=True),
        lambda: _refined(study, editor, "notes", prose, accepted=False),
    ]
    for kept, rows in in_parallel(lambda job: job(), jobs):
        result.statements += kept
        result.audit += rows
    return result


def _without_repeats(statements: Sequence[Statement]) -> list[Statement]:
    """Innovations share code, so two comparisons may find one thing. A line that differs is not also omitted."""
    kept, seen = [], set()
    for statement in sorted(statements, key=lambda statement: statement.kind != "discrepancy"):
        if statement.kind not in FINDING_KINDS or statement.at not in seen:
            kept.append(statement.model_copy(deep=True))
            seen.update([statement.at] if statement.kind in FINDING_KINDS else [])
    return kept


def _around(study: Study, at: Span) -> Span:
    """The function that holds a line, or as much of a long one as is near it."""
    whole = span_of(study.repository.outline(at.file).around(at.line), "part")
    first = whole.line + (at.line - whole.line) // CONTEXT_LINES * CONTEXT_LINES
    near = {"line": max(whole.line, first - 5), "end_line": min(whole.end_line, first + CONTEXT_LINES + 5)}
    return whole.model_copy(update=near)


def _cite_code(study: Study, cited: CitedCode, statement: Statement, code_map: CodeMap) -> None:
    if at := statement.at:
        near = _around(study, at)
        names = [cited.cite(at.file, at.line), cited.cite(at.file, near.line, near.end_line)]
        mentioned = f"{statement.text} {study.repository.outline(at.file).text(at.line, at.line)}"
        names += [cited.cite(s.file, s.line) for s in defaults_named(study.repository, code_map.setup, mentioned)]
        for claim in statement.claims:
            claim.evidence = list(dict.fromkeys([*claim.evidence, *names, *statement.paper]))


def _standing(study: Study, findings: Sequence[Statement], code_map: CodeMap, result: Comparison) -> list[Statement]:
    """Those that survive. One that the reviewer passes over does not."""
    room = study.room("strong", REFUTE, MOST_TOKENS)
    groups = batches(findings, int(room * FINDINGS_SHARE), _described)
    standing = []
    for group, rulings in zip(groups, in_parallel(lambda g: _rulings(study, g, code_map, room), groups), strict=True):
        for number, finding in enumerate(group, 1):
            ruling = rulings.get(number)
            if ruling and ruling.verdict == "only omitted":
                demoted = {"kind": "omitted", "claims": finding.claims[-1:], "cause": None, "paper_quote": ""}
                standing.append(finding.model_copy(update=demoted))
            elif ruling and ruling.verdict == "stands":
                cause = (ruling.cause or finding.cause) if finding.kind == "discrepancy" else None
                standing.append(finding.model_copy(update={"cause": cause}))
            else:
                reason = f"{ruling.verdict}: {ruling.reason}" if ruling else "No reviewer ruled on it."
                section = finding.innovation or ""
                result.audit.append(
                    AuditRow(
                        section=section, text=finding.text, verdict="unsupported", reason=reason, outcome="removed"
                    )
                )
                if ruling and ruling.verdict == "refuted" and finding.at:  # a repeat is true, so the scan may keep it
                    result.dismissed.append((finding.at.file, finding.at.line))
    return standing


def _described(finding: Statement) -> str:
    place = f"{finding.at.file}:{finding.at.line}" if finding.at else ""
    return f"({finding.kind}) {place} {finding.text} {' '.join(f'[{name}]' for name in finding.paper)}".strip()


def _rulings(study: Study, findings: Sequence[Statement], code_map: CodeMap, room: int) -> dict[int, Ruling]:
    paper, listed = study.paper, "\n".join(f"{n}. {_described(f)}" for n, f in enumerate(findings, 1))
    names = {finding.innovation for finding in findings}
    spans = [_around(study, finding.at) for finding in findings if finding.at]
    spans += [span for span in code_map.setup if span.role == "settings"]
    located = [span for found in code_map.innovations if found.innovation in names for span in found.spans]
    spans += [span for role in ("main", "caller") for span in located if span.role == role]
    code = numbered(study.repository, spans, int(room * CODE_SHARE))
    passages = [paper.evidence[name] for finding in findings for name in finding.paper]
    hits = [paper.search(finding.text, 4) for finding in findings]
    passages += [found[rank] for rank in range(4) for found in hits if rank < len(found)]
    passages += [*paper.setup, *paper.within(section.id for section in paper.methods)]
    messages = REFUTE(passages=paper.shown(passages, room - estimate_tokens(code + listed)), code=code, findings=listed)
    reply = study.ask("strong", messages, Rulings, REVIEW)
    return {ruling.finding: ruling for ruling in reply.rulings} if reply else {}


def _refined(
    study: Study, editor: Editor, key: str, statements: Sequence[Statement], *, accepted: bool
) -> tuple[list[Statement], list[AuditRow]]:
    """Through the shared checker, review and repair, a paragraph each. `accepted`: a reviewer has read them already."""
    written = [
        WrittenParagraph(sentences=[Sentence(text=with_marks(c), evidence=c.evidence, basis=c.grade) for c in s.claims])
        for s in statements
    ]
    draft: Draft = editor.draft(key, written, bind_cited=True)
    for line in draft.lines():
        if accepted and line.check.publishable:
            line.review = "accepted"
    draft = editor.refine(editor.review(draft), lint=lambda _: [])  # notes are terse by design
    kept = []
    for statement, paragraph in zip(statements, draft.paragraphs, strict=True):
        whole = len(paragraph.lines) >= (2 if statement.kind == "discrepancy" else 1)
        if whole and not invented(study, paragraph.text):
            kept.append(
                statement.model_copy(update={"claims": [ln.published() for ln in paragraph.lines], "reviewed": True})
            )
    return kept, draft.rows()
