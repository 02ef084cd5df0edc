"""Holds a sentence's wording against the source's: the way round a comparison goes, and how strong a word it uses."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from assay.documents.sentences import split_sentences
from assay.evidence.dossier import Dossier
from assay.evidence.model import Check
from assay.evidence.parser.directions import NEGATION, Direction, direction_of, find_directions
from assay.evidence.parser.facts import Fact
from assay.evidence.parser.lexicon import Lexicon
from assay.evidence.parser.reading import Reading, contradicted, excerpt, supported, unsupported
from assay.evidence.parser.sentence import Sentence
from assay.evidence.parser.words import DIRECTIONS, find_terms, term_set
from assay.evidence.quantities import Quantity

EXACT = re.compile(
    r"(?<!nearly )(?<!almost )(?<!virtually )(?<!essentially )(?<!near-)(?<!not )(?<!than )"
    r"\b(?:identical(?:ly)?|exactly the same|lossless(?:ly)?|(?:no|zero|without any) (?:loss|degradation|drop"
    r"|difference))\b"
)
APPROXIMATE = re.compile(
    r"on par|comparabl|similar|within (?:the )?(?:noise|error|variance)|negligibl|closely|(?:nearly|almost"
    r"|virtually) (?:identical|the same|lossless)"
    r"|(?:substantial|significant|noticeable|minimal|little) (?:\w+ )?(?:loss|degradation|drop|difference)"
)
QUALITY = term_set("quality performance perform accuracy score")
BY_OR_TO = re.compile(r"(?<!\bup )\b(by|to) (?:(?:about|up to|only|just|roughly|over|nearly) )?$")
FROM_TO = re.compile(r"\bfrom (?:\w+ )?\$?$")
COMPARED_WITH = re.compile(
    r"\b(?:than|as|(?<![%\d] )of|over(?! the (?:first|last|course))|versus|against|compared|relative)\b"
)
MULTIPLIED = re.compile(r" (?:the|its|their)\b")  # `three times its width`
PHRASE_END = re.compile(r"[,;(]| (?:at|in|on|for|when|while|and) ")
CLOSE_PARAPHRASE, SAME_TOPIC, FEWEST_TERMS = 0.85, 0.4, 4


class Wording:
    def __init__(self, dossier: Dossier, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._sentences: list[tuple[str, str]] = []
        self._with_term: dict[str, list[int]] = defaultdict(list)
        texts = [(item.id, item.text) for item in dossier.evidence.values() if item.kind in ("passage", "figure")]
        texts += [(f"{h.alias}.{table.id}", table.caption) for h in dossier.holdings for table in h.document.tables]
        for name, text in texts:
            for sentence in split_sentences(text):
                for term in term_set(sentence):
                    self._with_term[term].append(len(self._sentences))
                self._sentences.append((name, sentence))

    def check(self, reading: Reading) -> Iterator[Check]:
        yield from _from_to(reading.sentence)
        terms = reading.sentence.words & term_set(reading.text)
        if len(terms) < FEWEST_TERMS - 1 or reading.illustrative:
            return
        closest = self._closest(terms, reading.cited)
        if not closest:
            return
        yield from _opposites(
            reading.text, [(name, text) for share, name, text in closest if share >= closest[0][0] * 0.8]
        )
        if EXACT.search(reading.text) and terms & QUALITY and not any(EXACT.search(text) for _, _, text in closest):
            _, name, text = next((entry for entry in closest if APPROXIMATE.search(entry[2])), closest[0])
            yield unsupported(f"No source says that there is no difference; [{name}] says {excerpt(text)}", name)
        share, name, text = closest[0]
        is_paraphrase = share >= CLOSE_PARAPHRASE and len(terms) >= FEWEST_TERMS and not reading.sentence.figures
        # With nothing cited, having the same words is too little: `Assertions` asks for more.
        if (
            is_paraphrase
            and not (reading.is_bare and reading.is_stated)
            and bool(NEGATION.search(text)) == bool(NEGATION.search(reading.text))
        ):
            yield supported(f"[{name}] says {excerpt(text)}", name)

    def _closest(self, terms: frozenset[str], cited: tuple[str, ...]) -> list[tuple[float, str, str]]:
        """The sources' sentences with the most of these terms, and the share that each has."""
        masses: Counter[int] = Counter()
        for term in sorted(terms):
            masses.update(dict.fromkeys(self._with_term.get(term, ()), round(10 * self._lexicon.rarity(term))))
        total = 10 * self._lexicon.mass(terms)
        ranked = [(mass / total, *self._sentences[index]) for index, mass in masses.most_common(12)]
        return [entry for entry in ranked if entry[0] >= SAME_TOPIC * (0.6 if entry[1] in cited else 1)][:5]


def _moved(text: str) -> list[tuple[Direction, tuple[str, ...]]]:
    """Each word of increase or decrease with the terms it applies to: `fewer reasoning tokens`."""
    moves = []
    for direction in find_directions(text):
        phrase = re.split(
            r"[,;.(]|\b(?:by|to|from|than|and|while|but|with|for|in|on|at|as|that|when)\b", text[direction.end :][:50]
        )[0]
        terms = tuple(term.text for term in find_terms(phrase))[:3]
        if terms and not direction.negated and not direction.is_merit and not DIRECTIONS.keys() & set(terms):
            moves.append((direction, terms))
    return moves


