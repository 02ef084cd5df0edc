"""Has the strong model write several parts of the report at once, with one chance to look things up."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from assay.errors import ReplyError, TooLongError
from assay.evidence.lookup import listing
from assay.evidence.model import Evidence
from assay.evidence.prose import RULES, Draft, WrittenParagraph, subject_line
from assay.llm.messages import Message, estimate_tokens
from assay.llm.parallel import in_parallel
from assay.llm.prompts import Prompt
from assay.release.analysis.tools import reading_tools
from assay.release.writing.parts import Part
from assay.release.writing.supplies import Supplies
from assay.reports.investigation import Inquiring, Investigation

PROMPT = Prompt("assay.release", "write", "rules", "subject", "outline", "analysis", "notes", "evidence", "tasks")
FIRST_TOKENS, MOST_TOKENS = 20_000, 24_000
TOKENS_A_WORD = 13  # of material, for each word to be written
ANALYSIS_SHARE = 0.33


class WrittenSection(BaseModel):
    number: int
    paragraphs: list[WrittenParagraph]


class WrittenSections(Inquiring):
    sections: list[WrittenSection] = Field(default_factory=list)


def write_parts(supplies: Supplies, parts: Sequence[Part], *, may_look_up: bool) -> list[Draft]:
    """A draft for each part, checked and not yet reviewed. Parts too long for one reply are written one by one."""
    editor = supplies.editor
    room = min(MOST_TOKENS, editor.gateway.room("strong"))
    messages, given = _messages(supplies, parts, room * FIRST_TOKENS // MOST_TOKENS)
    seen = {item.id: item for item in given}
    investigation = Investigation(editor.gateway, reading_tools(editor), int(may_look_up), most_tokens=room, seen=seen)
    try:
        reply = investigation.ask(messages, WrittenSections, f"write {', '.join(part.key for part in parts)}")
    except ReplyError as error:
        if isinstance(error, TooLongError) and len(parts) > 1:
            return in_parallel(lambda part: write_parts(supplies, [part], may_look_up=False)[0], parts)
        return unwritten(parts, str(error))
    written = {section.number: section.paragraphs for section in reply.sections}
    return [editor.draft(part.key, written.get(number, [])) for number, part in enumerate(parts, 1)]


def unwritten(parts: Sequence[Part], why: str) -> list[Draft]:
    return [Draft(key=part.key, failure=why) for part in parts]


def _messages(supplies: Supplies, parts: Sequence[Part], tokens: int) -> tuple[list[Message], list[Evidence]]:
    """The prompt, and the evidence that it holds."""
    texts = {
        "rules": RULES,
        "subject": subject_line(supplies.editor.dossier),
        "outline": "\n".join(f"- {part.title}: {part.covers}." for part in supplies.outline),
        "tasks": "\n\n".join(f"{n}. {p.title}, in about {p.words} words. {p.task}" for n, p in enumerate(parts, 1)),
    }
    texts["tasks"] = f"{texts['tasks']}\n\n{supplies.wishes}".strip()
    room = tokens - PROMPT.tokens - estimate_tokens(" ".join(texts.values()))
    analysis = supplies.analysis_for(parts, int(room * ANALYSIS_SHARE))
    room = min(room - estimate_tokens(analysis), TOKENS_A_WORD * sum(part.appetite for part in parts))
    notes, evidence = supplies.material_for(parts, room)
    listed = "\n".join(f"- {note}" for note in notes)
    return PROMPT(**texts, analysis=analysis, notes=listed, evidence=listing(evidence)), evidence
