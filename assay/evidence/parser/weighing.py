"""Settles each figure of a claim: as a score, as a printed value, or as worked out from others, in that order."""

import re
from collections.abc import Iterator

from assay.evidence.dossier import Dossier
from assay.evidence.model import Check
from assay.evidence.parser import derived, illustrations
from assay.evidence.parser.benchmarks import benchmark_of
from assay.evidence.parser.citations import AUTHORS
from assay.evidence.parser.cited_scores import check_score
from assay.evidence.parser.comparisons import Comparisons
from assay.evidence.parser.directions import direction_of
from assay.evidence.parser.facts import Fact, Facts
from assay.evidence.parser.figures import Binding
from assay.evidence.parser.formulas import check_working, workings
from assay.evidence.parser.incidental import is_incidental
from assay.evidence.parser.lexicon import Lexicon
from assay.evidence.parser.qualifiers import Qualifiers
from assay.evidence.parser.reading import Reading, supported, unsupported
from assay.evidence.parser.rivalry import check_figure
from assay.evidence.parser.scorebook import Scorebook, sole_setting
from assay.evidence.parser.scores import ScoreClaim
from assay.evidence.parser.sentence import Sentence
from assay.evidence.parser.wording import against_source
from assay.evidence.quantities import Quantity, find_quantities, show

DIGIT_GROUPING = re.compile(r"(?<=\d)_(?=\d)")
SIZES = r"[\d.]+B(?:(?:,|,? and) [\d.]+B)*"
BY_SIZES = re.compile(rf"(?<!\bis )(?<!\bwas )\b(?:[Tt]he|an?) {SIZES} models?\b|\bmodels of {SIZES}|^At {SIZES},")
HYPOTHETICAL = re.compile(r"\b(?:could|would)\b")
NOTHING = Check(verdict="unchecked")


