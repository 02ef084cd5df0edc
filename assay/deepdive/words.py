"""Prose and identifiers reduced to the same stems, so that "routing" finds `TopkRouter`."""

import math
import re
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from assay.evidence.quantities import find_quantities

# `MoE` and `LoRA` are one word each; `MLPBlock` and `TopkRouter` are two.
WORD = re.compile(r"[A-Z][a-z][A-Z]+(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
COINAGE = re.compile(r"\b[A-Z]\w*[A-Z]\w*[A-Z]\w*")
"""A word with three capitals is an acronym or a made-up name."""
REPEATED = 0.7
ENDING = re.compile(r"(?<=\w{3})(?:ations?|ings?|ions?|ers?|ed|es|(?<!s)s|e)$")


@cache
def data(name: str) -> dict[str, Any]:
    return tomllib.loads((files("assay.deepdive") / "data" / f"{name}.toml").read_text("utf-8"))


@cache
def pattern(table: str, name: str) -> re.Pattern[str]:
    return re.compile(data("vocabulary")[table][name], re.I)


@cache
def _meanings() -> dict[str, str]:
    vocabulary = data("vocabulary")
    usual = {word: ENDING.sub("", row[0]) for row in vocabulary["synonyms"] for word in row}
    return usual | dict.fromkeys(vocabulary["filler"].split(), "")


@lru_cache(maxsize=65536)
def _stem(word: str) -> str:
    meanings, word = _meanings(), word.lower()
    return meanings.get(word, meanings.get(word.removesuffix("s"), ENDING.sub("", word))) if len(word) > 1 else ""


def stems(text: str) -> list[str]:
    return [stem for word in WORD.findall(text) if (stem := _stem(word))]


@lru_cache(maxsize=256)
def prose_stems(text: str) -> list[str]:
    """With the words that code uses for the paper's phrases and Greek letters."""
    spaced = re.sub(r"[-\s_$]+", " ", unicodedata.normalize("NFKC", text).lower())
    known = data("vocabulary")["phrases"].items()
    return stems(text) + [stem for phrase, word in known for stem in stems(word) * spaced.count(phrase)]


def squeezed(text: str) -> str:
    """Letters and digits only: `Top-K gate` and `topk_gate` are the same."""
    return re.sub(r"[\W_]+", "", text.lower())


def prints(text: str, value: float) -> bool:
    """Whether a text gives exactly this magnitude, however it is written: `1e-9`, `10^{-9}`, `4K`, `10%`."""
    readings = (
        reading
        for found in find_quantities(text)
        for reading in (found.value, found.value * found.binary, found.value / (100 if found.unit == "percent" else 1))
    )
    return any(math.isclose(abs(reading), abs(value), rel_tol=1e-9) for reading in readings)


def repeats(text: str, earlier: str) -> bool:
    """Whether a sentence has few words that an earlier one lacks."""
    return coverage(dict.fromkeys(stems(text), 1.0), stems(earlier)) > REPEATED


def rarities(bags: Sequence[Iterable[str]]) -> dict[str, float]:
    """Inverse document frequency."""
    counts = Counter(stem for bag in bags for stem in set(bag))
    return {stem: math.log(1 + len(bags) / count) for stem, count in counts.items()}


def coverage(wanted: Mapping[str, float], present: Iterable[str]) -> float:
    """The share of the wanted stems, by weight, that is present."""
    return sum(wanted[stem] for stem in sorted(wanted.keys() & present)) / (sum(wanted.values()) or 1)


@lru_cache(maxsize=1024)
def phrase(term: str) -> str:
    """A pattern for a term however code joins its words. Short ones must stand alone, or they match anything."""
    joined = r"[-_ ]?".join(re.findall(rf"{WORD.pattern}|\d+", term))
    return joined if len(joined) > 5 or not joined else rf"(?:\b|_){joined}(?:\b|_)"
