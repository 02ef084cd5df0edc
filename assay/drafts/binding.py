"""Checks a draft with a model: it binds the sentences, code checks the bindings, and a reviewer judges the meaning."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from pydantic import BaseModel, Field

from assay.drafts.candidates import Candidates, in_turn
from assay.errors import ReplyError, TooLongError
from assay.evidence.bindings import read_marks
from assay.evidence.checker.engine import LONGEST_SENTENCE
from assay.evidence.checker.sentence import read_sentence
from assay.evidence.dossier import Dossier
from assay.evidence.editor import UNREVIEWED, Editor
from assay.evidence.lookup import listing, selected, shown
from assay.evidence.model import BoundFigure, Check, Claim
from assay.evidence.prose import BINDING, Draft, DraftParagraph, Line, known_ids, subject_line
from assay.llm.gateway import Gateway
from assay.llm.messages import estimate_tokens
from assay.llm.prompts import Prompt
from assay.reports.investigation import Inquiring, Investigation
from assay.reports.look_ups import source_tools
from assay.threads import in_parallel

log = logging.getLogger(__name__)

PROMPT = Prompt("assay.drafts", "bind", "binding", "subject", "evidence", "draft")
BATCH_SENTENCES, BATCH_TOKENS = 20, 30_000
SURELY_SHOWN = 3  # of each sentence's candidates
CONTEXT_SENTENCES = 3
ROUNDS = 2


class BoundSentence(BaseModel):
    sentence: int
    text: str
    evidence: list[str]
    kind: Literal["fact", "absent", "opinion"]


class Bindings(Inquiring):
    sentences: list[BoundSentence] = Field(default_factory=list)


@dataclass
class _Entry:
    """A sentence of the draft, and what the model has said of it."""

    text: str
    opens_paragraph: bool
    candidates: list[str]
    bound: BoundSentence | None = None


def check_with_model(gateway: Gateway, dossier: Dossier, paragraphs: Sequence[Sequence[str]]) -> list[list[Check]]:
    """A verdict for each sentence of each paragraph."""
    editor = Editor(gateway, dossier)
    bound = [DraftParagraph(lines=lines) for lines in Binder(editor).bind(paragraphs)]
    reviewed = editor.review(Draft(key="draft", paragraphs=bound))
    return [[_verdict(line, editor) for line in paragraph.lines] for paragraph in reviewed.paragraphs]


class Binder:
    def __init__(self, editor: Editor) -> None:
        self._editor, self._dossier = editor, editor.dossier
        self._candidates = Candidates(editor.dossier, editor.checker, editor.lookup)
        # A third of the model's room is left for look-ups.
        room = editor.gateway.room("strong") - PROMPT.tokens - estimate_tokens(BINDING)
        self._room = min(BATCH_TOKENS, room * 2 // 3)

    def bind(self, paragraphs: Sequence[Sequence[str]]) -> list[list[Line]]:
        """The sentences in their own words, bound and checked by code. One that the model skips has no bindings."""
        rows = [
            [_Entry(text, not number, self._candidates.of(text[:LONGEST_SENTENCE])) for number, text in enumerate(row)]
            for row in paragraphs
        ]
        entries = [entry for row in rows for entry in row]
        in_parallel(lambda batch: self._ask(entries, batch), self._batches(entries))
        return [self._lines(row) for row in rows]

    def _batches(self, entries: list[_Entry]) -> list[range]:
        batches: list[range] = []
        for number in range(len(entries)):
            if batches and self._fits(entries[batches[-1].start : number + 1]):
                batches[-1] = range(batches[-1].start, number + 1)
            else:
                batches.append(range(number, number + 1))
        return batches

    def _fits(self, entries: list[_Entry]) -> bool:
        names = {name for entry in entries for name in entry.candidates[:SURELY_SHOWN]}
        texts = [*(entry.text for entry in entries), *(shown(self._dossier.evidence[name]) for name in names)]
        return len(entries) <= BATCH_SENTENCES and sum(map(estimate_tokens, texts)) <= self._room * 3 // 4

    def _ask(self, entries: list[_Entry], batch: range) -> None:
        numbered = dict(enumerate(entries[batch.start : batch.stop], 1))
        rows = [f"(context) {entry.text}" for entry in entries[max(0, batch.start - CONTEXT_SENTENCES) : batch.start]]
        rows += ["\n" * entry.opens_paragraph + f"{number}. {entry.text}" for number, entry in numbered.items()]
        draft = "\n".join(rows).strip()
        first = in_turn(entry.candidates[:SURELY_SHOWN] for entry in numbered.values())
        wanted = [*first, *self._candidates.config(), *in_turn(entry.candidates for entry in numbered.values())]
        evidence = selected(self._dossier, wanted, self._room - estimate_tokens(draft))
        messages = PROMPT(binding=BINDING, subject=subject_line(self._dossier), evidence=listing(evidence), draft=draft)
        tools = source_tools(self._dossier, self._editor.lookup)
        investigation = Investigation(self._editor.gateway, tools, ROUNDS, seen={item.id: item for item in evidence})
        try:
            reply = investigation.ask(messages, Bindings, "bind draft")
        except ReplyError as error:
            if isinstance(error, TooLongError) and (half := len(batch) // 2):
                in_parallel(lambda part: self._ask(entries, part), [batch[:half], batch[half:]])
            else:
                log.warning("The model did not bind %d sentences, so they may be unsupported. %s", len(batch), error)
            return
        for bound in reply.sentences:
            if bound.sentence in numbered:
                numbered[bound.sentence].bound = bound

    def _lines(self, entries: list[_Entry]) -> list[Line]:
        settled = self._editor.checker.settle([self._claim(entry) for entry in entries])
        return [
            Line(claim=claim, check=check, is_absence=bool(entry.bound and entry.bound.kind == "absent"))
            for entry, (claim, check) in zip(entries, settled, strict=True)
        ]

    def _claim(self, entry: _Entry) -> Claim:
        if not entry.bound:
            return Claim(text=entry.text)
        return Claim(
            text=entry.text,
            figures=_carried_over(entry.bound.text, entry.text),
            evidence=known_ids(self._dossier, entry.bound.evidence),
            grade="stated" if entry.bound.kind == "fact" else "explanation",
        )


def _carried_over(marked: str, original: str) -> list[BoundFigure]:
    """The marks, placed on the draft's own words. A figure that the model changed loses its mark."""
    text, figures = read_marks(marked)
    return [
        figure.model_copy(update={"start": figure.start - same.a + same.b})
        for same in SequenceMatcher(None, text, original, autojunk=False).get_matching_blocks()
        for figure in figures
        if same.a <= figure.start and figure.end <= same.a + same.size
    ]


