"""The review of what code states: the first page, the architecture, and the comparisons of scores."""

from assay.release.fact_review.model import FactReview
from assay.release.fact_review.reviewer import review_statements, unreviewed
from assay.release.fact_review.withholding import Withholding

__all__ = ["FactReview", "Withholding", "review_statements", "unreviewed"]
