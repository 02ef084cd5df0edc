"""Evidence, scores, claims and verdicts: the vocabulary that all three reports share."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, model_validator

EvidenceKind = Literal["passage", "table", "cell", "equation", "figure", "config", "code", "computed"]
Grade = Literal["stated", "computed", "explanation", "inferred", "guess"]
Verdict = Literal["supported", "unchecked", "unsupported", "contradicted"]


def _tags(stored: Any) -> Any:
    """Format 1 and `metadata.json` hold a setting as one text."""
    return tuple(filter(None, stored.split(", "))) if isinstance(stored, str) else stored


Setting = Annotated[tuple[str, ...], BeforeValidator(_tags)]


class Evidence(BaseModel, frozen=True):
    id: str
    """The source's alias and the locator: `card.12`, `2503.90002.t6.r3c2`, `config.hidden_size`, `calc.kv-cache`."""
    kind: EvidenceKind
    text: str
    """Stands alone. A cell comes with its headers; a computed value is a sentence that says what it is."""
    source: str | None = None
    """The source's alias. Computed values have none."""
    locator: str = ""
    place: str = ""
    """For a reader: `Table 6, p. 31`, `§3.2 DualPipe, line 410`."""
    context: str = ""
    """The section titles above it, and for a cell its table's caption."""
    formula: str = ""
    inputs: tuple[str, ...] = ()
    """Ids of the evidence that a computed value was computed from."""


class Score(BaseModel, frozen=True):
    benchmark: str
    """The canonical name."""
    printed_as: str
    model: str
    """As printed."""
    setting: Setting = ()
    """Base or chat, thinking, tools, shots and the like."""
    metric: str = ""
    unit: str = ""
    value: float
    printed_value: str
    whose: Literal["own", "predecessor", "sibling", "baseline", "experiment"]
    evidence: str
    """The cell's id."""
    independent: bool = False
    """From a leaderboard, not from a vendor."""
    higher_is_better: bool | None = None
    """None when the sources do not settle it."""
    read_from: Literal["table", "text", "picture"] = "table"
    note: str = ""
    """What the source says of a mark on this value."""

    @property
    def setting_text(self) -> str:
        """For a reader, and for `metadata.json`."""
        return ", ".join(self.setting)


class BoundFigure(BaseModel, frozen=True):
    """A stretch of a sentence that holds a figure, and where the figure comes from: a place, a formula or neither."""

    text: str
    start: int
    """Where `text` starts in the sentence."""
    place: str = ""
    """The id of the cell, passage, config key or code that prints it."""
    quote: str = ""
    """The words around it in that place."""
    formula: str = ""
    inputs: tuple[str, ...] = ()
    """The places that print the formula's numbers."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_supposed(self) -> bool:
        """Made up for an illustration."""
        return not (self.place or self.formula)

    @property
    def places(self) -> tuple[str, ...]:
        return (self.place,) if self.place else self.inputs


class Claim(BaseModel):
    """One sentence. Its text may hold `code`, $math$ and **bold**; anything else in it is literal."""

    text: str
    evidence: list[str] = []
    grade: Grade = "stated"
    figures: list[BoundFigure] = []

    @model_validator(mode="before")
    @classmethod
    def _from_format_1(cls, stored: Any) -> Any:
        """Format 1 kept one formula for the whole sentence."""
        if isinstance(stored, dict) and stored.get("formula"):
            whole = {"text": stored["text"], "start": 0, "inputs": stored.get("evidence", ())}
            return stored | {"figures": [whole | {"formula": stored["formula"]}]}
        return stored

    @property
    def cited(self) -> list[str]:
        """The places of its figures, then the rest of its evidence."""
        return list(dict.fromkeys([*(name for figure in self.figures for name in figure.places), *self.evidence]))


class Check(BaseModel):
    verdict: Verdict
    reason: str = ""
    evidence: list[str] = []
    """The cells or passages that decided it."""
    correction: str | None = None
    """The right value, when contradicted."""
    doubts: list[str] = []
    """What code noticed but cannot judge. A reviewer is told."""

    @property
    def publishable(self) -> bool:
        return self.verdict in ("supported", "unchecked")


def computed(name: str, text: str, *, formula: str = "", inputs: tuple[str, ...] = ()) -> Evidence:
    """A value that code worked out. `name` holds letters, digits and hyphens, and says what the value is."""
    return Evidence(
        id=f"calc.{name}", kind="computed", text=text, locator=name, place="computed", formula=formula, inputs=inputs
    )
