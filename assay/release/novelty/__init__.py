"""Novelty: the techniques of a release, and whether each is invented here, adopted, inherited or standard."""

from assay.release.novelty.judging import find_techniques
from assay.release.novelty.model import Candidate, Veto
from assay.release.novelty.vetoes import Vetoes

__all__ = ["Candidate", "Veto", "Vetoes", "find_techniques"]
