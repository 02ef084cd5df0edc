"""Directed search for the code that implements an innovation: first which files, then which symbols."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from assay.deepdive.code.defaults import is_settings
from assay.deepdive.code.entry import LARGE_REPOSITORY, Training
from assay.deepdive.code.mentions import citing_setting, families, path_names
from assay.deepdive.code.outline import Symbol
from assay.deepdive.code.repository import Repository
from assay.deepdive.model import Innovation
from assay.deepdive.paper import Paper
from assay.deepdive.words import COINAGE, WORD, coverage, pattern, phrase, prose_stems, rarities, squeezed, stems

FILES_READ = 30
LARGEST_HOME = 30
SMALL_REPOSITORY = 12
OPENING = 600
"""Characters. A symbol says what it is at its start; further down it speaks of what it uses."""
OPERATIONS = re.compile(
    r"[\w)\]] ?[*@/]=? ?[\w(]|\b(?:matmul|einsum|softmax|linear|sigmoid|log|exp|sum|mean|cat|concat)\w*\("
)
CALL = re.compile(r"(?<!def )\b(\w+)\(")


@dataclass(frozen=True)
class Candidate:
    symbol: Symbol
    score: float
    named: bool
    """Its name or its comments use the paper's own name for the innovation."""
    likeness: float
    """The share of the innovation's vocabulary that it uses."""


