"""The completeness review: a fresh reader finds what a draft lacks, and the strong model decides what to add.

Each kind of report brings its own prompts. Both steps raise ReplyError when the model gives nothing usable.
"""

from collections.abc import Collection, Sequence

from pydantic import BaseModel

from assay.evidence.editor import Editor
from assay.evidence.excerpts import noted
from assay.evidence.lookup import listing, selected
from assay.evidence.model import Claim
from assay.evidence.prose import RULES, Draft, WrittenParagraph, subject_line
from assay.llm.messages import estimate_tokens, fitting
from assay.llm.prompts import Prompt
from assay.llm.replies import Shape

REVIEW_TOKENS = 30_000
TRIAGE_EVIDENCE_TOKENS = 2_000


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


class Triaged(BaseModel):
    decisions: list[Decision]
    """One for each finding, in order."""
    parts: list[str]
    """For each paragraph of `additions`, the key of the part that it closes."""
    additions: Draft
    """Checked, and still to be reviewed."""


def ask_for_gaps(
    editor: Editor,
    prompt: Prompt,
    shape: type[Shape],
    drafts: Sequence[Draft],
    aliases: Collection[str],
    notes: Sequence[Claim],
    offered: Sequence[Claim],
    among: Collection[str] | None = None,
) -> Shape | None:
    """Sets the draft beside what it does not cite, starting with the passages of `aliases` that no note reports.

    `offered` are the notes worth offering again, the weightiest first. `among` limits the passages, by id.
    None if nothing is left over.
    """
    dossier = editor.dossier
    room = min(REVIEW_TOKENS, editor.gateway.room("fast") - prompt.tokens - 200)
    text = _draft_text(drafts, room // 2)
    room -= estimate_tokens(text)
    cited = {name for draft in drafts for line in draft.lines() for name in line.published().evidence}
    reported = {name for note in notes for name in note.evidence}
    passages = [item for item in dossier.evidence.values() if item.source in aliases and item.kind == "passage"]
    passages = [item for item in passages if among is None or item.id in among]
    covered = {item.context for item in passages if item.id in reported}
    unread = [item for item in passages if item.id not in reported | cited and len(item.text) > 150]
    unread.sort(key=lambda item: item.context in covered)
    facts = "\n".join(fitting((noted(note) for note in offered if not cited & set(note.evidence)), room // 3))
    shown = selected(dossier, (item.id for item in unread), room - estimate_tokens(facts))
    if not shown and not facts:
        return None
    material = f"Unread passages:\n{listing(shown)}\n\nNotes that the draft does not use:\n{facts}"
    messages = prompt(subject=subject_line(dossier), draft=text, material=material)
    return editor.gateway.ask("fast", messages, shape, purpose="review completeness")


def triage(editor: Editor, prompt: Prompt, gaps: Sequence[Claim], drafts: Sequence[Draft]) -> Triaged:
    findings = "\n".join(f"{number}. {noted(gap)}" for number, gap in enumerate(gaps, 1))
    room = editor.gateway.room("strong") - prompt.tokens - estimate_tokens(RULES + findings) - 200
    cited = [name for gap in gaps for name in gap.evidence[:1]]
    evidence = listing(selected(editor.dossier, cited, min(TRIAGE_EVIDENCE_TOKENS, room // 3)))
    text = _draft_text(drafts, room - estimate_tokens(evidence))
    subject = subject_line(editor.dossier)
    messages = prompt(rules=RULES, subject=subject, draft=text, findings=findings, evidence=evidence)
    reply = editor.gateway.ask("strong", messages, Triage, purpose="triage gaps")
    additions = [addition for addition in reply.additions if addition.part in {draft.key for draft in drafts}]
    decided = {decision.finding: decision for decision in reply.decisions}
    return Triaged(
        decisions=[
            decided.get(number, Decision(finding=number, reason="The editor gave no decision."))
            for number in range(1, len(gaps) + 1)
        ],
        parts=[addition.part for addition in additions],
        additions=editor.draft("additions", [addition.paragraph for addition in additions]),
    )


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