class Weighing:
    def __init__(
        self, dossier: Dossier, lexicon: Lexicon, book: Scorebook, facts: Facts, qualifiers: Qualifiers
    ) -> None:
        self._qualifiers = qualifiers
        self._dossier, self._lexicon, self._book, self._facts = dossier, lexicon, book, facts

    def check(self, reading: Reading, comparisons: Comparisons) -> Iterator[Check]:
        """Printed figures first, since a derived one may be worked from them."""
        pending: list[tuple[Binding, Check]] = []
        for figure in reading.sentence.figures:
            binding = Binding(figure, reading, self._facts, self._lexicon)
            check, is_final = self._as_printed(binding, comparisons)
            if doubt := self._qualifiers.doubt(binding, check):
                check, is_final = doubt, True
            if check.publishable:
                reading.established.append(figure.value)
            if is_final or check.publishable:
                yield _within_the_cited(binding, check)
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
        outcome = check_score(ScoreClaim(figure, reading, self._book, self._lexicon))
        if outcome and outcome.check.publishable:
            return outcome.check, True
        if figure.is_year and not (outcome and outcome.firm) and not binding.counted:
            return self._year(figure, reading), True
        is_quoted = reading.quotation and any(map(figure.restates, reading.quotation.figures))
        if is_quoted and not (outcome and outcome.is_anothers):
            return supported(f"{figure.text} is in the words quoted.", *reading.quoted_from), True
        tally = comparisons.tally(figure)
        counted_by_code = binding.match and binding.match.fact.evidence.kind == "computed"
        if tally and (
            tally.publishable or not (reading.cited or (counted_by_code and len(reading.sentence.figures) < 3))
        ):
            return tally, True
        check = check_figure(binding)
        if outcome and not outcome.is_anothers and (beside := _beside_the_scores(binding)):
            return supported(f"{figure.text} is in [{beside.evidence.id}].", beside.evidence.id), True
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
        """Code may differ from its paper, and seldom shares a sentence's words, so the figure alone decides."""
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
        is_supposed = all(
            HYPOTHETICAL.search(s.text, 0, f.start) for s, f in ((sentence, figure), (source, fact.figure))
        )
        if is_supposed and fact in binding.is_cited and (not told or told.name == claimed.name):
            return True  # what a model could score is in no table
        if not told:
            around = self._lexicon.read(f"{fact.evidence.context}. {fact.evidence.text}").benchmarks
            return not firm or (not is_in_a_table and {mention.name for mention in around} == {claimed.name})
        owner = sentence.owner(figure)
        says_the_same = (
            fact in binding.cited
            and (
                sole_setting(source.text) == sole_setting(sentence.text)
                or (owner.baseline and not sole_setting(sentence.text))
            )
            and (source.owner(fact.figure).models == owner.models or (owner.baseline and not owner.attached))
            and _sign(source, fact.figure) == _sign(sentence, figure)
        )
        is_gap = firm and _sign(sentence, figure) != _sign(source, fact.figure)
        return told.name in (claimed.name, *claimed.variants) and (
            says_the_same or not ((firm and is_in_a_table) or is_gap)
        )

    def _as_derived(self, binding: Binding, objection: Check) -> Check:
        figure, reading = binding.figure, binding.reading
        done = workings(reading, self._facts)
        if worked := check_working(figure, done):
            return worked
        if reading.illustrative and not reading.sentence.benchmarks and illustrations.follows(figure, reading):
            return NOTHING
        # A value that the sources print, but of something else, was more likely misread than worked out.
        is_misread = bool(reading.is_bare and binding.match and binding.match.share >= 0.5)
        if binding.reading.is_bare and not figure.unit and binding.rivals and not derived.asks_for_a_sum(reading.text):
            is_misread = is_misread or binding.rivals[0].share >= 0.6
        if found := derived.from_the_paragraph(binding) or (
            None if done or is_misread else derived.from_the_sources(binding)
        ):
            return found
        if name := self._sized_in_cited(figure, reading):
            return supported(f"{figure.text} is in a model's name in [{name}].", name)
        if is_incidental(binding):
            return NOTHING
        if done and objection.verdict == "unsupported":
            results = " ".join(working.fault or f"{working.formula} gives {show(working.value)}." for working in done)
            return unsupported(f"No formula gives {figure.text}. {results}", *objection.evidence)
        if reading.illustrative:
            return unsupported(f"{figure.text} does not follow from the illustration's numbers; give its formula.")
        return objection

    def _sized_in_cited(self, figure: Quantity, reading: Reading) -> str | None:
        """`the 32B model` picks out a model by the size in its name."""
        if not any(match.start() <= figure.start < match.end() for match in BY_SIZES.finditer(reading.text)):
            return None
        in_a_name = re.compile(rf"\w-{re.escape(figure.text)}\b")
        return next((name for name in reading.cited if in_a_name.search(self._dossier.evidence[name].text)), None)

    def _year(self, figure: Quantity, reading: Reading) -> Check:
        in_citation = any(match.start() <= figure.start < match.end() for match in AUTHORS.finditer(reading.text))
        if in_citation or self._lexicon.has(figure.text):
            return NOTHING
        return unsupported(f"No source mentions {figure.text}.")


def _within_the_cited(binding: Binding, check: Check) -> Check:
    """Where the cited evidence prints a figure, a place elsewhere that has the same number does not decide it."""
    if check.verdict != "supported" or len(check.evidence) != 1 or binding.reading.cites(check.evidence[0]):
        return check
    if binding.reading.quotation:
        return check
    held = [fit.fact for fit in binding.same_value if fit.fact in binding.is_cited]
    if not held:
        return check
    name = max(held, key=binding.share).evidence.id
    return supported(f"{binding.figure.text} is in [{name}].", name)


def _beside_the_scores(binding: Binding) -> Fact | None:
    """A cited cell that is no score, such as a length or a cost, under a header that the sentence names."""
    cells = (fact for fact in binding.cited if fact.evidence.kind == "cell" and not fact.is_score)
    named = (fact for fact in cells if any(fact.words.get(word) == 1 for word in binding.near if word.isalpha()))
    return next((fact for fact in named if binding.figure.restates(fact.figure)), None)


def _sign(sentence: Sentence, figure: Quantity) -> int:
    direction = direction_of(sentence.text, figure)
    return direction.sign if direction else 0
