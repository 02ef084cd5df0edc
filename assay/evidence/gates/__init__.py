"""The gates that every kind of report passes before it is exported. To add one, add a row to `SHARED_GATES`."""

from assay.evidence.gates.attributions import citation_identity, citation_integrity
from assay.evidence.gates.draft import Draft
from assay.evidence.gates.framework import Fault, Finding, Gate, blocking, run_gates
from assay.evidence.gates.numbers import numbers
from assay.evidence.gates.prose import lint_paragraph, prose
from assay.evidence.gates.tables import table_shape
from assay.evidence.gates.waivers import WAIVERS, read_waivers

SHARED_GATES: tuple[Gate[Draft], ...] = (
    Gate("numbers", "error", numbers),
    Gate("citation-integrity", "error", citation_integrity),
    Gate("citation-identity", "error", citation_identity),
    Gate("table-shape", "warning", table_shape),
    Gate("prose", "warning", prose),
)

__all__ = [
    "SHARED_GATES",
    "WAIVERS",
    "Draft",
    "Fault",
    "Finding",
    "Gate",
    "blocking",
    "lint_paragraph",
    "read_waivers",
    "run_gates",
]
