"""What a sentence that cites nothing asserts apart from its figures, held against the sources' own sentences."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from assay.documents.sentences import split_sentences
from assay.evidence.dossier import Dossier
from assay.evidence.model import Check
from assay.evidence.parser.directions import Direction, find_directions
from assay.evidence.parser.facts import Fact, Facts, staged, with_lead_ins
from assay.evidence.parser.lexicon import Lexicon
from assay.evidence.parser.paraphrase import (
    asserted,
    has_another_modifier,
    has_every_name,
    is_on_other_terms,
    moves_alike,
)
from assay.evidence.parser.polarity import goes_against, is_in_another_order
from assay.evidence.parser.reading import Reading, excerpt, supported, unsupported
from assay.evidence.parser.roles import THAN, has_sides_swapped
from assay.evidence.parser.sentence import STAGE, Sentence
from assay.evidence.parser.specifics import SILENCE, Specifics, is_about_a_release, is_general, is_particular
from assay.evidence.parser.stages import Accord, Stage, stage_at, stage_of, without_stages
from assay.evidence.parser.words import DIRECTIONS, PLAIN, find_terms, term_set

# Shares of the claim's words that a source's sentence must have.
SAME_SUBJECT, SAME_TOPIC, SAME_STATEMENT = 0.4, 0.55, 0.75
FEWEST_TERMS = 3
MOST_TERMS = 10
"""A longer sentence draws on several of a source's, so no one of them could bear it out."""


@dataclass(frozen=True, slots=True)
class Statement:
    place: str
    text: str
    stage: Stage


