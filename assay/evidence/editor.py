"""Takes a model's prose through checking, review and one repair. All three reports write through it."""

import re
from collections.abc import Callable, Sequence

from pydantic import BaseModel

from assay.errors import ReplyError, TooLongError
from assay.evidence.checker import Checker
from assay.evidence.dossier import Dossier
from assay.evidence.gates import lint_paragraph
from assay.evidence.lookup import Lookup, listing, selected
from assay.evidence.prose import (
    RULES,
    Draft,
    DraftParagraph,
    Line,
    Sentence,
    Writing,
    WrittenParagraph,
    audit_row,
    claims_from,
    known_ids,
    subject_line,
)
from assay.evidence.review import Reviewer
from assay.llm.gateway import Gateway
from assay.llm.messages import Message, batches, estimate_tokens
from assay.llm.parallel import in_parallel, meanwhile
from assay.llm.prompts import Prompt

REPAIR = Prompt("assay.evidence", "repair", "rules", "subject", "evidence", "paragraphs")
REPAIR_TOKENS = 14_000
UNREVIEWED = "No reviewer gave it a verdict."
# A sentence that opens like this leans on the one before it.
_LEANS_BACK = re.compile(
    r"(?:It|Its|They|Their|Th(?:is|at|ese|ose)|Such|Both|Neither|So|Thus|Hence|Therefore|But|Yet|However|Instead"
    r"|As a result|In other words|By contrast|The (?:former|latter|same|result|gap|difference))\b|这|它|因此|所以|但"
)


class Repair(BaseModel):
    paragraph: int
    sentences: list[Sentence]


class Repairs(BaseModel):
    repairs: list[Repair]


