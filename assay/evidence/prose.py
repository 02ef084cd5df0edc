"""Prose as a model returns it, and as it is held while it is checked."""

import re
from collections.abc import Iterable
from importlib.resources import files
from typing import Literal

from pydantic import BaseModel, Field

from assay.documents.sentences import split_sentences
from assay.evidence.bindings import MarkedText, read_marks, with_marks
from assay.evidence.dossier import Dossier
from assay.evidence.model import BoundFigure, Check, Claim, Grade, Verdict

_PROMPTS = files("assay.evidence") / "prompts"
BINDING = (_PROMPTS / "binding.md").read_text("utf-8").strip()
"""How a figure is bound to its origin."""
RULES = (_PROMPTS / "rules.md").read_text("utf-8").strip().replace("{{binding}}", BINDING)
"""What every writer is told about checking and style."""

_ID = r"[\w-]+(?:\.[\w-]+)+"
_ROW = re.compile(r"(?<=\d)\.r\d+$")
_INLINE_IDS = re.compile(rf"\s*(?<![\[|])\[({_ID}(?:\s*[,;]\s*{_ID})*)\]")


class Sentence(BaseModel):
    text: MarkedText
    evidence: list[str] = []
    basis: Literal[Grade, "absent"] = "stated"


class WrittenParagraph(BaseModel):
    sentences: list[Sentence]
    show_evidence: list[str] = Field([], description="Equations, tables or figures to show after this paragraph.")


class Line(BaseModel):
    """A claim and how it has fared."""

    claim: Claim
    check: Check
    review: Literal["pending", "accepted", "rejected"] = "pending"
    is_absence: bool = False
    """It says that the sources leave something out."""
    needs_neighbours: bool = False
    """The reviewer found that it makes no sense without a sentence that was rejected."""

    @property
    def sound(self) -> bool:
        """Neither code's word nor the reviewer's is enough alone."""
        return self.check.publishable and self.review == "accepted"

    def published(self) -> Claim:
        """The claim, citing first the very cells and passages of its figures."""
        return self.claim.model_copy(update={"evidence": self.claim.cited})

    def sentence(self) -> Sentence:
        """As a model would write it."""
        basis = "absent" if self.is_absence else self.claim.grade
        return Sentence(text=with_marks(self.claim), evidence=self.claim.evidence, basis=basis)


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
    """A table's row is cited as its table."""
    bare = (_ROW.sub("", name.strip("[] ")) for name in names)
    return [name for name in dict.fromkeys(bare) if name in dossier.evidence]


def ids_in(text: str) -> list[str]:
    """All that may be an evidence id."""
    return re.findall(_ID, text)


def claims_from(dossier: Dossier, sentences: Iterable[Sentence]) -> list[Claim]:
    """One claim a sentence. Ids typed into the text join the citations, and ids that name nothing are dropped."""
    claims = []
    for sentence in sentences:
        typed = [found for found in _INLINE_IDS.finditer(sentence.text) if _names_a_source(dossier, found[1])]
        text = sentence.text
        for found in typed:
            text = text.replace(found[0], "", 1)
        names = [*sentence.evidence, *(name for found in typed for name in ids_in(found[1]))]
        evidence = known_ids(dossier, names)
        text, figures = read_marks(" ".join(text.split()))
        grade, start = "explanation" if sentence.basis == "absent" else sentence.basis, 0
        for part in _sentences(text, figures):
            start = text.index(part, start)
            own = [f.model_copy(update={"start": f.start - start}) for f in figures if 0 <= f.start - start < len(part)]
            if re.search(r"\w", part):
                claims.append(Claim(text=part, evidence=evidence, grade=grade, figures=own))
            start += len(part)
    return claims


def subject_line(dossier: Dossier) -> str:
    """Tells a fresh context what the text is about."""
    if dossier.model_id:
        before = f" Its predecessor is {dossier.predecessor_id}." if dossier.predecessor_id else ""
        return f"The subject is the model {dossier.model_id}.{before}"
    titles = [holding.source.title or holding.document.title for holding in dossier.holdings if holding.role == "paper"]
    return f"The subject is: {'; '.join(filter(None, titles)) or 'the sources below'}."


def _sentences(text: str, figures: list[BoundFigure]) -> list[str]:
    """Left whole where a split would cut a binding."""
    parts = split_sentences(text)
    is_whole = all(part in text for part in parts) and all(any(f.text in part for part in parts) for f in figures)
    return parts if is_whole else [text]


def _names_a_source(dossier: Dossier, bracketed: str) -> bool:
    """`[0.1, 0.9]` is a range, not a citation."""
    aliases = ["calc", *(holding.alias for holding in dossier.holdings)]
    return any(bracketed.startswith(f"{alias}.") for alias in aliases)