def _opposites(text: str, sources: list[tuple[str, str]]) -> Iterator[Check]:
    moves = _moved(text)
    if len({direction.sign for direction, _ in moves}) > 1 and len({terms for _, terms in moves}) == 1:
        return
    for direction, terms in moves:
        same = [
            (other, name, source)
            for name, source in sources
            for other, theirs in _moved(source)
            if set(terms) <= set(theirs) or (len(theirs) > 1 and set(theirs) <= set(terms))
        ]
        if same and all(other.sign != direction.sign for other, _, _ in same):
            other, name, source = same[0]
            yield unsupported(
                f"The source says “{other.word}”, not “{direction.word}”: [{name}] {excerpt(source, other.start)}", name
            )


def _from_to(sentence: Sentence) -> Iterator[Check]:
    """`rises from 80 to 79` refutes itself."""
    text = sentence.text
    for first, second in zip(sentence.figures, sentence.figures[1:], strict=False):
        if not FROM_TO.search(text[: first.start]) or not re.fullmatch(
            r"[^,;]{0,40} to (?:\w+ )?\$?", text[first.end : second.start]
        ):
            continue
        direction = direction_of(text, first)
        if (
            not direction
            or direction.negated
            or first.unit != second.unit
            or direction.is_merit
            or first.start - direction.end > 40
        ):
            continue
        is_verb = (
            not re.search(r"(?:er|est|more|less|above|below)$", direction.word)
            and " by " not in text[direction.end : first.start]
        )
        if is_verb and direction.sign * (second.value - first.value) < 0:
            way = "a rise" if second.value > first.value else "a fall"
            yield contradicted(
                f"From {first.text} to {second.text} is {way}, but the sentence says “{direction.word}”.", way
            )


def _sides(sentence: Sentence, figure: Quantity) -> tuple[frozenset[str], frozenset[str]]:
    """The terms and models of the thing compared, and of what it is compared with."""
    pivot = COMPARED_WITH.search(sentence.text, figure.end)
    if not pivot and figure.unit == "times":
        pivot = MULTIPLIED.match(sentence.text, figure.end)
    if not pivot:
        return frozenset(), frozenset()
    commas = [comma.end() for comma in re.finditer(r"[,;:–—] ", sentence.text[: figure.start])]
    start = max((c for c in commas if len(sentence.text[c : figure.start].split()) > 1), default=0)
    end = PHRASE_END.search(sentence.text, pivot.end())
    left, right = (
        sentence.between(low, high).union(*(m.models for m in sentence.releases if low <= m.start < high))
        for low, high in (
            (start, pivot.start() if pivot[0] == "than" else figure.start),
            (pivot.end(), end.start() if end else len(sentence.text)),
        )
    )
    return left - right, right - left


def is_reversed(sentence: Sentence, figure: Quantity, numerator: Fact, denominator: Fact) -> bool:
    """Whether `A has n times the size of B` gives B's value over A's."""
    direction = direction_of(sentence.text, figure)
    if direction and direction.is_merit:
        return False
    wants_larger = figure.unit == "times" and bool(direction and direction.sign < 0) and figure.value > 1
    top, bottom = (denominator, numerator) if wants_larger else (numerator, denominator)
    subject = sentence.owner(figure).models
    if subject and top.owner and bottom.owner and top.owner != bottom.owner:
        return not subject & top.owner
    left, right = _sides(sentence, figure)
    lean = [sum(top.words.get(word, 0) - bottom.words.get(word, 0) for word in side) for side in (left, right)]
    return (lean[0] < -0.2 and lean[1] > 0.2) or (lean[0] <= -1 and lean[1] >= 0)


def against_source(sentence: Sentence, figure: Quantity, fact: Fact) -> Check | None:
    """An objection to a printed ratio or change that the claim has turned round."""
    source = fact.sentence
    if not source:
        return None
    quoted = f"[{fact.evidence.id}] says {excerpt(source.text, fact.figure.start)}"
    claimed, stated = sentence.span(figure), source.span(fact.figure)
    if claimed and stated and claimed[0].restates(stated[1]) and claimed[1].restates(stated[0]):
        return contradicted(
            f"It goes the other way: {quoted}", f"from {stated[0].text} to {stated[1].text}", fact.evidence.id
        )
    ours, theirs = direction_of(sentence.text, figure), direction_of(source.text, fact.figure)
    (left, right), (their_left, their_right) = _sides(sentence, figure), _sides(source, fact.figure)
    is_swapped = bool(left & their_right and right & their_left and not right & their_right)
    is_opposed = bool(ours and theirs and ours.is_merit == theirs.is_merit and ours.sign != theirs.sign)
    follow = ours and theirs and ours.start >= figure.end and theirs.start >= fact.figure.end
    if theirs and follow and is_opposed and not (right & their_left or left & their_right) and theirs.is_merit:
        return unsupported(f"The source says “{theirs.word}”: {quoted}", fact.evidence.id)
    if figure.unit not in ("times", "percent"):
        return None
    if is_swapped and not is_opposed:
        return contradicted(f"It is the other way round: {quoted}", "the reverse", fact.evidence.id)
    if ours and theirs and is_opposed and not is_swapped:
        moved, their_moved = (
            part.between(d.end, f.end + 30) - DIRECTIONS.keys()
            for part, d, f in ((sentence, ours, figure), (source, theirs, fact.figure))
        )
        if moved & their_moved and not ours.negated and not theirs.negated and fact.figure.start - theirs.end < 60:
            return contradicted(f"The direction is wrong: {quoted}", theirs.word, fact.evidence.id)
    said, meant = (BY_OR_TO.search(part.text[: f.start]) for part, f in ((sentence, figure), (source, fact.figure)))
    if figure.unit == "percent" and ours and theirs and said and meant and said[1] != meant[1]:
        right_words = f"{meant[1]} {fact.figure.text}"
        return contradicted(f"The change is {right_words}, not {said[1]} it: {quoted}", right_words, fact.evidence.id)
    return None
