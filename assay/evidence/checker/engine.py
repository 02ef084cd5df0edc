"""The Checker: runs every check on a sentence and gives one verdict."""

import re
from collections.abc import Iterator, Sequence

from assay.evidence.checker import derived, illustrations
from assay.evidence.checker.benchmarks import benchmark_of
from assay.evidence.checker.citations import AUTHORS, Citations
from assay.evidence.checker.comparisons import Comparisons
from assay.evidence.checker.directions import direction_of
from assay.evidence.checker.facts import Fact, Facts
from assay.evidence.checker.figures import Binding
from assay.evidence.checker.formulas import check_working, check_written_sums, workings
from assay.evidence.checker.lexicon import Lexicon
from assay.evidence.checker.names import MATH, Names
from assay.evidence.checker.reading import Reading, combine, supported, unsupported
from assay.evidence.checker.scorebook import Scorebook, sole_setting
from assay.evidence.checker.scores import ScoreClaim
from assay.evidence.checker.sentence import Sentence
from assay.evidence.checker.wording import Wording, against_source
from assay.evidence.checker.words import flatten, term_set
from assay.evidence.dossier import Dossier
from assay.evidence.model import Check, Claim
from assay.evidence.quantities import Quantity, find_quantities, show

LONGEST_SENTENCE = 2000
SHORTEST_QUOTATION = 3
NUMBERING = re.compile(r"^\W*(?:(?:step|part|idea|innovation)\s)?\d{1,2}(?:\.\d{1,2})*[.):]?\s", re.IGNORECASE)
PARTS_OF_A_MODEL = term_set("layer head expert epoch gpu node language")
NUMBER_FORMAT = re.compile(r"(?i)(?:fp|bf|int|float)(\d+)")
DIGIT_GROUPING = re.compile(r"(?<=\d)_(?=\d)")
NOTHING = Check(verdict="unchecked")


class Checker:
    """Holds sentences against one dossier. It is only read once built, so threads may share it."""

    def __init__(self, dossier: Dossier) -> None:
        self._dossier = dossier
        self._lexicon = Lexicon(dossier)
        self._facts = Facts(dossier, self._lexicon)
        self._book = Scorebook(dossier, self._lexicon)
        self._names = Names(dossier, self._lexicon)
        self._citations = Citations(dossier, self._lexicon)
        self._wording = Wording(dossier, self._lexicon)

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
        quoted = [name for name in places if self._quotes(name, quotation)]
        if quotation and not quoted and not formula and not checks[-1].publishable:
            return unsupported(f"{checks[-1].reason} The quotation offered does not stand in the evidence named.")
        if not quoted and not formula:
            return checks[-1]
        amended = Claim(text=claim.text, evidence=places, formula=";".join([formula, claim.formula]))
        reading = self._read(amended, readings[-1].earlier)
        if quoted:
            reading.quotation, reading.quoted_from = self._lexicon.read(quotation), quoted[0]
        check = self._check(reading)
        if check.verdict == "unchecked":
            return supported(f"The quotation stands in [{quoted[0]}].", quoted[0]) if quoted else checks[-1]
        return check

    def _quotes(self, name: str, quotation: str) -> bool:
        pieces = [flatten(piece) for piece in re.split(r"…|\.{3}", quotation)]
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
        return Reading(sentence, cited, earlier, claim.formula, illustrative=illustrative)

    def _check(self, reading: Reading, *, is_label: bool = False) -> Check:
        if len(reading.text) > LONGEST_SENTENCE:
            return unsupported(f"A sentence of over {LONGEST_SENTENCE:,} characters is not checked; split it.")
        comparisons = Comparisons(reading, self._book)
        findings = [
            *self._figures(reading, comparisons),
            *check_written_sums(reading.text),
            *comparisons.check(),
            *self._citations.check(reading),
            *self._names.check(reading, is_label=is_label),
            *(() if reading.quotation or is_label else self._wording.check(reading)),
        ]
        return combine(findings)

    def _figures(self, reading: Reading, comparisons: Comparisons) -> Iterator[Check]:
        """Printed figures first, since a derived one may be worked from them."""
        pending: list[tuple[Binding, Check]] = []
        for figure in reading.sentence.figures:
            binding = Binding(figure, reading, self._facts, self._lexicon)
            check, is_final = self._as_printed(binding, comparisons)
            if check.publishable:
                reading.established.append(figure.value)
            if is_final or check.publishable:
                yield check
            else:
                pending.append((binding, check))
        for binding, objection in pending:
            check = self._as_derived(binding, objection)
            if check.publishable:
                reading.established.append(binding.figure.value)
            yield check

    def _as_printed(self, binding: Binding, comparisons: Comparisons) -> tuple[Check, bool]:
        """The verdict on a figure taken as a source's own, and whether no other reading could change it."""
        figure, reading = binding.figure, binding.reading
        if illustrations.is_supposed(figure, reading):
            return NOTHING, True
        if line := self._in_cited_code(figure, reading):
            return supported(f"{figure.text} stands in [{line}].", line), True
        outcome = ScoreClaim(figure, reading, self._book, self._lexicon.roster).check()
        if outcome and outcome.check.publishable:
            return outcome.check, True
        if figure.is_year and not (outcome and outcome.firm) and not binding.counted:
            return self._year(figure, reading), True
        if reading.quotation and any(map(figure.restates, reading.quotation.figures)):
            if not (outcome and outcome.is_anothers):
                return supported(
                    f"{figure.text} is in the quotation from [{reading.quoted_from}].", reading.quoted_from
                ), True
        tally = comparisons.tally(figure)
        if tally and (tally.publishable or not reading.cited):
            return tally, True
        check = binding.check()
        if check.publishable and binding.match:
            check = against_source(reading.sentence, figure, binding.match.fact) or check
            if (
                not check.publishable
                or not outcome
                or self._is_told_in_prose(binding, binding.match.fact, outcome.firm)
            ):
                return check, True
            if outcome.check.verdict == "contradicted" and not binding.match.fact.is_score and not outcome.is_anothers:
                return unsupported(outcome.check.reason, *outcome.check.evidence), outcome.firm
        return (outcome.check, outcome.firm) if outcome else (check, False)

    def _in_cited_code(self, figure: Quantity, reading: Reading) -> str | None:
        """Code may differ from its paper, and its names seldom share a sentence's words, so the figure alone decides."""
        for item in (self._dossier.evidence[name] for name in reading.cited):
            holding = self._dossier.holding(item.source)
            printed = find_quantities(DIGIT_GROUPING.sub("", item.text)) if holding and holding.role == "code" else []
            if any(abs(found.value) == abs(figure.value) or figure.restates(found) for found in printed):
                return item.id
        return None

    def _is_told_in_prose(self, binding: Binding, fact: Fact, firm: bool) -> bool:
        """Whether a figure that no table of scores bears out is given by a source's text, for the same benchmark."""
        figure, sentence = binding.figure, binding.reading.sentence
        claimed = benchmark_of(sentence.text, figure, sentence.benchmarks)
        if fact.is_score or not claimed:
            return not claimed and not firm
        source = fact.sentence or self._lexicon.read(fact.evidence.text)
        told = benchmark_of(source.text, fact.figure, source.benchmarks)
        is_in_a_table = not figure.hedge and any(figure.admits(entry.score.value) for entry in self._book.on(claimed))
        if not told:
            around = self._lexicon.read(f"{fact.evidence.context}. {fact.evidence.text}").benchmarks
            return not firm or (not is_in_a_table and {mention.name for mention in around} == {claimed.name})
        says_the_same = (
            fact in binding.cited
            and sole_setting(source.text) == sole_setting(sentence.text)
            and source.owner(fact.figure).models == sentence.owner(figure).models
            and _sign(source, fact.figure) == _sign(sentence, figure)
        )
        is_gap = firm and _sign(sentence, figure) != _sign(source, fact.figure)
        return told.name in (claimed.name, *claimed.variants) and (
            says_the_same or not (firm and is_in_a_table or is_gap)
        )

    def _as_derived(self, binding: Binding, objection: Check) -> Check:
        figure, reading = binding.figure, binding.reading
        done = workings(reading, self._facts)
        if worked := check_working(figure, done):
            return worked
        if reading.illustrative and not reading.sentence.benchmarks and illustrations.follows(figure, reading):
            return NOTHING
        if found := derived.from_the_paragraph(binding) or derived.from_the_sources(binding):
            return found
        if _is_incidental(figure, reading, binding):
            return NOTHING
        if done and objection.verdict == "unsupported":
            results = " ".join(working.fault or f"{working.formula} gives {show(working.value)}." for working in done)
            return unsupported(f"No formula gives {figure.text}. {results}", *objection.evidence)
        if reading.illustrative:
            return unsupported(f"{figure.text} does not follow from the illustration's numbers; give its formula.")
        return objection

    def _year(self, figure: Quantity, reading: Reading) -> Check:
        in_citation = any(match.start() <= figure.start < match.end() for match in AUTHORS.finditer(reading.text))
        if in_citation or self._lexicon.has(figure.text):
            return NOTHING
        return unsupported(f"No source mentions {figure.text}.")


