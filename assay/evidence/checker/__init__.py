"""The claim checker: code that holds a sentence's bound figures, names and attributions against the dossier."""

from assay.evidence.checker.engine import Checker

__all__ = ["Checker"]
