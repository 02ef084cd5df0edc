"""The last check before a report is published: which verdict each of its sentences has, and the gates."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from assay.errors import AssayError
from assay.evidence.gates import WAIVERS, Draft, Finding, Gate, blocking, read_waivers, run_gates
from assay.evidence.model import Check
from assay.evidence.prose import AuditRow
from assay.evidence.report import Report
from assay.render.stamps import stamped

BY_CODE = Check(verdict="unchecked", reason="Code wrote it, from values that it copied or computed.")


def published_verdicts(audit: Iterable[AuditRow]) -> dict[str, Check]:
    """By sentence, for those that came through the checker and the review."""
    return {row.text: Check(verdict=row.verdict, evidence=row.evidence) for row in audit if row.outcome == "published"}


def checks_for(report: Report, written: Mapping[str, Check], by_code: Iterable[str]) -> dict[str, Check]:
    """A sentence that is in neither gets no verdict here, so the `numbers` gate checks it against the sources."""
    known = dict.fromkeys(by_code, BY_CODE) | dict(written)
    return {claim.text: known[claim.text] for claim in report.claims() if claim.text in known}


@dataclass(frozen=True)
class Gated:
    report: Report
    """Stamped, if it is a draft or a gate was waived."""
    findings: list[Finding]

    @property
    def is_draft(self) -> bool:
        return bool(blocking(self.findings))

    def refuse_draft(self, page: Path) -> None:
        if failed := blocking(self.findings):
            raise AssayError(f"Not exported: {failed[0]} Mend that, or waive it in {WAIVERS}. See {page}.")


def gated(draft: Draft, gates: Sequence[Gate[Draft]], folder: Path) -> Gated:
    """`folder` is where the user's waivers are."""
    findings = run_gates(gates, draft, read_waivers(folder))
    report = stamped(draft.report, findings, draft=bool(blocking(findings)))
    return Gated(report.model_copy(update={"stamps": [*report.stamps, *draft.report.stamps]}), findings)
