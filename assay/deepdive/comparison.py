"""Stage 4: the strong model reads equations against code, and hyperparameters against defaults."""

from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import BaseModel, Field

from assay.deepdive.code.defaults import deciding_lines, defaults_named
from assay.deepdive.code.listing import numbered
from assay.deepdive.code.reach import span_of
from assay.deepdive.code.scan import Detail
from assay.deepdive.grounding import Pointer, invented, pointed_at, quoted_from
from assay.deepdive.model import Cause, CodeMap, Comparison, PaperClaims, Span, Specification, Statement
from assay.deepdive.study import Study
from assay.evidence.model import Evidence
from assay.evidence.prose import AuditRow, Sentence, claims_from, known_ids
from assay.llm.messages import estimate_tokens, fitting
from assay.llm.prompts import Prompt

COMPARE = Prompt("assay.deepdive", "compare", "topic", "passages", "code", "leads")
MOST_TOKENS = 26_000
CODE_SHARE = 0.62
MOST_LEADS = 20
MOST_SETTINGS = 60
SHORT_FILE = 1000
"""Lines. What is left of a file this short is read too, since it shows what the model as a whole lacks."""
CROSS_CUTTING = (
    "Everything but these, which are compared separately: {names}. That leaves the default hyperparameters, "
    "initialisation, the optimiser and its schedule, the loss, and the paper's other components. "
    "Leave annotations empty."
)


class Remark(Pointer):
    text: str
    evidence: list[str] = Field([], description="Ids of the paper's passages that it rests on, if any.")


class Difference(Pointer):
    evidence: list[str] = Field(description="Ids of the passages in which the paper says otherwise.")
    paper_quote: str = Field(description="Up to 25 consecutive words copied exactly from one of them.")
    paper_says: str = Field(description="One sentence that starts with 'The paper'.")
    code_does: str = Field(description="One sentence on what the code does instead.")
    cause: Cause
    certain: bool = Field(True, description="False if the code shown leaves room for doubt.")


class Reading(BaseModel):
    discrepancies: list[Difference]
    omitted: list[Remark]
    dismissed: list[int] = []
    annotations: list[Remark] = []
    checklist: list[Remark] = []
    questions: list[Sentence] = []


