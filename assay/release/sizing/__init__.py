"""How large a model is, and what it takes to run."""

from assay.release.sizing.measure import Published, size_model
from assay.release.sizing.model import Sizing, Statement
from assay.release.sizing.stated import statements_about

__all__ = ["Published", "Sizing", "Statement", "size_model", "statements_about"]
