"""What one check finds, and how a sentence's findings become one verdict."""

from collections.abc import Iterable

from assay.evidence.model import Check, Verdict

GRAVITY: tuple[Verdict, ...] = ("contradicted", "unsupported", "supported", "unchecked")
LONGEST_EXCERPT = 200


def supported(reason: str, *evidence: str) -> Check:
    return Check(verdict="supported", reason=reason, evidence=list(evidence))


def unsupported(reason: str, *evidence: str) -> Check:
    return Check(verdict="unsupported", reason=reason, evidence=list(evidence))


def contradicted(reason: str, correction: str, *evidence: str) -> Check:
    return Check(verdict="contradicted", reason=reason, evidence=list(evidence), correction=correction)


def doubted(doubt: str, *evidence: str) -> Check:
    """A question of meaning, which only a reader can settle."""
    return Check(verdict="unchecked", evidence=list(evidence), doubts=[doubt])


def combine(findings: Iterable[Check]) -> Check:
    """The gravest verdict. A failure gives every objection, so that one repair can meet them all."""
    found = sorted(findings, key=lambda finding: GRAVITY.index(finding.verdict))
    deciding = [finding for finding in found if not finding.publishable] or found
    reasons = dict.fromkeys(finding.reason for finding in deciding if finding.reason)
    return Check(
        verdict=found[0].verdict if found else "unchecked",
        reason=" ".join(reasons) or "Nothing in it for code to check.",
        evidence=list(dict.fromkeys(name for finding in found for name in finding.evidence)),
        correction=next((finding.correction for finding in found if finding.correction), None),
        doubts=list(dict.fromkeys(doubt for finding in found for doubt in finding.doubts)),
    )


def excerpt(text: str) -> str:
    return f"“{' '.join(text[:LONGEST_EXCERPT].split())}{'…' if len(text) > LONGEST_EXCERPT else ''}”"
