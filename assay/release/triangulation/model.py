"""What comes of joining the scores of card, paper, predecessor and leaderboards."""

from statistics import fmean
from typing import Any, Literal

from pydantic import BaseModel

from assay.evidence.model import Claim, Evidence, Score
from assay.evidence.scores import conditions_of


class Conflict(BaseModel):
    """Cells that give one model different values on one benchmark in one setting."""

    what: str
    scores: list[Score]
    last_digit: bool
    """The values differ by one in the last printed digit, as rounding twice would make them."""

    def as_metadata(self) -> dict[str, Any]:
        return {"what": self.what, "values": [{"value": s.value, "evidence": s.evidence} for s in self.scores]}


class Agreement(BaseModel):
    """Of the card's score cells, how many the paper also prints, and how many of those match."""

    shared: int = 0
    agreeing: int = 0
    unsettled: int = 0
    """Further cells that the paper gives another value, in a setting that may or may not be the same."""
    tables: list[str] = []


class Mismatch(BaseModel):
    """Two tables that differ on so many of a model's scores that an unstated setting is the likelier cause."""

    model: str
    tables: tuple[str, str]
    shared: int
    differing: int


class Misquote(BaseModel):
    """A figure in the running text that the release's own table does not bear out."""

    printed: str
    value: float
    evidence: str
    place: str
    score: Score

    def as_metadata(self) -> dict[str, Any]:
        sides: list[Misquote | Score] = [self, self.score]
        values = [{"value": side.value, "evidence": side.evidence} for side in sides]
        return {"what": f"{self.score.benchmark}, {self.score.model}: text against table", "values": values}


class Requote(BaseModel):
    """Another model's score that the release prints differently from that model's makers."""

    quoted: Score
    reported: Score
    """By the model's own makers."""

    @property
    def relative_gap(self) -> float:
        return abs((self.quoted.value - self.reported.value) / (self.reported.value or 1))


class Margin(BaseModel):
    """Half the width of a difference's 95% interval, in the scores' own unit."""

    value: float
    size: int
    formula: str


class Delta(BaseModel):
    """One score set against another."""

    score: Score
    against: Score
    change: float
    margin: Margin | None
    """None when the benchmark's size is unknown or its metric is no share of items."""
    evidence: str = ""
    """The id of the computed sentence that states it."""
    recheck: "Delta | None" = None
    """Against the predecessor's own figure, where the release quotes another."""

    @property
    def gain(self) -> float:
        """The change, signed so that more is better. With no known direction, it is neither gain nor loss."""
        return {True: self.change, False: -self.change, None: 0.0}[self.direction]

    @property
    def relative_gain(self) -> float:
        """The gain as a share of the larger score."""
        return self.gain / (max(abs(self.score.value), abs(self.against.value)) or 1)

    @property
    def direction(self) -> bool | None:
        """Whether higher is better, if both scores say the same."""
        return self.score.higher_is_better if self.score.higher_is_better == self.against.higher_is_better else None

    @property
    def verdict(self) -> Literal["level", "gain", "loss", "within noise", "in doubt", "untested"]:
        """A gain or loss is in doubt if it does not hold against the predecessor's own figure too."""
        if self.change == 0:
            return "level"
        if self.margin is None:
            return "untested"
        if abs(self.change) <= self.margin.value:
            return "within noise"
        real: Literal["gain", "loss"] = "gain" if self.gain > 0 else "loss"
        return "in doubt" if self.recheck and self.recheck.verdict not in (real, "untested") else real

    @property
    def of_base(self) -> bool:
        return conditions_of(self.score).facets.get("stage") == "base"


Omission = Literal["setting", "direction", "disputed", "overlap", "unread", "appendix", "retested"]


class Rival(BaseModel):
    """Another maker's model, and how this one fares against it in the release's own tables."""

    name: str
    """As printed."""
    deltas: list[Delta]
    """Those that are counted: measured alike, of known direction, and each result once."""
    left_out: dict[Omission, int] = {}
    nearest: bool = False
    """Whether it is known to be the nearest rival. Coming first does not make it so."""
    evidence: str = ""
    """The id of the computed sentence that states the record."""

    @property
    def wins(self) -> int:
        return sum(delta.gain > 0 for delta in self.deltas)

    @property
    def losses(self) -> int:
        return sum(delta.gain < 0 for delta in self.deltas)

    @property
    def ties(self) -> int:
        return self.count("level")

    @property
    def distance(self) -> float:
        return fmean(abs(delta.relative_gain) for delta in self.deltas)

    @property
    def of_base(self) -> bool:
        return self.deltas[0].of_base

    def count(self, verdict: str) -> int:
        return sum(delta.verdict == verdict for delta in self.deltas)


class Independent(BaseModel):
    score: Score
    """From a leaderboard."""
    delta: Delta | None = None
    """Against the vendor's own figure, if it gives one."""


class Triangulation(BaseModel):
    model: str = ""
    predecessor: str = ""
    """Both as a report names them: without the organisation."""
    scores: list[Score] = []
    """All of the dossier's."""
    published: list[Score] = []
    """Those in this release's own card and papers."""
    conflicts: list[Conflict] = []
    mismatches: list[Mismatch] = []
    misquotes: list[Misquote] = []
    agreement: Agreement = Agreement()
    requotes: list[Requote] = []
    dropped: list[Score] = []
    """One score of the predecessor's for each benchmark that this release no longer reports."""
    deltas: list[Delta] = []
    """Against the predecessor."""
    distant_predecessor: bool = False
    """Whether it is so much smaller or larger that the deltas say little of what is new."""
    rivals: list[Rival] = []
    """The one that the report leads with comes first."""
    unmatched: list[Score] = []
    """This model's scores, one a benchmark, that have no comparison with the predecessor."""
    unread: list[str] = []
    """Ids of the release's tables that seem to hold its results, and gave no scores."""
    interim: str = ""
    """As printed: a release of the family that the tables hold between the predecessor and this model."""
    interim_deltas: list[Delta] = []
    sibling_table: str = ""
    """The id of the one table of sibling models that the report reproduces."""
    unlike: list[tuple[Score, Score]] = []
    """Where there are no deltas: this model's and the predecessor's scores in different settings."""
    independent: list[Independent] = []
    places: dict[str, str] = {}
    """Where each table, and each passage with a score, stands, by its evidence id: `Table 6 of the paper`."""
    evidence: list[Evidence] = []
    oddities: list[Claim] = []
    """What does not add up about this model and its comparison with the predecessor, the weightiest first."""
    rival_oddities: list[Claim] = []
    """What does not add up in the scores of other models."""

    def interim_of(self, delta: Delta) -> Delta | None:
        """The same score against the release in between."""
        return next((other for other in self.interim_deltas if other.score == delta.score), None)

    def as_metadata(self) -> dict[str, Any]:
        """The `scores` and `conflicts` of metadata.json."""
        rows = [*self.published, *(row.score for row in self.independent)]
        conflicts = [*(c.as_metadata() for c in self.conflicts), *(m.as_metadata() for m in self.misquotes)]
        return {"scores": [_row(score) for score in rows], "conflicts": conflicts}


def _row(score: Score) -> dict[str, Any]:
    return {
        "benchmark": score.benchmark,
        "printed_as": score.printed_as,
        "model": score.model,
        "setting": score.setting_text or None,
        "metric": score.metric or None,
        "unit": score.unit or None,
        "higher_is_better": score.higher_is_better,
        "read_from": score.read_from,
        "value": score.value,
        "own": score.whose == "own",
        "whose": score.whose,
        "independent": score.independent,
        "evidence": score.evidence,
    }
