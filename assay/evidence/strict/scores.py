"""Scores, gaps, ratios and comparisons, recomputed from the cells that the sentence names."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, product

from assay.evidence.checker import Checker
from assay.evidence.checker.models import OWN, PREDECESSOR, Models
from assay.evidence.checker.places import figures_of
from assay.evidence.checker.scores import described
from assay.evidence.checker.verdicts import combine, contradicted, supported
from assay.evidence.dossier import Dossier
from assay.evidence.model import Check, Score
from assay.evidence.quantities import Quantity, show
from assay.evidence.scores import alike, compatible, table_of
from assay.evidence.strict.cells import CONDITION, Cell, Cells, plainest
from assay.evidence.strict.wording import DIRECTIONS, NEGATION, Wording

THAN = re.compile(r"(?<!more)(?<!less) than | than (?![\d$]|twice|half|double)")
OWN_BEST = re.compile(r"(?:[Ii]ts|['’]s) (?:best|highest|strongest)")  # among its scores, and not among models
TOPS = re.compile(r"\b(?:the top|tops the) ")
UP = re.compile(r" up (?=from|by|\d)")
NOT_QUITE = ("nearly", "almost", "to")  # `nearly beats`, `struggles to beat`
OURS, FORMER = frozenset([OWN]), frozenset([PREDECESSOR])


class ScoreReader:
    def __init__(self, dossier: Dossier, checker: Checker) -> None:
        self._cells, self._owner = Cells(dossier, checker), checker.scores.owner

    def is_for_labels(self, said: Wording) -> bool:
        """It compares scores, or some model has one of its figures on its benchmark, so only labels can decide it."""
        scores = [score for mention in said.sentence.benchmarks for score in self._cells.family(mention.name)]
        return any(_directions(said) or any(_gives(figure, score) for figure in said.figures) for score in scores)

    def check(self, said: Wording, subject: Models) -> Check | None:
        """None if it cannot tell."""
        said = self._cells.labelled(said)
        benchmarks = list(dict.fromkeys(mention.name for mention in said.sentence.benchmarks))
        models = list(dict.fromkeys(mention.models for mention in said.sentence.models)) or [subject]
        if not benchmarks or OWN_BEST.search(said.sentence.text):
            return None
        if set(_directions(said).values()) == {"top"} or (len(models) == 1 and TOPS.search(said.sentence.text)):
            return self._top(said, benchmarks[0], models[0]) if len(benchmarks) == len(models) == 1 else None
        if _directions(said) or any(
            f.unit in ("times", "points") or said.word_before(f.start) == "from" for f in said.figures
        ):
            check = _all([self._compare(said, *pair) for pair in _pairs(said, benchmarks, subject)])
            if check or _directions(said) or any(figure.unit != "points" for figure in said.figures):
                return check
        if said.models and subject not in models:
            models.insert(0, subject)
        if len(models) > 1 and len(benchmarks) > 1:
            return None
        if len(said.figures) == 1 and len(models) == 2 and _variants(said):  # `the FP8 build of Plover`
            models = [model for model in models if model != OURS]
        # Between two models, a word that is left over may be a comparison.
        choices = [self._cells.meant(said, b, m, is_strict=len(models) > 1) for m in models for b in benchmarks]
        labels = {figure for cells in choices for cell in cells for figure in cell.labels}
        values = [figure for figure in said.figures if figure not in labels]
        values *= len(choices) if len(values) == 1 else 1  # `both score 85.0`
        if len(values) != len(choices):
            return None
        return _all([self._level(value, cells, said) for value, cells in zip(values, choices, strict=True)])

    def _level(self, value: Quantity, cells: Sequence[Cell], said: Wording) -> Check | None:
        scores = [cell.score for cell in plainest(cells)]
        if right := next((score for score in scores if _gives(value, score)), None):
            return supported(f"{_shown(right)}.", right.evidence)
        if len({score.value for score in scores}) != 1 or value.unit not in ("", "percent") or value.spelled:
            return None
        right, owner = scores[0], self._owner(scores[0])
        is_plain = self._cells.meant(said, right.benchmark, frozenset([owner]), is_strict=True)
        if not is_plain or said.counted(value) or not said.sentence.benchmarks[0].end:
            return None  # `689 tokens` is no score, and an average may be of anything
        family = self._cells.family(right.benchmark)
        if any(_gives(value, other) for other in family if self._owner(other) == owner):
            return None  # it may mean that setting, in other words
        return contradicted(f"{_shown(right)}, not {value.text}.", right.printed_value, right.evidence)

    def _top(self, said: Wording, benchmark: str, model: Models) -> Check | None:
        """`Best` holds only if no score in any of the benchmark's tables is better."""
        for cell in plainest(self._cells.meant(said, benchmark, model)):
            ours = cell.score
            others = [s for s in self._cells.family(ours.benchmark) if s is not ours and compatible(s, ours)]
            is_first = others and ours.higher_is_better and all(other.value < ours.value for other in others)
            if is_first and all(_gives(figure, ours) for figure in said.figures if figure not in cell.labels):
                return supported(f"{_shown(ours)}, the highest that the sources print.", ours.evidence)
        return None

    def _compare(self, said: Wording, *sides: tuple[str, Models]) -> Check | None:
        ways = set(_directions(said).values())
        denial = next((a for a, b in pairwise(said.words) if a.term == NEGATION and b.term in DIRECTIONS), None)
        said = replace(said, words=[word for word in said.words if word != denial])
        if denial and ways == {"level"}:  # `does not match`
            denial, ways = None, {"worse"}
        is_a_bare_gap = not ways and any(figure.unit == "points" for figure in said.figures)
        if (is_a_bare_gap and "gap" not in said.terms) or any(
            said.word_before(at) in NOT_QUITE for at in _directions(said)
        ):
            return None
        ours, theirs = (self._cells.meant(said, *side, is_strict=is_a_bare_gap) for side in sides)
        pairs = [(a, b) for a, b in product(plainest(ours), theirs) if a.labels == b.labels]
        together = [(a, b) for a, b in pairs if table_of(a.score) == table_of(b.score) and compatible(a.score, b.score)]
        pairs = together or [(a, b) for a, b in pairs if alike(a.score, b.score)]
        for a, b in pairs:
            if _runs(ways, a.score, b.score) is (not denial) and _figures_hold(said, a, b):
                return supported(_both(a.score, b.score), a.score.evidence, b.score.evidence)
        is_plain = pairs and not denial and len(ways) == 1 and ways != {"level"} and not _variants(said)
        if is_plain and all(_runs(ways, a.score, b.score) is False for a, b in pairs):
            first, second = (cell.score for cell in pairs[0])
            right, reason = f"{first.printed_value} against {second.printed_value}", _both(first, second)
            return contradicted(f"It goes the other way. {reason}", right, first.evidence, second.evidence)
        return None


