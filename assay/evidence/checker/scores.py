"""A bound score's own labels, held against the models and benchmarks that the sentence names."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from assay.evidence.checker.models import OWN, Roster
from assay.evidence.checker.sentence import Sentence
from assay.evidence.checker.verdicts import contradicted, doubted
from assay.evidence.checker.words import flatten, has_phrase, signs
from assay.evidence.dossier import Dossier
from assay.evidence.model import Check, Score
from assay.evidence.scores import table_of

UNNAMED_SUBJECT = re.compile(r"\b(?:its?|the (?:\w+ )?model|they|their|we|our)\b|它|该模型", re.IGNORECASE)


class Scores:
    def __init__(self, dossier: Dossier, roster: Roster) -> None:
        self._roster = roster
        self._at: dict[str, list[Score]] = defaultdict(list)
        self._of: dict[tuple[str, str], list[Score]] = defaultdict(list)
        for score in dossier.scores:
            self._at[score.evidence].append(score)
            self._of[self.owner(score), score.benchmark].append(score)

    def at(self, place: str) -> list[Score]:
        return self._at.get(place, [])

    def fits(self, place: str, sentence: Sentence) -> int:
        """How many of a cell's two labels, model and benchmark, the sentence names."""
        named = (self._names_model(sentence, s) + _names_benchmark(sentence, s) for s in self.at(place))
        return max(named, default=0)

    def check(self, bound: Sequence[Score], sentence: Sentence, earlier: Sequence[Sentence]) -> Iterator[Check]:
        """A score is wrong for certain when the sentence names, in place of its label, one with another value."""
        owners = {self.owner(score) for score in bound}
        spare_models = [key for mention in sentence.models if not mention.models & owners for key in mention.models]
        spare_benchmarks = [
            mention.name for mention in sentence.benchmarks if not any(_is_called(mention.name, s) for s in bound)
        ]
        for score in bound:
            owner = self.owner(score)
            if spare_benchmarks and not _names_benchmark(sentence, score):
                meant = [other for name in spare_benchmarks for other in self._of.get((owner, name), [])]
                is_topic = any(_names_benchmark(before, score) for before in earlier[-2:])
                yield from _mismatch(score, meant, "benchmark", is_certain=not is_topic)
            if spare_models and not self._names_model(sentence, score):
                meant = [other for key in sorted(spare_models) for other in self._of.get((key, score.benchmark), [])]
                is_topic = owner == OWN or any(self._names_model(before, score) for before in earlier[-2:])
                is_implied = is_topic and UNNAMED_SUBJECT.search(sentence.text)
                if not (is_implied and owner == OWN):
                    # An ablation goes by a description, so the model's name beside it proves nothing.
                    yield from _mismatch(score, meant, "model", not is_implied and score.whose != "experiment")

    def owner(self, score: Score) -> str:
        return OWN if score.whose == "own" else self._roster.key(score.model)

    def _names_model(self, sentence: Sentence, score: Score) -> bool:
        if any(self.owner(score) in mention.models for mention in sentence.models):
            return True
        return not self._roster.find(score.model) and has_phrase(sentence.text, score.model)


def described(score: Score) -> str:
    conditions = ", ".join(filter(None, [*score.setting, score.metric]))
    return f"{score.model} on {score.benchmark}{f' ({conditions})' if conditions else ''}"


def _names_benchmark(sentence: Sentence, score: Score) -> bool:
    if any(_is_called(mention.name, score) for mention in sentence.benchmarks):
        return True
    outside = sentence.text
    for mention in reversed(sentence.benchmarks):  # `MMLU` is not named by `MMLU-Pro`
        outside = outside[: mention.start] + outside[mention.end :]
    # `On SWE-bench it leads on Verified`: the suite, and the part of it elsewhere in the sentence.
    whole = flatten(score.benchmark)
    parts = [whole.removeprefix(f"{flatten(mention.name)} ") for mention in sentence.benchmarks]
    has_its_signs = {*signs(score.benchmark)} <= {*signs(sentence.text)}
    return has_its_signs and any(has_phrase(outside, name) for name in [whole, *parts])


def _is_called(name: str, score: Score) -> bool:
    return name == score.benchmark or (flatten(name), signs(name)) == (
        flatten(score.printed_as),
        signs(score.printed_as),
    )


def _mismatch(score: Score, meant: list[Score], label: str, is_certain: bool) -> Iterator[Check]:
    if any(other.value == score.value for other in meant):
        return
    said = f"[{score.evidence}] is the score of {described(score)}, but the sentence names another {label}."
    if meant and is_certain:
        right = max(meant, key=lambda other: (table_of(other) == table_of(score), other.setting == score.setting))
        gives = f"[{right.evidence}] gives {described(right)} as {right.printed_value}."
        yield contradicted(f"{said} {gives}", right.printed_value, right.evidence, score.evidence)
    else:
        yield doubted(said)
