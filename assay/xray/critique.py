"""One reviewer reads the explainer for what it leaves out, and another judges it sentence by sentence."""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import Annotated, NamedTuple, TypeVar

from pydantic import BaseModel, BeforeValidator, PlainSerializer

from assay.errors import ReplyError
from assay.evidence.completeness import ask_for_gaps, triage
from assay.evidence.editor import Editor
from assay.evidence.model import Claim, computed
from assay.evidence.prose import AuditRow, Draft, DraftParagraph, Sentence, WrittenParagraph
from assay.llm.prompts import Prompt
from assay.xray.notes import PaperNotes, checked_notes
from assay.xray.outline import Plan
from assay.xray.writing import Written

GAPS = Prompt("assay.xray", "completeness", "subject", "draft", "material")
TRIAGE = Prompt("assay.xray", "triage", "rules", "subject", "draft", "findings", "evidence")
MOST_GAPS, LABEL_EVIDENCE = 6, 4


class Slot(NamedTuple):
    """Where a run of sentences belongs: a section's key, the part of it, and its number there."""

    section: str
    part: str
    number: int = 0


INSIGHT = Slot("insight", "paragraph")
Slots = dict[Slot, DraftParagraph]
Held = TypeVar("Held")
# JSON's keys are strings, so it is stored as pairs.
BySlot = Annotated[
    dict[Slot, Held],
    BeforeValidator(lambda held: held if isinstance(held, dict) else {Slot(*slot): value for slot, value in held}),
    PlainSerializer(lambda held: list(held.items())),
]


class Strand(StrEnum):
    """What is reviewed apart from the rest."""

    LABELS = "labels"
    PROSE = "prose"
    CAPTIONS = "captions"
    ADDITIONS = "additions"


class Additions(BaseModel):
    slots: BySlot[DraftParagraph] = {}


class Reviewed(BaseModel):
    claims: BySlot[list[Claim]] = {}
    audit: list[AuditRow] = []
    labels: set[Slot] = set()
    """The headings, symbols and figures whose own words may be shown."""


def joined(strands: Iterable[Reviewed]) -> Reviewed:
    whole = Reviewed()
    for strand in strands:
        whole.claims |= strand.claims
        whole.audit += strand.audit
        whole.labels |= strand.labels
    return whole


def check_prose(editor: Editor, plan: Plan, sections: Sequence[Written]) -> Slots:
    runs = {INSIGHT: plan.insight} | {slot: run for section in sections for slot, run in _prose(section) if run}
    return _checked(editor, runs)


def find_additions(editor: Editor, prose: Slots, notes: Sequence[Claim], sections: Sequence[Written]) -> Slots:
    """The completeness review. What it adds is checked, and still to be reviewed."""
    drafts = [
        Draft(key=key, paragraphs=[paragraph for slot, paragraph in prose.items() if slot.section == key])
        for key in (section.plan.key for section in sections if section.text.paragraphs)
    ]
    papers = {holding.alias for holding in editor.dossier.holdings if holding.role == "paper"}
    try:
        reading = ask_for_gaps(editor, GAPS, PaperNotes, drafts, papers, notes, notes)
        gaps = checked_notes(editor, reading, "completeness").claims[:MOST_GAPS] if reading else []
        if not gaps:
            return {}
        triaged = triage(editor, TRIAGE, gaps, drafts)
    except ReplyError:
        return {}
    brief = {section.plan.key for section in sections if section.plan.is_reminder}
    added = zip(triaged.parts, triaged.additions.paragraphs, strict=True)
    return {Slot(key, "addition", number): p for number, (key, p) in enumerate(added) if key not in brief}


def review_prose(editor: Editor, strand: Strand, prose: Slots) -> Reviewed:
    return _refined(editor, editor, strand, prose)


def review_captions(editor: Editor, sections: Sequence[Written]) -> Reviewed:
    """Captions and lessons are held against what code computed, in a dossier of their own.

    So a made-up number can never bear out a sentence about the paper.
    """
    shown = [found for section in sections for found in _captions(section)]
    made = {slot: computed("-".join(map(str, slot)), transcript) for slot, _, transcript in shown}
    illustrator = Editor(editor.gateway, editor.dossier.extended(computed=made.values()))
    captions = _checked(
        illustrator,
        {
            slot: [s.model_copy(update={"evidence": [made[slot].id, *s.evidence]}) for s in run]
            for slot, run, _ in shown
        },
    )
    return _refined(editor, illustrator, Strand.CAPTIONS, captions)


