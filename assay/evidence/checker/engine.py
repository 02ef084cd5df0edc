"""The Checker: runs every check on a sentence and gives one verdict."""

import re
from collections.abc import Sequence

from assay.evidence.checker import illustrations
from assay.evidence.checker.assertions import Assertions
from assay.evidence.checker.citations import Citations
from assay.evidence.checker.comparisons import Comparisons
from assay.evidence.checker.facts import Facts
from assay.evidence.checker.formulas import check_written_sums
from assay.evidence.checker.lexicon import Lexicon
from assay.evidence.checker.names import Names
from assay.evidence.checker.qualifiers import Qualifiers
from assay.evidence.checker.reading import Reading, combine, supported, unsupported
from assay.evidence.checker.scorebook import Scorebook
from assay.evidence.checker.specifics import Specifics
from assay.evidence.checker.weighing import Weighing
from assay.evidence.checker.wording import Wording
from assay.evidence.checker.words import flatten
from assay.evidence.dossier import Dossier
from assay.evidence.model import Check, Claim

LONGEST_SENTENCE, MOST_FIGURES = 2000, 60
SHORTEST_QUOTATION, MOST_PIECES = 3, 12
ELLIPSIS = re.compile(r"…|\.{3}")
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

    def confirm(
        self,
        claim: Claim,
        *,
        quotation: str = "",
        evidence: Sequence[str] = (),
        formula: str = "",
        earlier: Sequence[Claim] = (),
    ) -> Check:
        """A reviewer's attempt to bear out an unsupported or unchecked claim. A contradicted one stays so."""
        checks, readings = self._run([*earlier, claim])
        if checks[-1].verdict in ("supported", "contradicted"):
            return checks[-1]
        places = [name for name in [*evidence, *claim.evidence] if name in self._dossier.evidence]
        quoted = self._quoted_from(places, quotation)
        if quotation and not quoted and not formula and not checks[-1].publishable:
            return unsupported(f"{checks[-1].reason} The quotation offered does not stand in the evidence named.")
        if not quoted and not formula:
            return checks[-1]
        amended = Claim(
            text=claim.text, evidence=places if formula else claim.evidence, formula=";".join([formula, claim.formula])
        )
        reading = self._read(amended, readings[-1].earlier)
        if quoted:
            reading.quotation, reading.quoted_from = self._lexicon.read(quotation), tuple(quoted)
        check = self._check(reading)
        if check.verdict == "unchecked":
            is_relevant = reading.quotation and reading.quotation.words & reading.sentence.words
            return supported(f"The quotation stands in [{quoted[0]}].", quoted[0]) if is_relevant else checks[-1]
        return check

    def _quoted_from(self, places: list[str], quotation: str) -> list[str]:
        """Where a quotation stands: in one place, or in several with an ellipsis between. A cell opens its table."""
        tables = [name.rpartition(".")[0] for name in places if self._dossier.evidence[name].kind == "cell"]
        places = [*places, *(name for name in tables if name in self._dossier.evidence)]
        found: list[str] = []
        pieces = [piece for piece in ELLIPSIS.split(quotation) if flatten(piece)][: MOST_PIECES + 1]
        while 0 < len(pieces) <= MOST_PIECES:
            runs = ((n, name) for n in range(len(pieces), 0, -1) for name in places)
            length, name = next(((n, name) for n, name in runs if self._quotes(name, pieces[:n])), (0, ""))
            if not length:
                break
            found.append(name)
            pieces = pieces[length:]
        return [] if pieces else list(dict.fromkeys(found))

    def _quotes(self, name: str, quoted: list[str]) -> bool:
        pieces = [flatten(piece) for piece in quoted]
        pattern = " .*".join(f" {re.escape(piece)}" for piece in pieces if piece).replace(" .* ", " (?:.* )?")
        is_long_enough = len(" ".join(pieces).split()) >= SHORTEST_QUOTATION
        return is_long_enough and bool(re.search(f"{pattern} ", f" {flatten(self._dossier.evidence[name].text)} "))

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
            sentence, cited, earlier, claim.formula, illustrative=illustrative, is_stated=claim.grade == "stated"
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