class Locator:
    def __init__(self, repository: Repository, paper: Paper) -> None:
        self.repository, self.paper = repository, paper
        self.training = Training(repository, paper.names)
        self._bags: dict[Symbol, Counter[str]] = {}
        self._called: dict[str, Counter[str]] = {}

    @cached_property
    def is_dedicated(self) -> bool:
        """Whether the repository is small, and so is about this paper or about nothing."""
        return sum(not pattern("paths", "aside").search(path) for path in self.repository.programs) <= SMALL_REPOSITORY

    @cached_property
    def home(self) -> list[str]:
        """The files that are about this paper, in a repository that holds many methods."""
        programs = [path for path in self.repository.programs if not pattern("paths", "aside").search(path)]
        if self.is_dedicated:
            return programs

        def named(names: set[str]) -> list[str]:
            found = [path for path in programs if names & path_names(path)]
            return sorted(sorted(found, key=lambda path: not _is_core(path))[:LARGEST_HOME])

        if found := named(set(map(squeezed, self.paper.names))):
            return found
        arxiv_id = self.paper.holding.source.arxiv_id
        citing = sorted(set(self.repository.matching(re.escape(arxiv_id))) & set(programs)) if arxiv_id else []
        if citing and len(citing) <= LARGEST_HOME and not all(map(pattern("paths", "settings").search, citing)):
            return citing
        return next(filter(None, map(named, families(self.paper.names))), [])

    @cached_property
    def _setting(self) -> str | None:
        """What switches the paper's method on, where no files are its own."""
        arxiv_id = self.paper.holding.source.arxiv_id
        return citing_setting(self.repository, arxiv_id) if arxiv_id and not self.home else None

    def _switch_of(self, innovation: Innovation) -> str | None:
        """A pattern for what selects an innovation in shared code: a setting that is read, or its name as a choice."""
        titles = [innovation.name, *innovation.aliases]
        if self._setting and any(map(self.paper.is_called, titles)):
            return rf"\.{self._setting}\b"
        coined = "|".join(word.lower() for title in titles for word in COINAGE.findall(title))
        return rf"""== ["'](?:{coined})["']""" if coined and not self.home else None

    @property
    def is_library(self) -> bool:
        """Whether it holds many methods, so that its general training loop and settings are not this paper's."""
        if self.is_dedicated or set(self.home) & set(self.training.files):
            return False
        return bool(self.home) or len(self.repository.programs) > LARGE_REPOSITORY

    @cached_property
    def own_files(self) -> list[str]:
        """Home, and what the training runs."""
        trained = [] if self.is_library else self.training.files[:FILES_READ]
        return list(dict.fromkeys([*self.home, *trained]))

    @cached_property
    def _neighbours(self) -> dict[str, float]:
        """How near to home each file is, by imports."""
        near = dict.fromkeys(self.home, 1.0)
        for path in [*(found for known in self.home for found in self.repository.imported_by(known)), *self.own_files]:
            near.setdefault(path, 0.7)
        return near

    def standing(self, path: str) -> float:
        """How likely a file is to hold the method, before anything is searched for."""
        weight = self._neighbours.get(path, 0.4) if self.home else 0.8
        if pattern("paths", "aside").search(path):
            return weight * 0.25
        if pattern("paths", "example").search(path):
            weight *= 0.6
        pointed_at = "/" in path and path in self.repository.readme
        return weight * (1.15 if pointed_at or pattern("paths", "core").search(path) else 1)

    def candidates(self, innovation: Innovation) -> list[Candidate]:
        """Classes and functions, the likeliest first."""
        vocabulary = self.paper.vocabulary(innovation)
        outlines = [self.repository.outline(path) for path in self._files(innovation, vocabulary)]
        symbols = [s for outline in outlines for s in outline.symbols if not s.short_name.startswith("__")]
        rarity = rarities([self.bag(symbol) for symbol in symbols])
        wanted = {stem: weight * math.sqrt(rarity.get(stem, 0.5)) for stem, weight in vocabulary.items()}
        calls = sum((self._calls(outline.path) for outline in outlines), Counter[str]())
        found = [self._weigh(s, innovation, wanted, calls[s.name]) for s in symbols]
        best: dict[str, Candidate] = {}  # a library of many models holds many copies of one function
        for candidate in sorted(found, key=lambda c: (-c.score, c.symbol.file, c.symbol.line)):
            best.setdefault(candidate.symbol.name, candidate)
        return [candidate for candidate in best.values() if candidate.score]

    def _files(self, innovation: Innovation, vocabulary: Mapping[str, float]) -> list[str]:
        """Home, and the files that match the most and the rarest of the innovation's terms."""
        programs = self.repository.programs
        if len(programs) <= FILES_READ:
            return programs
        searches = dict.fromkeys([] if self.home else list(vocabulary)[:5], 1.0)
        searches |= {phrase(term): 3.0 for term in [innovation.name, *innovation.aliases, *innovation.terms]}
        if switch := self._switch_of(innovation):
            searches[switch] = 6.0
        scores: dict[str, float] = {}
        for search, weight in searches.items():
            matches = self.repository.matching(search) if search else []
            for path in matches:
                in_path = bool(re.search(search, path, re.I))
                scores[path] = scores.get(path, 0) + weight * (1 + in_path) * math.log(1 + len(programs) / len(matches))
        ranked = sorted(scores.keys() & programs, key=lambda path: (-scores[path] * self.standing(path) ** 2, path))
        most = FILES_READ // 4 if self.home else FILES_READ
        # Settings describe a method at length and compute nothing, so they would crowd out the code that does.
        crowd = [path for path in ranked if pattern("paths", "settings").search(path)][most // 4 :]
        return list(dict.fromkeys([*self.own_files, *[path for path in ranked if path not in crowd][:most]]))

    def _calls(self, path: str) -> Counter[str]:
        if path not in self._called:
            self._called[path] = Counter(CALL.findall("\n".join(self.repository.outline(path).bare)))
        return self._called[path]

    def bag(self, symbol: Symbol) -> Counter[str]:
        if symbol not in self._bags:
            text = self.repository.outline(symbol.file).text(symbol.line, symbol.end_line)
            self._bags[symbol] = Counter(stems(text))
        return self._bags[symbol]

    def _weigh(self, symbol: Symbol, innovation: Innovation, wanted: Mapping[str, float], calls: int) -> Candidate:
        outline, bag = self.repository.outline(symbol.file), self.bag(symbol)
        titles = [innovation.name, *innovation.aliases]
        by_name = max(self._name_match(symbol, title) for title in titles)
        by_term = max((self._name_match(symbol, term) for term in innovation.terms), default=0)
        text = outline.text(symbol.line, symbol.end_line)
        spoken = any(phrase(title) and re.search(phrase(title), text[:OPENING], re.I) for title in titles)
        switch = self._switch_of(innovation)
        switched = bool(switch and re.search(switch, outline.code(symbol)))
        likeness = coverage(wanted, bag)
        apt_name = coverage(dict.fromkeys(self._own_stems(symbol.short_name), 1.0), wanted)
        focus = likeness / max(1, len(bag) / 80) ** 0.5  # a long symbol uses many words by chance
        score = 2.5 * focus + max(by_name, 0.6 * by_term) + 0.2 * spoken + 0.3 * switched + 0.25 * apt_name
        score *= 1 + 0.08 * min(3, math.log2(1 + calls))  # of many variants, the standard one is the one in use
        computes = symbol in self.training.layers or OPERATIONS.search(outline.code(symbol))
        if not computes or is_settings(outline, symbol) or "Config" in symbol.name:
            score *= 0.4
        score *= _directness(symbol, titles) * self._part_in_training(symbol)
        coined = [*titles, *filter(COINAGE.fullmatch, innovation.terms)]
        housed = bool(path_names(symbol.file) & set(map(squeezed, coined))) and symbol.file not in self.home
        score *= self.standing(symbol.file) * (1.5 if housed else 1)
        return Candidate(symbol, score, spoken or switched or housed or by_name >= 0.6, likeness)

    def _part_in_training(self, symbol: Symbol) -> float:
        """The model's own parts come first, and what training never touches comes last."""
        if not self.training.entries or self.is_library:
            return 1
        return 1.15 if self.training.is_in_model(symbol) else 1 if self.training.runs(symbol) else 0.75

    def _own_stems(self, name: str) -> set[str]:
        """A name's stems, less the paper's own name where a repository prefixes everything with that."""
        found = set(stems(name))
        return found - self._paper_stems or found

    @cached_property
    def _paper_stems(self) -> set[str]:
        return {stem for name in self.paper.names[:1] for stem in stems(name)}

    def _name_match(self, symbol: Symbol, title: str) -> float:
        """How much of each is in the other. `multihead` holds both "multi" and "head"."""
        have, want = self._own_stems(symbol.short_name), self._own_stems(title)
        words = WORD.findall(title.lower())
        joined = stems(" ".join(first + second for first, second in pairwise(words)))
        explained = have & {*prose_stems(title), *joined}
        if not explained:
            return 0
        found = {stem for stem in want if any(stem in other for other in explained)}
        suffixes = len(re.findall(r"_(?:\d+d?|nd|v\d+)(?=_|$)", symbol.name))
        return len(explained) / (len(have) + suffixes) * max(len(found) / len(want), 0.4)


def _directness(symbol: Symbol, titles: Sequence[str]) -> float:
    """A plain reference version defines a method better than its gradient or its port, unless that is the news."""
    side = pattern("symbols", "secondary").search(symbol.name)
    if side and side[0].lower() not in " ".join(titles).lower():
        return 0.6
    return 1.25 if pattern("symbols", "reference").search(symbol.name) else 1


def _is_core(path: str) -> bool:
    return any(pattern("paths", kind).search(path.rpartition("/")[2]) for kind in ("core", "settings"))