def _refined(editor: Editor, judge: Editor, strand: Strand, slots: Slots) -> Reviewed:
    draft = judge.refine(judge.review(Draft(key=strand.value, paragraphs=list(slots.values()))))
    claims = {
        slot: [_graded(editor, line.published(), strand is Strand.CAPTIONS) for line in paragraph.lines]
        for slot, paragraph in zip(slots, draft.paragraphs, strict=True)
    }
    return Reviewed(claims=claims, audit=draft.rows())


def review_labels(editor: Editor, sections: Sequence[Written]) -> Reviewed:
    """Each is put to the reviewer as a sentence. One that fails is dropped, since a repair would not be a label."""
    slots = _checked(editor, {slot: [sentence] for section in sections for slot, sentence in _labels(section)})
    draft = editor.review(Draft(key="labels", paragraphs=list(slots.values())))
    judged = zip(slots, draft.paragraphs, strict=True)
    passed = {slot for slot, paragraph in judged if all(line.sound for line in paragraph.lines)}
    return Reviewed(labels=passed, audit=editor.pruned(draft).audit)


def _labels(section: Written) -> Iterator[tuple[Slot, Sentence]]:
    plan = section.plan
    texts = {Slot(plan.key, "title"): f"The heading of this part is: {plan.title}"} | {
        Slot(plan.key, "symbol", number): f"${s.tex.strip('$ ')}$ stands for {s.meaning.rstrip('.')} ({s.dimensions})."
        for number, s in enumerate(section.text.symbols)
    }
    for number, drawing in section.drawings.items():
        if drawing.statement:
            texts[Slot(plan.key, "drawing", number)] = drawing.statement
    for slot, text in texts.items():
        drawn = section.drawings[slot.number].evidence if slot.part == "drawing" else []
        yield slot, Sentence(text=text, evidence=drawn or plan.evidence[:LABEL_EVIDENCE], basis="explanation")


def _graded(editor: Editor, claim: Claim, illustrates: bool) -> Claim:
    """Nothing is `stated` without a place in a source."""
    evidence = [name for name in claim.evidence if name in editor.dossier.evidence]
    sourced = any(editor.dossier.evidence[name].source for name in evidence)
    grade = claim.grade
    if grade == "stated" and (not sourced or (illustrates and evidence != claim.evidence)):
        grade = "explanation" if illustrates else "computed" if evidence else "inferred"
    return claim.model_copy(update={"evidence": evidence, "grade": grade})


def _checked(editor: Editor, runs: dict[Slot, list[Sentence]]) -> Slots:
    draft = editor.draft("", [WrittenParagraph(sentences=sentences) for sentences in runs.values()])
    return dict(zip(runs, draft.paragraphs, strict=True))


def _prose(section: Written) -> Iterator[tuple[Slot, list[Sentence]]]:
    key, text = section.plan.key, section.text
    for number, passage in enumerate(text.paragraphs):
        yield Slot(key, "paragraph", number), passage.sentences
    for name, sentences in text.advice or ():
        yield Slot(key, name), sentences
    for number, hedge in enumerate(text.hedges):
        cited = [s.model_copy(update={"evidence": [hedge.passage, *s.evidence]}) for s in hedge.sentences]
        yield Slot(key, "hedge", number), cited
    for disclosure in text.disclosures:
        yield Slot(key, disclosure.item), disclosure.sentences
    for number, choice in enumerate(text.choices):
        yield Slot(key, "choice", number), choice.choice
        yield Slot(key, "experiment", number), choice.experiment


def _captions(section: Written) -> Iterator[tuple[Slot, list[Sentence], str]]:
    for number, passage in enumerate(section.text.paragraphs):
        if passage.figure and number in section.drawings:
            yield Slot(section.plan.key, "figure", number), passage.figure.caption, section.drawings[number].transcript
        if passage.example and number in section.workings:
            yield Slot(section.plan.key, "example", number), passage.example.lesson, section.workings[number].transcript
