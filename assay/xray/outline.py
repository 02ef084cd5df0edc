"""The plan: one insight, and sections in the order of what depends on what, fitted to the reader."""

from collections.abc import Sequence
from typing import Literal, Self

from pydantic import BaseModel, Field, model_validator

from assay.errors import ReplyError
from assay.evidence.editor import Editor
from assay.evidence.excerpts import noted
from assay.evidence.lookup import listing
from assay.evidence.model import Claim
from assay.evidence.prose import Sentence, known_ids
from assay.llm.messages import estimate_tokens, fitting
from assay.llm.prompts import Prompt
from assay.reports.investigation import Inquiring, Investigation, Tool
from assay.xray.labels import Labels
from assay.xray.reader.adaptation import USUAL_ROUTE, Adaptation, next_route
from assay.xray.subject import Subject
from assay.xray.words import Words

PAPER = Prompt("assay.xray", "outline", "reader", "title", "material")
TOPIC = Prompt("assay.xray", "outline_topic", "reader", "title", "material")
MOST_SECTIONS, FEWEST_WORDS, MOST_WORDS, REMINDER_WORDS, REMEMBERED = 10, 120, 900, 60, 60
OUTLINE_TOKENS, CAPTION_CHARACTERS, ROUNDS = 24_000, 220, 2

Role = Literal["mechanism", "background", "origin", "evidence", "audit", "overview", "step"]
EXPLAINING: tuple[Role, ...] = ("mechanism", "background", "step")


class Outlined(BaseModel):
    key: str
    title: str
    role: Role
    brief: str = Field(description="What its writer must get across, and the figure or example that would do it.")
    concepts: list[str] = Field([], description="What it explains, the main one first.")
    needs: list[str] = Field([], description="Keys of the sections that must be read before it.")
    evidence: list[str] = []
    words: int = 350


class Outline(Inquiring):
    insight: list[Sentence] = Field([])
    sections: list[Outlined] = Field([])

    @model_validator(mode="after")
    def _plans_or_asks(self) -> Self:
        if not (self.sections or self.look_ups):
            raise ValueError("it has no sections")
        return self


class Planned(Outlined):
    route: str = USUAL_ROUTE
    lost_at: dict[str, str] = {}
    """By concept, the passage at which the reader was lost."""
    reminders: list[str] = []
    trimmed: list[str] = []

    @property
    def is_reminder(self) -> bool:
        """The reader has its main concept, and is lost on none of the others."""
        return (
            self.role in EXPLAINING and bool(self.reminders) and self.concepts[0] in self.reminders and not self.lost_at
        )


class Plan(BaseModel):
    insight: list[Sentence]
    sections: list[Planned]

    @property
    def central(self) -> Planned:
        """The section that explains the insight."""
        return next((section for section in self.sections if section.role == "mechanism"), self.sections[0])


def make_plan(
    editor: Editor, tools: Sequence[Tool], subject: Subject, notes: Sequence[Claim], reader: Adaptation, words: Words
) -> Plan:
    prompt = PAPER if subject.sheet else TOPIC
    marked = "; ".join(reader.concepts[-REMEMBERED:])
    about = [f"Write titles and the insight in {words.language}.", reader.background]
    about.append(marked and f"Where you mean one of these concepts, spell it exactly so: {marked}.")
    described = " ".join(filter(None, about))
    room = min(OUTLINE_TOKENS, editor.gateway.room("strong") * 3 // 4 - prompt.tokens - estimate_tokens(described))
    messages = prompt(reader=described, title=subject.title, material=_material(subject, notes, room))
    outline = Investigation(editor.gateway, tools, ROUNDS).ask(messages, Outline, "outline")
    if not outline.sections:
        raise ReplyError("The model only asked for more, and gave no outline.")

    labels, sections = Labels(editor.checker), outline.sections[:MOST_SECTIONS]
    for role in ("origin", "audit") if subject.sheet else ("overview",):
        if all(section.role != role for section in sections):
            sections.append(Outlined.model_validate({"key": role, "title": "", "role": role, "brief": ""}))
    planned = []
    for number, section in enumerate(in_order(sections), 1):
        title = labels.or_else(section.title, words[section.role])
        checked = {
            "key": f"{section.role}-{number}",
            "title": title,
            "concepts": list(filter(None, map(labels.or_else, section.concepts))) or [title],
            "evidence": known_ids(editor.dossier, section.evidence),
            "words": min(MOST_WORDS, max(FEWEST_WORDS, section.words)),
        }
        planned.append(adapted(Planned.model_validate(section.model_dump() | checked), reader))
    return Plan(insight=outline.insight, sections=planned)


def in_order(sections: Sequence[Outlined]) -> list[Outlined]:
    """The given order, but each section after those it needs. A circle is broken at its earliest section."""
    waiting = sorted(sections, key=lambda section: (section.role != "overview", section.role == "audit"))
    ordered = []
    while waiting:
        ready = (s for s in waiting if not any(other.key in s.needs for other in waiting if other is not s))
        ordered.append(next(ready, waiting[0]))
        waiting = [section for section in waiting if section is not ordered[-1]]
    return ordered


def adapted(section: Planned, reader: Adaptation) -> Planned:
    losses = {concept: found for concept in section.concepts if (found := reader.losses(concept))}
    section.route = next_route(sorted((m for found in losses.values() for m in found), key=lambda m: m.created))
    section.lost_at = {concept: found[-1].quote[:300] for concept, found in losses.items()}
    section.reminders = list(filter(reader.knows, section.concepts))
    section.trimmed = list(reader.trimmed)
    if section.is_reminder:
        section.words = REMINDER_WORDS
    return section


def _material(subject: Subject, notes: Sequence[Claim], room: int) -> str:
    """Where the notes do not fit, they are thinned evenly, so that the end of a paper keeps its share."""
    items = subject.dossier.evidence.values()
    records = {holding.alias for holding in subject.holdings if holding.role == "record"}
    abstracts = [item for item in items if item.source in records or item.context.lower() == "abstract"]
    exhibits = [item for item in items if item.kind in ("equation", "table", "figure")]
    titles = {holding.alias: holding.source.title for holding in subject.holdings}
    parts = [f"Part “{part}”: " + "; ".join(f"{n} {titles[n]}" for n in names) for part, names in subject.parts.items()]
    code = [f"From the code, which outranks the paper: {noted(claim)}" for claim in subject.code_claims]
    head = "\n".join(fitting([*parts, *code, *listing(abstracts).split("\n")], room // 3))
    catalogue = (
        f"[{item.id}] {item.kind}: {item.text.partition(chr(10))[0][:CAPTION_CHARACTERS]}" for item in exhibits
    )
    shown = "\n".join(fitting(catalogue, room // 5))
    lines = list(map(noted, notes))
    stride = estimate_tokens("\n".join(lines)) // (room - estimate_tokens(head + shown)) + 1
    return "\n\n".join([head, "Notes:\n" + "\n".join(lines[::stride]), f"Equations, tables and figures:\n{shown}"])
