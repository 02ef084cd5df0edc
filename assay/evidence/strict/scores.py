"""Scores, gaps and comparisons: the cells' labels must account for every word of the sentence."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product

from assay.evidence.checker import Checker
from assay.evidence.checker.models import OWN, PREDECESSOR, Models
from assay.evidence.checker.places import figures_of
from assay.evidence.checker.scores import described
from assay.evidence.checker.sentence import Sentence
from assay.evidence.checker.verdicts import combine, contradicted, supported
from assay.evidence.checker.words import flatten, stem, stems
from assay.evidence.dossier import Dossier
from assay.evidence.model import Check, Score
from assay.evidence.quantities import Quantity, show
from assay.evidence.scores import alike, benchmark_named, compatible, conditions_of, parse_model, table_of
from assay.evidence.strict.wording import DIRECTIONS, NEGATION, SCORING, TELLING, Word, Wording, terms_of

STAGES = dict.fromkeys(stems("base pretraining"), "base") | dict.fromkeys(stems("chat posttraining"), "chat")
CONDITIONS = frozenset(
    {"with", "using", "under", "after", "when", "in", "on", "at", "via", "given", "for", "as", "once"}
)
MOST_IDLE_WORDS = 2
OTHER_WAY = "It goes the other way. "
AVERAGE = "Average"
USUAL = ("chat", "no tools", "no CoT")


@dataclass(frozen=True)
class Cell:
    """A score whose labels account for a sentence's words."""

    score: Score
    labels: frozenset[Quantity]
    """The sentence's figures that only say which score is meant: `5-shot`, `at 128K`."""
    unsaid: frozenset[str]
    """Its conditions that the sentence leaves out."""


