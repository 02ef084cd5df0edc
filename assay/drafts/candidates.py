"""The evidence that may decide a sentence of a draft, for a model to choose from."""

from collections import Counter
from collections.abc import Iterable
from itertools import zip_longest

from assay.evidence.checker import Checker
from assay.evidence.checker.places import figures_of
from assay.evidence.checker.sentence import Sentence, read_sentence
from assay.evidence.checker.words import term_set
from assay.evidence.dossier import Dossier
from assay.evidence.lookup import Lookup

MOST_OF_A_KIND = 4


class Candidates:
    def __init__(self, dossier: Dossier, checker: Checker, lookup: Lookup) -> None:
        self._dossier, self._checker, self._lookup = dossier, checker, lookup
        self._own = [holding.alias for holding in dossier.about(dossier.model_id)]
        self._parts = [item for item in dossier.evidence.values() if item.kind != "cell"]

    def of(self, text: str) -> list[str]:
        """Ids, most wanted first. A false figure is printed nowhere, or in the wrong place, so words count too."""
        sentence = read_sentence(text, self._checker.lexicon)
        return in_turn(
            [
                self._tables(sentence),
                [item.id for item in self._lookup.search(text, limit=MOST_OF_A_KIND, within=self._own or None)],
                self._printing(sentence),
                [item.id for item in self._lookup.search(text, limit=MOST_OF_A_KIND // 2)],
            ]
        )

    def config(self) -> list[str]:
        """The release's keys, then any others. They are short, and named in words that no search would match."""
        keys = [item for item in self._parts if item.kind == "config"]
        return [item.id for item in sorted(keys, key=lambda item: item.source not in self._own)]

    def _tables(self, sentence: Sentence) -> list[str]:
        """Those that score the named benchmarks, for the named models or the release first."""
        named = {mention.name for mention in sentence.benchmarks}
        fits: Counter[str] = Counter()
        for score in self._dossier.scores:
            if score.benchmark in named and score.evidence in self._dossier.evidence:
                fit = 2 * self._checker.scores.fits(score.evidence, sentence) + (score.whose == "own")
                table = self._dossier.whole(score.evidence)
                fits[table] = max(fits[table], fit)
        return [table for table, _ in fits.most_common(MOST_OF_A_KIND)]

    def _printing(self, sentence: Sentence) -> list[str]:
        """The places that print most of its figures, and of those the ones that share most of its words."""
        figures = [figure for figure in sentence.figures if not sentence.is_everyday(figure)]
        words, ranks = term_set(sentence.text), {}
        for item in self._parts:
            if printed := sum(any(map(figure.restates, figures_of(item.text))) for figure in figures):
                shared = len(words & term_set(f"{item.context} {item.text}"))
                ranks[item.id] = (printed, item.source in self._own, shared)
        return sorted(ranks, key=ranks.__getitem__, reverse=True)[:MOST_OF_A_KIND]


def in_turn(rankings: Iterable[list[str]]) -> list[str]:
    """The first of each ranking, then the second of each, so that a cut takes from all alike."""
    return list(dict.fromkeys(name for rank in zip_longest(*rankings) for name in rank if name))
