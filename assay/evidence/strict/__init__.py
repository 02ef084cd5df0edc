"""The strict reader: with no model, it supports a sentence that it can bind whole, and says so when it cannot tell."""

from assay.evidence.strict.reader import StrictReader

__all__ = ["StrictReader"]