class ScoreReader:
    def __init__(self, dossier: Dossier, checker: Checker) -> None:
        self._dossier, self._checker = dossier, checker
        self._by_benchmark: dict[str, list[Score]] = defaultdict(list)
        for score in dossier.scores:
            self._by_benchmark[score.benchmark].append(score)
        labels = {f"{score.setting_text}, {score.metric}, {score.benchmark}" for score in dossier.scores}
        self._label_terms = frozenset(term for label in labels for term in terms_of(label, checker.lexicon))

    def has_scores(self, said: Wording) -> bool:
        return any(map(self._family, _benchmarks(said)))

    def prints_a_figure(self, said: Wording) -> bool:
        """Some model has one of the sentence's figures on a benchmark that it names, so only labels can decide it."""
        scores = [score for name in _benchmarks(said) for score in self._family(name)]
        return any(_gives(figure, score) for figure in said.figures for score in scores)

    def _family(self, benchmark: str) -> list[Score]:
        """Its scores, and those of its editions and variants, whose names go on from its own."""
        start = f"{flatten(benchmark)} "
        return [
            s for name, scores in self._by_benchmark.items() if f"{flatten(name)} ".startswith(start) for s in scores
        ]

    def check(self, said: Wording, subject: Models) -> Check | None:
        """None if it cannot tell."""
        benchmarks = _benchmarks(said)
        models = list(dict.fromkeys(mention.models for mention in said.sentence.models)) or [subject]
        if denial := _denial(said):
            affirmed = replace(said, words=[word for word in said.words if word != denial])
            check = self.check(affirmed, subject)
            is_right = check and check.verdict == "contradicted" and not said.figures
            return supported(check.reason.removeprefix(OTHER_WAY), *check.evidence) if check and is_right else None
        if _directions(said) or "from" in (said.word_before(figure.start) for figure in said.figures):
            return self._compare(said, benchmarks[0], subject) if len(benchmarks) == 1 else None
        if len(models) > 1 and len(benchmarks) > 1:
            return None
        choices = [self._cells(said, benchmark, model) for model in models for benchmark in benchmarks]
        labels = {figure for cells in choices for cell in cells for figure in cell.labels}
        values = [figure for figure in said.figures if figure not in labels]
        values *= len(choices) if len(values) == 1 else 1  # `both score 85.0`
        if len(values) != len(choices):
            return None
        checks = [self._level(value, cells, said) for value, cells in zip(values, choices, strict=True)]
        if len(checks) > 1 and not all(check and check.publishable for check in checks):
            return None  # the figures may not come in the order of the names
        return combine(filter(None, checks)) if all(checks) else None

    def _level(self, value: Quantity, cells: Sequence[Cell], said: Wording) -> Check | None:
        scores = [cell.score for cell in _plainest(cells)]
        if right := next((score for score in scores if _gives(value, score)), None):
            return supported(f"[{right.evidence}] gives {described(right)} as {right.printed_value}.", right.evidence)
        if len({score.value for score in scores}) != 1 or value.unit not in ("", "percent") or value.spelled:
            return None
        if said.counted(value) or scores[0].benchmark == AVERAGE:
            return None  # `689 tokens` is no score, and an average may be of anything
        right, owner = scores[0], self._checker.scores.owner
        if any(_gives(value, other) for other in self._by_benchmark[right.benchmark] if owner(other) == owner(right)):
            return None  # it may mean that setting, in other words
        reason = f"[{right.evidence}] gives {described(right)} as {right.printed_value}, not {value.text}."
        return contradicted(reason, right.printed_value, right.evidence)

    def _compare(self, said: Wording, benchmark: str, subject: Models) -> Check | None:
        ways, sides = set(_directions(said).values()), _sides(said, subject)
        if not sides or len(ways) > 1:
            return None
        ours, theirs = (self._cells(said, benchmark, side) for side in sides)
        pairs = [(a, b) for a, b in product(_plainest(ours), theirs) if a.labels == b.labels]
        together = [(a, b) for a, b in pairs if table_of(a.score) == table_of(b.score) and compatible(a.score, b.score)]
        pairs = together or [(a, b) for a, b in pairs if alike(a.score, b.score)]
        verdicts = [(a.score, b.score, _runs(ways, a.score, b.score), _figures_hold(said, a, b)) for a, b in pairs]
        for first, second, runs, figures_hold in verdicts:
            if runs and figures_hold:
                return supported(_both(first, second), first.evidence, second.evidence)
        if verdicts and ways != {"level"} and all(runs is False for _, _, runs, _ in verdicts):
            first, second = verdicts[0][:2]
            right = f"{first.printed_value} against {second.printed_value}"
            return contradicted(OTHER_WAY + _both(first, second), right, first.evidence, second.evidence)
        return None

    def _cells(self, said: Wording, benchmark: str, model: Models) -> list[Cell]:
        """The scores that the sentence may mean. Where some have a figure of the sentence in their labels, those."""
        words, lexicon = self._words(said, model), self._checker.lexicon
        stages = {STAGES[term] for term in words & STAGES.keys()}
        for mention in said.sentence.models:
            if mention.models == model:
                stages |= {*parse_model(said.sentence.text[mention.start : mention.end]).tags} & {"base", "chat"}
        cells = []
        for score in self._family(benchmark):
            if self._checker.scores.owner(score) not in model or stages - {
                conditions_of(score).facets.get("stage", "chat")
            }:
                continue
            variant = terms_of(score.benchmark, lexicon) - terms_of(benchmark, lexicon)
            is_variant = score.benchmark != benchmark
            if is_variant and (not variant or any(not term[0].isdigit() for term in variant - words)):
                continue
            labels = f"{score.setting_text}, {score.metric}, {score.model}, {score.printed_as}, {score.benchmark}"
            item = self._dossier.evidence.get(score.evidence)
            told = f"{item.context if item else ''} {benchmark_named(benchmark).long_name}"
            known = terms_of(labels, lexicon) | (terms_of(told, lexicon) - TELLING) | SCORING | STAGES.keys()
            if words <= known:
                printed = figures_of(f"{score.setting_text}, {score.metric}")
                named = frozenset(figure for figure in said.figures if any(map(figure.restates, printed)))
                cells.append(Cell(score, named, (variant - words).union(self._unsaid(score, words | stages, named))))
        # Of a rating and a percentile, the one that the sentence calls by name.
        named_metrics = [cell for cell in cells if terms_of(cell.score.metric, lexicon) & words]
        tables = {table_of(cell.score) for cell in named_metrics}
        cells = [cell for cell in cells if cell in named_metrics or table_of(cell.score) not in tables]
        most = max((len(cell.labels) for cell in cells), default=0)
        return [cell for cell in cells if len(cell.labels) == most]

    def _words(self, said: Wording, model: Models) -> frozenset[str]:
        """What the labels must account for. Capitals after another model's name are the rest of that name."""
        sentence = said.sentence
        names = [(mention.start, mention.end) for mention in sentence.benchmarks]
        names += [(mention.start, mention.end) for mention in sentence.models]
        ends = {mention.end + 1 for mention in sentence.models if mention.models != model}
        words = []
        for word in said.words:
            if word.is_name and ends & {word.start, word.start - 1}:
                ends.add(sentence.text.find(" ", word.start) + 1)
            elif not any(start <= word.start < end for start, end in names):
                words.append(word)
        idle = [word for word in words if word.term not in SCORING | self._label_terms and _is_idle(word, sentence)]
        return frozenset(word.term for word in words if word not in idle[:MOST_IDLE_WORDS]) - DIRECTIONS.keys()

    def _unsaid(self, score: Score, words: frozenset[str], named: frozenset[Quantity]) -> Iterator[str]:
        conditions = conditions_of(score)
        tags = [tag for facet, tag in conditions.facets.items() if facet not in ("shots", "budget")]
        tags += [tag for tag in score.setting if tag not in conditions.facets.values()]
        tags += [score.metric] * (conditions.metric not in ("", "accuracy") and "@" in conditions.metric)
        for tag in tags:
            is_named = any(figure.restates(printed) for figure in named for printed in figures_of(tag))
            if tag not in USUAL and not is_named and not terms_of(tag, self._checker.lexicon) & words:
                yield tag
        if score.whose == "experiment":
            yield "an experiment"


