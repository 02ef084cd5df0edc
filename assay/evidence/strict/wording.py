"""A sentence as terms and figures, each with a position, so that one can ask which words stand by a figure."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files

import yaml

from assay.evidence.checker.lexicon import Lexicon
from assay.evidence.checker.models import Models
from assay.evidence.checker.sentence import Sentence, read_sentence
from assay.evidence.checker.words import is_english, stem, stems
from assay.evidence.checker.works import ARXIV_ID, AUTHORS
from assay.evidence.quantities import HEDGES, NUMBER_WORDS, SCALES, Quantity

_VOCABULARY = yaml.safe_load(files(__package__).joinpath("vocabulary.yaml").read_text("utf-8"))
SAME = {
    tuple(map(stem, spelling.split())): stem(line.partition(",")[0])
    for line in _VOCABULARY["same"]
    for spelling in line.split(",")
}
SCORING = frozenset(SAME.get((term,), term) for term in stems(_VOCABULARY["scoring"]))
IMPLIED = {stem(line.split()[0]): stems(line) for line in _VOCABULARY["implied"]}
CONTRASTS = [stems(line) for line in _VOCABULARY["contrasts"]]
DIRECTIONS = {term: way for way, words in _VOCABULARY["directions"].items() for term in stems(words)}
FLIPPING = stems(_VOCABULARY["telling"]).union(*CONTRASTS, DIRECTIONS)
TELLING = FLIPPING | stems(_VOCABULARY["counted"])
# `Lasts` is filler, though its stem is that of `last`.
FILLER, FILLER_AS_WRITTEN = stems(_VOCABULARY["filler"]) - TELLING, frozenset(_VOCABULARY["filler"].split())
NEGATION = "not"

TOKEN = re.compile(r"[\u4e00-\u9fff]|\d+(?:\.\d+)*|[^\W\d_\u4e00-\u9fff]+|[,;()，；]")
LONGEST_PHRASE = max(map(len, SAME))
# How far the position moves. Words of another clause are far off.
BREAKS = dict.fromkeys([*",()，", "and", "which"], 2) | dict.fromkeys([*";；", "but", "while", "whereas"], 12)
ITEM_WIDTH, FILLER_WIDTH = 4, 0.25
REACH = 4.0


@dataclass(frozen=True, slots=True)
class Word:
    term: str
    start: int
    position: float
    is_name: bool


@dataclass(frozen=True)
class Wording:
    sentence: Sentence
    words: list[Word]
    """Without filler, hedges, attributions and the names of releases and of the makers, who write `we`."""
    figures: dict[Quantity, float]
    models: list[tuple[Models, float]]
    """The releases that it names. Both come with their positions."""

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(word.term for word in self.words)

    def nearness(self, figure: Quantity) -> dict[str, float]:
        """For each term, from 1 beside the figure down to 0 far from it."""
        by_distance = sorted(self.words, key=lambda word: -abs(word.position - self.figures[figure]))
        return {word.term: math.exp(-abs(word.position - self.figures[figure]) / REACH) for word in by_distance}

    def counted(self, figure: Quantity) -> str:
        """The term straight after a figure, if there is one."""
        return next((word.term for word in self.words if 0 <= word.start - figure.end <= 1), "")

    def is_in_a_name(self, start: int) -> bool:
        """Of a model or a benchmark."""
        spans = [(each.start, each.end) for each in self.sentence.models]
        return any(a <= start < b for a, b in spans + [(each.start, each.end) for each in self.sentence.benchmarks])

    def word_before(self, start: int) -> str:
        """As it is written, passing over a hedge."""
        words = [word.lower() for word in TOKEN.findall(self.sentence.text[:start])]
        return next((word for word in reversed(words) if word not in ("about", "around", "roughly", "the")), "")


def read_wording(text: str, lexicon: Lexicon) -> Wording:
    sentence = read_sentence(text, lexicon)
    figures = [figure for figure in sentence.figures if not _is_an_article(figure, sentence.text)]
    releases = [mention for mention in sentence.models if mention.release]
    silent = [(mention.start, mention.end) for mention in releases]
    silent += [match.span() for pattern in (AUTHORS, ARXIV_ID) for match in pattern.finditer(sentence.text)]
    silent += [match.span() for match in lexicon.makers.finditer(sentence.text)] if lexicon.makers else []
    silent += [span for figure in figures if figure.hedge for span in _hedge(figure, sentence.text)]
    words, positions, position = [], {}, 0.0
    for start, term, written in _terms(sentence.text, lexicon):
        figure = next((figure for figure in figures if figure.start <= start < figure.end), None)
        positions[start] = position
        if figure and (start == figure.start or not _is_a_unit(written)):
            position += start == figure.start
        elif written in BREAKS:
            # `7T for the warm-up and the plateau, and 1T for the decay`: the `and` before a figure parts them.
            opens_a_figure = any(0 < each.start - start <= len(written) + 1 for each in figures)
            position += BREAKS[written] + ITEM_WIDTH * opens_a_figure
        elif (term in FILLER and not (written[1:2].isupper() and term == stem(written))) or any(
            begin <= start < end for begin, end in silent
        ):
            position += FILLER_WIDTH
        else:
            words.append(Word(term, start, position, _is_a_name(written, opens=not start)))
            position += 1

    def at(start: int) -> float:
        return next((position for begin, position in positions.items() if begin >= start), position)

    return Wording(sentence, words, {f: at(f.start) for f in figures}, [(m.models, at(m.start)) for m in releases])


def terms_of(text: str, lexicon: Lexicon) -> frozenset[str]:
    """Of a label or a heading, where order means nothing."""
    return frozenset(term for _, term, written in _terms(text, lexicon) if written not in BREAKS) - FILLER


def _terms(text: str, lexicon: Lexicon) -> Iterator[tuple[int, str, str]]:
    """Where each term starts, the term, and its first word as written. An acronym gives its long form."""
    tokens = [
        (token.start(), _stem(word), token[0])
        for token in TOKEN.finditer(text)
        for word in _spelled_out(token[0], lexicon)
        if word not in ("the", "any")  # which may stand inside a phrase
    ]
    index = 0
    while index < len(tokens):
        ahead = tuple(term for _, term, _ in tokens[index : index + LONGEST_PHRASE])
        size = next((size for size in range(len(ahead), 1, -1) if ahead[:size] in SAME), 1)
        start, term, written = tokens[index]
        yield start, "is" if size == 1 and written in FILLER_AS_WRITTEN else SAME.get(ahead[:size], term), written
        index += size


def _stem(word: str) -> str:
    """`Note` is no denial and `shares` no kind of expert, though their stems are."""
    if word.lower().removesuffix("s") in ("note", "noted", "share", "route"):
        return word.lower().removesuffix("s")
    return stem(word.replace("ization", "ize").replace("isation", "ise").replace("ement", "e"))


def _spelled_out(word: str, lexicon: Lexicon) -> list[str]:
    expansions = lexicon.expansions.get(word.removesuffix("s")) if (stem(word),) not in SAME else None
    return TOKEN.findall(min(sorted(expansions), key=len)) if expansions else [word]


def _hedge(figure: Quantity, text: str) -> list[tuple[int, int]]:
    """`More than` belongs to the figure, which is compared with it."""
    return [match.span() for _, pattern in HEDGES if (match := pattern.search(text, 0, figure.start))]


def _is_an_article(figure: Quantity, text: str) -> bool:
    """`One of the reasons`, `the larger one` and `in one go` count nothing."""
    rest, is_a_manner = text[figure.end :], text.endswith(" in ", 0, figure.start)
    return figure.text.lower() == "one" and (rest.startswith(" of ") or not rest[1:2].isalpha() or is_a_manner)


def _is_a_unit(written: str) -> bool:
    """Of the words of a figure, those that say what is counted: `GPU hours`, but not `million` or `times`."""
    is_number = written.lower() in NUMBER_WORDS or written.lower() in SCALES
    return not is_number and (written == "GPU" or stem(written) in TELLING)


def _is_a_name(written: str, *, opens: bool) -> bool:
    if opens and written[1:].islower():
        return not is_english(written) and not written.endswith(("ing", "ed"))
    return not written.islower()
