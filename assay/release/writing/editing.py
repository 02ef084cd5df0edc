"""One edit of the whole report. Each change is checked and reviewed, and one that fails leaves the original."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from assay.errors import ReplyError
from assay.evidence.editor import Editor, Lint
from assay.evidence.excerpts import noted
from assay.evidence.model import Claim, Grade
from assay.evidence.prose import RULES, Draft, DraftParagraph, Line, Sentence, audit_row, claims_from, subject_line
from assay.llm.messages import Message, estimate_tokens
from assay.llm.prompts import Prompt
from assay.release.analysis.model import VERDICTS
from assay.release.retrieval.briefs import Fact
from assay.release.writing.supplies import Supplies

PROMPT = Prompt("assay.release", "edit", "rules", "subject", "thesis", "printed", "draft", "missing")
LEAST_KEPT = 0.5
"""Of a part's words. An edit that cuts more is no longer cutting repetition."""
MOST_ODDITIES = 8


class EditedSentence(BaseModel):
    keep: int = 0
    text: str = ""
    evidence: list[str] = []
    basis: Literal[Grade, "absent"] = "stated"


class Change(BaseModel):
    paragraph: int
    action: Literal["replace", "add after"]
    sentences: list[EditedSentence]


class Edit(BaseModel):
    changes: list[Change]


@dataclass(frozen=True)
class _Proposal:
    draft: Draft
    paragraph: DraftParagraph
    is_addition: bool
    lines: list[Line]

    @property
    def replaced(self) -> list[Line]:
        return [] if self.is_addition else self.paragraph.lines


def edit_whole(supplies: Supplies, drafts: Sequence[Draft], gaps: Sequence[Fact], lint: Lint) -> list[Draft]:
    """Takes refined drafts, and returns them all. A report too long for the model's window stays as it is."""
    editor, drafts = supplies.editor, [draft.model_copy(deep=True) for draft in drafts]
    parts = [draft for draft in drafts if draft.holds and any(draft.key == part.key for part in supplies.outline)]
    places = dict(enumerate(((d, p) for d in parts for p in d.paragraphs if p.lines), 1))
    reasons = next((draft for draft in drafts if draft.key == VERDICTS), Draft(key=VERDICTS))
    messages = _messages(supplies, places, reasons, gaps)
    if not places or estimate_tokens(messages) > editor.gateway.room("strong"):
        return drafts
    try:
        changes = editor.gateway.ask("strong", messages, Edit, purpose="edit the report").changes
    except ReplyError:
        return drafts
    distinct = {(change.paragraph, change.action): change for change in changes if change.paragraph in places}
    proposals = [_proposal(editor, *places[change.paragraph], change) for change in distinct.values()]
    editor.review_changes([p.lines for p in proposals if not _fault(p, lint)], "review the edit")
    for draft in parts:
        _apply(draft, [proposal for proposal in proposals if proposal.draft is draft], lint)
    return drafts


def _messages(
    supplies: Supplies, places: dict[int, tuple[Draft, DraftParagraph]], reasons: Draft, gaps: Sequence[Fact]
) -> list[Message]:
    parts, analysis = {part.key: part for part in supplies.outline}, supplies.analysis
    rows, last = [], None
    for number, (draft, paragraph) in places.items():
        if draft is not last:
            part, last = parts[draft.key], draft
            rows.append(f"\n## {part.title} ({_words(draft.lines())} words, of about {part.words} wanted)")
        rows.append(f"Paragraph {number}" + "".join(f", followed by [{name}]" for name in paragraph.shows))
        rows += [f"{count}. {noted(line.claim)}" for count, line in enumerate(paragraph.lines, 1)]
    thesis = (line for finding in analysis.findings if finding.kind == "thesis" for line in finding.lines)
    printed = [
        *(paragraph.text for paragraph in reasons.paragraphs),
        *(claim.text for claim in supplies.measures.oddities[:MOST_ODDITIES]),
    ]
    return PROMPT(
        rules=RULES,
        subject=subject_line(supplies.editor.dossier),
        thesis="\n".join(noted(line.claim) for line in thesis if line.check.publishable),
        printed="\n".join(printed),
        draft="\n".join(rows).strip(),
        missing="\n".join(noted(gap.claim) for gap in gaps),
    )


def _proposal(editor: Editor, draft: Draft, paragraph: DraftParagraph, change: Change) -> _Proposal:
    """A sentence keeps its verdict only while it follows the same sentence, since it may point back at that."""
    is_addition = change.action == "add after"
    old = [] if is_addition else paragraph.lines
    wanted: dict[str, tuple[Claim, bool]] = {}
    for each in change.sentences:
        if 1 <= each.keep <= len(old) and not each.text.strip():
            kept = old[each.keep - 1]
            wanted[kept.claim.text] = kept.claim, kept.is_absence
        else:
            for claim in claims_from(editor.dossier, [Sentence(**each.model_dump(exclude={"keep"}))]):
                wanted[claim.text] = claim, each.basis == "absent"
    lines = editor.checked([claim for claim, _ in wanted.values()])
    before = {line.claim.text: (lead, line) for lead, line in zip(["", *_texts(old)], old, strict=False)}
    for number, (lead, line) in enumerate(zip(["", *wanted], lines, strict=False)):
        line.is_absence = wanted[line.claim.text][1]
        old_lead, original = before.get(line.claim.text, (None, line))
        if old_lead == lead and original.claim == line.claim and line.check.publishable:
            lines[number] = original
    return _Proposal(draft, paragraph, is_addition, lines)


def _fault(proposal: _Proposal, lint: Lint) -> str:
    """What code or the reviewer has against it so far."""
    if failed := next((line for line in proposal.lines if not line.check.publishable), None):
        return failed.check.reason
    if not proposal.lines and (proposal.is_addition or proposal.paragraph.shows):
        return "It leaves nothing to introduce what the paragraph shows."
    before, after = (lint(proposal.draft, " ".join(_texts(lines))) for lines in (proposal.replaced, proposal.lines))
    return after[0] if len(after) > len(before) else ""


def _apply(draft: Draft, proposals: list[_Proposal], lint: Lint) -> None:
    least = LEAST_KEPT * _words(draft.lines())
    for proposal in proposals:
        old, new = _texts(proposal.replaced), _texts(proposal.lines)
        fault = _fault(proposal, lint)
        if not fault and not all(line.sound for line in proposal.lines):
            fault = "No reviewer gave it a verdict."
        if not fault and _words(draft.lines()) - _words(proposal.replaced) + _words(proposal.lines) < least:
            fault = "It cuts too much."
        if fault:
            unused = (line for line in proposal.lines if line.claim.text not in old)
            draft.audit += [audit_row(draft.key, line, "rewritten", f"An edit, not used. {fault}") for line in unused]
        elif proposal.is_addition:
            position = next(n for n, paragraph in enumerate(draft.paragraphs) if paragraph is proposal.paragraph)
            draft.paragraphs.insert(position + 1, DraftParagraph(lines=proposal.lines))
        else:
            cut = (line for line in proposal.replaced if line.claim.text not in new)
            draft.audit += [audit_row(draft.key, line, "rewritten", "The edit cut or reworded it.") for line in cut]
            proposal.paragraph.lines = proposal.lines


def _texts(lines: Sequence[Line]) -> list[str]:
    return [line.claim.text for line in lines]


def _words(lines: Sequence[Line]) -> int:
    return sum(len(line.claim.text.split()) for line in lines)
