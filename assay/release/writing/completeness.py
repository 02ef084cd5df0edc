"""The completeness review: what the draft lacks, and what the strong model does about each gap."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from assay.errors import ReplyError
from assay.evidence.completeness import ask_for_gaps, triage
from assay.evidence.editor import Editor
from assay.evidence.prose import AuditRow, Draft
from assay.llm.prompts import Prompt
from assay.release.retrieval.briefs import Fact
from assay.release.retrieval.reading import Reported, checked_facts
from assay.release.synthesis.notes import Notes

REVIEW = Prompt("assay.release", "completeness", "subject", "draft", "material")
TRIAGE = Prompt("assay.release", "triage", "rules", "subject", "draft", "findings", "evidence")
MOST_GAPS = 10


class Gaps(BaseModel):
    findings: list[Reported]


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
    dossier = editor.dossier
    own = {holding.alias for holding in dossier.about(dossier.model_id, "paper", "card")}
    facts = list(notes.facts())
    offered = [fact.claim for fact in sorted(facts, key=lambda fact: -fact.weight) if fact.topic != "lineage"]
    try:
        gaps = ask_for_gaps(editor, REVIEW, Gaps, drafts, own, [fact.claim for fact in facts], offered)
    except ReplyError as error:
        return Completion(failure=str(error))
    if gaps is None:
        return Completion()
    found, rejected = checked_facts(dossier, editor.checker, gaps.findings[:MOST_GAPS], "completeness")
    return Completion(gaps=[Gap(fact=fact) for fact in found], rejected=rejected)


def triage_gaps(editor: Editor, completion: Completion, drafts: Sequence[Draft]) -> Completion:
    """The additions come back checked, and still to be reviewed."""
    if not completion.gaps:
        return completion
    completion = completion.model_copy(deep=True)
    try:
        triaged = triage(editor, TRIAGE, [gap.fact.claim for gap in completion.gaps], drafts)
    except ReplyError as error:
        completion.failure = str(error)
        return completion
    completion.parts, completion.additions = triaged.parts, triaged.additions
    for gap, decision in zip(completion.gaps, triaged.decisions, strict=True):
        gap.outcome, gap.reason = "report" if decision.part in completion.parts else "notes", decision.reason
    return completion