class Editor:
    """`write`, then `review`, then `refine`; what is left in the draft may be published. Safe across threads."""

    def __init__(self, gateway: Gateway, dossier: Dossier) -> None:
        self.gateway, self.dossier = gateway, dossier
        self.lookup = Lookup(dossier)
        self._checker = meanwhile(lambda: Checker(dossier))  # it takes seconds, and only a reply needs it

    @property
    def checker(self) -> Checker:
        return self._checker()

    @property
    def _reviewer(self) -> Reviewer:
        return Reviewer(self.gateway, self.dossier, self.checker, self.lookup)

    def write(self, key: str, messages: Sequence[Message]) -> Draft:
        try:
            writing = self.gateway.ask("strong", messages, Writing, purpose=f"write {key}")
        except ReplyError as error:
            return Draft(key=key, failure=str(error))
        return self.draft(key, writing.paragraphs)

    def draft(self, key: str, paragraphs: Sequence[WrittenParagraph], *, bind_cited: bool = False) -> Draft:
        """Checks paragraphs that came inside a reply of the caller's own shape. See `Checker.bind_to_cited`."""
        checked = [
            DraftParagraph(
                lines=self._lines(paragraph.sentences, bind_cited=bind_cited),
                shows=known_ids(self.dossier, paragraph.show_evidence),
            )
            for paragraph in paragraphs
        ]
        return Draft(key=key, paragraphs=checked)

    def review(self, draft: Draft) -> Draft:
        draft = draft.model_copy(deep=True)
        self._reviewer.review([paragraph.lines for paragraph in draft.paragraphs], f"review {draft.key}")
        return draft

    def refine(self, draft: Draft, *, lint: Callable[[str], list[str]] = lint_paragraph) -> Draft:
        """Sends each faulty paragraph back once, checks and reviews the repair, and removes what still fails."""
        draft = draft.model_copy(deep=True)
        faults = {n: text for n, p in enumerate(draft.paragraphs) if (text := _fault_report(n, p, lint(p.text)))}
        room = min(REPAIR_TOKENS, self.gateway.room("strong") - REPAIR.tokens - estimate_tokens(RULES) - 100)
        groups = batches(faults, room // 2, faults.__getitem__)
        repaired: dict[int, list[Line]] = {}
        for found in in_parallel(lambda group: self._repair(draft, {n: faults[n] for n in group}, room), groups):
            repaired |= found
        self._reviewer.review(list(repaired.values()), f"review repairs of {draft.key}")
        for number, lines in repaired.items():
            _adopt(draft, draft.paragraphs[number], lines)
        return self.pruned(draft)

    def pruned(self, draft: Draft) -> Draft:
        """Without the unsound sentences and those that leaned on them. Paragraphs keep their places, even if empty."""
        draft = draft.model_copy(deep=True)
        for paragraph in draft.paragraphs:
            paragraph.lines = _without_unsound(draft, paragraph.lines)
        return draft

    def _lines(self, sentences: Sequence[Sentence], *, bind_cited: bool = False) -> list[Line]:
        claims = [(claim, s.basis == "absent") for s in sentences for claim in claims_from(self.dossier, [s])]
        bound = [self.checker.bind_to_cited(claim) if bind_cited else claim for claim, _ in claims]
        return [
            Line(claim=claim, check=check, is_absence=is_absence)
            for (claim, check), (_, is_absence) in zip(self.checker.settle(bound), claims, strict=True)
        ]

    def _repair(self, draft: Draft, faults: dict[int, str], room: int) -> dict[int, list[Line]]:
        faulty = [line for number in faults for line in draft.paragraphs[number].lines if not line.sound]
        paragraphs = "\n\n".join(faults.values())
        evidence = selected(self.dossier, self._reviewer.relevant(faulty), room - estimate_tokens(paragraphs))
        subject = subject_line(self.dossier)
        messages = REPAIR(rules=RULES, subject=subject, evidence=listing(evidence), paragraphs=paragraphs)
        try:
            repairs = self.gateway.ask("strong", messages, Repairs, purpose=f"repair {draft.key}").repairs
        except TooLongError:
            singly = [{number: fault} for number, fault in faults.items()] if len(faults) > 1 else []
            parts = in_parallel(lambda one: self._repair(draft, one, room), singly)
            return {number: lines for part in parts for number, lines in part.items()}
        except ReplyError:
            return {}
        return {
            repair.paragraph - 1: self._after_repair(draft.paragraphs[repair.paragraph - 1], repair.sentences)
            for repair in repairs
            if repair.paragraph - 1 in faults
        }

    def _after_repair(self, before: DraftParagraph, sentences: list[Sentence]) -> list[Line]:
        """A sentence that came back unchanged keeps the reviewer's word on it, for good or ill."""
        judged = {line.claim.text: line for line in before.lines if line.review != "pending"}
        lines = self._lines(sentences)
        for index, line in enumerate(lines):
            old = judged.get(line.claim.text)
            if old and (old.sound or old.claim == line.claim):
                lines[index] = old
        return lines


def _fault_report(number: int, paragraph: DraftParagraph, style: list[str]) -> str:
    """The paragraph as the repair prompt shows it, or nothing if it needs no repair."""
    if not paragraph.lines or (not style and all(line.check.publishable for line in paragraph.lines)):
        return ""
    rows = [f"Paragraph {number + 1}"]
    for line in paragraph.lines:
        rows.append(line.sentence().model_dump_json(exclude_defaults=True))
        if not line.check.publishable:
            right = f" The right value: {line.check.correction}." if line.check.correction else ""
            rows.append(f"  ^ FAILED: {line.check.reason}{right}")
    return "\n".join([*rows, *(f"STYLE: {note}" for note in style)])


def _adopt(draft: Draft, paragraph: DraftParagraph, repaired: list[Line]) -> None:
    """Takes the repair, unless it would leave fewer sound sentences than it found."""
    before, after = (sum(line.sound for line in lines) for lines in (paragraph.lines, repaired))
    if after < before and (after < len(repaired) or after < before / 2):
        texts = {line.claim.text for line in paragraph.lines}
        failed = [line for line in repaired if not line.sound and line.claim.text not in texts]
        draft.audit += [
            audit_row(draft.key, line, "rewritten", f"A repair, not used. {line.check.reason}") for line in failed
        ]
        return
    texts = {line.claim.text for line in repaired}
    draft.audit += [audit_row(draft.key, line, "rewritten") for line in paragraph.lines if line.claim.text not in texts]
    paragraph.lines = repaired


def _without_unsound(draft: Draft, lines: list[Line]) -> list[Line]:
    reasons = {n: "" if not line.check.publishable else UNREVIEWED for n, line in enumerate(lines) if not line.sound}
    for number, line in enumerate(lines):
        leans = number - 1 in reasons and _LEANS_BACK.match(line.claim.text)
        if reasons and (line.needs_neighbours or leans):
            reasons.setdefault(number, "It leaned on a sentence that was removed.")
    for number in reversed(range(len(lines))):
        if number + 1 in reasons and lines[number].claim.text.endswith((":", "：", "?", "？")):
            reasons.setdefault(number, "It led in to a sentence that was removed.")
    draft.audit += [audit_row(draft.key, lines[number], "removed", reasons[number]) for number in sorted(reasons)]
    return [line for number, line in enumerate(lines) if number not in reasons]
