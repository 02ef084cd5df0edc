"""Reading one label or one value cell of a score table."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from assay.documents.marks import MARK, marks_in, split_marks
from assay.evidence.scores.benchmarks import canonical_benchmark, find_benchmarks
from assay.evidence.scores.conditions import take_metric, take_phrases
from assay.evidence.scores.directions import without_direction

BRACKET = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
CITATION = re.compile(
    r"\([^()]*(?:et al\.?|[A-Za-z],) ?,? ?(?:19|20)\d\d[a-z]?\)|\[[\d, ]+\]"
    r"|(?<=\S) [^\W\d][\w-]* et al\.? \((?:19|20)\d\d[a-z]?\)"
)
MARKS = re.compile(r"\^\{?[*∗†‡§¶α-ωa-z]\}?(?![a-z])|\^?[†‡§¶♠♣♦◊⋆★↑\ufe0f]+|\\(?:dagger|ddagger|ast)|[${}\\]")
LENGTH = re.compile(r"[@ -]\s*(\d+[kKM])$")
SPLIT = re.compile(r"[ _-](val|test|dev|testmini|mini|test[ -](?:clean|other))$", re.IGNORECASE)

NUMBER = r"[-−]?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?|\.\d+"
# One or two digits after a comma are no thousands.
DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d\d?(?![\d,.]))")
# A figure with what may trail it: a percent sign, a spread, a signed change, a footnote.
VALUE = re.compile(
    rf"(?P<number>{NUMBER})\s*%?\s*(?:_?(?:±|\+/-|pm)\s*[\d.]+%?)?\s*(?:\^\S+|[α-ω]|_?[+−↓-][\d.]+)?"
    r"\s*(?:[(\[](?P<note>[^()]*)[)\]])?"
)
DATE = re.compile(r"\d\d?/\d\d?/(?:19|20)\d\d|(?:19|20)\d\d[/-]\d\d?(?:[/-]\d\d?)?")
AVERAGE = re.compile(r"(?:avg|average|mean|overall|total)\b(?!@)|总分|平均", re.IGNORECASE)
# A row or column that describes the model or the run, and is no result.
SPECIFICATION = re.compile(
    r"^#|\b(?:param(?:eter)?s?|architecture|layers?|heads?|experts?|(?:hidden|embedding|model|batch|vocab\w*) size"
    r"|dim(?:ension)?s?|tokens?|(?:context|sequence|max\w*) (?:length|window)|learning rate|steps|epochs|gpu hours"
    r"|flops|memory|vram|latency|throughput|speed(?:up)?|price|cost|release date|kv cache)\b"
    r"|^(?:size|length|rank|year|date|lr|(?:n[-_ ]?|num[_ ])?shots?|metrics?|version|stderr|samples)$|^Δ|^delta|参数",
    re.IGNORECASE,
)
BLANK = re.compile(r"[-–—−/x×_ ]*|n/?a", re.IGNORECASE)


@dataclass(frozen=True)
class BenchmarkLabel:
    name: str
    """Canonical if `known`, else as printed without its metric and setting."""
    known: bool
    metric: str
    tags: tuple[str, ...]


@dataclass(frozen=True)
class Value:
    number: float
    printed: str
    position: int
    """Which of the cell's values this is, from 0."""
    among: int
    aside: str
    """What follows it in brackets."""
    marks: tuple[str, ...]


@lru_cache(maxsize=8192)
def clean_label(text: str) -> str:
    """A label without footnote marks, arrows, citations and typesetting."""
    unmarked, _ = split_marks(text.replace("\\tau", "τ").replace("$", ""))
    text = unicodedata.normalize("NFKC", without_direction(unmarked))
    text = re.sub(r"\^\{?\+\}?", "+", text)
    text = " ".join(MARKS.sub("", CITATION.sub(" ", text)).replace("^", "").split())
    return re.sub(r"[ ,;]+(?=\))", "", text).replace("()", "").strip()


@lru_cache(maxsize=8192)
def read_benchmark(label: str) -> BenchmarkLabel:
    """`DROP (3-shot F1)` is the benchmark DROP, the metric F1 and the tag `3-shot`."""
    text = clean_label(label)
    mentions = find_benchmarks(text)
    if mentions and mentions[0].start == 0 and not _continues(text[: mentions[0].end], text[mentions[0].end :]):
        name, rest = mentions[0].name, text[mentions[0].end :]
    else:
        stem = re.split(r"[(\[]", text)[0]
        name = LENGTH.sub("", _trim(take_metric(take_phrases(stem)[1])[1]))
        name, rest = (
            canonical_benchmark(name) or name,
            text.replace(name, " ", 1) if name in text else text[len(stem) :],
        )
    metric, tags = read_details(rest)
    telling = tuple(tag for tag in tags if canonical_benchmark(tag) != name)  # not the benchmark's own abbreviation
    return BenchmarkLabel(name, canonical_benchmark(name) is not None, metric, telling)


def read_details(text: str) -> tuple[str, list[str]]:
    """The metric and the tags in words that qualify a benchmark."""
    tags, rest = take_phrases(clean_label(text))
    metric, rest = take_metric(rest)
    pieces = (_trim(piece) for piece in re.split(r"[()\[\];]|, ", rest))
    return metric, [*tags, *(piece for piece in pieces if any(map(str.isalnum, piece)))]


@lru_cache(maxsize=8192)
def read_values(cell: str) -> tuple[Value, ...]:
    """The figures in a cell: none if it is not a score, several if slashes or bars part them or they are stacked."""
    if DATE.fullmatch(cell):
        return ()
    parts = re.split(r"(?<!\+)[/|](?![^()]*\))", cell)
    return _values(parts) or (_values(cell.split()) if len(parts) == 1 else ())


def _values(parts: list[str]) -> tuple[Value, ...]:
    values = []
    for position, part in enumerate(parts):
        plain = unicodedata.normalize("NFKC", re.sub(r"(?<=[\d*†%])[¹²³⁴⁵⁶⁷⁸⁹]+", "", part))
        text = MARK.sub("", MARKS.sub("", plain)).strip()
        if match := VALUE.fullmatch(DECIMAL_COMMA.sub(".", text)):
            printed = match["number"].replace("−", "-")
            number = float(printed.replace(",", ""))
            values.append(Value(number, printed, position, len(parts), match["note"] or "", tuple(marks_in(part))))
        elif not BLANK.fullmatch(text):
            return ()
    return tuple(values)


def is_average(label: str) -> bool:
    return bool(AVERAGE.match(label))


def is_specification(text: str) -> bool:
    label = clean_label(text.replace("^", " "))
    return bool(SPECIFICATION.search(label)) and not find_benchmarks(label)


def is_blank(cell: str) -> bool:
    return bool(BLANK.fullmatch(clean_label(cell)))


def _continues(known: str, rest: str) -> bool:
    """Whether more of a name follows a known one, so that the label is another benchmark: `MMLU-Foo`."""
    if known.count("(") > known.count(")") or known.endswith(")"):
        return False
    stem = take_metric(take_phrases(re.split(r"[(\[]", rest)[0])[1])[1].rstrip()
    return bool(re.match(r"[-_]\w|\+", SPLIT.sub("", LENGTH.sub("", stem))))


def _trim(text: str) -> str:
    return " ".join(text.split()).strip(" -–_,:@/")
