"""Prose as a model returns it, and as it is held while it is checked."""

import re
from collections.abc import Iterable
from importlib.resources import files
from typing import Literal

from pydantic import BaseModel, Field

from assay.documents.sentences import split_sentences
from assay.evidence.dossier import Dossier
from assay.evidence.model import Check, Claim, Grade, Verdict

RULES = (files("assay.evidence") / "prompts" / "rules.md").read_text("utf-8").strip()
"""What every writer is told about checking and style."""

_ID = r"[\w-]+(?:\.[\w-]+)+"
_INLINE_IDS = re.compile(rf"\s*\[({_ID}(?:\s*[,;]\s*{_ID})*)\]")


class Sentence(BaseModel):
    text: str
    evidence: list[str] = []
    basis: Grade = "stated"
    formula: str = ""


class WrittenParagraph(BaseModel):
    sentences: list[Sentence]
    show_evidence: list[str] = Field([], description="Equations, tables or figures to show after this paragraph.")


class Writing(BaseModel):
    paragraphs: list[WrittenParagraph]


class Line(BaseModel):
    """A claim and how it has fared."""

    claim: Claim
    check: Check
    review: Literal["pending", "accepted", "rejected", "confirmed"] = "pending"

    @property
    def sound(self) -> bool:
        """What code could not check needs a reviewer's word."""
        return self.check.verdict == "supported" or (self.check.verdict == "unchecked" and self.review == "accepted")

    def published(self) -> Claim:
        """The claim, citing first the very cells and passages that decided it."""
        deciding = self.check.evidence if self.check.verdict == "supported" else []
        return self.claim.model_copy(update={"evidence": list(dict.fromkeys([*deciding, *self.claim.evidence]))})


class DraftParagraph(BaseModel):
    lines: list[Line]
    shows: list[str] = []

    @property
    def text(self) -> str:
        return " ".join(line.claim.text for line in self.lines)


class AuditRow(BaseModel):
    section: str
    text: str
    verdict: Verdict
    reason: str = ""
    evidence: list[str] = []
    correction: str | None = None
    review: str = "pending"
    outcome: Literal["published", "rewritten", "removed"]


class Draft(BaseModel):
    """One section's prose on its way through checking, review and repair."""

    key: str
    paragraphs: list[DraftParagraph] = []
    audit: list[AuditRow] = []
    """The sentences that did not survive."""
    failure: str = ""
    """Why nothing was written."""

    def lines(self) -> list[Line]:
        return [line for paragraph in self.paragraphs for line in paragraph.lines]

    def rows(self) -> list[AuditRow]:
        return [*(audit_row(self.key, line, "published") for line in self.lines()), *self.audit]

    def failures(self) -> list[AuditRow]:
        """The sentences that code stopped, for a draft that goes no further than checking."""
        return [audit_row(self.key, line, "removed") for line in self.lines() if not line.check.publishable]

    @property
    def holds(self) -> bool:
        """Whether enough survived to stand as a section."""
        kept, removed = len(self.lines()), sum(row.outcome == "removed" for row in self.audit)
        return kept > 0 and kept >= removed


def audit_row(
    section: str, line: Line, outcome: Literal["published", "rewritten", "removed"], reason: str = ""
) -> AuditRow:
    return AuditRow(
        section=section,
        text=line.claim.text,
        verdict=line.check.verdict,
        reason=reason or line.check.reason,
        evidence=line.published().evidence,
        correction=line.check.correction,
        review=line.review,
        outcome=outcome,
    )


def known_ids(dossier: Dossier, names: Iterable[str]) -> list[str]:
    bare = (name.strip("[] ") for name in names)
    return [name for name in dict.fromkeys(bare) if name in dossier.evidence]


def claims_from(dossier: Dossier, sentences: Iterable[Sentence]) -> list[Claim]:
    """One claim a sentence. Ids typed into the text join the citations, and ids that name nothing are dropped."""
    claims = []
    for sentence in sentences:
        typed = [found for found in _INLINE_IDS.finditer(sentence.text) if _names_a_source(dossier, found[1])]
        text = sentence.text
        for found in typed:
            text = text.replace(found[0], "", 1)
        names = [*sentence.evidence, *(name for found in typed for name in re.findall(_ID, found[1]))]
        evidence = known_ids(dossier, names)
        for part in split_sentences(" ".join(text.split())):
            if re.search(r"\w", part):
                claims.append(Claim(text=part, evidence=evidence, grade=sentence.basis, formula=sentence.formula))
    return claims


def subject_line(dossier: Dossier) -> str:
    """Tells a fresh context what the text is about."""
    if dossier.model_id:
        before = f" Its predecessor is {dossier.predecessor_id}." if dossier.predecessor_id else ""
        return f"The subject is the model {dossier.model_id}.{before}"
    titles = [holding.source.title or holding.document.title for holding in dossier.holdings if holding.role == "paper"]
    return f"The subject is: {'; '.join(filter(None, titles)) or 'the sources below'}."


def _names_a_source(dossier: Dossier, bracketed: str) -> bool:
    """`[0.1, 0.9]` is a range, not a citation."""
    aliases = ["calc", *(holding.alias for holding in dossier.holdings)]
    return any(bracketed.startswith(f"{alias}.") for alias in aliases)
