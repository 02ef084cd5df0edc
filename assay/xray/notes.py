"""The fast model reads every section of every paper, and code keeps the notes that the text bears out."""

from collections.abc import Sequence
from itertools import groupby

from pydantic import BaseModel

from assay.errors import TooLongError
from assay.evidence.bindings import MarkedText
from assay.evidence.dossier import Dossier
from assay.evidence.editor import Editor
from assay.evidence.excerpts import pieces
from assay.evidence.lookup import listing
from assay.evidence.model import Claim, Evidence
from assay.evidence.prose import AuditRow, Sentence, WrittenParagraph
from assay.llm.messages import batches, estimate_tokens
from assay.llm.prompts import Prompt

READ = Prompt("assay.xray", "read", "title", "most", "evidence")
PAPER_TOKENS, TOPIC_TOKENS = 11_000, 22_000
TOKENS_A_NOTE, FEWEST, MOST = 300, 12, 35


class Note(BaseModel):
    text: MarkedText
    evidence: list[str]


class PaperNotes(BaseModel):
    notes: list[Note]


class Notes(BaseModel):
    claims: list[Claim] = []
    rejected: list[AuditRow] = []


def shards(dossier: Dossier, tokens: int) -> list[list[Evidence]]:
    """Whole sections where they fit. Every passage, table with its notes, equation and caption is in one."""
    tokens -= READ.tokens + 200
    found = []
    for paper in (holding for holding in dossier.holdings if holding.role == "paper"):
        items = [piece for item in paper.evidence() if item.kind != "cell" for piece in pieces(item, tokens - 100)]
        sections = [list(run) for _, run in groupby(items, lambda item: item.context)]
        runs = [run for section in sections for run in batches(section, tokens - 100, lambda i: f"[{i.id}] {i.text}")]
        found += [[item for run in batch for item in run] for batch in batches(runs, tokens, listing)]
    return found


def take_notes(editor: Editor, shard: Sequence[Evidence]) -> Notes:
    evidence, paper = listing(shard), editor.dossier.holding(shard[0].source)
    most = min(MOST, max(FEWEST, estimate_tokens(evidence) // TOKENS_A_NOTE))
    messages = READ(title=paper.source.title if paper else "", most=most, evidence=evidence)
    try:
        reading = editor.gateway.ask("fast", messages, PaperNotes, purpose=f"read from {shard[0].id}")
    except TooLongError:
        if len(shard) == 1:
            raise
        first, second = (take_notes(editor, half) for half in (shard[: len(shard) // 2], shard[len(shard) // 2 :]))
        return Notes(claims=first.claims + second.claims, rejected=first.rejected + second.rejected)
    return checked_notes(editor, reading, "notes")


def checked_notes(editor: Editor, reading: PaperNotes, key: str) -> Notes:
    alone = [WrittenParagraph(sentences=[Sentence(text=note.text, evidence=note.evidence)]) for note in reading.notes]
    draft = editor.draft(key, alone, bind_cited=True)
    claims = [line.published() for line in draft.lines() if line.check.publishable]
    return Notes(claims=[claim for claim in claims if claim.evidence], rejected=draft.failures())
