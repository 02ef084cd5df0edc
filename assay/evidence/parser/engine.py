"""The Checker: runs every check on a sentence and gives one verdict."""

import re
from collections.abc import Sequence

from assay.evidence.dossier import Dossier
from assay.evidence.model import Check, Claim
from assay.evidence.parser import illustrations
from assay.evidence.parser.assertions import Assertions
from assay.evidence.parser.citations import Citations
from assay.evidence.parser.comparisons import Comparisons
from assay.evidence.parser.facts import Facts
from assay.evidence.parser.formulas import check_written_sums
from assay.evidence.parser.lexicon import Lexicon
from assay.evidence.parser.names import Names
from assay.evidence.parser.qualifiers import Qualifiers
from assay.evidence.parser.reading import Reading, combine, unsupported
from assay.evidence.parser.scorebook import Scorebook
from assay.evidence.parser.specifics import Specifics
from assay.evidence.parser.weighing import Weighing
from assay.evidence.parser.wording import Wording

LONGEST_SENTENCE, MOST_FIGURES = 2000, 60
NUMBERING = re.compile(r"^\W*(?:(?:step|part|idea|innovation)\s)?\d{1,2}(?:\.\d{1,2})*[.):]?\s", re.IGNORECASE)


class Checker:
    """Holds sentences against one dossier. It is only read once built, so threads may share it."""

    def __init__(self, dossier: Dossier) -> None:
        self._dossier = dossier
        self._lexicon = Lexicon(dossier)
        self._book = Scorebook(dossier, self._lexicon)
        facts = Facts(dossier, self._lexicon)
        specifics = Specifics(dossier, self._lexicon)
        self._qualifiers = Qualifiers(dossier, self._lexicon, specifics)
        self._weighing = Weighing(dossier, self._lexicon, self._book, facts, self._qualifiers)
        self._names = Names(dossier, self._lexicon)
        self._citations = Citations(dossier, self._lexicon)
        self._wording = Wording(dossier, self._lexicon)
        self._assertions = Assertions(dossier, self._lexicon, facts, specifics)

    def check_paragraph(self, claims: Sequence[Claim]) -> list[Check]:
        """A verdict for each sentence. Those before it say what `it` means, and which benchmark is under discussion."""
        return self._run(claims)[0]

    def check_label(self, text: str) -> Check:
        """For a heading, a glossary term or a technique's name."""
        return self._check(self._read(Claim(text=NUMBERING.sub("", text)), []), is_label=True)

    def _run(self, claims: Sequence[Claim]) -> tuple[list[Check], list[Reading]]:
        checks: list[Check] = []
        readings: list[Reading] = []
        for claim in claims:
            readings.append(self._read(claim, readings[::-1][:6]))
            checks.append(self._check(readings[-1]))
        return checks, readings

    def _read(self, claim: Claim, earlier: list[Reading]) -> Reading:
        text = " ".join(claim.text.replace("**", "").replace("‑", "-").split())
        cited = tuple(name for name in claim.evidence if name in self._dossier.evidence)
        sentence = self._lexicon.read_claim(text[: LONGEST_SENTENCE + 1])
        continues = bool(earlier) and earlier[0].illustrative and not (sentence.benchmarks or sentence.releases)
        illustrative = illustrations.opens_illustration(text) or continues
        return Reading(
            sentence,
            cited,
            earlier,
            ";".join(f.formula for f in claim.figures if f.formula),
            illustrative=illustrative,
            is_stated=claim.grade == "stated",
        )

    def _check(self, reading: Reading, *, is_label: bool = False) -> Check:
        if len(reading.text) > LONGEST_SENTENCE or len(reading.sentence.figures) > MOST_FIGURES:
            limits = f"{LONGEST_SENTENCE:,} characters or {MOST_FIGURES} figures"
            return unsupported(f"A sentence of over {limits} is not checked; split it.")
        comparisons = Comparisons(reading, self._book)
        findings = [
            *(self._qualifiers.soften(reading, check) for check in self._weighing.check(reading, comparisons)),
            *check_written_sums(reading.text),
            *(self._qualifiers.soften(reading, check) for check in comparisons.check()),
            *self._citations.check(reading),
            *self._names.check(reading, is_label=is_label),
            *(() if reading.quotation or is_label else self._wording.check(reading)),
        ]
        if not is_label:
            findings += self._assertions.check(reading, is_borne_out=combine(findings).verdict != "unchecked")
            if combine(findings).verdict == "unchecked":
                findings += self._assertions.find_source(reading)
        return combine(findings)
