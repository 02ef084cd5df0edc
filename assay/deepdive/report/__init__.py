"""The deep dive's report: its tree, and its files."""

from assay.deepdive.report.assembly import build_report
from assay.deepdive.report.results import Results

__all__ = ["Results", "build_report"]
