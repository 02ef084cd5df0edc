"""All that an X-Ray's stages made, ready to be laid out."""

from dataclasses import dataclass, field

from assay.context import Context
from assay.evidence.checker import Checker
from assay.xray.critique import Reviewed
from assay.xray.notes import Notes
from assay.xray.outline import Plan
from assay.xray.subject import Subject
from assay.xray.words import Words
from assay.xray.writing import Written


@dataclass(frozen=True)
class Explanation:
    """Without a plan, it is a reading sheet."""

    context: Context
    subject: Subject
    words: Words
    plan: Plan | None = None
    checker: Checker | None = None
    """Of the labels that a model wrote. It comes with the plan."""
    notes: list[Notes] = field(default_factory=list)
    sections: list[Written] = field(default_factory=list)
    reviewed: Reviewed = field(default_factory=Reviewed)
    gaps: list[str] = field(default_factory=list)
    """What a failing model left undone, and why."""
