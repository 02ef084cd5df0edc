"""Gives each sentence to the reading that suits it. What none can bind whole is unsupported."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from assay.evidence.checker import Checker
from assay.evidence.checker.engine import LONGEST_SENTENCE
from assay.evidence.checker.models import OWN, Models
from assay.evidence.checker.names import ANALOGY
from assay.evidence.checker.verdicts import combine, supported, unsupported
from assay.evidence.dossier import Dossier
from assay.evidence.model import Check, Claim
from assay.evidence.strict.copies import is_a_copy, is_part_of, resembles
from assay.evidence.strict.figures import FigureReading
from assay.evidence.strict.scores import ScoreReader
from assay.evidence.strict.sources import Sources
from assay.evidence.strict.wording import DIRECTIONS, NEGATION, TELLING, Wording, read_wording

COULD_NOT_TELL = "Code alone could not tell"
PRONOUN = re.compile(r"\b(?:its?|the model)\b", re.IGNORECASE)
REMARK = re.compile(rf"\b(?:I|my|me|you|your|let)\b|\?$|{ANALOGY.pattern}", re.IGNORECASE)


class StrictReader:
    def __init__(self, dossier: Dossier) -> None:
        self._dossier = dossier
        self.checker = Checker(dossier)
        self._scores = ScoreReader(dossier, self.checker)

    @cached_property
    def _sources(self) -> Sources:
        return Sources(self._dossier, self.checker.lexicon)

    def wording(self, text: str) -> Wording:
        return read_wording(text[:LONGEST_SENTENCE], self.checker.lexicon)

    def check_paragraph(self, claims: Sequence[Claim]) -> list[Check]:
        """A sentence that names no model is about the one that the paragraph last opened with, or else the release."""
        checks, subject = [], frozenset([OWN])
        for claim in claims:
            if len(claim.text) > LONGEST_SENTENCE:
                checks.append(unsupported(f"It has over {LONGEST_SENTENCE:,} characters; split it."))
                continue
            said = self.wording(claim.text)
            if said.models and not PRONOUN.search(claim.text, 0, said.sentence.models[0].start):
                subject = said.models[0][0]
            checks.append(self._check(said, subject, claim.cited))
        return checks

    def check_heading(self, text: str) -> Check:
        """Only its names are checked, unless it makes a claim."""
        if self.wording(text).sentence.is_checkable:
            return self.check_paragraph([Claim(text=text)])[0]
        return self.checker.check_label(text)

    def _check(self, said: Wording, subject: Models, cited: Sequence[str]) -> Check:
        found = list(self._read(said, subject, cited))
        places = [*cited, *(place for check in found for place in check.evidence)]
        names = self.checker.check_names(said.sentence.text, places)
        doubts = [unsupported(f"{COULD_NOT_TELL}. {doubt}") for doubt in names.doubts]
        if not found and (not self._rests_on_names(said, names)) and self._makes_a_claim(said):
            found = [unsupported(f"{COULD_NOT_TELL} whether a source says this.")]
        return combine([*found, *doubts, *([names] if names.verdict != "unchecked" else [])])

    def _read(self, said: Wording, subject: Models, cited: Sequence[str]) -> Iterator[Check]:
        """Nothing, if it is no copy and has no figure and no scores to compare."""
        if (check := self._scores.check(said, subject)) and check.publishable:
            yield check
        elif copied := [
            each.place for each in self._sources.statements if is_a_copy(said, each) or is_part_of(said, each)
        ]:
            place = next((place for place in copied if place in cited), copied[0])
            yield supported(f"[{place}] says so.", place)
        elif check or self._scores.is_for_labels(said):
            yield check or unsupported(f"{COULD_NOT_TELL} which scores it means.")
        else:
            found = [FigureReading(figure, said, subject, self._sources).check(cited) for figure in said.figures]
            for figure, check in zip(said.figures, found, strict=True):
                # One place cannot give the same figure to two things.
                yield (
                    check
                    if check and found.count(check) == 1
                    else unsupported(f"{COULD_NOT_TELL} where “{figure.text}” is from.")
                )

    def _rests_on_names(self, said: Wording, names: Check) -> bool:
        """It credits a work or gives a licence or a version, which the checker has looked up, and denies nothing."""
        return names.verdict != "unchecked" and NEGATION not in said.terms and not said.terms & DIRECTIONS.keys()

    def _makes_a_claim(self, said: Wording) -> bool:
        if said.sentence.is_checkable or said.sentence.models or said.sentence.benchmarks:
            return True
        if any(word.is_name or word.term[0].isdigit() for word in said.words if word.term != "i"):
            return True
        if REMARK.search(said.sentence.text):
            return any(resembles(said, statement.wording) for statement in self._sources.statements)
        # It speaks in the sources' words. A denial needs only one of them.
        shared = len(said.terms & self._sources.terms - {NEGATION})
        is_of_the_model = said.sentence.text.lower().startswith("the model") or said.terms <= TELLING
        return bool(said.terms) and (
            is_of_the_model or shared >= (1 if NEGATION in said.terms else max(2, len(said.terms) / 2))
        )
