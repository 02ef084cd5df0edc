"""What a report says of its own standing, under its title."""

from collections.abc import Sequence

from assay.evidence.gates import Finding, blocking
from assay.evidence.report import Report

DRAFT, WAIVED, EDITED = "**Draft.**", "**Waived:**", "**Edited by hand.**"
OPENINGS = (DRAFT, WAIVED, EDITED)


def stamped(report: Report, findings: Sequence[Finding], *, draft: bool = False, edited: bool = False) -> Report:
    stamps = []
    if draft:
        failed = ", ".join(dict.fromkeys(f"`{finding.gate}`" for finding in blocking(findings)))
        why = f"did not pass its checks ({failed})" if failed else "is unfinished"
        stamps.append(f"{DRAFT} This report {why} and was not exported. Do not rely on it.")
    if edited:
        stamps.append(f"{EDITED} What changed was checked again by code, but not by the reviewers.")
    waivers = {finding.gate: finding.waiver for finding in findings if finding.waiver}
    stamps += [f"{WAIVED} this report fails the `{gate}` check. Justification: {why}" for gate, why in waivers.items()]
    return report.model_copy(update={"stamps": stamps})
