"""What a release run's stages hand to each other. The clusters' briefs have a table of their own."""

from assay.deepdive.summary import CodeFindings
from assay.evidence.editor import Revision
from assay.evidence.prose import Draft
from assay.evidence.scores import Labelling
from assay.release.analysis.model import Analysis
from assay.release.fact_review import FactReview
from assay.release.gathering import Gathered
from assay.release.measuring import Measures
from assay.release.pictures import Viewed
from assay.release.retrieval.retriever import Plan
from assay.release.scope import Scope
from assay.release.triangulation import Quotes
from assay.release.writing.completeness import Completion
from assay.release.writing.glossary import Glossary
from assay.store.stages import Stage


class CodeReading(CodeFindings):
    remark: str = ""
    """Why there are no findings."""


SCOPE = Stage("scope", Scope)
PLAN = Stage("plan", Plan)
PICTURE = Stage("picture", Viewed)
"""Of each picture."""
TABLES = Stage("tables", Labelling)
"""Of each batch."""
QUOTES = Stage("quotes", Quotes)
MEASURES = Stage("measures", Measures)
ANALYSIS = Stage("analysis", Analysis)
TRACED = Stage("traced", Gathered)
"""The papers of the earlier work that the analysis names."""
CODE = Stage("code", CodeReading)
WRITTEN = Stage("written", list[Draft])
"""Of each writer."""
GLOSSARY = Stage("glossary", Glossary)
GLOSSARY_TRACED = Stage("glossary-traced", Gathered)
REVIEWED = Stage("reviewed", list[Draft])
REPAIRS = Stage("repairs", list[Revision])
COMPLETION = Stage("completion", Completion)
REFINED = Stage("refined", list[Draft])
EDITED = Stage("edited", list[Draft])
FACT_REVIEW = Stage("fact-review", FactReview)
