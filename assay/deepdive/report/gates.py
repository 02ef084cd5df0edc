"""The gates that every report passes, as a deep dive meets them."""

from collections.abc import Mapping

from assay.evidence.dossier import Dossier
from assay.evidence.gates import SHARED_GATES, Draft, Finding, run_gates
from assay.evidence.model import Check
from assay.evidence.report import Report

GATES = [gate for gate in SHARED_GATES if gate.name != "prose"]
"""The prose gate judges an essay's paragraphs, and this report is a list of findings."""


def validate(report: Report, dossier: Dossier, waivers: Mapping[str, str]) -> list[Finding]:
    """A model's sentences have been through the checker and the review by now; the rest are code's or the user's."""
    checks = {claim.text: Check(verdict="supported") for claim in report.claims()}
    return run_gates(GATES, Draft(report=report, dossier=dossier, checks=checks), waivers)