def _all(checks: Sequence[Check | None]) -> Check | None:
    """Of several, one that fails proves nothing, since the figures may not come in the order of the names."""
    found = [check for check in checks if check and (check.publishable or len(checks) == 1)]
    return combine(found) if found and len(found) == len(checks) else None


def _gives(figure: Quantity, score: Score) -> bool:
    is_printed = figure.admits(score.value) or any(map(figure.restates, figures_of(score.printed_value)[:1]))
    return figure.unit in ("", "percent", "points") and is_printed


def _directions(said: Wording) -> dict[int, str]:
    """By where each word starts. `Up` is filler, unless it leads to a figure."""
    found = {word.start: DIRECTIONS[word.term] for word in said.words if word.term in DIRECTIONS}
    found |= {match.start(): "higher" for match in UP.finditer(said.sentence.text)}
    return {start: way for start, way in found.items() if not said.is_in_a_name(start)}


def _variants(said: Wording) -> list[Models]:
    """Columns that are conditions of the release: named in the sentence's own words, or after `with` or `at`."""
    return [
        each.models
        for each in said.sentence.models
        if each.start == each.end or (not each.release and CONDITION.fullmatch(said.word_before(each.start)))
    ]


def _pairs(said: Wording, benchmarks: list[str], subject: Models) -> list[list[tuple[str, Models]]]:
    """What is compared with what. With one side left out, it is the release against its predecessor."""
    mentions, than = said.sentence.models, THAN.search(said.sentence.text)
    marks = _directions(said) or [figure.start for figure in said.figures if figure.unit == "times"]
    pivot = than.start() if than else min(marks, default=mentions[-1].start if mentions else 0)
    named, variants = {mention.models for mention in mentions}, _variants(said)
    opens = len(mentions) == 2 and said.word_before(mentions[0].start) in ("with", "to", "against", "from")
    before = [mention.models for mention in mentions[opens:] if mention.start < pivot]
    after = [mention.models for mention in mentions if mention.start >= pivot or (opens and mention is mentions[0])]
    first = before[0] if before else OURS if subject in after else subject
    if any(said.word_before(mention.start) == "by" for mention in mentions):
        return []  # `is outperformed by`
    if len(benchmarks) == 2 and len(named) < 2 and not after and pivot < said.sentence.benchmarks[-1].start:
        is_parted = said.sentence.benchmarks[0].start < pivot and (than or not _directions(said))
        return [[(benchmark, first) for benchmark in benchmarks]] if is_parted else []
    if variants and not than:
        # `Gains with the FP8 build` names a change, and `leads the FP8 build` the other side.
        leading = [said.word_before(each.start) for each in mentions if each.start > pivot and each.models in variants]
        if not all(map(CONDITION.fullmatch, leading)):
            return []
        is_the_change = named - {OURS} == {variants[0]} and (not after or said.figures)
        first, others = variants[0], [OURS] if is_the_change else []
    elif before == [OURS | FORMER] and not after:
        first, others = OURS, [FORMER]
    elif len(before) == 2 and not after and set(_directions(said).values()) == {"level"}:
        others = before[1:]
    elif len(set(before)) > 1:
        return []
    else:
        unnamed = [FORMER] if first == OURS else [OURS] * (len(said.figures) > 1)
        others = [side for side in dict.fromkeys(after) if side != first] if after else unnamed
    pairs = [[(benchmark, first), (benchmark, other)] for benchmark in benchmarks for other in others]
    return pairs if len(pairs) == 1 or not said.figures else []


