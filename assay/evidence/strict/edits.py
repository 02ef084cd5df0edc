"""Checks the sentences of a report that were edited or added by hand."""

from collections.abc import Sequence

from assay.evidence.checker.places import find_figure
from assay.evidence.checker.verdicts import unsupported
from assay.evidence.dossier import Dossier
from assay.evidence.model import Check, Claim
from assay.evidence.strict.copies import resembles
from assay.evidence.strict.reader import StrictReader
from assay.evidence.strict.rewording import is_a_rewording
from assay.evidence.strict.wording import DIRECTIONS, Wording


class EditReader:
    """Gentler than with a draft: the editor's own remarks are free, and a rewording keeps its sentence's verdict."""

    def __init__(self, dossier: Dossier, published: Sequence[tuple[Claim, Check]]) -> None:
        self._reader = StrictReader(dossier)
        self._published = [(self._reader.wording(claim.text), check) for claim, check in published if check.publishable]

    def check_heading(self, text: str) -> Check:
        if self._reader.wording(text).sentence.is_checkable:
            return self.check_paragraph([Claim(text=text)])[0]
        return self._reader.checker.check_label(text)

    def check_paragraph(self, claims: Sequence[Claim]) -> list[Check]:
        return [self._judge(*pair) for pair in zip(claims, self._reader.check_paragraph(claims), strict=True)]

    def _judge(self, claim: Claim, strict: Check) -> Check:
        said = self._reader.wording(claim.text)
        names = self._reader.checker.check_names(claim.text, claim.cited)
        if not names.publishable:
            return names
        if not self._makes_a_claim(said):
            return names if strict.verdict == "unsupported" else strict
        if kept := next((check for old, check in self._published if is_a_rewording(said, old)), None):
            return strict if strict.verdict == "supported" else kept
        if strict.verdict == "supported" and claim.cited and not self._is_as_cited(said, claim, strict):
            return unsupported(f"What it cites does not print its figures. {strict.reason}", *strict.evidence)
        return strict

    def _makes_a_claim(self, said: Wording) -> bool:
        """A small count is a claim where a published sentence spoke of the same matter."""
        compares_scores = bool(said.sentence.benchmarks and said.terms & DIRECTIONS.keys())
        recounts = any(
            resembles(said, old) or said.counted(figure) in set(map(old.counted, old.figures)) - {""}
            for figure in said.figures
            for old, _ in self._published
            if old.figures
        )
        return said.sentence.is_checkable or compares_scores or recounts

    def _is_as_cited(self, said: Wording, claim: Claim, strict: Check) -> bool:
        places = [place for name in claim.cited for place in self._reader.checker.places.named(name)]
        if strict.evidence and {place.id for place in places} >= set(strict.evidence):
            return True
        return all(any(find_figure(f, f"{p.labels} | {p.value}") for p in places) for f in said.figures)
