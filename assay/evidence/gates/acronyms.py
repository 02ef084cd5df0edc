"""The acronyms in a report's prose."""

import re
from functools import cache
from importlib.resources import files

from assay.evidence.inline import spans
from assay.evidence.scores import canonical_benchmark

# All capitals, and not part of a name such as "GPT-4", "Acme-VL" or "MATH 500".
ACRONYM = re.compile(r"(?<![\w/-])(?<!\w\.)([A-Z]{2,8})s?(?![\w/]|-[A-Z\d]|\.\w)")
USES = 3


def words_only(text: str) -> str:
    """Each piece of code or math stands as one neutral word."""
    return "".join(span.text if span.kind == "text" else "x" for span in spans(text))


def acronyms_in(text: str) -> list[str]:
    """Each use, but of those that every reader knows and of benchmarks' names."""
    return [found for found in ACRONYM.findall(words_only(text)) if not _is_known(found)]


@cache
def _is_known(acronym: str) -> bool:
    return acronym in _everyday() or canonical_benchmark(acronym) is not None


@cache
def _everyday() -> frozenset[str]:
    lines = files(__package__).joinpath("everyday_acronyms.txt").read_text("utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())
