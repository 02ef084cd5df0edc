"""Takes a model's statements through the shared checker, review and repair. None is published without a verdict."""

from collections.abc import Sequence

from assay.deepdive.cited import CitedCode, around, lines_behind
from assay.deepdive.code.listing import setting_lines
from assay.deepdive.code.values import Values
from assay.deepdive.grounding import identifiers_in, invented, removal
from assay.deepdive.model import CodeMap, Comparison, Span, Statement
from assay.deepdive.study import Study
from assay.evidence.editor import Editor
from assay.evidence.model import Claim
from assay.evidence.prose import Draft, DraftParagraph

KEY = "the sentences"
SEARCHED_FILES = 5


def refined(study: Study, code_map: CodeMap, statements: Sequence[Statement]) -> Comparison:
    """A paragraph a statement."""
    if study.context.gateway is None or not statements:
        return Comparison()
    cited, values = CitedCode(study), Values(study.repository, code_map.setup)
    bound = [_bound(study, cited, values, statement) for statement in statements]
    editor = Editor(study.context.gateway, cited.dossier())
    paragraphs = [DraftParagraph(lines=editor.checked(list(map(editor.checker.bind_to_cited, each)))) for each in bound]
    draft = editor.refine(editor.review(Draft(key=KEY, paragraphs=paragraphs)), lint=lambda _: [])  # notes are terse
    result = Comparison(audit=draft.audit)
    for statement, paragraph in zip(statements, draft.paragraphs, strict=True):
        left = _as_published(study, cited, statement, paragraph)
        is_half = statement.kind == "discrepancy" and len(paragraph.lines) == 1
        if problem := "Its other half was removed." if is_half else invented(study, paragraph.text):
            result.audit.append(removal(left, problem))
        elif paragraph.lines:
            result.statements.append(left)
            result.audit += Draft(key=KEY, paragraphs=[paragraph]).rows()
    return result


def _bound(study: Study, cited: CitedCode, values: Values, statement: Statement) -> list[Claim]:
    """What is said of the code is bound to its lines. What a discrepancy says of the paper never is."""
    claims = []
    for claim in statement.claims:
        _hold_names(study, cited, statement, claim.text)
        # These are statements of fact, so a number that is marked as made up must find its place like any other.
        claim = claim.model_copy(update={"figures": [figure for figure in claim.figures if not figure.is_supposed]})
        if statement.at and not (statement.kind == "discrepancy" and claim.evidence):
            claim = cited.bound(claim, lines_behind(study, values, statement.lines, claim.text))
            line = study.repository.outline(statement.at.file).text(statement.at.line, statement.at.end_line)
            shown = [*statement.lines, around(study, statement.at), *setting_lines(values, f"{claim.text} {line}")]
            names = [*claim.evidence, *statement.paper, *(cited.cite(s.file, s.line, s.end_line) for s in shown)]
            if statement.kind in ("discrepancy", "omitted"):
                names += filter(None, (cited.search(statement.at.file, name) for name in identifiers_in(claim.text)))
            claim = claim.model_copy(update={"evidence": list(dict.fromkeys(names))})
        claims.append(claim)
    return claims


def _hold_names(study: Study, cited: CitedCode, statement: Statement, text: str) -> None:
    """The checker knows only the names in its dossier, so that gets a line for each name that a sentence quotes."""
    repository = study.repository
    for name in identifiers_in(text):
        own = [line.file for line in statement.lines if any(name in row for row in repository.outline(line.file).lines)]
        outlines = map(repository.outline, own or repository.containing(name)[:SEARCHED_FILES])
        holding = ((outline.path, n) for outline in outlines for n, row in enumerate(outline.lines, 1) if name in row)
        if place := next(holding, None):
            cited.cite(*place)


def _as_published(study: Study, cited: CitedCode, statement: Statement, paragraph: DraftParagraph) -> Statement:
    """It rests on the places of its figures too."""
    places = [name for line in paragraph.lines for figure in line.claim.figures for name in figure.places]
    lines: list[Span] = [*statement.related, *(cited.spans[name] for name in places if name in cited.spans)]
    paper = [*statement.paper[:1], *(name for name in places if name in study.paper.evidence), *statement.paper]
    return statement.model_copy(
        update={
            "claims": [line.published() for line in paragraph.lines],
            "related": [span for span in dict.fromkeys(lines) if span != statement.at],
            "paper": list(dict.fromkeys(paper)),
            "reviewed": True,
        }
    )
