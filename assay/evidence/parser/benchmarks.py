"""Which benchmarks a sentence names, however it words them, and which one each figure is a score on."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from assay.evidence.model import Score
from assay.evidence.parser.words import VOCABULARY, flatten, is_english, term_set
from assay.evidence.quantities import Quantity
from assay.evidence.scores import benchmark_named, find_benchmarks

PART = re.compile(r"[^\W\d_]+|\d+(?:\.\d+)?")
VARIANT_WORDS = {str(word): str(words[0]) for words in VOCABULARY["variant_words"] for word in words}
FILLER = frozenset({"bench", "benchmark", "v", "s"})
CLAUSE_END = re.compile(r"[,;:，；]|\b(?:and|but|while|whereas|than|against|versus|from|to)\b")
HEAD = re.compile(r"(?<![\w-])([A-Z][A-Za-z]{2,})(?:[- ][Bb]ench)?(?![\w-])")
REACH = 45
LEADS_TO_BENCHMARK = re.compile(r"\b(?:on|in|for|at|of)\b|^\s?(?:\w+\s)?$")
ASIDE = re.compile(
    r"\([^()]*\)|,? (?:against|versus|vs\.?|up from|down from|compared with) [^,;]*?\d[\d.]*%?,?|(?<=\d),(?=\d)"
)
CONJUNCTION = re.compile(r"[,;:，；]|\b(?:and|but|while|whereas)\b")


@dataclass(frozen=True, slots=True)
class BenchmarkMention:
    start: int
    end: int
    name: str
    variants: tuple[str, ...] = ()
    """What the name may be short for, where no score has the name itself."""
    is_guess: bool = False
    """Described in other words, or named only by its family."""


def _parts(text: str) -> list[str]:
    """`AIME'24` and `AIME 2024` have the same parts, as have `v2` and `second`."""
    parts = (re.sub(r"^20(?=\d\d$)|\.0$", "", part) for part in PART.findall(text.lower()))
    return [VARIANT_WORDS.get(part, part) for part in parts if part not in FILLER]


class Benchmarks:
    def __init__(self, scores: Sequence[Score], expansions: Mapping[str, set[str]]) -> None:
        self._scored = {score.benchmark for score in scores}
        self._parts = {name: frozenset(_parts(name)) for name in sorted(self._scored)}
        self._families: dict[str, list[str]] = defaultdict(list)
        for name in self._parts:
            for head in {*_parts(name)[:1], *_parts(benchmark_named(name).part_of or "")[:1]}:
                self._families[head].append(name)
        self._uncatalogued = {
            flatten(name): name
            for name in self._parts
            if not find_benchmarks(name) or find_benchmarks(name)[0].name != name
        }
        spellings = sorted(filter(None, self._uncatalogued), key=len, reverse=True)
        body = "|".join(r"[\W_]{0,2}".join(map(re.escape, spelling.split())) for spelling in spellings) or "(?!)"
        self._pattern = re.compile(rf"(?<![A-Za-z0-9])(?:{body})(?![A-Za-z0-9])", re.IGNORECASE)
        self._long_names = [
            (term_set(long_name), name)
            for name in self._parts
            for long_name in [benchmark_named(name).long_name, *sorted(expansions.get(re.split(r"[ '-]", name)[0], ()))]
            if len(term_set(long_name)) >= 3
        ]

    def find(self, text: str, *, loosely: bool = False) -> list[BenchmarkMention]:
        """`loosely` also takes a family's name with its variant nearby, and a long name with a word or two changed."""
        found = [BenchmarkMention(m.start, m.end, m.name) for m in find_benchmarks(text)]
        found += self._printed(text)
        if loosely:
            found += self._heads(text)
        mentions: list[BenchmarkMention] = []
        for mention in sorted(found, key=lambda mention: (mention.start, -mention.end)):
            if not mentions or mention.start >= mentions[-1].end:
                mentions.append(mention)
        if not loosely:
            return mentions
        mentions = mentions or list(self._described(text))[:1]
        edges = [0, *(edge for mention in mentions for edge in (mention.start, mention.end)), len(text)]
        return [self._refine(text, m, edges[2 * i], edges[2 * i + 3]) for i, m in enumerate(mentions)]

    def _printed(self, text: str) -> Iterator[BenchmarkMention]:
        for match in self._pattern.finditer(text):
            name = self._uncatalogued.get(flatten(match[0]))
            is_word = match[0].isalpha() and not match[0].isupper() and is_english(match[0])
            if name and not (is_word and (match[0].islower() or match.start() == 0)):
                yield BenchmarkMention(*match.span(), name)

    def _heads(self, text: str) -> Iterator[BenchmarkMention]:
        """The first word of a benchmark's name, alone. An ordinary word counts only if the rest is in the sentence."""
        for match in HEAD.finditer(text):
            family = [self._parts[name] for name in self._families.get(match[1].lower(), ())]
            is_whole = any(len(parts) > 1 and parts <= set(_parts(text)) for parts in family)
            if family and (match[1].isupper() or is_whole or not is_english(match[1])):
                yield BenchmarkMention(*match.span(), match[0])

    def _described(self, text: str) -> Iterator[BenchmarkMention]:
        terms = term_set(text)
        for words, name in sorted(self._long_names, key=lambda entry: -len(entry[0] & terms)):
            if len(words & terms) >= max(3, len(words) * 0.7):
                places = [m for m in re.finditer(r"[\w-]+", text) if term_set(m[0]) & words]
                yield BenchmarkMention(
                    places[0].start() if places else 0, places[0].end() if places else 0, name, is_guess=True
                )

    def _refine(self, text: str, mention: BenchmarkMention, low: int, high: int) -> BenchmarkMention:
        before = CLAUSE_END.split(text[max(low, mention.start - REACH) : mention.start])[-1]
        after = CLAUSE_END.split(text[mention.end : min(high, mention.end + REACH)])[0]
        named = frozenset(_parts(mention.name))
        # A bare number after the name is more often the score than a version.
        nearby = named | set(
            _parts(re.sub(r"(?<!version )(?<![\w.'’])(?!20\d\d\b)\d[\d.,]*", " ", f"{before} {after}"))
        )
        family = [name for head in named for name in self._families.get(head, ())]
        longer = [name for name in family if named < self._parts[name]]
        translated = [name for name, parts in self._parts.items() if parts - named == {"zh"} and named < parts]
        if spelled := [name for name in [*longer, *translated] if self._parts[name] <= nearby]:
            return replace(mention, name=max(spelled, key=lambda name: len(self._parts[name])))
        same = [name for name in family if self._parts[name] == named]
        parts = [name for name in self._parts if benchmark_named(name).part_of == mention.name]
        is_catalogued = mention.name in self._scored or bool(find_benchmarks(mention.name))
        variants = same + (parts if is_catalogued and (parts or mention.name in self._scored) else longer)
        is_guess = mention.is_guess or (mention.name not in self._scored and len(variants) > 1)
        return replace(mention, variants=tuple(variants), is_guess=is_guess)


def benchmark_of(text: str, figure: Quantity, mentions: Sequence[BenchmarkMention]) -> BenchmarkMention | None:
    """In `71 on A and 64 on B` each figure looks ahead; in `on A it gets 71, and on B 64` each looks back."""
    earlier = [mention for mention in mentions if mention.end <= figure.start]
    later = [mention for mention in mentions if mention.start >= figure.end]
    if later:
        gap = ASIDE.sub("", text[figure.end : later[0].start])
        if not earlier or (LEADS_TO_BENCHMARK.search(gap) and not CONJUNCTION.search(gap)):
            return later[0]
    return earlier[-1] if earlier else None
