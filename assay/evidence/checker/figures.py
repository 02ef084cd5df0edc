"""Holds each figure of a sentence against what it is bound to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from assay.evidence.arithmetic import operands
from assay.evidence.checker.formulas import Known, check_formula, spellings
from assay.evidence.checker.names import CODE
from assay.evidence.checker.places import Match, Place, Places, find_figure, stands_in
from assay.evidence.checker.scores import Scores
from assay.evidence.checker.sentence import Sentence
from assay.evidence.checker.verdicts import contradicted, doubted, excerpt, supported, unsupported
from assay.evidence.model import BoundFigure, Check, Claim, Score
from assay.evidence.quantities import Quantity

LARGEST_UNREMARKED = 2  # `one` and `two` are in every other sentence, so a doubt on each would be noise


@dataclass
class FigureCheck:
    """The check of one sentence's figures. `known` comes from the paragraph so far, and is added to."""

    claim: Claim
    sentence: Sentence
    places: Places
    scores: Scores
    known: list[Known]
    findings: list[Check] = field(default_factory=list)
    settled: dict[int, BoundFigure] = field(default_factory=dict)
    """By where they start: the bindings that hold, each narrowed to its very cell or words."""
    bound_scores: list[Score] = field(default_factory=list)

    def run(self) -> None:
        # A formula may use a figure that is bound later in the sentence.
        for binding in sorted(self.claim.figures, key=lambda binding: bool(binding.formula)):
            figures = [figure for figure in self.sentence.figures if _overlap(figure, binding)]
            if binding.formula:
                self._worked_out(binding, figures)
            elif binding.place:
                self._printed(binding, figures)
            else:
                self._supposed(binding, figures)
        self.findings += self._unbound()

    def _printed(self, binding: BoundFigure, figures: list[Quantity]) -> None:
        candidates = self.places.named(binding.place)
        if not candidates:
            self.findings.append(
                unsupported(f"“{binding.text}” is bound to [{binding.place}], which is no evidence id.")
            )
            return
        printing = [(place, match) for place in candidates if (match := _find_all(binding, figures, place.value))]
        if len(printing) > 1:
            best = max(self.scores.fits(place.id, self.sentence) for place, _ in printing)
            printing = [pair for pair in printing if self.scores.fits(pair[0].id, self.sentence) == best]
            printing = [pair for pair in printing if stands_in(pair[0].value, binding.text)] or printing
        if len(printing) > 1:
            cells = [place.id for place, _ in printing[:6]]
            several = f"{binding.text} in several cells: {', '.join(cells)}"
            if any(self.scores.at(place.id) for place, _ in printing):
                self.findings.append(unsupported(f"[{binding.place}] prints {several}. Name one.", *cells))
            else:  # a setting often holds for every column, and then the table is its place
                self._settle(binding, figures, self.places.table_of(printing[0][0]), Match(doubt=f"prints {several}"))
        elif printing:
            self._settle(binding, figures, *printing[0])
        elif self.places.is_cell(candidates[0]) and any(_find_all(binding, figures, c.labels) for c in candidates):
            whole = self.places.table_of(candidates[0])
            self._settle(binding, figures, whole, Match(doubt=f"has {binding.text} in a label, and not as a value"))
        else:
            self.findings.append(self._not_there(binding, candidates))

    def _settle(self, binding: BoundFigure, figures: list[Quantity], place: Place, match: Match) -> None:
        quote = match.quote if match.quote != place.value else ""
        self.settled[binding.start] = binding.model_copy(update={"place": place.id, "quote": quote})
        self.findings.append(supported(f"{binding.text} is in [{place.id}].", place.id))
        if match.doubt:
            self.findings.append(doubted(f"[{place.id}] {match.doubt}."))
        self._learn([*figures, *(place.figures if self.places.holds_one_value(place) else ())], (place.id,))
        self.bound_scores += [s for s in self.scores.at(place.id) if any(f.bare().admits(s.value) for f in figures)]

    def _not_there(self, binding: BoundFigure, candidates: list[Place]) -> Check:
        named = [place for place in candidates if self.scores.fits(place.id, self.sentence) == 2] or candidates
        if len(named) == 1 and self.places.holds_one_value(place := named[0]):
            return contradicted(f"[{place.id}] gives {place.value}, not {binding.text}.", place.value, place.id)
        shown = self.places.table_of(candidates[0]) if self.places.is_cell(candidates[0]) else candidates[0]
        return unsupported(f"[{binding.place}] does not print {excerpt(binding.text)}.", shown.id)

    def _worked_out(self, binding: BoundFigure, figures: list[Quantity]) -> None:
        findings, result = check_formula(binding.formula, figures, self.known, self._cited())
        self.findings += findings
        if result:
            self.settled[binding.start] = binding.model_copy(update={"inputs": result.places})
            self.known.append(result)
            self._learn(figures, result.places)
            numbers = operands(binding.formula)
            self.bound_scores += [s for name in result.places for s in self.scores.at(name) if s.value in numbers]

    def _supposed(self, binding: BoundFigure, figures: list[Quantity]) -> None:
        if self.sentence.benchmarks:
            self.findings.append(unsupported(f"{binding.text} is made up, in a sentence about a real benchmark."))
            return
        self.settled[binding.start] = binding
        self.findings.append(
            doubted(f"{binding.text} is made up for an illustration. The reader must be able to tell.")
        )
        self._learn(figures, ())

    def _unbound(self) -> Iterator[Check]:
        cited = self._cited()
        for figure in self.sentence.figures:
            if any(_overlap(figure, binding) for binding in self.claim.figures):
                continue
            code = next((m[1] for m in CODE.finditer(self.claim.text) if m.start() < figure.start < m.end()), "")
            if copied := next((place for place in cited if code and stands_in(place.value, code)), None):
                yield supported(f"`{code}` is in [{copied.id}].", copied.id)
            elif self.sentence.is_everyday(figure) and not figure.unit and figure.value <= LARGEST_UNREMARKED:
                continue
            elif self._is_a_label(figure) or self.sentence.is_everyday(figure) or self._is_repeated(figure):
                yield doubted(f"“{figure.text}” is bound to nothing.")
            else:
                yield unsupported(f"“{figure.text}” is bound to nothing.")

    def _is_a_label(self, figure: Quantity) -> bool:
        """`At batch size 32`, where that is a bound cell's header or setting; or a year that a cited place has."""
        bound = [place for binding in self.settled.values() for name in binding.places for place in self._one(name)]
        texts = [place.labels for place in bound] + [place.value for place in self._cited() if figure.is_year]
        texts += [tag for score in self.bound_scores for tag in score.setting]
        return any(stands_in(text, figure.text) for text in texts)

    def _is_repeated(self, figure: Quantity) -> bool:
        """An illustration goes on using its own numbers. A source's figure is bound each time."""
        return not self.sentence.benchmarks and any(k.value == figure.value and not k.places for k in self.known)

    def _one(self, name: str) -> list[Place]:
        return places if len(places := self.places.named(name)) == 1 else []

    def _cited(self) -> list[Place]:
        names = [*(binding.place for binding in self.claim.figures), *self.claim.evidence]
        return list(dict.fromkeys(place for name in names for place in self.places.named(name)))

    def _learn(self, figures: Sequence[Quantity], places: tuple[str, ...]) -> None:
        self.known += [Known(value, places) for figure in figures for value in sorted(spellings(figure))]


def _overlap(figure: Quantity, binding: BoundFigure) -> bool:
    return figure.start < binding.end and binding.start < figure.end


def _find_all(binding: BoundFigure, figures: list[Quantity], text: str) -> Match | None:
    """Every figure under one binding must be in the one place. Code and names are compared letter for letter."""
    matches = [match for figure in figures if (match := find_figure(figure, text, binding.quote))]
    if figures and len(matches) == len(figures):
        return max(matches, key=lambda match: bool(match.doubt))
    is_whole = all(binding.start <= figure.start and figure.end <= binding.end for figure in figures)
    return Match() if is_whole and stands_in(text, binding.text) else None
