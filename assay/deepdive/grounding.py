"""Nothing that a model supplies is published on its word: files, lines, quotations and sentences are confirmed here."""

import re
from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel, Field

from assay.deepdive.model import Cause, Comparison, Span, Statement
from assay.deepdive.study import Study
from assay.deepdive.words import squeezed
from assay.documents.sentences import split_sentences
from assay.evidence.inline import spans as marked_spans
from assay.evidence.model import Claim
from assay.evidence.prose import AuditRow, Line, Sentence, claims_from, known_ids

MISCOUNT = 3
"""A model may miscount by this many lines, if what it quotes is there."""
SHORTEST_QUOTE = 12
MOST_RELATED = 4
ASTRAY = "The line that it points at does not hold what it quotes."
IDENTIFIER = re.compile(r"[A-Za-z_]\w{2,}")
MARKUP = re.compile(r"://|</?[a-z]+[^<>$]*>|\]\(", re.I)


class Pointer(BaseModel):
    file: str
    line: int
    quote: str = Field(description="A few characters copied exactly from that line.")


class Pointing(Pointer):
    also: list[Pointer] = Field([], description="Other lines that print a value which it uses.")


class Remark(Pointing):
    text: str
    evidence: list[str] = Field([], description="Ids of the paper's passages that it rests on, if any.")


class Difference(Pointing):
    evidence: list[str] = Field(description="Ids of the passages in which the paper says otherwise.")
    paper_quote: str = Field(description="Up to 25 consecutive words copied exactly from one of them.")
    paper_says: str = Field(description="One sentence that starts with 'The paper'.")
    code_does: str = Field(description="One sentence on what the code does instead.")
    cause: Cause
    certain: bool = Field(True, description="False if the code shown leaves room for doubt.")


def grounded_difference(study: Study, innovation: str | None, difference: Difference) -> tuple[Statement, str]:
    """With what is wrong with it, if anything."""
    dossier, quoted = study.paper.dossier, quoted_from(study, difference.paper_quote, difference.evidence)
    cited = known_ids(dossier, [*(quoted or ())[:1], *difference.evidence])
    sentences = [Sentence(text=difference.paper_says, evidence=cited), Sentence(text=difference.code_does)]
    statement = Statement(
        kind="discrepancy",
        innovation=innovation,
        claims=claims_from(dossier, sentences),
        at=pointed_at(study, difference),
        related=_related(study, difference),
        cause=difference.cause,
        confidence="HIGH" if difference.certain else "LOW",
        paper=cited,
        paper_quote=quoted[1] if quoted else "",
    )
    if not statement.at:
        return statement, ASTRAY
    return statement, invented(study, statement.text) if quoted else "The paper does not hold what it quotes."


def grounded_remark(
    study: Study, innovation: str | None, kind: Literal["omitted", "annotation", "step"], remark: Remark
) -> tuple[Statement, str]:
    """With what is wrong with it, if anything."""
    cited = known_ids(study.paper.dossier, remark.evidence)
    statement = Statement(
        kind=kind,
        innovation=innovation,
        claims=claims_from(study.paper.dossier, [Sentence(text=remark.text, evidence=cited)]),
        at=pointed_at(study, remark),
        related=_related(study, remark),
        confidence="MEDIUM" if kind == "step" and cited else "HIGH",  # such a step may depart from the code
        paper=cited,
    )
    figures = [name for name in cited if study.paper.evidence[name].kind == "figure"]
    if kind == "omitted" and figures:  # code cannot check a picture, so the reader is sent to it
        statement.paper, statement.paper_quote = figures, split_sentences(study.paper.evidence[figures[0]].text)[0]
    return statement, invented(study, statement.text) if statement.at else ASTRAY


def removal(statement: Statement, reason: str, outcome: Literal["removed", "rewritten"] = "removed") -> AuditRow:
    section = statement.innovation or ""
    return AuditRow(section=section, text=statement.text, verdict="unsupported", reason=reason, outcome=outcome)


def admit(statement: Statement, problem: str, comparison: Comparison) -> None:
    if problem:
        comparison.audit.append(removal(statement, problem))
    elif statement.claims:
        comparison.statements.append(statement)


def _related(study: Study, pointing: Pointing) -> list[Span]:
    return list(filter(None, (pointed_at(study, pointer) for pointer in pointing.also[:MOST_RELATED])))


def pointed_at(study: Study, pointer: Pointer) -> Span | None:
    """The line that a pointer means, if the file is there and the line holds what was quoted."""
    file = study.repository.file_named(pointer.file)
    quote = "".join(pointer.quote.strip().partition("\n")[0].split())
    if not file or len(quote) < 2:
        return None
    lines = study.repository.outline(file).lines
    holding = [number for number, line in enumerate(lines, 1) if quote in "".join(line.split())]
    near = [number for number in holding if abs(number - pointer.line) <= MISCOUNT]
    if not near and (len(holding) != 1 or len(quote) < SHORTEST_QUOTE):
        return None
    line = min(near or holding, key=lambda number: abs(number - pointer.line))
    return Span(file=file, line=line, end_line=line)


def quoted_from(study: Study, quote: str, cited: Iterable[str]) -> tuple[str, str] | None:
    """The id of the part that holds a quotation, and the words as that part has them."""
    wanted = squeezed(quote)
    if len(wanted) < SHORTEST_QUOTE // 2:
        return None
    anywhere = study.paper.parts if len(wanted) >= SHORTEST_QUOTE else []
    for item in [*(study.paper.evidence[name] for name in known_ids(study.paper.dossier, cited)), *anywhere]:
        if (start := squeezed(item.text).find(wanted)) >= 0:
            places = [index for index, letter in enumerate(item.text) for _ in squeezed(letter)]
            return item.id, _whole_marks(item.text, places[start], places[start + len(wanted) - 1] + 1)
    return None


def _whole_marks(text: str, start: int, end: int) -> str:
    """Widened so that it neither starts nor ends inside a word, a number or inline math."""
    for unit in re.finditer(r"\$[^$]+\$|\w+(?:[.,]\d+)*", text):
        start = unit.start() if unit.start() < start < unit.end() else start
        end = unit.end() if unit.start() < end < unit.end() else end
    return text[start:end]


def identifiers_in(text: str) -> list[str]:
    return [name for span in marked_spans(text) if span.kind == "code" for name in IDENTIFIER.findall(span.text)]


def invented(study: Study, text: str) -> str:
    """What the claim checker cannot know: whether a name in backticks is in the code. Empty if all is well."""
    if MARKUP.search(text):
        return "It holds a link or markup."
    for name in identifiers_in(text):
        if not (study.repository.mentions(name) or study.paper.matching([re.escape(name)])):
            return f"`{name}` is neither in the code nor in the paper."
    return ""


def admitted(study: Study, label: str) -> bool:
    return bool(label.strip()) and not invented(study, label) and study.checker.check_label(label).publishable


def borne_out(study: Study, sentences: Iterable[Sentence]) -> list[Claim]:
    """Those of a model's sentences about the paper that cite it and pass the checker. They are reviewed later."""
    claims = [claim for claim in claims_from(study.paper.dossier, sentences) if not invented(study, claim.text)]
    settled = study.checker.settle([study.checker.bind_to_cited(claim) for claim in claims])
    lines = [Line(claim=claim, check=check) for claim, check in settled]
    return [line.published() for line in lines if line.claim.cited and line.check.publishable]
