"""Sentences with no figure and no citation that still assert something: a stage, or which model has more."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from assay.documents.sentences import split_sentences
from assay.evidence.checker.directions import Direction, find_directions
from assay.evidence.checker.facts import Fact, Facts, staged, with_lead_ins
from assay.evidence.checker.lexicon import Lexicon
from assay.evidence.checker.polarity import goes_against
from assay.evidence.checker.reading import Reading, excerpt, supported, unsupported
from assay.evidence.checker.sentence import Sentence
from assay.evidence.checker.stages import Accord, Stage, stage_at, stage_of, without_stages
from assay.evidence.checker.words import DIRECTIONS, find_terms, term_set
from assay.evidence.dossier import Dossier
from assay.evidence.model import Check

THAN = re.compile(r"(?<!rather )(?<!other )\bthan\b")
# Shares of the claim's words that a source's sentence must have.
SAME_TOPIC, SAME_STATEMENT = 0.55, 0.75


@dataclass(frozen=True, slots=True)
class Statement:
    place: str
    text: str
    stage: Stage


class Assertions:
    def __init__(self, dossier: Dossier, lexicon: Lexicon, facts: Facts) -> None:
        self._lexicon, self._facts = lexicon, facts
        self._with_term: dict[str, list[Statement]] = defaultdict(list)
        for item, lead_in in with_lead_ins(dossier):
            sentences = split_sentences(item.text) if item.kind in ("passage", "figure") else []
            for text, stage in zip(sentences, staged(sentences, item, lead_in), strict=True):
                statement = Statement(item.id, text, stage)
                for term in term_set(text):
                    self._with_term[term].append(statement)

    def check(self, reading: Reading, *, is_borne_out: bool) -> Iterator[Check]:
        """`is_borne_out`: another check has already found something in the sentence to judge."""
        sentence = reading.sentence
        if not (reading.is_bare and reading.is_stated) or reading.illustrative or sentence.figures:
            return
        if not sentence.benchmarks:
            yield from self._opposed(sentence, is_borne_out=is_borne_out)
        stage = stage_of(sentence.text)
        compares = THAN.search(sentence.text) or (sentence.benchmarks and find_directions(sentence.text))
        if ((sentence.releases and stage) or stage.places) and not compares:
            yield from self._staged(sentence, stage, is_borne_out=is_borne_out)
        elif sentence.releases and not is_borne_out:
            yield from self._compared(sentence)

    def _opposed(self, sentence: Sentence, *, is_borne_out: bool) -> Iterator[Check]:
        """The sources' closest statements must not all go the other way, or deny what the claim asserts."""
        terms = frozenset(filter(self._lexicon.count, sentence.words & term_set(sentence.text))) - DIRECTIONS.keys()
        enough, fewest_denied = (SAME_STATEMENT, 2) if is_borne_out else (SAME_TOPIC, 1)
        masses = self._masses(terms)
        most = max(masses.values(), default=0)
        if len(terms) < 2 or most < 10 * enough * self._lexicon.mass(terms):
            return
        closest = [each for each, mass in masses.items() if mass >= 0.9 * most]
        if all(goes_against(sentence.text, each.text, terms, fewest_denied=fewest_denied) for each in closest):
            yield unsupported(f"[{closest[0].place}] has it otherwise: {excerpt(closest[0].text)}", closest[0].place)

    def _masses(self, terms: frozenset[str]) -> Counter[Statement]:
        """Ten times the rarity of the terms that each statement has."""
        masses: Counter[Statement] = Counter()
        for term in sorted(terms):
            masses.update(dict.fromkeys(self._with_term.get(term, ()), round(10 * self._lexicon.rarity(term))))
        return masses

    def _staged(self, sentence: Sentence, stage: Stage, *, is_borne_out: bool) -> Iterator[Check]:
        """The sources' closest statement must be about that stage."""
        terms = frozenset(filter(self._lexicon.count, sentence.words & term_set(without_stages(sentence.text))))
        masses = self._masses(terms)
        # The claim's rarest term is what it is about, so a statement without it is about something else.
        about = self._with_term.get(min(sorted(terms), key=self._lexicon.count, default=""), [])
        ranked = sorted(
            ((masses[each] / 10 / self._lexicon.mass(terms), each) for each in about), key=lambda entry: -entry[0]
        )
        closest = [(share, each) for share, each in ranked if share >= max(SAME_TOPIC, 0.85 * ranked[0][0])]
        accords = [(stage.accord(self._stage_of(each, terms)), share, each) for share, each in closest]
        accord, share, best = max(accords, key=lambda entry: entry[:2], default=(Accord.UNSAID, 0.0, None))
        if best and accord >= Accord.RELATED:
            if share >= SAME_STATEMENT and len(terms) > 2:
                yield supported(f"[{best.place}] says {excerpt(best.text)}", best.place)
        elif best and (accord == Accord.CONFLICT or not is_borne_out):
            yield unsupported(
                f"No source says this of that stage; [{best.place}] says {excerpt(best.text)}", best.place
            )
        elif terms and not is_borne_out:
            yield unsupported("No source says this of that stage; cite the place.")

    def _stage_of(self, statement: Statement, terms: frozenset[str]) -> Stage:
        shared = [term for term in find_terms(statement.text) if term.text in terms]
        rarest = max(shared, key=lambda term: self._lexicon.rarity(term.text))
        return stage_at(statement.text, rarest.start).within(statement.stage)

    def _compared(self, sentence: Sentence) -> Iterator[Check]:
        directions = [direction for direction in find_directions(sentence.text) if not direction.negated]
        has_rival = any(mention.governed for mention in sentence.models) and len(sentence.models) > 1
        if THAN.search(sentence.text) or (directions and (has_rival or sentence.benchmarks)):
            sized = self._by_config(sentence, directions[0]) if len(directions) == 1 else None
            yield sized or unsupported("No source bears out this comparison; cite the place, or give the figures.")
        elif any(direction.is_merit for direction in directions):
            yield unsupported("No source's sentence says that it gets better or worse in this way; cite the place.")

    def _by_config(self, sentence: Sentence, direction: Direction) -> Check | None:
        """`more layers than`: the one setting that the words describe, in both models' configs."""
        terms = sentence.words - DIRECTIONS.keys()
        if direction.is_merit or len(sentence.releases) != 2 or not terms:
            return None
        facts = [fact for fact in self._facts.described_by(sorted(terms)) if fact.evidence.kind == "config"]
        ours, theirs = (_described(facts, terms, mention.models) for mention in sentence.releases)
        if not ours or not theirs:
            return None
        places = ours.evidence.id, theirs.evidence.id
        both = f"[{places[0]}] has {ours.figure.text} and [{places[1]}] has {theirs.figure.text}."
        if direction.sign * (ours.figure.value - theirs.figure.value) > 0:
            return supported(both, *places)
        return unsupported(f"“{direction.word}” does not hold: {both}", *places)


def _described(facts: list[Fact], terms: frozenset[str], models: frozenset[str]) -> Fact | None:
    """The setting that has all the terms and the fewest others, if only one does."""
    fitting = [fact for fact in facts if fact.owner & models and terms <= fact.words.keys()]
    counts = [fact for fact in fitting if fact.evidence.locator.startswith(("num_", "n_"))] or fitting
    return min(counts, key=lambda fact: len(term_set(fact.evidence.locator) - terms), default=None)
