"""All that was found, as one list with the most important first."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import count

from assay.deepdive.code.scan import Detail
from assay.deepdive.model import CodeMap, Comparison, Finding, Location, PaperClaims, Specification, Statement
from assay.deepdive.paper import Paper
from assay.evidence.model import Claim

MOST_DETAILS = 40
"""The scan fills the list up to this: listing every line of a file finds nothing."""
MOST_UNMATCHED, MOST_VALUES = 12, 8
SLIGHTEST = 0.15
PARTS_LISTED = 4
CAUSES = ["likely bug", "glossed over", "changed after publication", "demo shortcut", None]
ROLES = {"main": "implements", "variant": "is a variant of", "part": "is used by", "caller": "calls"}


def paper_statements(
    paper: Paper, claims: PaperClaims, specifications: Sequence[Specification], *, trusted: bool
) -> Comparison:
    """What the paper claims for each innovation. `trusted`: the user has been through the specifications."""
    statements = []
    for innovation, specification in zip(claims.innovations, specifications, strict=True):
        name, benefit = innovation.name, innovation.benefit
        written = [*specification.motivation, *specification.mechanism]
        is_news = benefit and not specification.motivation and not is_quoted(paper, benefit.text, benefit.evidence)
        stated = partial(Statement, innovation=name, confidence="MEDIUM", reviewed=trusted)
        statements += [stated(kind="claim", claims=written)] if written else []
        statements += [stated(kind="claim", claims=[benefit], reviewed=False)] if benefit and is_news else []
        for given in specification.hyperparameters[:MOST_VALUES]:
            statements.append(stated(kind="value", claims=[Claim(text=given.sentence, evidence=[given.evidence])]))
    return Comparison(statements=statements)


def is_quoted(paper: Paper, text: str, evidence: Iterable[str]) -> bool:
    return any(text in paper.evidence[name].text for name in evidence if name in paper.evidence)


def gather(claims: PaperClaims, code_map: CodeMap, details: Sequence[Detail], comparison: Comparison) -> list[Finding]:
    judged = [_judged(s, details) for s in comparison.statements if s.kind in ("discrepancy", "omitted")]
    differing = [finding for finding in judged if finding.kind == "discrepancy"]
    differing.sort(key=lambda finding: (finding.confidence != "HIGH", CAUSES.index(finding.cause)))
    settled = {(finding.file, finding.line) for finding in judged} | set(comparison.dismissed)
    left = [d for d in details if not d.stated and d.weight >= SLIGHTEST and (d.file, d.line) not in settled]
    pictured = [finding for finding in judged if finding.kind == "unmatched"]
    omitted = _in_turns(finding for finding in judged if finding.kind == "omitted")
    omitted += [detail.finding() for detail in left if not detail.other][: max(0, MOST_DETAILS - len(judged))]
    unmatched = [detail.finding() for detail in left if detail.other][:MOST_UNMATCHED]
    missing = [_missing(found, claims, found.innovation) for found in code_map.innovations if not found.spans]
    # That a search found nothing for a side topic means too little to report, unless a model has looked too.
    missing += [_missing(at, claims, None) for at in code_map.others if not at.spans and at.confidence != "LOW"]
    located = [finding for found in code_map.innovations for finding in _located(found, found.innovation)]
    located += [finding for found in code_map.others if found.confidence != "LOW" for finding in _located(found, None)]
    return [*differing, *missing, *pictured, *unmatched, *omitted, *located]


def _in_turns(findings: Iterable[Finding]) -> list[Finding]:
    """Each comparison ranks its own, so the first of each come before the second of any."""
    turns: defaultdict[str | None, Iterator[int]] = defaultdict(count)
    return sorted(findings, key=lambda finding: next(turns[finding.innovation]))


def _judged(statement: Statement, details: Sequence[Detail]) -> Finding:
    at = statement.at
    return Finding(
        kind="discrepancy" if statement.kind == "discrepancy" else "unmatched" if statement.paper_quote else "omitted",
        file=at.file if at else None,
        line=at.line if at else None,
        end_line=at.end_line if at else None,
        summary=statement.text,
        category=next((d.category for d in details if at and (d.file, d.line) == (at.file, at.line)), ""),
        **statement.model_dump(include={"innovation", "confidence", "cause", "paper", "paper_quote", "related"}),
    )


def _missing(location: Location, claims: PaperClaims, owner: str | None) -> Finding:
    topic = next((t for t in [*claims.innovations, *claims.others] if t.name == location.innovation), None)
    searched = f" The search was for: {', '.join(topic.terms)}." if topic and topic.terms and owner else ""
    return Finding(
        kind="missing",
        innovation=owner,
        summary=f"{location.innovation} is in the paper, but no implementation was found in this code.{searched}",
        confidence=location.confidence,
        paper=topic.benefit.evidence if topic and topic.benefit else [],
        found_by="search",
    )


def _located(location: Location, owner: str | None) -> list[Finding]:
    around = [span for span in location.spans if span.role in ROLES and span.role != "main"]
    return [
        Finding(
            kind="implementation",
            innovation=owner,
            file=span.file,
            line=span.line,
            end_line=span.end_line,
            summary=f"`{span.symbol or span.file}` {ROLES[span.role]} {location.innovation}.",
            confidence=location.confidence,
            found_by="search",
        )
        for span in ([*location.main, *around[:PARTS_LISTED]] if owner else location.main[:2])
    ]
