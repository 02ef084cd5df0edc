"""The completeness review: a fresh reader finds what the repaired draft lacks."""

from collections.abc import Sequence

from pydantic import BaseModel

from assay.errors import ReplyError
from assay.evidence.completeness import ask_for_gaps
from assay.evidence.dossier import Dossier
from assay.evidence.editor import Editor
from assay.evidence.prose import AuditRow, Draft
from assay.llm.prompts import Prompt
from assay.release.retrieval.briefs import Fact
from assay.release.retrieval.clusters import ids_in
from assay.release.retrieval.reading import Reported, checked_facts
from assay.release.retrieval.shards import Shards
from assay.release.synthesis.notes import Notes

REVIEW = Prompt("assay.release", "completeness", "subject", "draft", "material")
MOST_GAPS = 10


class Gaps(BaseModel):
    findings: list[Reported]


class Completion(BaseModel):
    gaps: list[Fact] = []
    """Checked by code. The edit decides which of them the report tells."""
    rejected: list[AuditRow] = []
    failure: str = ""


def find_gaps(editor: Editor, notes: Notes, shards: Shards, drafts: Sequence[Draft]) -> Completion:
    dossier, facts = editor.dossier, notes.facts()
    own = {holding.alias for holding in dossier.about(dossier.model_id, "paper", "card")}
    offered = [fact.claim for fact in sorted(facts, key=lambda fact: -fact.weight) if fact.topic != "lineage"]
    claims = [fact.claim for fact in facts]
    try:
        gaps = ask_for_gaps(editor, REVIEW, Gaps, drafts, own, claims, offered, among=_substance(dossier, shards))
    except ReplyError as error:
        return Completion(failure=str(error))
    if gaps is None:
        return Completion()
    found, rejected = checked_facts(dossier, editor.checker, gaps.findings[:MOST_GAPS], "completeness")
    return Completion(gaps=found, rejected=rejected)


def _substance(dossier: Dossier, shards: Shards) -> set[str]:
    """What the readers were given, which leaves out authors, thanks and references; less a paper's title page."""
    in_papers = (dossier.evidence[name] for names in shards.evidence.values() for name in names)
    return {*ids_in(dossier, "card"), *(item.id for item in in_papers if item.context)}
