"""What the stages hand to each other. These are also the shapes of the JSON files that a user may edit."""

from typing import Literal

from pydantic import BaseModel, Field

from assay.evidence.model import Claim
from assay.evidence.prose import AuditRow

Confidence = Literal["HIGH", "MEDIUM", "LOW"]
"""HIGH: seen in code. MEDIUM: text and equations agree. LOW: from a figure, or from unclear code."""
Role = Literal["main", "variant", "part", "caller", "settings"]
Origin = Literal["authors", "third party", "unknown"]
Cause = Literal["likely bug", "glossed over", "changed after publication", "demo shortcut"]


class Editable(BaseModel, extra="forbid"):
    """A misspelt field is an error, or the edit would be dropped without a word."""


class Innovation(Editable):
    name: str = Field(min_length=1)
    aliases: list[str] = []
    benefit: Claim | None = None
    sections: list[str] = []
    """Ids of the paper's sections that define it."""
    terms: list[str] = []
    """What to search the code for."""


class PaperClaims(Editable):
    innovations: list[Innovation] = Field(min_length=1)
    """Those to go deep on."""
    others: list[Innovation] = []
    """The paper's other components, which are only looked at for the cross-cutting findings."""
    chosen_by: Literal["focus", "user", "rank"] = "rank"
    authority: Literal["paper", "code"] = "paper"
    """Which one the reader wants to reproduce, where the two differ."""


class Hyperparameter(BaseModel):
    name: str
    value: str
    evidence: str

    @property
    def sentence(self) -> str:
        """For the reviewer: code can tell that the value is printed, but not that it belongs to this name."""
        return " ".join(f"The paper gives {self.name} as {self.value}.".split())


class CopiedEquation(Editable):
    evidence: str
    number: str = ""
    latex: str = ""
    text: str = ""


class Specification(Editable):
    innovation: str
    mechanism: list[Claim] = []
    motivation: list[Claim] = []
    hyperparameters: list[Hyperparameter] = []
    equations: list[CopiedEquation] = []
    figure: str | None = None
    """The evidence id of the figure that shows it."""


class FigureField(Editable):
    kind: Literal["component", "connection", "shape"]
    text: str
    confidence: Confidence
    evidence: list[str] = []
    """The text that bears it out."""
    in_code: str | None = None
    """`file:line`, where only the code bears it out."""


class FigureAnalysis(Editable):
    innovation: str
    figure: str
    caption: str
    mentions: list[Claim] = []
    """Every sentence that refers to the figure."""
    seen: bool = False
    """Whether a vision model was shown the picture."""
    fields: list[FigureField] = []


class Span(BaseModel, frozen=True, extra="forbid"):
    file: str
    line: int = Field(ge=1)
    end_line: int = Field(ge=1)
    symbol: str = ""
    role: Role = "main"

    def overlaps(self, other: "Span") -> bool:
        return self.file == other.file and self.line <= other.end_line and other.line <= self.end_line


class Location(Editable):
    """Where an innovation is implemented. With no spans, it is not in this code."""

    innovation: str
    spans: list[Span] = []
    confidence: Confidence = "HIGH"

    @property
    def main(self) -> list[Span]:
        return [span for span in self.spans if span.role == "main"]


class CodeMap(Editable):
    innovations: list[Location]
    others: list[Location] = []
    setup: list[Span] = []
    """Settings, each overriding those after it; then the loss and the training loop."""

    def spans(self) -> list[Span]:
        return [*(span for found in [*self.innovations, *self.others] for span in found.spans), *self.setup]


class Finding(Editable):
    kind: Literal["implementation", "omitted", "discrepancy", "unmatched", "missing"]
    """`unmatched`: the paper's words or a picture seem to give something else, and no check has borne that out."""
    innovation: str | None = None
    """None for what cuts across the innovations."""
    file: str | None = None
    line: int | None = Field(None, ge=1)
    end_line: int | None = Field(None, ge=1)
    summary: str
    confidence: Confidence = "HIGH"
    category: str = ""
    cause: Cause | None = None
    paper: list[str] = []
    """Evidence ids: where the paper says otherwise, or comes closest."""
    paper_quote: str = ""
    related: list[Span] = Field([], exclude_if=lambda spans: not spans)
    """Other lines that it rests on, such as the default that a launch command overrides."""
    found_by: Literal["search", "scan", "model"] = "model"


class Statement(BaseModel):
    """Sentences on their way through review to the report, with the line that they are about."""

    kind: Literal["claim", "value", "annotation", "omitted", "discrepancy", "step", "question"]
    innovation: str | None
    claims: list[Claim]
    at: Span | None = None
    related: list[Span] = []
    confidence: Confidence = "HIGH"
    category: str = ""
    cause: Cause | None = None
    paper: list[str] = []
    paper_quote: str = ""
    reviewed: bool = False
    """True from the start for the paper's own words and the user's."""

    @property
    def text(self) -> str:
        return " ".join(claim.text for claim in self.claims)

    @property
    def lines(self) -> list[Span]:
        return [self.at, *self.related] if self.at else self.related


class Comparison(BaseModel):
    statements: list[Statement] = []
    dismissed: list[tuple[str, int]] = []
    """Lines that the scan raised, and that a model dismissed or had no room to see."""
    audit: list[AuditRow] = []
    """What was removed, and why."""
    rejected: list[str] = []
    """Topics on which the model answered and nothing passed the checks. That is no fault, and clears no code."""
