"""A claim as the checks see it, and how their findings become one verdict."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from assay.evidence.model import Check, Evidence, Verdict
from assay.evidence.parser.models import OWN, Models
from assay.evidence.parser.sentence import Sentence

GRAVITY: tuple[Verdict, ...] = ("contradicted", "unsupported", "supported", "unchecked")
LONGEST_EXCERPT = 200


@dataclass
class Reading:
    sentence: Sentence
    cited: tuple[str, ...] = ()
    earlier: list["Reading"] = field(default_factory=list)
    """The paragraph's sentences before this one, nearest first."""
    formula: str = ""
    established: list[float] = field(default_factory=list)
    """The values in this sentence that have been borne out, or that an illustration supposes."""
    illustrative: bool = False
    is_stated: bool = True
    """Given as what the sources say, not as an explanation or a guess."""
    quotation: Sentence | None = None
    """What a reviewer quotes in its support, once found in `quoted_from`."""
    quoted_from: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return self.sentence.text

    @property
    def is_bare(self) -> bool:
        """Nobody has said where it stands, so only its own words can tie it to a place."""
        return not (self.cited or self.quotation or self.formula)

    def cites(self, name: str) -> bool:
        """A table stands for its cells."""
        return name in self.cited or name.rpartition(".")[0] in self.cited

    @property
    def topic(self) -> Models:
        """Whom `it` may mean: the release, or the model that the last sentence to start with one was about."""
        for reading in self.earlier[:2]:
            first = next(iter(reading.sentence.releases), None)
            if first and not first.governed and all(first.start < f.start for f in reading.sentence.figures):
                return first.models | {OWN}
        return frozenset({OWN})


@dataclass(frozen=True)
class Outcome:
    check: Check
    firm: bool = False
    """The sentence plainly gives the figure as this score or gap, so no other reading of it can bear it out."""
    is_anothers: bool = False
    """The value is a real score or gap, but of another model, setting or direction."""


def supported(reason: str, *evidence: str) -> Check:
    return Check(verdict="supported", reason=reason, evidence=list(dict.fromkeys(evidence)))


def unsupported(reason: str, *evidence: str) -> Check:
    return Check(verdict="unsupported", reason=reason, evidence=list(dict.fromkeys(evidence)))


def contradicted(reason: str, correction: str, *evidence: str) -> Check:
    return Check(verdict="contradicted", reason=reason, evidence=list(dict.fromkeys(evidence)), correction=correction)


def combine(findings: Iterable[Check]) -> Check:
    """The gravest verdict, with every reason for it."""
    found = list(findings)
    for verdict in GRAVITY:
        if deciding := [finding for finding in found if finding.verdict == verdict]:
            return Check(
                verdict=verdict,
                reason=" ".join(list(dict.fromkeys(finding.reason for finding in deciding))[:4]),
                evidence=list(dict.fromkeys(name for finding in deciding for name in finding.evidence)),
                correction=next((finding.correction for finding in deciding if finding.correction), None),
            )
    return Check(verdict="unchecked", reason="Nothing in it for code to check.")


def excerpt(text: str, position: int = 0) -> str:
    start = max(0, min(position - LONGEST_EXCERPT * 2 // 3, len(text) - LONGEST_EXCERPT))
    end = start + LONGEST_EXCERPT
    return f"“{'…' if start else ''}{' '.join(text[start:end].split())}{'…' if end < len(text) else ''}”"


def where(item: Evidence) -> str:
    return f"[{item.id}]"
