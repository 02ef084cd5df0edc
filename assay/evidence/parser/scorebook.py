"""Looks up the scores that a sentence could mean: by model, benchmark and setting."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from assay.evidence.dossier import Dossier
from assay.evidence.model import Score
from assay.evidence.parser.benchmarks import BenchmarkMention
from assay.evidence.parser.lexicon import Lexicon
from assay.evidence.parser.models import OWN, PREDECESSOR, Models
from assay.evidence.parser.polarity import denied, without_denials
from assay.evidence.parser.reading import Reading
from assay.evidence.parser.sentence import figure_term
from assay.evidence.parser.variants import Variant, variant_of
from assay.evidence.parser.words import VOCABULARY, term_set
from assay.evidence.quantities import find_quantities
from assay.evidence.scores import alike, compatible, conditions_of, table_of, take_phrases
from assay.evidence.scores.conditions import METRIC, SEVERAL_TRIES, facet_of, metric_kind, tags_of

Setting = dict[str, str]
SETTING_PHRASES = [(tag, re.compile(pattern, re.IGNORECASE)) for tag, pattern in VOCABULARY["settings"].items()]
RELEASED = re.compile(r"\b(?:released|final|shipped|published|open-sourced)\b", re.IGNORECASE)
SET_ASIDE = re.compile(r"\b(?:rather than|instead of|as opposed to) [^,;]*")
EXPERIMENT = {
    word[:4] for word in term_set("ablation experiment comparison baseline controlled matched run small study")
}
LEAVES_OUT = re.compile(r"\b(?:w/o|without|no|non)\b", re.IGNORECASE)
MANY_TRIES = re.compile(r"@\s?\d|\b(?:vot\w+|consensus|consistency|tries|attempts|samples|best[- ]of|majority)\b")
UNREMARKABLE = {"stage": "chat", "tools": "no tools"}


def stated_tags(text: str) -> list[str]:
    """The settings that a text states, in prose's words or a table's."""
    tags = []
    for tag, pattern in SETTING_PHRASES:
        text, count = pattern.subn(" ", text)
        tags += [tag] * bool(count)
    first, rest = take_phrases(text)
    return [*tags, *first, *take_phrases(rest)[0]]


def sole_setting(text: str) -> Setting:
    """By facet, leaving out any of which the text names two values."""
    values = defaultdict(set)
    for tag in stated_tags(text):
        values[facet_of(tag) or ""].add(tag)
    metrics = {metric_kind(match[0]) for match in METRIC.finditer(text)} - {"accuracy"}
    values["metric"] = metrics or ({"accuracy"} if re.search(r"(?i)pass@1\b", text) else set())
    return {facet: tags.pop() for facet, tags in values.items() if len(tags) == 1}


@dataclass(frozen=True, eq=False)
class Entry:
    score: Score
    model: str
    table: str
    facets: Setting
    labels: frozenset[str]
    """The terms of its row and column headers and of its setting."""
    surroundings: frozenset[str]
    variant: Variant | None = None
    """For a row that gives the release with one ingredient changed."""

    @property
    def qualifiers(self) -> frozenset[str]:
        """The terms of a subset, language or length."""
        return label_terms(" | ".join(tag for tag in tags_of(self.score.setting) if not facet_of(tag)))

    @property
    def is_experiment(self) -> bool:
        return self.score.whose == "experiment"

    @property
    def is_pooled(self) -> bool:
        return bool(SEVERAL_TRIES.match(metric_kind(self.score.metric)))

    @property
    def is_denial(self) -> bool:
        """Its own label says that something is left out."""
        return bool(LEAVES_OUT.search(f"{self.score.model} {self.score.printed_as} {self.score.setting}"))

    @property
    def in_setting(self) -> str:
        return f" ({self.score.setting})" if self.score.setting else ""

    def __str__(self) -> str:
        score = self.score
        return f"{score.model} has {score.printed_value} on {score.benchmark}{self.in_setting} in [{score.evidence}]"


Pair = tuple[Entry, Entry]


class Scorebook:
    def __init__(self, dossier: Dossier, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._by_benchmark: dict[str, list[Entry]] = defaultdict(list)
        self.tables: dict[str, list[Entry]] = defaultdict(list)
        for score in dossier.scores:
            cell = dossier.evidence.get(score.evidence)
            model = score.whose if score.whose in (OWN, PREDECESSOR) else lexicon.roster.key(score.model)
            headers = f"{cell.text.rpartition(': ')[0] if cell else ''} | {score.setting} | {score.metric}"
            surroundings = label_terms(cell.context if cell else "")
            variant = variant_of(score.model) if score.whose == "experiment" else None
            if variant and lexicon.roster.key(variant.of) != OWN:
                variant = None
            entry = Entry(
                score, model, table_of(score), conditions_of(score).facets, label_terms(headers), surroundings, variant
            )
            self._by_benchmark[score.benchmark].append(entry)
            self.tables[entry.table].append(entry)

    def on(self, benchmark: BenchmarkMention) -> list[Entry]:
        return [entry for name in (benchmark.name, *benchmark.variants) for entry in self._by_benchmark.get(name, ())]

    def meant(
        self, reading: Reading, benchmark: BenchmarkMention, models: Models, setting: Setting, stretch: str = ""
    ) -> list[Entry]:
        """The scores that fit all that the sentence says. `stretch` is the part of it that may name a row or column."""
        varied = [e for e in self.on(benchmark) if e.variant and e.variant.is_meant(stretch or reading.text)]
        if varied and OWN in models:
            return varied
        entries = [e for e in self.on(benchmark) if e.model in models and not _conflicts(e, setting, reading)]
        if reading.is_bare:
            entries = [e for e in entries if not self._is_printed_in_another_setting(e, setting)]
        for facet, tag in setting.items():
            if facet == "stage" and tag == "chat":
                continue
            entries = [entry for entry in entries if entry.facets.get(facet) == tag] or entries
        exact = [entry for entry in entries if entry.score.benchmark == benchmark.name]
        if any(entry.facets.get("stage") != "base" and entry.score.whose != "experiment" for entry in exact):
            entries = exact
        metric = setting.get("metric", "")
        if metric:
            entries = [entry for entry in entries if metric_kind(entry.score.metric) in (metric, "")] or entries
        said = SET_ASIDE.sub("", stretch or reading.text)
        if reading.is_bare and (left_out := {term[:4] for term in denied(said)}):
            lacking = [entry for entry in entries if not left_out <= entry.labels or entry.is_denial]
            if lacking and not any(entry.is_denial for entry in entries):
                entries, said = lacking, without_denials(said)
        words = label_terms(said)
        if named := [entry for entry in entries if entry.qualifiers and entry.qualifiers <= words]:
            fullest = [entry for entry in named if not any(entry.qualifiers < other.qualifiers for other in named)]
            entries = [entry for entry in entries if any(other.qualifiers <= entry.qualifiers for other in fullest)]
        return [entry for entry in entries if not any(self._told_apart(entry, other, words) for other in entries)]

    def unsaid(self, entry: Entry, others: list[Entry], reading: Reading) -> str:
        """The condition of a score that the paragraph drops, where the plain result is another."""
        paragraph = " ".join(part.text for part in [reading, *reading.earlier])
        results = [other for other in others if not other.is_experiment]
        peers = [peer for peer in results if peer.model == entry.model and peer.score.value != entry.score.value]
        if entry.variant:
            return ""  # it is only meant where the sentence says so
        if entry.is_experiment:
            usual = frozenset[str]().union(*(peer.surroundings | peer.labels for peer in peers))
            telling = (entry.surroundings | entry.labels) - usual | EXPERIMENT
            baselines = {other.model for other in self.tables[entry.table]} - {other.model for other in results}
            is_said = label_terms(paragraph) & telling or any(m.models & baselines for m in reading.sentence.models)
            return "an experiment, not the released model" if peers and not is_said else ""
        if entry.model != OWN and entry.score.evidence in reading.cited:
            return ""  # a baseline, by the name that its table gives it
        is_pooled = entry.is_pooled and not all(peer.is_pooled for peer in peers)
        if reading.is_bare and is_pooled and not MANY_TRIES.search(without_denials(paragraph).lower()):
            return f"several tries ({entry.score.metric})"
        plainer = [p.qualifiers for p in peers if p.table == entry.table and p.qualifiers < entry.qualifiers]
        if not plainer and len({e.qualifiers for e in peers if e.table == entry.table}) > 1:  # a breakdown
            plainer = [p.qualifiers for p in peers if not p.qualifiers]
        extra = entry.qualifiers - max(plainer, key=len, default=entry.qualifiers)
        if reading.is_bare and not is_named(extra, label_terms(without_denials(paragraph))):
            return f"the setting “{entry.score.setting}”"
        for facet, plain in UNREMARKABLE.items():
            tag = entry.facets.get(facet, plain)
            has_plain = any(peer.facets.get(facet, plain) == plain for peer in peers)
            if tag != plain and has_plain and tag not in stated_tags(paragraph):
                return f"the setting “{tag}”"
        return ""

    def pairs(self, firsts: list[Entry], seconds: list[Entry]) -> list[Pair]:
        """Scores that can be compared: like with like, from one table if possible."""
        found: list[Pair] = []
        for first in firsts:
            others = [e for e in seconds if e is not first and e.score.benchmark == first.score.benchmark]
            close = [e for e in others if alike(first.score, e.score)]
            placed = {entry.model for entry in close}
            close += [
                e
                for e in others
                if e.model not in placed and e.table == first.table and in_line(first.score.evidence, e.score.evidence)
            ]
            placed = {entry.model for entry in close}
            loose = [e for e in others if e.model not in placed and compatible(first.score, e.score)]
            found += [(first, second) for second in close + loose]
        return sorted(found, key=lambda pair: (pair[0].table != pair[1].table, pair[0].facets.get("stage") == "base"))

    def tallies(self, first: Models, second: Models) -> Iterator[list[Pair]]:
        """For each table that has both models, their scores side by side."""
        for entries in self.tables.values():
            ours, theirs = ([entry for entry in entries if entry.model in models] for models in (first, second))
            if side_by_side := [
                (a, b)
                for a in ours
                for b in theirs
                if in_line(a.score.evidence, b.score.evidence) and a.score.printed_as == b.score.printed_as
            ]:
                yield side_by_side

    def as_said(self, pairs: list[Pair], reading: Reading) -> list[Pair]:
        """Cited pairs first. With nothing cited, one under a condition that the sentence leaves out yields."""
        if not reading.is_bare:
            return sorted(pairs, key=lambda pair: sum(not reading.cites(entry.score.evidence) for entry in pair))
        words = label_terms(" ".join(part.text for part in [reading, *reading.earlier]))

        def unnamed(pair: Pair) -> int:
            return sum(not is_named(entry.qualifiers, words) for entry in pair)

        fewest = min(map(unnamed, pairs), default=0)
        return [pair for pair in pairs if unnamed(pair) == fewest]

    def twins(self, entry: Entry) -> list[Entry]:
        """Every printing of one score."""
        return [each for each in self.of_the_model(entry) if each.score.value == entry.score.value]

    def of_the_model(self, entry: Entry) -> list[Entry]:
        """All of that model's scores on that benchmark."""
        return [each for each in self._by_benchmark[entry.score.benchmark] if each.model == entry.model]

    def _is_printed_in_another_setting(self, entry: Entry, setting: Setting) -> bool:
        """A table that leaves a score's setting out does not overrule one that prints the same score and states it."""
        twins = self.twins(entry)
        stated = (
            (tag, {twin.facets[facet] for twin in twins if facet in twin.facets}) for facet, tag in setting.items()
        )
        return any(tags and tag not in tags for tag, tags in stated)

    def _told_apart(self, entry: Entry, other: Entry, words: frozenset[str]) -> bool:
        """Whether the sentence has the words of another row or column of the same table, and not this one's."""
        if entry.table != other.table or entry.model != other.model or entry.score.benchmark != other.score.benchmark:
            return False
        mine, theirs = entry.labels - other.labels, other.labels - entry.labels
        return bool(theirs & words) and not mine & words and (bool(mine) or {w for w in theirs if w.isalpha()} <= words)


