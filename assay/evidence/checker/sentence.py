"""What code can see in a sentence without parsing it: its figures, and the models and benchmarks that it names."""

import re
from dataclasses import dataclass

from assay.evidence.checker.lexicon import Lexicon
from assay.evidence.checker.models import ModelMention
from assay.evidence.checker.names import MATH, VERSION
from assay.evidence.checker.words import STOPWORDS
from assay.evidence.checker.works import ARXIV_ID, AUTHORS
from assay.evidence.inline import BOLD
from assay.evidence.quantities import Quantity, find_quantities
from assay.evidence.scores import Mention

NAME_BEFORE = re.compile(r"\b([a-z]?[A-Z][A-Za-z]+) $")
NUMBERING = re.compile(r"^\W*(?:(?:step|part|idea|innovation)\s)?\d{1,2}(?:\.\d{1,2})*[.):]?\s", re.IGNORECASE)
BIT_WIDTHS = (4, 8, 16, 32, 64)
LARGEST_PLAIN_COUNT, LARGEST_IN_ALGEBRA = 12, 4


@dataclass(frozen=True)
class Sentence:
    text: str
    figures: list[Quantity]
    """Without the digits of names, versions and attributions."""
    models: list[ModelMention]
    benchmarks: list[Mention]

    @property
    def is_checkable(self) -> bool:
        """It has a figure, credits a work or sets models side by side, so it cannot pass as an opinion."""
        has_figure = any(not self.is_everyday(figure) for figure in self.figures)
        compares = len({mention.models for mention in self.models}) > 1
        return has_figure or compares or bool(AUTHORS.search(self.text) or ARXIV_ID.search(self.text))

    def is_everyday(self, figure: Quantity) -> bool:
        """`two ideas`, `half`, `between 0 and 1`, `16 bits`, `$2d$`: how people talk, so it need not be bound."""
        if figure.spelled:
            return figure.scale == 1 and (bool(figure.unit) or figure.value <= LARGEST_PLAIN_COUNT)
        if figure.unit == "bytes":
            return figure.value * 8 in BIT_WIDTHS
        if any(formula.start() < figure.start < formula.end() for formula in MATH.finditer(self.text)):
            return figure.step == 1 and abs(figure.value) <= LARGEST_IN_ALGEBRA
        is_a_width = figure.value in BIT_WIDTHS and self.text[figure.end + 1 :].startswith("bit")
        return is_a_width or (figure.text in ("0", "1", "100%") and not self.benchmarks)


def without_numbering(heading: str) -> str:
    return NUMBERING.sub("", " ".join(heading.split()))


def read_sentence(text: str, lexicon: Lexicon) -> Sentence:
    # Marks give way to spaces, so that every position stays what it was.
    text = BOLD.sub(lambda bold: f"  {bold[0][2:-2]}  ", text.replace("‑", "-"))
    named = lexicon.roster.find(text)
    # A maker's name may open both a model's name and a benchmark's; the longer reading holds.
    benchmarks = [
        mention
        for mention in lexicon.benchmarks_in(text)
        if not any(model.release and model.start == mention.start and model.end > mention.end for model in named)
    ]
    names = [(mention.start, mention.end) for mention in benchmarks]
    models = [mention for mention in named if not _inside(mention.start, names)]
    names += [(mention.start, mention.end) for mention in models if mention.release]
    names += [match.span() for pattern in (AUTHORS, VERSION) for match in pattern.finditer(text)]
    figures = [
        figure
        for figure in find_quantities(text)
        if not _inside(figure.start, names) and not _ends_a_name(text, figure, names, lexicon)
    ]
    return Sentence(text, figures, models, benchmarks)


def _ends_a_name(text: str, figure: Quantity, names: list[tuple[int, int]], lexicon: Lexicon) -> bool:
    """`Apache 2.0`, `Python 3.11`: the sources print the word and the number together."""
    word = NAME_BEFORE.search(text[: figure.start])
    if not word or figure.unit or figure.spelled or _inside(word.start(), names) or word[1].lower() in STOPWORDS:
        return False
    return lexicon.has(f"{word[1]} {figure.text}")


def _inside(position: int, spans: list[tuple[int, int]]) -> bool:
    return any(start <= position < end for start, end in spans)
