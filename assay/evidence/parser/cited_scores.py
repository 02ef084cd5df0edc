"""A second reading of a score or gap, for a sentence that cites the table: the cited cells show what it means."""

from dataclasses import replace
from itertools import permutations

from assay.evidence.parser.asides import BREAK, without_asides
from assay.evidence.parser.benchmarks import BenchmarkMention
from assay.evidence.parser.gaps import has_gap
from assay.evidence.parser.models import attribute
from assay.evidence.parser.reading import Outcome, contradicted, supported, unsupported
from assay.evidence.parser.scorebook import Pair, in_line
from assay.evidence.parser.scores import ScoreClaim
from assay.evidence.parser.sides import Sides, find_sides


def check_score(claim: ScoreClaim) -> Outcome | None:
    outcome = claim.check()
    if not (outcome and claim.benchmark and claim.reading.cited):
        return outcome
    return CitedScore(claim, claim.benchmark).reconsider(outcome)


class CitedScore:
    def __init__(self, claim: ScoreClaim, benchmark: BenchmarkMention) -> None:
        self._claim, self._benchmark, self._figure = claim, benchmark, claim.figure
        self._cited = [entry for entry in claim.book.on(benchmark) if claim.is_cited(entry)]
        self._mentions = without_asides(claim.text, claim.figure, claim.mentions)

    def reconsider(self, outcome: Outcome) -> Outcome:
        claim = self._claim
        sides = find_sides(self._figure, claim.peers, claim.reading, claim.mentions)
        if sides and (paired := self._as_a_pair(sides)):
            return paired
        if outcome.check.publishable:
            return outcome
        if self._mentions != claim.mentions:
            again = ScoreClaim(self._figure, claim.reading, claim.book, claim.lexicon, self._mentions).check()
            cells = {entry.score.evidence for entry in self._cited}
            if again and again.check.verdict == "supported" and cells.issuperset(again.check.evidence):
                return again
        if outcome.check.verdict != "contradicted":
            return outcome
        doubt = unsupported(outcome.check.reason, *outcome.check.evidence)
        if not outcome.is_anothers and self._is_a_cited_gap():
            return Outcome(doubt)
        if sides and not sides.is_change:
            return self._of_its_side(sides, outcome)
        return Outcome(doubt, firm=True) if self._may_be_meant() else outcome

    def _as_a_pair(self, sides: Sides) -> Outcome | None:
        printed = [
            (first, second)
            for first, second in permutations(self._cited, 2)
            if sides.first.admits(first.score.value)
            and sides.second.admits(second.score.value)
            and first.table == second.table
            and first.score.benchmark == second.score.benchmark
            and in_line(first.score.evidence, second.score.evidence)
        ]
        pairs = [pair for each in printed if (pair := sides.oriented(each))]
        swapped = [] if pairs or sides.is_change else [p for each in printed if (p := sides.oriented(each[::-1]))]
        fitting = [pair for pair in pairs or swapped if self._fits_the_setting(pair, sides)]
        if pairs and not fitting and sides.is_change:  # an ablation's runs may share one name
            ours, theirs = pairs[0]
            reason = f"{ours}; {theirs}. Say which run these are."
            return Outcome(unsupported(reason, ours.score.evidence, theirs.score.evidence), firm=True)
        if not fitting:
            return None
        ours, theirs = pair = next(filter(sides.is_borne_out, fitting), fitting[0])
        cells, both = (ours.score.evidence, theirs.score.evidence), f"{ours}; {theirs}."
        if sides.direction and not sides.is_borne_out(pair):
            reason = f"“{sides.direction.word}” has it the wrong way: {both}"
            right = f"{ours.score.printed_value} against {theirs.score.printed_value}"
            check = contradicted(reason, right, *cells) if sides.rival else unsupported(reason, *cells)
            return Outcome(check, firm=True, is_anothers=True)
        if swapped and not (sides.direction or self._claim.in_bare_pair()):
            reason = f"{both} Give the figures in the order of their models."
            return Outcome(unsupported(reason, *cells), firm=True, is_anothers=True)
        return Outcome(supported(both, cells[0] if self._claim.restates(ours) else cells[1]))

    def _fits_the_setting(self, pair: Pair, sides: Sides) -> bool:
        """Whether the subject's score is under the conditions that the sentence states, and needs no others."""
        claim, ours = self._claim, pair[0]
        figure = sides.first if sides.first.admits(ours.score.value) else sides.second
        subject = ScoreClaim(figure, claim.reading, claim.book, claim.lexicon)
        return ours in subject.meant(self._benchmark, frozenset({ours.model})) and not claim.book.unsaid(
            ours, claim.book.on(self._benchmark), claim.reading
        )

    def _of_its_side(self, sides: Sides, outcome: Outcome) -> Outcome:
        """A correction is the value of the side that the figure stands for, and an unnamed side has none."""
        models = sides.subject if self._figure == sides.first else sides.rival
        if models:
            again = self._claim.level(self._benchmark, models)
            if not again.check.publishable:
                return again
        other = sides.second if self._figure == sides.first else sides.first
        reason = (
            f"No cited row has {self._figure.text} beside {other.text} on {self._benchmark.name} "
            "for the models compared; name each figure's model."
        )
        return replace(outcome, check=unsupported(reason, *self._claim.reading.cited), firm=True)

    def _is_a_cited_gap(self) -> bool:
        """Two cells, each cited by itself, differ by the figure, and belong to the models that it is said of."""
        cells = [entry for entry in self._cited if entry.score.evidence in self._claim.reading.cited]
        return any(
            has_gap(self._figure, (first, second))
            and all(mention.models & {first.model, second.model} for mention in self._mentions)
            for first, second in permutations(cells, 2)
        )

    def _may_be_meant(self) -> bool:
        """A cited cell has the value, and the sentence does not plainly give it to another model or setting."""
        claim = self._claim
        owners = {entry.model for entry in self._cited if claim.restates(entry)}
        said = attribute(claim.text, self._figure, claim.mentions)
        if (subject := said.models or claim.named) & owners and (said.models or len(subject) == 1):
            return (
                any(
                    entry.model in subject and claim.restates(entry) and entry.score.evidence in claim.reading.cited
                    for entry in self._cited
                )
                and len(claim.peers) > 1
            )
        earlier = [mention for mention in claim.mentions if mention.end <= self._figure.start]
        is_remote = len(earlier) > 1 and bool(BREAK.search(claim.text, earlier[-1].end, self._figure.start))
        return is_remote and not said.attached and bool(owners & claim.named)
