"""Which scores a sentence may mean: those whose labels account for every word that could point to another."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from assay.evidence.checker import Checker
from assay.evidence.checker.models import OWN, PREDECESSOR, ModelMention, Models
from assay.evidence.checker.places import figures_of
from assay.evidence.checker.words import flatten, signs, stems
from assay.evidence.dossier import Dossier
from assay.evidence.model import Score
from assay.evidence.quantities import Quantity
from assay.evidence.scores import Mention, benchmark_named, conditions_of, parse_model, table_of
from assay.evidence.strict.wording import DIRECTIONS, FLIPPING, SCORING, Word, Wording, terms_of

STAGES = dict.fromkeys(stems("base pretraining"), "base") | dict.fromkeys(stems("chat posttraining"), "chat")
USUAL = ("chat", "no tools", "no CoT")
CONDITION = re.compile(r"\b(?:with|using|under|after|when|if|in|on|at|via|given|once)\b", re.IGNORECASE)
SUBJECT = re.compile(r"\b(?:it|(?:model|version|variant|checkpoint|build)s?)\b", re.IGNORECASE)
ALTERED = re.compile(r"\b(?i:the|an?|its) (\w+ed)\b")
ACCURACY, SIZES = stems("accuracy correct correctly"), stems("larger smaller")
# A verb that may turn the sense round: `fails 70% of`, `cedes the lead`.
TURNING = re.compile(r"\w+ (?:(?:\w+ )?[\d.]+% of |the (?:lead|edge|top)\b)")
# A participle opens a condition, and a conjunction a second claim.
NO_REMARK = re.compile(r"\s*(?:\w+(?:ed|ing)|and|but|while|whereas|which)\b")
CLAUSE = re.compile(r"(?:[^,;:()—]|,\d)+")


@dataclass(frozen=True)
class Cell:
    score: Score
    labels: frozenset[Quantity]
    """The sentence's figures that only say which score is meant: `5-shot`, `at 128K`."""
    unsaid: frozenset[str]
    """Its conditions that the sentence leaves out."""


class Cells:
    def __init__(self, dossier: Dossier, checker: Checker) -> None:
        self._dossier, self._owner = dossier, checker.scores.owner
        self._terms = cache(lambda text: terms_of(text, checker.lexicon))
        self._by_benchmark: dict[str, list[Score]] = defaultdict(list)
        ways: dict[str, set[bool | None]] = defaultdict(set)
        for score in dossier.scores:
            ways[table_of(score)] |= {score.higher_is_better} - {None}
        for score in dossier.scores:
            # A benchmark that nobody knows runs as all the others of its table do.
            if score.higher_is_better is None and not score.metric and len(way := ways[table_of(score)]) == 1:
                score = score.model_copy(update={"higher_is_better": True in way})
            self._by_benchmark[score.benchmark].append(score)
        self._settings = frozenset().union(*(self._terms(f"{s.setting_text}, {s.metric}") for s in dossier.scores))
        self._tables_with_ours = {table_of(s) for s in dossier.scores if s.whose in (OWN, PREDECESSOR)}

    def family(self, benchmark: str) -> list[Score]:
        """Its scores, and those of its editions and variants, whose names go on from its own or from its initials."""
        signed = [name for name in self._by_benchmark if signs(name) == signs(benchmark)]
        for start in (flatten(benchmark), "".join(filter(str.isupper, benchmark)).lower()):
            if names := [name for name in signed if f"{flatten(name)} ".startswith(f"{start} ")]:
                return [score for name in names for score in self._by_benchmark[name]]
        return []

    def labelled(self, said: Wording) -> Wording:
        """The sentence with the rows and columns that it names in its own words: `the average`, `the FP8 build`."""
        benchmarks, models = said.sentence.benchmarks, said.sentence.models
        spelled = [name for name in self._by_benchmark if frozenset() < self._terms(name) <= said.terms]
        spelled = [name for name in spelled if signs(name) == signs(said.sentence.text)]
        if spelled and not benchmarks:
            benchmarks = [Mention(max(spelled, key=len), 0, 0)]
        spoken = self._terms(said.sentence.text)
        own, named = self._terms(self._dossier.model_id or "") | STAGES.keys(), {}
        scores = [score for mention in benchmarks for score in self.family(mention.name)]
        spoken = spoken.difference(*(self._terms(score.benchmark) for score in scores))
        for score in scores:
            label, owner = self._terms(score.model), self._owner(score)
            is_ours = score.whose == "sibling" and len(label & own) > 1 and {*filter(str.isalpha, label - own)} & spoken
            is_a_condition = table_of(score) not in self._tables_with_ours and label <= spoken
            if (is_ours or is_a_condition) and owner != OWN and not any(each.models == {owner} for each in models):
                named[owner] = label - own
        words, figures = said.words, said.figures
        for owner, label in named.items():
            start = [each.start for each in models if owner in each.models]
            if start := start or [word.start for word in words if word.term in label]:
                models = [each for each in models if owner not in each.models]
                models += [ModelMention(start[0], start[0], frozenset([owner]), release=False)]
                words = [word for word in words if word.term not in label]
                figures = {figure: at for figure, at in figures.items() if figure.text not in label}
        sentence = replace(said.sentence, benchmarks=benchmarks, models=sorted(models, key=lambda each: each.start))
        return replace(said, sentence=sentence, words=words, figures=figures)

    def meant(self, said: Wording, benchmark: str, model: Models, *, is_strict: bool = False) -> list[Cell]:
        """Where some have a figure of the sentence in their labels, those. If strict, no word may be left over."""
        words = _words(said, model)
        terms = frozenset(word.term for word in words)
        # `The quantized model` is another model.
        altered = self._terms(" ".join(ALTERED.findall(said.sentence.text))) & terms - SCORING - STAGES.keys()
        stages = {STAGES[term] for term in terms & STAGES.keys()}
        for mention in said.sentence.models:
            if mention.models == model:
                stages |= {*parse_model(said.sentence.text[mention.start : mention.end]).tags} & {"base", "chat"}
        family, cells = self.family(benchmark), []
        pointing = self._settings.union(FLIPPING - SIZES, ACCURACY, altered, *map(self._known, family))
        for score in family:
            if self._owner(score) not in model or stages - {conditions_of(score).facets.get("stage", "chat")}:
                continue
            variant = self._terms(score.benchmark) - self._terms(benchmark) - {score.benchmark.split()[0].lower()}
            if score.benchmark != benchmark and (not variant or any(not term[0].isdigit() for term in variant - terms)):
                continue
            known = (self._known(score) | self._terms(benchmark)) - (altered if score.whose == OWN else set())
            free = SCORING.union(STAGES) - (ACCURACY if score.higher_is_better is False else set())
            left = [word for word in words if word.term not in known and word.term not in free]
            if not any(is_strict or word.term in pointing or not _is_idle(word, said, known) for word in left):
                printed = figures_of(f"{score.setting_text}, {score.metric}")
                named = frozenset(figure for figure in said.figures if any(map(figure.restates, printed)))
                cells.append(Cell(score, named, (variant - terms).union(self._unsaid(score, terms | stages, named))))
        # Of two metrics or settings, the one that the sentence calls by name.
        called = [cell for cell in cells if self._terms(cell.score.metric) & terms or self._is_called(cell, terms)]
        tables = {table_of(cell.score) for cell in called}
        cells = [cell for cell in cells if cell in called or table_of(cell.score) not in tables]
        most = max((len(cell.labels) for cell in cells), default=0)
        return [cell for cell in cells if len(cell.labels) == most]

    def _is_called(self, cell: Cell, terms: frozenset[str]) -> bool:
        return any(len(self._terms(tag) & terms) > 1 for tag in cell.score.setting)

    def _known(self, score: Score) -> frozenset[str]:
        """A caption speaks of the whole table, so it cannot vouch for a word that tells its columns apart."""
        item = self._dossier.evidence.get(score.evidence)
        told = self._terms(f"{item.context if item else ''} {benchmark_named(score.benchmark).long_name}") - FLIPPING
        labels = (score.setting_text, score.metric, score.model, score.printed_as, score.benchmark)
        return told.union(*map(self._terms, labels))

    def _unsaid(self, score: Score, terms: frozenset[str], named: frozenset[Quantity]) -> Iterator[str]:
        conditions = conditions_of(score)
        tags = [tag for facet, tag in conditions.facets.items() if facet not in ("shots", "budget")]
        tags += [tag for tag in score.setting if tag not in conditions.facets.values()]
        for tag in tags + [score.metric] * ("@" in conditions.metric):
            is_named = any(figure.restates(printed) for figure in named for printed in figures_of(tag))
            if tag not in USUAL and not is_named and not self._terms(tag) & terms:
                yield tag
        if score.whose == "experiment":
            yield "an experiment"


