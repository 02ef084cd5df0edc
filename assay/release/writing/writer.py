"""Has the strong model write the report, or in a small window some parts of it at a time."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from assay.errors import ReplyError, TooLongError
from assay.evidence.lookup import listing
from assay.evidence.model import Evidence
from assay.evidence.prose import RULES, Draft, WrittenParagraph, subject_line
from assay.llm.gateway import Gateway
from assay.llm.messages import Message, estimate_tokens
from assay.llm.prompts import Prompt
from assay.release.analysis.briefing import IN_PART, WHOLE
from assay.release.analysis.tools import reading_tools
from assay.release.writing.parts import SUMMARY, Part
from assay.release.writing.supplies import Supplies
from assay.reports.investigation import Inquiring, Investigation
from assay.threads import in_parallel

PROMPT = Prompt("assay.release", "write", "rules", "subject", "outline", "analysis", "notes", "evidence", "tasks")
FIRST_TOKENS, MOST_TOKENS = 53_000, 58_000
REPLY_TOKENS = 24_000  # that a whole report needs, with its marks and the model's thinking
TOKENS_A_WORD = 20  # of material, for each word of a writer who has only some of the parts
ANALYSIS_SHARE = 0.3


class WrittenSection(BaseModel):
    number: int
    paragraphs: list[WrittenParagraph]


class WrittenSections(Inquiring):
    sections: list[WrittenSection] = Field(default_factory=list)


def writes_alone(gateway: Gateway) -> bool:
    """One writer who sees everything repeats less than three, and is sent the sources once."""
    return gateway.room("strong") >= MOST_TOKENS and gateway.abilities("strong").longest_reply >= REPLY_TOKENS


def write_parts(supplies: Supplies, parts: Sequence[Part], *, may_look_up: bool) -> list[Draft]:
    """A draft for each part, checked and not yet reviewed. Parts too long for one reply are halved."""
    editor = supplies.editor
    room = min(MOST_TOKENS, editor.gateway.room("strong"))
    messages, given = _messages(supplies, parts, room * FIRST_TOKENS // MOST_TOKENS)
    seen = {item.id: item for item in given}
    is_alone = len(parts) == len(supplies.outline)  # then it has room for most, and a look-up would send it all again
    rounds = int(may_look_up and not is_alone and not supplies.holds_sources(given))
    investigation = Investigation(editor.gateway, reading_tools(editor), rounds, most_tokens=room, seen=seen)
    purpose = "write the report" if is_alone else f"write {', '.join(p.key for p in parts)}"
    try:
        reply = investigation.ask(messages, WrittenSections, purpose)
    except ReplyError as error:
        if isinstance(error, TooLongError) and len(parts) > 1:
            halves = [parts[: len(parts) // 2], parts[len(parts) // 2 :]]
            drafts = in_parallel(lambda half: write_parts(supplies, half, may_look_up=False), halves)
            return [*drafts[0], *drafts[1]]
        return unwritten(parts, str(error))
    written = {section.number: section.paragraphs for section in reply.sections}
    return [editor.draft(part.key, written.get(number, [])) for number, part in enumerate(parts, 1)]


def unwritten(parts: Sequence[Part], why: str) -> list[Draft]:
    return [Draft(key=part.key, failure=why) for part in parts]


def _messages(supplies: Supplies, parts: Sequence[Part], tokens: int) -> tuple[list[Message], list[Evidence]]:
    """The prompt, and the evidence that it holds."""
    # The summary is asked for last, so that it is written with the rest in view.
    tasks = sorted(enumerate(parts, 1), key=lambda task: task[1].key == SUMMARY.key)
    texts = {
        "rules": RULES,
        "outline": "\n".join(f"- {part.title}: {part.covers}." for part in supplies.outline),
        "tasks": "\n\n".join(f"{n}. {part.title}, in about {part.words} words. {part.task}" for n, part in tasks),
    }
    texts["tasks"] = f"{texts['tasks']}\n\n{supplies.wishes}".strip()
    room = tokens - PROMPT.tokens - estimate_tokens(" ".join(texts.values()))
    analysis = supplies.analysis_for(parts, int(room * ANALYSIS_SHARE))
    room -= estimate_tokens(analysis)
    if len(parts) < len(supplies.outline):
        room = min(room, TOKENS_A_WORD * sum(part.appetite for part in parts))
    notes, evidence = supplies.material_for(parts, room)
    listed = "\n".join(f"- {note}" for note in notes)
    subject = f"{subject_line(supplies.editor.dossier)} {WHOLE if supplies.holds_sources(evidence) else IN_PART}"
    return PROMPT(**texts, subject=subject, analysis=analysis, notes=listed, evidence=listing(evidence)), evidence
