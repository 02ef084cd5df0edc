"""The claim checker: code that holds a sentence against the dossier. It needs no model."""

from assay.evidence.parser.engine import Checker

__all__ = ["Checker"]