def _runs(ways: set[str], first: Score, second: Score) -> bool | None:
    """Whether the two scores stand as the sentence says. None if it is not known which way is better."""
    true = {"level"} if first.value == second.value else {"higher" if first.value > second.value else "lower"}
    if first.value != second.value and ways & {"better", "worse"}:
        if first.higher_is_better is None:
            return None
        true.add("better" if (first.value > second.value) == first.higher_is_better else "worse")
    return ways <= true


def _figures_hold(said: Wording, ours: Cell, theirs: Cell) -> bool:
    """Each figure is the gap, the ratio or a score: the second side's after `from` or `X's`, and otherwise in order."""
    first, second = ours.score, theirs.score
    gap, levels, holds = abs(first.value - second.value), [], []
    for figure in (figure for figure in said.figures if figure not in ours.labels):
        before, leads_on = said.word_before(figure.start), figure.end + 1 in _directions(said)
        if figure.unit == "times":
            holds.append(bool(second.value) and figure.admits(first.value / second.value))
        elif before == "from" or (before == "s" and figure.start > min(_directions(said), default=figure.start)):
            holds.append(_gives(figure, second))
        elif figure.unit == "points" or before == "by" or (leads_on and before not in ("s", "its", "of")):
            size = gap / abs(second.value) * 100 if figure.unit == "percent" and second.value else gap
            holds.append(figure.unit in ("", "points", "percent") and figure.admits(size))
        else:
            levels.append(figure)
    return len(levels) <= 2 and all(holds) and all(map(_gives, levels, (first, second)))


def _shown(score: Score) -> str:
    return f"[{score.evidence}] gives {described(score)} as {score.printed_value}"


def _both(first: Score, second: Score) -> str:
    return f"{_shown(first)} and {_shown(second)}, a gap of {show(abs(first.value - second.value))}."
