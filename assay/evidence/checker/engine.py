"""The Checker: runs every check on a sentence and gives one verdict. It compares and recomputes, and parses nothing."""

from collections.abc import Iterator, Sequence

from assay.evidence.checker.attributions import Attributions
from assay.evidence.checker.figures import FigureCheck
from assay.evidence.checker.formulas import Known
from assay.evidence.checker.lexicon import Lexicon
from assay.evidence.checker.names import CODE, MATH, Names
from assay.evidence.checker.places import Places, find_figure, stands_in
from assay.evidence.checker.scores import Scores
from assay.evidence.checker.sentence import Sentence, read_sentence, without_numbering
from assay.evidence.checker.verdicts import combine, unsupported
from assay.evidence.dossier import Dossier
from assay.evidence.model import BoundFigure, Check, Claim

LONGEST_SENTENCE = 2000


class Checker:
    """Holds sentences against one dossier. It is only read once built, so threads may share it."""

    def __init__(self, dossier: Dossier) -> None:
        self._dossier = dossier
        self.lexicon = Lexicon(dossier)
        self.places = Places(dossier)
        self.scores = Scores(dossier, self.lexicon.roster)
        self._names = Names(dossier, self.lexicon)
        self._attributions = Attributions(dossier, self.lexicon)

    def check_paragraph(self, claims: Sequence[Claim]) -> list[Check]:
        """A verdict for each sentence. A formula may use the figures of the sentences before it."""
        return [check for _, check in self.settle(claims)]

    def settle(self, claims: Sequence[Claim]) -> list[tuple[Claim, Check]]:
        """Each claim with its verdict, and with the bindings that hold narrowed to their very cells and words."""
        settled: list[tuple[Claim, Check]] = []
        earlier: list[Sentence] = []
        known: list[Known] = []
        for claim in claims:
            if len(claim.text) > LONGEST_SENTENCE:
                settled.append((claim, unsupported(f"It has over {LONGEST_SENTENCE:,} characters; split it.")))
                continue
            sentence = read_sentence(claim.text, self.lexicon)
            figures = FigureCheck(claim, sentence, self.places, self.scores, known)
            figures.run()
            narrowed = [figures.settled.get(binding.start, binding) for binding in claim.figures]
            claim = claim.model_copy(update={"figures": narrowed})
            labels = self.scores.check(figures.bound_scores, sentence, earlier)
            settled.append((claim, combine([*figures.findings, *labels, *self._words(claim.text, claim.cited)])))
            earlier.append(sentence)
        return settled

    def bind_to_cited(self, claim: Claim) -> Claim:
        """For a note that points at its places as a whole: binds each loose figure to the first that prints it."""
        sentence = read_sentence(claim.text[:LONGEST_SENTENCE], self.lexicon)
        cited = [(name, self.places.named(name)) for name in claim.evidence]
        figures = list(claim.figures)
        for figure in sentence.figures:
            if sentence.is_everyday(figure) or any(figure.start < f.end and f.start < figure.end for f in figures):
                continue
            printing = (name for name, places in cited if any(find_figure(figure, place.value) for place in places))
            if name := next(printing, None):
                figures.append(BoundFigure(text=claim.text[figure.start : figure.end], start=figure.start, place=name))
        return claim.model_copy(update={"figures": sorted(figures, key=lambda figure: figure.start)})

    def check_label(self, text: str) -> Check:
        """For a heading, a glossary term or a technique's name. A source must print its figures."""
        text = without_numbering(text)
        if len(text) > LONGEST_SENTENCE:
            return unsupported(f"It has over {LONGEST_SENTENCE:,} characters.")
        sentence = read_sentence(text, self.lexicon)
        findings = [
            unsupported(f"“{figure.text}” is bound to nothing.")
            for figure in sentence.figures
            if not sentence.is_everyday(figure)
            and (sentence.benchmarks or not stands_in(self.lexicon.raw, figure.text))
        ]
        return combine([*findings, *self._words(text, [], is_label=True)])

    def check_names(self, text: str, cited: Sequence[str]) -> Check:
        """All but the figures: names, versions, licences, links and credited works."""
        return combine(self._words(text, cited))

    def _words(self, text: str, cited: Sequence[str], *, is_label: bool = False) -> Iterator[Check]:
        text = " ".join(text.replace("**", "").replace("‑", "-").split())
        if "[[" in CODE.sub("", MATH.sub("", text)) and "|" in text:
            yield unsupported("A binding is malformed. Write [[figure|evidence id]] or [[figure|= arithmetic]].")
        yield from self._attributions.check(text)
        yield from self._names.check(
            text, [name for name in cited if name in self._dossier.evidence], is_label=is_label
        )
