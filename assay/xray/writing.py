"""Each section is written in a call of its own. Code then works its examples and draws its figures."""

from collections.abc import Sequence
from contextlib import suppress
from importlib.resources import files
from typing import Literal

from pydantic import BaseModel, Field

from assay.documents.sentences import split_sentences
from assay.documents.text import squeeze
from assay.errors import ReplyError
from assay.evidence.arithmetic import FormulaError
from assay.evidence.dossier import Dossier
from assay.evidence.editor import Editor
from assay.evidence.lookup import listing, selected
from assay.evidence.prose import RULES, Sentence, WrittenParagraph
from assay.llm.messages import estimate_tokens
from assay.llm.prompts import Prompt
from assay.reports.investigation import Inquiring, Investigation, Tool
from assay.xray.briefs import brief_for, wanted_evidence
from assay.xray.examples.evaluator import FUNCTIONS
from assay.xray.examples.working import Example, Working, work_out
from assay.xray.figures import Drawing, Figure, draw
from assay.xray.labels import Labels, SpecError
from assay.xray.outline import Plan, Planned
from assay.xray.reader.adaptation import PassageKind
from assay.xray.subject import Subject

WRITE = Prompt("assay.xray", "write", "rules", "kit", "outline", "evidence", "brief")
MEND = Prompt("assay.xray", "mend", "kit", "faults")
KIT = (files("assay.xray") / "prompts" / "kit.md").read_text("utf-8").strip().replace("FUNCTIONS", ", ".join(FUNCTIONS))
EVIDENCE_TOKENS, AUDIT_TOKENS, SCHEMA_TOKENS = 9_000, 18_000, 1_500
MOST_HEDGES = 3

Disclosed = Literal["seeds", "variance", "tuning", "compute"]


class Exhibits(BaseModel):
    figure: Figure | None = None
    example: Example | None = None


class Passage(Exhibits, WrittenParagraph):
    kind: PassageKind = "intuition"
    concept: str = Field("", description="Which of the section's concepts it explains, if not the main one.")


class Symbol(BaseModel):
    tex: str
    dimensions: str
    meaning: str


class Advice(BaseModel):
    pitfall: list[Sentence]
    test: list[Sentence]
    remedy: list[Sentence]
    price: list[Sentence]


class Disclosure(BaseModel):
    item: Disclosed
    reported: bool
    sentences: list[Sentence]


class Choice(BaseModel):
    system: str
    choice: list[Sentence]
    experiment: list[Sentence]


class Hedge(BaseModel):
    passage: str = Field(description="The id of the passage.")
    words: str = Field(description="Four to ten of its words, copied exactly. Code quotes the sentence around them.")
    sentences: list[Sentence]

    def quoted(self, dossier: Dossier) -> str:
        """The authors' whole sentence. Empty if the passage does not have the words."""
        item, words = dossier.evidence.get(self.passage), squeeze(self.words).casefold()
        sentences = split_sentences(item.text) if item and item.kind == "passage" and words else []
        return next((sentence for sentence in sentences if words in sentence.casefold()), "")


class SectionText(Inquiring):
    paragraphs: list[Passage] = Field([])
    hedges: list[Hedge] = Field([])
    symbols: list[Symbol] = Field([])
    advice: Advice | None = None
    disclosures: list[Disclosure] = Field([])
    choices: list[Choice] = Field([])


class Mended(Exhibits):
    paragraph: int


class Mendings(BaseModel):
    mended: list[Mended]


class Written(BaseModel):
    """A section before review. Drawings, workings and faults go by the index of their paragraph."""

    plan: Planned
    text: SectionText = SectionText()
    drawings: dict[int, Drawing] = {}
    workings: dict[int, Working] = {}
    faults: dict[int, list[str]] = {}


def write_section(
    editor: Editor, tools: Sequence[Tool], subject: Subject, plan: Plan, section: Planned, reader: str
) -> Written:
    """`reader` says who reads, and in which language."""
    outline = "\n".join(
        [
            f"Subject: {subject.title}",
            f"Central insight: {' '.join(sentence.text for sentence in plan.insight)}",
            *(f"{number}. {other.title}: {other.brief}" for number, other in enumerate(plan.sections, 1)),
        ]
    )
    brief = f"{brief_for(subject, section)}\n{reader}"
    room = editor.gateway.room("strong") - WRITE.tokens - SCHEMA_TOKENS - estimate_tokens(RULES + KIT + outline + brief)
    room = min(AUDIT_TOKENS if section.role in ("audit", "step") else EVIDENCE_TOKENS, room * 3 // 4)
    items = selected(editor.dossier, wanted_evidence(editor.lookup, subject, section), room)
    evidence = listing(items)
    messages = WRITE(rules=RULES, kit=KIT, outline=outline, evidence=evidence, brief=brief)
    investigation = Investigation(editor.gateway, tools, rounds=1, seen={item.id: item for item in items})
    text = investigation.ask(messages, SectionText, f"write {section.key}")
    text.hedges = [hedge for hedge in text.hedges if hedge.quoted(editor.dossier)][:MOST_HEDGES]
    written = Written(plan=section, text=_as_planned(text, section))
    _compute(editor, written, range(len(written.text.paragraphs)))
    if written.faults:
        with suppress(ReplyError):
            _mend(editor, written)
    return written


def _as_planned(text: SectionText, section: Planned) -> SectionText:
    """The reader's marks hold even if the writer ignores them."""
    if section.is_reminder:
        brief = [passage.model_copy(update={"figure": None, "example": None}) for passage in text.paragraphs[:1]]
        return SectionText(paragraphs=brief)
    for kind in section.trimmed:
        spare = [p for p in text.paragraphs if p.kind == kind and not (p.figure or p.example or p.show_evidence)][1:]
        text.paragraphs = [p for p in text.paragraphs if not any(p is other for other in spare)]
    if text.advice and "practice" in section.trimmed:
        text.advice = Advice(**{name: sentences[:1] for name, sentences in text.advice})
    return text


def _compute(editor: Editor, written: Written, numbers: Sequence[int]) -> None:
    labels = Labels(editor.checker)
    for number in numbers:
        passage, faults = written.text.paragraphs[number], []
        try:
            if passage.figure and number not in written.drawings:
                written.drawings[number] = draw(passage.figure.spec, labels, editor.dossier)
        except (SpecError, FormulaError) as error:
            faults.append(f"The figure: {error}")
        try:
            if passage.example and number not in written.workings:
                written.workings[number] = work_out(passage.example, labels)
        except (SpecError, FormulaError) as error:
            faults.append(f"The example: {error}")
        written.faults.pop(number, None)
        if faults:
            written.faults[number] = faults


def _mend(editor: Editor, written: Written) -> None:
    """What failed goes back once, with the reason."""
    passages = written.text.paragraphs
    reports = [
        f"Paragraph {number + 1}\n"
        f"{passages[number].model_dump_json(include={'figure', 'example'}, exclude_none=True)}\n"
        f"FAILED: {' '.join(faults)}"
        for number, faults in written.faults.items()
    ]
    messages = MEND(kit=KIT, faults="\n\n".join(reports))
    for mended in editor.gateway.ask("strong", messages, Mendings, purpose=f"mend {written.plan.key}").mended:
        if (number := mended.paragraph - 1) in written.faults:
            if mended.figure and number not in written.drawings:
                passages[number].figure = mended.figure
            if mended.example and number not in written.workings:
                passages[number].example = mended.example
            _compute(editor, written, [number])