def _benchmarks(said: Wording) -> list[str]:
    """A table's own average counts as one."""
    named = list(dict.fromkeys(mention.name for mention in said.sentence.benchmarks))
    return named or [AVERAGE] * (stem(AVERAGE) in said.terms)


def _plainest(cells: Sequence[Cell]) -> list[Cell]:
    """A sentence that leaves a condition out means the score that lacks it, if there is one."""
    fewest = min((len(cell.unsaid) for cell in cells), default=0)
    return [cell for cell in cells if len(cell.unsaid) == fewest]


def _is_idle(word: Word, sentence: Sentence) -> bool:
    """A plain word of what a named model does, such as its verb: not a part of the subject, and not a condition."""
    if word.is_name or word.term in TELLING or not word.term.isalpha() or not word.term.isascii():
        return False
    end = sentence.models[0].end if sentence.models else word.start
    leading = sentence.text[end : word.start]
    return leading.startswith(" ") and CONDITIONS.isdisjoint(leading.lower().split()) and "," not in leading


def _gives(figure: Quantity, score: Score) -> bool:
    printed = figures_of(score.printed_value)
    return figure.unit in ("", "percent", "points") and (
        figure.admits(score.value) or any(map(figure.restates, printed[:1]))
    )


def _directions(said: Wording) -> dict[int, str]:
    """By where each word starts. `Up` is filler elsewhere, so it is found by the figure that it leads to."""
    names = [(mention.start, mention.end) for mention in said.sentence.benchmarks]
    found = {word.start: DIRECTIONS[word.term] for word in said.words if word.term in DIRECTIONS}
    if (start := said.sentence.text.lower().find(" up ")) >= 0:
        found[start] = "higher"
    return {start: way for start, way in found.items() if not any(begin <= start < end for begin, end in names)}


def _denial(said: Wording) -> Word | None:
    """The `not` of `does not beat`."""
    return next((a for a, b in pairwise(said.words) if a.term == NEGATION and b.term in DIRECTIONS), None)


def _sides(said: Wording, subject: Models) -> tuple[Models, Models] | None:
    """Who is compared with whom. With one side left out, it is the release against its predecessor."""
    mentions = said.sentence.models
    pivot = min(_directions(said), default=len(said.sentence.text))
    opens = len(mentions) == 2 and said.word_before(mentions[0].start) in ("with", "to", "against")  # `compared with`
    before = [mention.models for mention in mentions[opens:] if mention.start < pivot]
    after = [mention.models for mention in mentions if mention.start >= pivot or (opens and mention is mentions[0])]
    if any(said.word_before(mention.start) == "by" for mention in mentions):
        return None  # `is outperformed by`
    if before == [frozenset([OWN, PREDECESSOR])] and not after:
        return frozenset([OWN]), frozenset([PREDECESSOR])
    if len(before) == 2 and not after and set(_directions(said).values()) == {"level"}:
        return before[0], before[1]
    first = before[0] if before else frozenset([OWN]) if subject in after else subject
    others = set(after) - {first} or ({frozenset([PREDECESSOR])} if first == {OWN} and not after else set())
    return (first, others.pop()) if len(set(before)) <= 1 and len(others) == 1 else None


def _runs(ways: set[str], first: Score, second: Score) -> bool | None:
    """Whether the two scores stand as the sentence says. None if it is not known which way is better."""
    true = {"level"} if first.value == second.value else {"higher" if first.value > second.value else "lower"}
    if first.value != second.value and ways & {"better", "worse"}:
        if first.higher_is_better is None:
            return None
        true.add("better" if (first.value > second.value) == first.higher_is_better else "worse")
    return ways <= true


def _figures_hold(said: Wording, ours: Cell, theirs: Cell) -> bool:
    """Each figure is the gap, or one side's score: the second side's after `from`, and otherwise in their order."""
    first, second = ours.score, theirs.score
    gap, levels = abs(first.value - second.value), []
    for figure in (figure for figure in said.figures if figure not in ours.labels):
        before = said.word_before(figure.start)
        leads_on = any(0 < start - figure.end <= 2 for start in _directions(said))
        if figure.unit == "points" or before == "by" or leads_on:
            is_relative = figure.unit == "percent" and second.value
            size = gap / abs(second.value) * 100 if is_relative else gap
            if figure.unit not in ("", "points", "percent") or not figure.admits(size):
                return False
        elif before == "from":
            if not _gives(figure, second):
                return False
        else:
            levels.append(figure)
    return len(levels) <= 2 and all(map(_gives, levels, (first, second)))


def _both(first: Score, second: Score) -> str:
    gives = " and ".join(f"[{s.evidence}] gives {described(s)} as {s.printed_value}" for s in (first, second))
    return f"{gives}, a gap of {show(abs(first.value - second.value))}."