def _verdict(line: Line, editor: Editor) -> Check:
    """A sentence holds, or is contradicted, only where code and the reviewer agree."""
    check, cited = line.check, line.claim.cited
    if line.review == "rejected":
        return check.model_copy(update={"evidence": list(dict.fromkeys([*check.evidence, *cited]))})
    if not line.sound:
        reasons = [check.reason] * (not check.publishable) + [UNREVIEWED] * (line.review == "pending")
        return Check(verdict="unsupported", reason=" ".join(reasons), evidence=check.evidence)
    if check.verdict == "supported":
        return check.model_copy(update={"evidence": list(dict.fromkeys([*check.evidence, *cited]))})
    is_checkable = read_sentence(line.claim.text, editor.checker.lexicon).is_checkable
    if cited and (is_checkable or line.claim.grade == "stated"):
        return Check(verdict="supported", reason=f"The reviewer found it in [{', '.join(cited)}].", evidence=cited)
    if line.claim.figures and all(figure.is_supposed for figure in line.claim.figures):
        return Check(verdict="supported", reason="Its numbers are an illustration, and the reviewer found it fair.")
    if is_checkable:
        return Check(verdict="unsupported", reason="No place in the sources was found for it.")
    return Check(verdict="unchecked", reason="It states nothing that the sources could settle.")