def compare(
    study: Study,
    claims: PaperClaims,
    specification: Specification | None,
    code_map: CodeMap,
    details: Sequence[Detail],
) -> Comparison:
    """For one innovation, or with no specification for what cuts across them. The result is not yet reviewed."""
    name = specification.innovation if specification else None
    topic, passages, spans = (
        _focused(study, claims, specification, code_map) if specification else _rest(study, claims, code_map)
    )
    if not spans or not study.has_model:
        return Comparison()
    topic += f"\nWhere the paper and the code differ, the checklist follows the {claims.authority}."
    room = study.room("strong", COMPARE, MOST_TOKENS) - estimate_tokens(topic)
    own = [detail for detail in details if detail.innovation == name and not detail.stated][:MOST_LEADS]
    leads = fitting(own, room // 12, _lead)
    listed = "\n".join(f"{number}. {_lead(detail)}" for number, detail in enumerate(leads, 1))
    code = numbered(study.repository, spans, int(room * CODE_SHARE))
    passages += [study.paper.evidence[near] for detail in leads for near in detail.paper]
    shown = study.paper.shown(passages, room - estimate_tokens(code + listed))
    messages = COMPARE(topic=topic, passages=shown, code=code, leads=listed)
    purpose = f"compare {name or 'the training setup'}"
    reading = study.ask("strong", messages, Reading, purpose)
    if reading is None:
        return Comparison()
    comparison = _grounded(study, name, reading)
    if comparison.audit and not any(statement.at for statement in comparison.statements):
        study.gaps.add(purpose)  # a reply that got no line right neither dismisses a lead nor clears the code
        return Comparison(audit=comparison.audit)
    comparison.dismissed = [(d.file, d.line) for number, d in enumerate(leads, 1) if number in reading.dismissed]
    return comparison


def _lead(detail: Detail) -> str:
    return f"{detail.file}:{detail.line} {detail.summary}"


def _focused(
    study: Study, claims: PaperClaims, specification: Specification, code_map: CodeMap
) -> tuple[str, list[Evidence], list[Span]]:
    paper, name = study.paper, specification.innovation
    innovation = next(found for found in claims.innovations if found.name == name)
    spans = [span for found in code_map.innovations if found.innovation == name for span in found.spans]
    core = [span for span in spans if span.role in ("main", "variant")]
    text = "\n".join(study.repository.outline(span.file).text(span.line, span.end_line) for span in core)
    # A helper further down may read any setting, so the most specific are shown even if this code names none of them.
    settings = list(deciding_lines(study.repository, code_map.setup).values())[:MOST_SETTINGS] if core else []
    spans = [*core, *defaults_named(study.repository, code_map.setup, text), *settings, *spans]
    cited = [*(e.evidence for e in specification.equations), *(h.evidence for h in specification.hyperparameters)]
    words = paper.vocabulary(innovation).keys()
    setup = sorted(paper.setup, key=lambda item: -len(words & paper.stems[item.id].keys()))[:4]
    passages = [*(paper.evidence[n] for n in known_ids(paper.dossier, cited)), *paper.defining(innovation), *setup]
    values = [f"{given.name}: {given.value}" for given in specification.hyperparameters]
    others = ", ".join(found.name for found in claims.innovations if found.name != name)
    elsewhere = f"Compared separately, so leave alone: the general training setup{others and ', '}{others}."
    return "\n".join([name, *(claim.text for claim in specification.mechanism), *values, elsewhere]), passages, spans


def _rest(study: Study, claims: PaperClaims, code_map: CodeMap) -> tuple[str, list[Evidence], list[Span]]:
    paper = study.paper
    compared = [span for found in code_map.innovations for span in found.main]
    spans = [
        *code_map.setup,
        *(found.spans[rank] for rank in range(3) for found in code_map.others if rank < len(found.spans)),
    ]
    outlines = map(study.repository.outline, sorted({span.file for span in compared}))
    whole = (s for outline in outlines if len(outline.lines) <= SHORT_FILE for s in reversed(outline.symbols))
    spans += [span_of(symbol, "part") for symbol in whole if symbol.kind == "class"]
    spans = [span for span in spans if not any(map(span.overlaps, compared))]
    sections = [paper.defining(other) for other in claims.others]
    passages = [*(item for items in sections for item in items[:2]), *paper.setup]
    passages += [item for items in sections for item in items[2:8]]
    return CROSS_CUTTING.format(names=", ".join(found.name for found in claims.innovations)), passages, spans


def _grounded(study: Study, name: str | None, reading: Reading) -> Comparison:
    comparison = Comparison()
    for statement, problem in _statements(study, name, reading):
        if problem := problem or invented(study, statement.text):
            row = AuditRow(
                section=name or "", text=statement.text, verdict="unsupported", reason=problem, outcome="removed"
            )
            comparison.audit.append(row)
        elif statement.claims:
            comparison.statements.append(statement)
    return comparison


def _statements(study: Study, name: str | None, reading: Reading) -> Iterator[tuple[Statement, str]]:
    """Each with what is wrong with its pointers, if anything."""
    dossier, astray = study.paper.dossier, "The line that it points at does not hold what it quotes."
    for difference in reading.discrepancies:
        at, quoted = pointed_at(study, difference), quoted_from(study, difference.paper_quote, difference.evidence)
        cited = known_ids(dossier, [*(quoted or ())[:1], *difference.evidence])
        sentences = [Sentence(text=difference.paper_says, evidence=cited), Sentence(text=difference.code_does)]
        statement = Statement(kind="discrepancy", innovation=name, claims=claims_from(dossier, sentences), at=at)
        statement.cause, statement.confidence = difference.cause, "HIGH" if difference.certain else "LOW"
        statement.paper, statement.paper_quote = cited, quoted[1] if quoted else ""
        yield statement, astray if not at else "" if quoted else "The paper does not hold what it quotes."
    remarks: dict[Literal["omitted", "annotation", "step"], list[Remark]] = {
        "omitted": reading.omitted[:10],
        "annotation": reading.annotations[:6],
        "step": reading.checklist[:6],
    }
    for kind, remark in ((kind, remark) for kind, listed in remarks.items() for remark in listed):
        claims = claims_from(dossier, [Sentence(text=remark.text, evidence=remark.evidence)])
        at, cited = pointed_at(study, remark), known_ids(dossier, remark.evidence)
        statement = Statement(kind=kind, innovation=name, claims=claims, at=at, paper=cited)
        statement.confidence = "MEDIUM" if kind == "step" and cited else "HIGH"  # such a step may depart from the code
        yield statement, "" if at else astray
    for question in reading.questions[:2]:
        claims = claims_from(dossier, [question.model_copy(update={"basis": "explanation"})])
        yield Statement(kind="question", innovation=name, claims=claims, confidence="LOW"), ""
