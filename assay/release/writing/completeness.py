"""The completeness review: what the draft lacks, and what the strong model does about each gap."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from assay.errors import ReplyError
from assay.evidence.editor import Editor
from assay.evidence.lookup import listing, selected
from assay.evidence.prose import RULES, AuditRow, Draft, WrittenParagraph, subject_line
from assay.llm.messages import estimate_tokens, fitting
from assay.llm.prompts import Prompt
from assay.release.retrieval.briefs import Fact
from assay.release.retrieval.reading import Reported, checked_facts
from assay.release.synthesis.notes import Notes, noted

REVIEW = Prompt("assay.release", "completeness", "subject", "draft", "material")
TRIAGE = Prompt("assay.release", "triage", "rules", "subject", "draft", "findings", "evidence")
MOST_GAPS = 10
REVIEW_TOKENS = 30_000
TRIAGE_EVIDENCE_TOKENS = 2_000


class Gaps(BaseModel):
    findings: list[Reported]


class Decision(BaseModel):
    finding: int
    part: str = ""
    reason: str = ""


class Addition(BaseModel):
    part: str
    paragraph: WrittenParagraph


class Triage(BaseModel):
    decisions: list[Decision]
    additions: list[Addition] = []


class Gap(BaseModel):
    fact: Fact
    outcome: Literal["notes", "report"] = "notes"
    reason: str = ""


class Completion(BaseModel):
    gaps: list[Gap] = []
    rejected: list[AuditRow] = []
    parts: list[str] = []
    """For each paragraph of `additions`, the key of the part that it closes."""
    additions: Draft = Draft(key="additions")
    failure: str = ""


def find_gaps(editor: Editor, notes: Notes, drafts: Sequence[Draft]) -> Completion:
    """A fresh reader sets the draft beside what it does not cite, starting with what no brief reported."""
    dossier = editor.dossier
    room = min(REVIEW_TOKENS, editor.gateway.room("fast") - REVIEW.tokens - 200)
    text = _draft_text(drafts, room // 2)
    room -= estimate_tokens(text)
    cited = {name for draft in drafts for line in draft.lines() for name in line.published().evidence}
    reported = {name for fact in notes.facts() for name in fact.claim.evidence}
    own = {holding.alias for holding in dossier.about(dossier.model_id, "paper", "card")}
    passages = [item for item in dossier.evidence.values() if item.source in own and item.kind == "passage"]
    covered = {item.context for item in passages if item.id in reported}
    unread = [item for item in passages if item.id not in reported | cited and len(item.text) > 150]
    unread.sort(key=lambda item: item.context in covered)
    left = [fact for fact in notes.facts() if not cited & set(fact.claim.evidence) and fact.topic != "lineage"]
    left.sort(key=lambda fact: -fact.weight)
    facts = "\n".join(fitting((noted(fact.claim) for fact in left), room // 3))
    shown = selected(dossier, (item.id for item in unread), room - estimate_tokens(facts))
    if not shown and not facts:
        return Completion()
    material = f"Unread passages:\n{listing(shown)}\n\nNotes that the draft does not use:\n{facts}"
    messages = REVIEW(subject=subject_line(dossier), draft=text, material=material)
    try:
        gaps = editor.gateway.ask("fast", messages, Gaps, purpose="review completeness")
    except ReplyError as error:
        return Completion(failure=str(error))
    found, rejected = checked_facts(dossier, editor.checker, gaps.findings[:MOST_GAPS], "completeness")
    return Completion(gaps=[Gap(fact=fact) for fact in found], rejected=rejected)


def triage_gaps(editor: Editor, completion: Completion, drafts: Sequence[Draft]) -> Completion:
    """The additions come back checked, and still to be reviewed."""
    if not completion.gaps:
        return completion
    completion = completion.model_copy(deep=True)
    findings = "\n".join(f"{number}. {noted(gap.fact.claim)}" for number, gap in enumerate(completion.gaps, 1))
    room = editor.gateway.room("strong") - TRIAGE.tokens - estimate_tokens(RULES + findings) - 200
    cited = [name for gap in completion.gaps for name in gap.fact.claim.evidence[:1]]
    evidence = listing(selected(editor.dossier, cited, min(TRIAGE_EVIDENCE_TOKENS, room // 3)))
    text = _draft_text(drafts, room - estimate_tokens(evidence))
    messages = TRIAGE(
        rules=RULES, subject=subject_line(editor.dossier), draft=text, findings=findings, evidence=evidence
    )
    try:
        triage = editor.gateway.ask("strong", messages, Triage, purpose="triage gaps")
    except ReplyError as error:
        completion.failure = str(error)
        return completion
    additions = [addition for addition in triage.additions if addition.part in {draft.key for draft in drafts}]
    completion.parts = [addition.part for addition in additions]
    completion.additions = editor.draft("additions", [addition.paragraph for addition in additions])
    decisions = {decision.finding: decision for decision in triage.decisions}
    for number, gap in enumerate(completion.gaps, 1):
        decision = decisions.get(number, Decision(finding=number, reason="The editor gave no decision."))
        gap.outcome, gap.reason = "report" if decision.part in completion.parts else "notes", decision.reason
    return completion


def _draft_text(drafts: Sequence[Draft], tokens: int) -> str:
    """In a small window each part is shown as far as its share goes."""
    parts = [
        (f"## {draft.key}", [" ".join(s.claim.text for s in p.lines if s.check.publishable) for p in draft.paragraphs])
        for draft in drafts
    ]
    whole = "\n\n".join("\n".join([title, *paragraphs]) for title, paragraphs in parts)
    if estimate_tokens(whole) <= tokens:
        return whole
    return "\n\n".join("\n".join(fitting([title, *paragraphs], tokens // len(parts))) for title, paragraphs in parts)