def plainest(cells: Sequence[Cell]) -> list[Cell]:
    """A sentence that leaves a condition out means the score that lacks it, if there is one."""
    fewest = min((len(cell.unsaid) for cell in cells), default=0)
    return [cell for cell in cells if len(cell.unsaid) == fewest]


def _words(said: Wording, model: Models) -> list[Word]:
    """What is neither a name nor a direction. Capitals after another model's name are the rest of that name."""
    ends = {each.end + 1 for each in said.sentence.models if each.models != model and each.end > each.start}
    words = []
    for word in said.words:
        if word.is_name and ends & {word.start, word.start - 1}:
            ends.add(said.sentence.text.find(" ", word.start) + 1)
        elif word.term not in DIRECTIONS and not said.is_in_a_name(word.start):
            words.append(word)
    return words


def _is_idle(word: Word, said: Wording, known: frozenset[str]) -> bool:
    """A plain word of a remark or of what the model does. A word of the subject or of a condition is never idle."""
    sentence = said.sentence
    if word.is_name or not word.term.isalpha() or not word.term.isascii() or word.term.endswith("est"):
        return False
    start, end = next(clause.span() for clause in CLAUSE.finditer(sentence.text) if clause.end() > word.start)
    conditions = [match.start() for match in CONDITION.finditer(sentence.text, start, end)]
    if opening := [at for at in conditions if at <= word.start]:  # `with the OpenHands scaffold` names a label
        closing = min(at for at in [*conditions, sentence.text.find(" of ", word.start), end] if at > word.start)
        return any(opening[-1] < each.start < closing and each.term in known - SCORING for each in said.words)
    subjects = [each.start for each in sentence.models] + [each.start() for each in SUBJECT.finditer(sentence.text)]
    facts = [at for at in [*subjects, *(figure.start for figure in said.figures)] if start <= at < end]
    if not facts:
        return not NO_REMARK.match(sentence.text, start)
    is_a_degree = any(each.term in DIRECTIONS and each.position == word.position + 1 for each in said.words)
    if is_a_degree and not sentence.text[start : word.start].strip():
        return True  # `..., well behind`
    if TURNING.match(sentence.text, word.start):
        return False
    is_an_epithet = any(sentence.text.find(" ", word.start) + 1 == each.start for each in sentence.models)
    return (is_an_epithet and word.term in SIZES) or any(start <= at < word.start for at in subjects)
