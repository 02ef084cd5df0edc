"""Takes a model's prose through checking, review and one repair. All three reports write through it."""

import re
from collections.abc import Callable, Sequence

from pydantic import BaseModel

from assay.errors import ReplyError, TooLongError
from assay.evidence.checker import Checker
from assay.evidence.dossier import Dossier
from assay.evidence.gates import lint_paragraph
from assay.evidence.lookup import Lookup, listing, selected
from assay.evidence.model import Claim
from assay.evidence.prose import (
    RULES,
    Draft,
    DraftParagraph,
    Line,
    Sentence,
    WrittenParagraph,
    audit_row,
    claims_from,
    known_ids,
    subject_line,
)
from assay.evidence.review import Reviewer
from assay.llm.gateway import Gateway
from assay.llm.messages import batches, estimate_tokens
from assay.llm.prompts import Prompt
from assay.store.database import Store
from assay.threads import in_parallel, meanwhile

REPAIR = Prompt("assay.evidence", "repair", "rules", "subject", "evidence", "paragraphs")
REPAIR_TOKENS = 22_000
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


class Revision(BaseModel):
    """A paragraph as a repair would have it: checked, and still to be reviewed."""

    key: str
    paragraph: int
    lines: list[Line]


Lint = Callable[[Draft, str], list[str]]
"""Notes on the style of a paragraph of a draft."""


