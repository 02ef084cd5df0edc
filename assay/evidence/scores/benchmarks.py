"""The catalogue of benchmarks, and finding their names in labels and sentences."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import yaml

# A run of letters, a number with its decimals, or a plus sign: the units that names are compared in.
TOKEN = re.compile(r"[a-zτ𝜏]+|\d+(?:\.\d+)*|\+", re.IGNORECASE)
# What may stand between the tokens of one name. A comma joins only inside brackets: "MTEB(eng, v2)".
JOINT = re.compile(r"[\s\-‐‑–_'’^$&{}\\]*[(.]?\s*")
LONGEST_NAME = 8


@dataclass(frozen=True)
class Benchmark:
    name: str
    long_name: str = ""
    size: int | None = None
    """How many items are scored."""
    size_source: str = ""
    higher_is_better: bool | None = None
    """On its usual metric. None if it has several that point different ways."""
    agentic: bool = False
    ordinary_word: bool = False
    part_of: str | None = None


@dataclass(frozen=True)
class Mention:
    name: str
    """The canonical name."""
    start: int
    end: int


def name_key(text: str) -> str:
    """What two spellings of one name share: `τ²-Bench` and `tau2 bench` both give `tau2bench`."""
    folded = unicodedata.normalize("NFKC", text).casefold().replace("τ", "tau")
    return re.sub(r"[^\w+]|_", "", folded)


def canonical_benchmark(text: str) -> str | None:
    """The canonical name, if the whole text is a known benchmark's name."""
    known = _catalogue().get(name_key(text))
    return known.name if known else None


def benchmark_named(name: str) -> Benchmark:
    """What is known of a benchmark. Of one that is not in the catalogue, that is its name alone."""
    return _catalogue().get(name_key(name)) or Benchmark(name)


def is_proper_name(text: str) -> bool:
    """Whether a label names one benchmark wherever it is printed. `English`, `Overall` and `128K` do not."""
    coined = any(sum(map(str.isupper, word)) > 1 for word in text.split())
    return coined or canonical_benchmark(text) is not None


def find_benchmarks(sentence: str) -> list[Mention]:
    """The known benchmarks that a text names, in order, each by its longest name."""
    tokens = list(TOKEN.finditer(sentence.replace("²", "2")))
    mentions: list[Mention] = []
    for index, token in enumerate(tokens):
        inside_word = sentence[token.start() - 1 : token.start()].isascii() and _adjoins(sentence, token.start() - 1)
        if inside_word or (mentions and token.start() < mentions[-1].end):
            continue
        if mention := _longest(sentence, tokens[index : index + LONGEST_NAME]):
            mentions.append(mention)
    return mentions


def _longest(sentence: str, tokens: list[re.Match[str]]) -> Mention | None:
    start, found = tokens[0].start(), None
    for index, token in enumerate(tokens):
        printed = sentence[start : token.end()]
        bracket_open = printed.count("(") > printed.count(")")
        if index:
            gap = sentence[tokens[index - 1].end() : token.start()]
            if not JOINT.fullmatch(gap.replace(",", "") if bracket_open else gap) or gap.startswith(". "):
                break
        if (key := name_key(printed)) not in _beginnings():
            break
        known = _catalogue().get(key)
        if known and not _adjoins(sentence, token.end()) and not (known.ordinary_word and _as_word(known, printed)):
            closed = bracket_open and sentence[token.end() : token.end() + 1] == ")"
            found = Mention(known.name, start, token.end() + closed)
    return found


@cache
def _beginnings() -> frozenset[str]:
    return frozenset(key[:length] for key in _catalogue() for length in range(len(key) + 1))


def _adjoins(sentence: str, position: int) -> bool:
    return 0 <= position < len(sentence) and sentence[position].isascii() and sentence[position].isalnum()


def _as_word(benchmark: Benchmark, printed: str) -> bool:
    return printed.casefold() == benchmark.name.casefold() and printed not in (benchmark.name, benchmark.name.upper())


@cache
def _catalogue() -> dict[str, Benchmark]:
    text = files(__package__).joinpath("benchmarks.yaml").read_text("utf-8")
    data = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    catalogue = {}
    for name, entry in data["benchmarks"].items():
        benchmark = Benchmark(
            name=name,
            long_name=entry.get("long", ""),
            size=entry.get("size"),
            size_source=data["sources"][entry["source"]] if "size" in entry else "",
            higher_is_better={"higher": True, "lower": False, "either": None}[entry.get("better", "higher")],
            agentic=entry.get("agentic", False),
            ordinary_word=entry.get("word", False),
            part_of=entry.get("part_of"),
        )
        for spelling in filter(None, [name, benchmark.long_name, *entry.get("aliases", [])]):
            catalogue[name_key(spelling)] = benchmark
    return catalogue
