"""Code's statements, and the reviewer's verdict on each."""

from typing import Literal

from pydantic import BaseModel

Form = Literal["panel row", "table row", "drawing"]
Subject = Literal["the model", "its scores"]
"""Each is reviewed in a call of its own."""


class Statement(BaseModel):
    """A row of a table, or a drawing."""

    subject: Subject
    form: Form
    label: str
    """What a reader knows it by."""
    text: str
    evidence: list[str]


class Verdict(BaseModel):
    statement: Statement
    outcome: Literal["accepted", "withheld", "not reviewed"]
    reason: str = ""
    """The model's own words, so they go in audit.json and never in the report."""
    wrong: list[str] = []
    """Ids of the values at fault, where the reviewer could tell which."""
    only_wording: bool = False
    """Nothing is known against its values, so the statement goes alone."""


class FactReview(BaseModel):
    """Empty when no model is configured."""

    verdicts: list[Verdict] = []

    def statements(self, outcome: str) -> list[Statement]:
        return [verdict.statement for verdict in self.verdicts if verdict.outcome == outcome]