class Assertions:
    def __init__(self, dossier: Dossier, lexicon: Lexicon, facts: Facts, specifics: Specifics) -> None:
        self._dossier, self._lexicon, self._facts, self._specifics = dossier, lexicon, facts, specifics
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
        if not (reading.is_bare and reading.is_stated) or reading.illustrative:
            return
        if SILENCE.search(sentence.text):  # no sentence of a source can bear out what it leaves unsaid
            return
        if _has_figures(sentence):
            yield from self._rearranged(sentence)
            return
        if not (sentence.benchmarks and find_directions(sentence.text)) and not is_general(sentence):
            yield from self._opposed(sentence, is_borne_out=is_borne_out)
        stage = stage_of(sentence.text)
        compares = THAN.search(sentence.text) or (sentence.benchmarks and find_directions(sentence.text))
        is_asserted = self._specifics.is_asserted(sentence)
        is_of_the_release = sentence.releases or (is_asserted and is_particular(sentence))
        if ((is_of_the_release and stage) or stage.places) and not compares:
            yield from self._staged(sentence, stage, is_borne_out=is_borne_out)
        elif stage and not compares and is_asserted:
            yield from self._staged(sentence, stage, is_borne_out=True)  # it may be general, so only a conflict counts
        elif not is_borne_out and (sentence.releases or (is_about_a_release(sentence) and is_asserted)):
            yield from self._compared(sentence)

    def find_source(self, reading: Reading) -> Iterator[Check]:
        """For a sentence that no other check could settle. Particulars of a release need a sentence that has them."""
        sentence = reading.sentence
        terms = self._terms(sentence) - PLAIN
        if not (reading.is_bare and reading.is_stated) or reading.illustrative or is_general(sentence) or not terms:
            return
        ranked = self._ranked(terms)
        for share, each in ranked if len(terms) >= FEWEST_TERMS and not sentence.figures else ():
            if share >= SAME_STATEMENT and self._bears_out(each, sentence, terms):
                yield supported(f"[{each.place}] says {excerpt(each.text)}", each.place)
                return
        if len(sentence.words & term_set(sentence.text) - PLAIN) > MOST_TERMS or not self._specifics.is_asserted(
            sentence
        ):
            return
        closest = [each for share, each in ranked if share >= max(SAME_TOPIC, 0.9 * ranked[0][0])]
        is_altered = (
            is_particular(sentence) and closest and all(self._differs(self._told(each), sentence) for each in closest)
        )
        if is_altered or is_about_a_release(sentence):
            said = "".join(f" [{each.place}] says {excerpt(each.text)}" for each in closest[:1])
            yield unsupported(f"No source's sentence says this; cite the place.{said}", *(e.place for e in closest[:1]))

    def _bears_out(self, statement: Statement, sentence: Sentence, terms: frozenset[str]) -> bool:
        """It has all the claim's particulars, in the claim's stage, and does not go against it."""
        told, stage = self._told(statement), stage_of(sentence.text)
        return (
            not self._differs(told, sentence)
            and self._specifics.technical(sentence) & term_set(without_stages(sentence.text)) <= told.words
            and self._lexicon.mass(terms & told.words) >= SAME_STATEMENT * self._lexicon.mass(terms)
            and (not stage or stage.accord(self._stage_of(statement, terms)) >= Accord.RELATED)
            and moves_alike(sentence, told)
            and not goes_against(sentence.text, statement.text, terms, fewest_denied=1)
        )

    def _differs(self, told: Sentence, sentence: Sentence) -> bool:
        return (
            not has_every_name(sentence, self._specifics.names(sentence), told)
            or has_another_modifier(sentence, told)
            or is_on_other_terms(sentence, told)
        )

    def _told(self, statement: Statement) -> Sentence:
        heading = self._dossier.evidence[statement.place].context.rpartition(" > ")[2]
        return self._lexicon.read(f"{asserted(statement.text)} ({heading})")

    def _opposed(self, sentence: Sentence, *, is_borne_out: bool) -> Iterator[Check]:
        """The sources' closest statements must not all go the other way, or deny what the claim asserts."""
        terms = self._terms(sentence) - DIRECTIONS.keys()
        enough, fewest_denied = (SAME_STATEMENT, 2) if is_borne_out else (SAME_TOPIC, 1)
        ranked = self._ranked(terms) if len(terms) > 1 else []
        closest = [each for share, each in ranked if share >= 0.9 * ranked[0][0] and ranked[0][0] >= enough]
        if closest and all(goes_against(sentence.text, e.text, terms, fewest_denied=fewest_denied) for e in closest):
            yield _otherwise(closest[0])
        elif not is_borne_out:
            yield from self._rearranged(sentence)

    def _rearranged(self, sentence: Sentence) -> Iterator[Check]:
        """Nor may they have its words in other roles, or its events in another order."""
        ranked = self._ranked(self._terms(sentence) - DIRECTIONS.keys())
        closest = [each for share, each in ranked if share >= max(SAME_SUBJECT, 0.9 * ranked[0][0])]
        if any(is_in_another_order(sentence.text, each.text) for each in closest[:1]) or (
            closest and all(has_sides_swapped(sentence.text, each.text) for each in closest)
        ):
            yield _otherwise(closest[0])

    def _terms(self, sentence: Sentence) -> frozenset[str]:
        """Those that some source has."""
        return frozenset(filter(self._lexicon.count, sentence.words & term_set(sentence.text)))

    def _ranked(self, terms: frozenset[str]) -> list[tuple[float, Statement]]:
        """The statements with the most of the terms, and the share that each has."""
        total = 10 * self._lexicon.mass(terms)
        return [(mass / total, each) for each, mass in self._masses(terms).most_common(12)]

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
        if not closest:  # the rarest term was only the writer's wording
            closest = [(share, each) for share, each in self._ranked(terms)[:1] if share >= SAME_TOPIC]
        accords = [(stage.accord(self._stage_of(each, terms)), share, each) for share, each in closest]
        accord, share, best = max(accords, key=lambda entry: entry[:2], default=(Accord.UNSAID, 0.0, None))
        if best and accord >= Accord.RELATED:
            if share >= SAME_STATEMENT and len(terms) > 2 and self._bears_out(best, sentence, terms):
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


def _otherwise(statement: Statement) -> Check:
    return unsupported(f"[{statement.place}] has it otherwise: {excerpt(statement.text)}", statement.place)


def _has_figures(sentence: Sentence) -> bool:
    """Apart from a citation's year, the `one` of ordinary speech, and the count in `the first of two stages`."""
    return not all(
        figure.is_year
        or (figure.spelled and (figure.value == 1 or (sentence.counted(figure) == STAGE and _is_placed(sentence))))
        for figure in sentence.figures
    )


def _is_placed(sentence: Sentence) -> bool:
    return bool(stage_of(sentence.text).places)


def _described(facts: list[Fact], terms: frozenset[str], models: frozenset[str]) -> Fact | None:
    """The setting that has all the terms and the fewest others, if only one does."""
    fitting = [fact for fact in facts if fact.owner & models and terms <= fact.words.keys()]
    counts = [fact for fact in fitting if fact.evidence.locator.startswith(("num_", "n_"))] or fitting
    return min(counts, key=lambda fact: len(term_set(fact.evidence.locator) - terms), default=None)
