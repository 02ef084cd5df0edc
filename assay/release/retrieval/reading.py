"""The fast model reads a cluster's evidence, and code keeps the findings that the evidence bears out."""

from collections.abc import Callable
from typing import Literal

from pydantic import BaseModel

from assay.errors import TooLongError
from assay.evidence.checker import Checker
from assay.evidence.dossier import Dossier
from assay.evidence.excerpts import pieces
from assay.evidence.lookup import listing
from assay.evidence.model import Evidence
from assay.evidence.prose import AuditRow, Line, Sentence, audit_row, claims_from, subject_line
from assay.llm.gateway import Gateway
from assay.llm.messages import batches, estimate_tokens
from assay.llm.prompts import Prompt
from assay.release.retrieval.briefs import Brief, Fact, Topic
from assay.release.retrieval.excerpts import closest_sentence
from assay.threads import in_parallel

PROMPT = Prompt("assay.release", "read", "subject", "focus", "most", "evidence")
CALL_TOKENS = 16_000  # small models read closely only so far
TOKENS_A_FINDING = 200
FEWEST, MOST = 10, 45
MOST_HALVINGS = 2


class Reported(BaseModel):
    text: str
    evidence: list[str]
    topic: Topic
    weight: Literal[1, 2, 3] = 2


class Reading(BaseModel):
    findings: list[Reported]
    unconfirmed: list[str] = []


def read_into(
    brief: Brief, gateway: Gateway, dossier: Dossier, checker: Callable[[], Checker], focus: str, items: list[Evidence]
) -> None:
    """Fills in the brief's findings. All of `items` is read, in as many calls as the model's window needs."""
    room = min(CALL_TOKENS, gateway.room("fast") - PROMPT.tokens - estimate_tokens(focus) - 100)
    parts = [piece for item in items for piece in pieces(item, room)]
    total = estimate_tokens(listing(parts))
    even = min(room, total // (total // room + 1) + room // 8)
    # Headings are counted once for each item, which leaves slack rather than overflow.
    calls = batches(parts, even, lambda item: f"{item.id} {item.context[:80]} {item.text}")
    calls = [parts] if total <= room else calls

    def read(batch: list[Evidence], halvings: int = 0) -> list[Reading]:
        evidence = listing(batch)
        most = min(MOST, max(FEWEST, estimate_tokens(evidence) // TOKENS_A_FINDING))
        messages = PROMPT(subject=subject_line(dossier), focus=focus, most=most, evidence=evidence)
        try:
            return [gateway.ask("fast", messages, Reading, purpose=f"read {brief.cluster}", ask_again=True)]
        except TooLongError:
            if len(batch) == 1 or halvings == MOST_HALVINGS:
                raise
        half = len(batch) // 2
        return [r for part in in_parallel(lambda b: read(b, halvings + 1), [batch[:half], batch[half:]]) for r in part]

    for reading in (reading for readings in in_parallel(read, calls) for reading in readings):
        facts, rejected = checked_facts(dossier, checker(), reading.findings, f"brief {brief.cluster}")
        brief.findings += facts
        brief.rejected += rejected
        brief.unconfirmed += [point for point in reading.unconfirmed if checker().check_label(point).publishable]


def checked_facts(
    dossier: Dossier, checker: Checker, reported: list[Reported], section: str
) -> tuple[list[Fact], list[AuditRow]]:
    """A finding that fails gives way to the source's sentence that it restated, so that the fact is not lost."""
    facts, rejected = [], []
    for finding in reported:
        claims = claims_from(dossier, [Sentence(text=finding.text, evidence=finding.evidence)])
        for claim, check in checker.settle([checker.bind_to_cited(claim) for claim in claims]):
            line = Line(claim=claim, check=check)
            if check.publishable and line.published().evidence:
                facts.append(Fact(claim=line.published(), topic=finding.topic, weight=finding.weight))
            else:
                rejected.append(audit_row(section, line, "removed", "It cites nothing." if check.publishable else ""))
                if original := closest_sentence(claim.text, [dossier.evidence[name] for name in claim.evidence]):
                    facts.append(Fact(claim=original, topic=finding.topic, weight=finding.weight))
    return facts, rejected
