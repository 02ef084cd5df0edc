"""Stage 4: the strong model reads equations against code, and hyperparameters against defaults."""

from collections.abc import Iterator, Sequence

from pydantic import Field

from assay.deepdive.code.listing import numbered
from assay.deepdive.code.reach import span_of
from assay.deepdive.code.scan import Detail
from assay.deepdive.code.values import Values
from assay.deepdive.grounding import Difference, Remark, admit, grounded_difference, grounded_remark, invented
from assay.deepdive.looking import investigate, opening_room
from assay.deepdive.model import CodeMap, Comparison, PaperClaims, Span, Specification, Statement
from assay.deepdive.study import Study
from assay.evidence.model import Evidence
from assay.evidence.prose import Sentence, claims_from, known_ids
from assay.llm.messages import estimate_tokens, fitting, with_text
from assay.llm.prompts import Prompt
from assay.reports.investigation import Inquiring

COMPARE = Prompt("assay.deepdive", "compare", "topic", "passages", "code", "values", "leads")
MOST_TOKENS = 34_000
CODE_SHARE = 0.62
MOST_LEADS = 20
MOST_BUILT = 80
SHORT_FILE = 1000
"""Lines. What is left of a file this short is read too, since it shows what the model as a whole lacks."""
SETUP = "the training setup"
CROSS_CUTTING = (
    "Everything but these, which are compared separately: {names}. That leaves the default hyperparameters, "
    "initialisation, the optimiser and its schedule, the loss, and the paper's other components. "
    "Leave annotations empty."
)


class ComparisonReply(Inquiring):
    discrepancies: list[Difference]
    omitted: list[Remark]
    dismissed: list[int] = Field([])
    annotations: list[Remark] = Field([])
    checklist: list[Remark] = Field([])
    questions: list[Sentence] = Field([])


def compare(
    study: Study,
    claims: PaperClaims,
    specification: Specification | None,
    code_map: CodeMap,
    details: Sequence[Detail],
    wishes: str = "",
) -> Comparison:
    """For one innovation, or with no specification for what cuts across them. The result is not yet reviewed."""
    name = specification.innovation if specification else None
    topic, passages, spans = (
        _focused(study, claims, specification, code_map) if specification else _rest(study, claims, code_map)
    )
    if not spans or not study.has_model:
        return Comparison()
    topic += f"\nWhere the paper and the code differ, the checklist follows the {claims.authority}."
    room = opening_room(study, COMPARE, MOST_TOKENS) - estimate_tokens(topic + wishes)
    own = [detail for detail in details if detail.innovation == name and not detail.stated]
    leads = fitting(own[:MOST_LEADS], room // 12, _lead)
    listed = "\n".join(f"{number}. {_lead(detail)}" for number, detail in enumerate(leads, 1))
    values = Values(study.repository, code_map.setup)
    code = numbered(study.repository, values, spans, int(room * CODE_SHARE))
    running = "\n".join(fitting(_running(values), room // 12))
    passages += [study.paper.evidence[near] for detail in leads for near in detail.finding().paper]
    passages = [*study.paper.drawn, *passages, *(study.paper.setup if specification else study.paper.recipe)]
    shown = study.paper.shown(passages, room - estimate_tokens(code + running + listed))
    messages = COMPARE(topic=topic, passages=shown, code=code, values=running, leads=listed)
    messages = with_text(messages, wishes) if wishes else messages
    purpose = f"compare {name or SETUP}"
    reading = investigate(study, code_map, messages, ComparisonReply, purpose)
    if reading is None:
        return Comparison()
    comparison = Comparison()
    for statement, problem in _statements(study, name, reading):
        admit(statement, problem, comparison)
    if comparison.audit and not any(statement.at for statement in comparison.statements):
        # A reply that got no line right neither dismisses a lead nor clears the code.
        return Comparison(audit=comparison.audit, rejected=[name or SETUP])
    # A lead stays only if the model saw it and let it pass. Had one differed from the paper, it would be a discrepancy.
    passed = [lead for number, lead in enumerate(leads, 1) if number not in reading.dismissed and not lead.other]
    comparison.dismissed = [(detail.file, detail.line) for detail in own if detail not in passed]
    return comparison


def _lead(detail: Detail) -> str:
    other = f" (compare [{detail.other.evidence}])" if detail.other else ""
    return f"{detail.file}:{detail.line} {detail.summary}{other}"


def _running(values: Values) -> list[str]:
    """Each setting's value, and what that overrides. A helper further down may read any of them."""
    chains = filter(None, map(values.chain, values.names))
    return [
        f"{chain[0].name} = " + ", over ".join(f"{link.value[:40]} ({link.file}:{link.line})" for link in chain)
        for chain in chains
    ]


def _focused(
    study: Study, claims: PaperClaims, specification: Specification, code_map: CodeMap
) -> tuple[str, list[Evidence], list[Span]]:
    paper, name = study.paper, specification.innovation
    innovation = next(found for found in claims.innovations if found.name == name)
    spans = [span for found in code_map.innovations if found.innovation == name for span in found.spans]
    spans.sort(key=lambda span: span.role not in ("main", "variant"))
    cited = [*(e.evidence for e in specification.equations), *(h.evidence for h in specification.hyperparameters)]
    setup = paper.setup_of(innovation)[:4]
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
    if not study.locator.is_library:  # as far as there is room: data, augmentation and evaluation differ too
        spans += [span_of(symbol, "part") for symbol in study.locator.training.built[:MOST_BUILT]]
    spans = [span for span in spans if not any(map(span.overlaps, compared))]
    sections = [paper.defining(other) for other in claims.others]
    passages = [*(item for items in sections for item in items[:2]), *paper.setup]
    passages += [item for items in sections for item in items[2:8]]
    return CROSS_CUTTING.format(names=", ".join(found.name for found in claims.innovations)), passages, spans


def _statements(study: Study, name: str | None, reading: ComparisonReply) -> Iterator[tuple[Statement, str]]:
    """Each with what is wrong with it, if anything."""
    yield from (grounded_difference(study, name, difference) for difference in reading.discrepancies)
    yield from (grounded_remark(study, name, "omitted", remark) for remark in reading.omitted[:10])
    yield from (grounded_remark(study, name, "annotation", remark) for remark in reading.annotations[:6])
    yield from (grounded_remark(study, name, "step", remark) for remark in reading.checklist[:6])
    for question in reading.questions[:2]:
        claims = claims_from(study.paper.dossier, [question.model_copy(update={"basis": "explanation"})])
        statement = Statement(kind="question", innovation=name, claims=claims, confidence="LOW")
        yield statement, invented(study, statement.text)