@lru_cache(maxsize=4096)
def label_terms(text: str) -> frozenset[str]:
    """Headers get abbreviated, so words count by their first letters: `Retr.` is `retrieval`."""
    figures = (figure_term(figure) for figure in find_quantities(text))
    return frozenset([*(term[:4] for term in term_set(text)), *figures, *re.findall(r"@\d+", text)])


def is_named(qualifiers: frozenset[str], words: frozenset[str]) -> bool:
    """Whether a text's words have most of a subset's name."""
    spelled = set(filter(str.isalpha, qualifiers))
    return not spelled or 2 * len(spelled & words) > len(spelled)


def _conflicts(entry: Entry, setting: Setting, reading: Reading) -> bool:
    if entry.score.whose == "experiment" and RELEASED.search(reading.text):
        return True
    facets = entry.facets
    sentence = reading.sentence
    budgets = [f for f in sentence.figures if f.scale >= 1e9 and sentence.counted(f) == "token"]
    trained = find_quantities(facets.get("budget", ""))
    if budgets and trained and not any(budget.restates(trained[0]) for budget in budgets):
        return True
    if facets.get("stage") == "base" and "mode" in setting:
        return True
    if setting.get("stage") == "base" and "mode" in facets:
        return True
    return any(facets.get(facet, tag) != tag for facet, tag in setting.items())


def in_line(first: str, second: str) -> bool:
    """Whether two cells, by their ids, are in one row or one column."""
    a, b = (re.findall(r"[rc]\d+", name.rpartition(".")[2]) for name in (first, second))
    return len(set(a) & set(b)) == 1