def _sign(sentence: Sentence, figure: Quantity) -> int:
    direction = direction_of(sentence.text, figure)
    return direction.sign if direction else 0


def _is_a_number_format(figure: Quantity, binding: Binding) -> bool:
    """That BF16 has 16 bits, or two bytes, needs no source."""
    widths = {float(bits) for bits in NUMBER_FORMAT.findall(binding.reading.text)}
    if figure.unit == "bytes":
        return figure.value * 8 in (widths or {4, 8, 16, 32, 64})
    if binding.counted == "bit":
        return figure.value in widths or (figure.value in (4, 8, 16, 32, 64) and not binding.named)
    return not figure.unit and not binding.counted and figure.value in widths and "bit" in binding.reading.text


def _is_incidental(figure: Quantity, reading: Reading, binding: Binding) -> bool:
    """A number that is part of how the sentence talks, not a measurement: `two ideas`, `between 0 and 1`, `$2d$`."""
    sentence = reading.sentence
    closeness = binding.rivals[0].share if binding.rivals else 0
    if _is_a_number_format(figure, binding):
        return True
    if figure.spelled and not figure.unit:
        if figure.value <= 2:
            return not (binding.counted in PARTS_OF_A_MODEL and closeness >= 0.5)
        is_of_a_model = binding.counted in PARTS_OF_A_MODEL and bool(binding.named)
        return figure.value <= 12 and not is_of_a_model and closeness < 0.35
    if figure.spelled and figure.unit in ("times", "percent"):
        # `doubling the context doubles the cache` reasons; `twice as fast as its predecessor` reports
        is_plain = re.match(r"(?i)doubl|tripl|quadrupl|hal[fv]|twice", figure.text)
        is_of_a_model = bool(sentence.models or sentence.benchmarks) and not figure.text.endswith("ing")
        return bool(is_plain) and not is_of_a_model and closeness < 0.4
    if figure.unit or figure.spelled or binding.counted:
        return False
    formula = next((m[0] for m in MATH.finditer(reading.text) if m.start() < figure.start < m.end()), "")
    is_algebra = bool(formula) and not re.search(rf"=\s*{re.escape(figure.text)}\s*\$", formula)
    return (abs(figure.value) in (0, 1) and closeness < 0.5) or (is_algebra and figure.value in (2, 3, 4, 0.5))
