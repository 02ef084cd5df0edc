"""The gates that every report passes, as a deep dive meets them."""

from collections.abc import Iterable, Mapping

from assay.deepdive.findings import gather, is_quoted
from assay.deepdive.model import Comparison
from assay.deepdive.paper import Paper
from assay.deepdive.report.results import Results
from assay.documents.sentences import split_sentences
from assay.evidence.checker import Checker
from assay.evidence.dossier import Dossier
from assay.evidence.gates import SHARED_GATES
from assay.evidence.model import Check, Claim
from assay.reports.gating import BY_CODE

GATES = [gate for gate in SHARED_GATES if gate.name != "prose"]
"""The prose gate judges an essay's paragraphs, and this report is a list of findings."""


def written_sentences(paper: Paper, results: Results) -> set[str]:
    """Those that a model or the user wrote, as against code or the paper's authors."""
    by_rule = gather(results.claims, results.code_map, results.details, Comparison())
    by_code = {finding.summary for finding in [*by_rule, *(detail.finding() for detail in results.details)]}
    statements = {statement.text for statement in results.review.statements}
    claims = [claim for statement in results.review.statements for claim in statement.claims]
    claims += [innovation.benefit for innovation in results.claims.innovations if innovation.benefit]
    summaries = {finding.summary for finding in results.findings} - by_code - statements
    quoted = {claim.text for claim in claims if is_quoted(paper, claim.text, claim.evidence)}
    return {claim.text for claim in claims} - quoted | {text for whole in summaries for text in split_sentences(whole)}


def checks_of(
    claims: Iterable[Claim], dossier: Dossier, written: Iterable[str], reviewed: Mapping[str, Check]
) -> dict[str, Check]:
    """A verdict for each of the report's sentences, which code words around the `written` ones.

    A written sentence has the verdict with which it left the review. One that has none, as when the user typed it, is
    checked now against what it cites.
    """
    checks, sentences, checker = {}, set(written), None
    for claim in claims:
        found = []
        for text in sorted(text for text in sentences if text.removesuffix(".") in claim.text):
            if text in reviewed:
                found.append(reviewed[text])
            else:
                checker = checker or Checker(dossier)
                bound = checker.bind_to_cited(Claim(text=text, evidence=claim.evidence))
                found += [check for _, check in checker.settle([bound])]
        checks[claim.text] = min(found, key=lambda check: check.publishable, default=BY_CODE)
    return checks