class Editor:
    """`draft`, then `review`, then `refine`; what is left in the draft may be published. Safe across threads."""

    def __init__(self, gateway: Gateway, dossier: Dossier, store: Store | None = None) -> None:
        """With a `store`, a reviewer that sees images is shown the figures that sentences cite."""
        self.gateway, self.dossier, self._store = gateway, dossier, store
        self.lookup = Lookup(dossier)
        self._checker = meanwhile(lambda: Checker(dossier))  # it takes seconds, and only a reply needs it

    @property
    def checker(self) -> Checker:
        return self._checker()

    @property
    def _reviewer(self) -> Reviewer:
        return Reviewer(self.gateway, self.dossier, self.checker, self.lookup, self._store)

    def draft(self, key: str, paragraphs: Sequence[WrittenParagraph], *, bind_cited: bool = False) -> Draft:
        """Checks paragraphs that came inside a reply of the caller's own shape. See `Checker.bind_to_cited`."""
        checked = [
            DraftParagraph(
                lines=self.lines(paragraph.sentences, bind_cited=bind_cited),
                shows=known_ids(self.dossier, paragraph.show_evidence),
            )
            for paragraph in paragraphs
        ]
        return Draft(key=key, paragraphs=checked)

    def lines(self, sentences: Sequence[Sentence], *, bind_cited: bool = False) -> list[Line]:
        """One paragraph's sentences, checked."""
        claims = [(claim, s.basis == "absent") for s in sentences for claim in claims_from(self.dossier, [s])]
        lines = self.checked([self.checker.bind_to_cited(claim) if bind_cited else claim for claim, _ in claims])
        for line, (_, is_absence) in zip(lines, claims, strict=True):
            line.is_absence = is_absence
        return lines

    def checked(self, claims: Sequence[Claim]) -> list[Line]:
        return [Line(claim=claim, check=check) for claim, check in self.checker.settle(claims)]

    def review(self, draft: Draft) -> Draft:
        return self.review_together([draft], f"review {draft.key}")[0]

    def review_together(self, drafts: Sequence[Draft], purpose: str) -> list[Draft]:
        """Drafts that share a call share the evidence that they cite."""
        drafts = [draft.model_copy(deep=True) for draft in drafts]
        self._reviewer.review([paragraph.lines for draft in drafts for paragraph in draft.paragraphs], purpose)
        return drafts

    def review_changes(self, paragraphs: Sequence[Sequence[Line]], purpose: str) -> None:
        """Settles the pending lines in place, in one round."""
        self._reviewer.review(paragraphs, purpose, in_one_round=True)

    def refine(self, draft: Draft, *, lint: Callable[[str], list[str]] = lint_paragraph) -> Draft:
        """Sends each faulty paragraph back once, checks and reviews the repair, and removes what still fails."""
        revisions = self.repairs([draft], lambda _, text: lint(text), f"repair {draft.key}")
        return self.revised([draft], revisions, f"review repairs of {draft.key}")[0]

    def repairs(self, drafts: Sequence[Draft], lint: Lint, purpose: str) -> list[Revision]:
        """The first half of `refine`, for drafts with different keys."""
        places = [(draft, number) for draft in drafts for number in range(len(draft.paragraphs))]
        paragraphs = [draft.paragraphs[number] for draft, number in places]
        reports = (_fault_report(n, p, lint(places[n][0], p.text)) for n, p in enumerate(paragraphs))
        faults = {number: report for number, report in enumerate(reports) if report}
        room = min(REPAIR_TOKENS, self.gateway.room("strong") - REPAIR.tokens - estimate_tokens(RULES) - 100)
        groups = [{n: faults[n] for n in group} for group in batches(faults, room // 2, faults.__getitem__)]
        return [
            Revision(key=places[number][0].key, paragraph=places[number][1], lines=lines)
            for found in in_parallel(lambda group: self._repair(paragraphs, group, room, purpose), groups)
            for number, lines in found.items()
        ]

    def revised(self, drafts: Sequence[Draft], revisions: Sequence[Revision], purpose: str) -> list[Draft]:
        """The second half of `refine`."""
        by_key = {draft.key: draft.model_copy(deep=True) for draft in drafts}
        revisions = [revision.model_copy(deep=True) for revision in revisions]
        self.review_changes([revision.lines for revision in revisions], purpose)
        for revision in revisions:
            _adopt(by_key[revision.key], by_key[revision.key].paragraphs[revision.paragraph], revision.lines)
        return [self.pruned(draft) for draft in by_key.values()]

    def pruned(self, draft: Draft) -> Draft:
        """Without the unsound sentences and those that leaned on them. Paragraphs keep their places, even if empty."""
        draft = draft.model_copy(deep=True)
        for paragraph in draft.paragraphs:
            paragraph.lines = _without_unsound(draft, paragraph.lines)
        return draft

    def _repair(
        self, written: Sequence[DraftParagraph], faults: dict[int, str], room: int, purpose: str
    ) -> dict[int, list[Line]]:
        faulty = [line for number in faults for line in written[number].lines if not line.sound]
        paragraphs = "\n\n".join(faults.values())
        evidence = selected(self.dossier, self._reviewer.relevant(faulty), room - estimate_tokens(paragraphs))
        subject = subject_line(self.dossier)
        messages = REPAIR(rules=RULES, subject=subject, evidence=listing(evidence), paragraphs=paragraphs)
        try:
            repairs = self.gateway.ask("strong", messages, Repairs, purpose=purpose).repairs
        except TooLongError:
            singly = [{number: fault} for number, fault in faults.items()] if len(faults) > 1 else []
            parts = in_parallel(lambda one: self._repair(written, one, room, purpose), singly)
            return {number: lines for part in parts for number, lines in part.items()}
        except ReplyError:
            return {}
        return {
            repair.paragraph - 1: self._after_repair(written[repair.paragraph - 1], repair.sentences)
            for repair in repairs
            if repair.paragraph - 1 in faults
        }

    def _after_repair(self, before: DraftParagraph, sentences: list[Sentence]) -> list[Line]:
        """A sentence that came back unchanged keeps the reviewer's word on it, for good or ill."""
        judged = {line.claim.text: line for line in before.lines if line.review != "pending"}
        lines = self.lines(sentences)
        for index, line in enumerate(lines):
            old = judged.get(line.claim.text)
            if old and (old.sound or old.claim == line.claim):
                lines[index] = old
        return lines


def as_repaired(drafts: Sequence[Draft], revisions: Sequence[Revision]) -> list[Draft]:
    """For a reader who need not wait for the repairs' review. Not to be published."""
    by_key = {draft.key: draft.model_copy(deep=True) for draft in drafts}
    for revision in revisions:
        by_key[revision.key].paragraphs[revision.paragraph].lines = revision.lines
    return list(by_key.values())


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
