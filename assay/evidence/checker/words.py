"""Words and names in one spelling, so that they can be looked up."""

import re
import threading
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import yaml

VOCABULARY: dict[str, Any] = yaml.safe_load(files(__package__).joinpath("vocabulary.yaml").read_text("utf-8"))
STOPWORDS = frozenset(VOCABULARY["stopwords"].split())
WORD = re.compile(r"[A-Za-z][A-Za-z0-9]*")
ENDING = re.compile(r"(?<=\w{3})(?:ings?|ed(?:ly)?|(?<![sui])s|(?<=\w{4})(?<![pi])ly)$")
BRITISH = re.compile(r"(?<=\w{3})is(?=(?:e|es|ed|er|ing|ation)$)")
DOUBLED = re.compile(r"([bdgmnpt])\1$")
ALPHANUMERIC = re.compile(r"[^\W\d_]+|\d+")
_loading = threading.Lock()
SIGN = re.compile(r"(?<=\w)[+#]++(?!\w)")


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    word = re.sub(r"(?<=\w\w)ie[sd]$", "y", BRITISH.sub("iz", word.lower()))
    word = DOUBLED.sub(r"\1", ENDING.sub("", word))
    return word.removesuffix("e") if len(word) > 3 else word


def stems(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


@lru_cache(maxsize=20_000)
def term_set(text: str) -> frozenset[str]:
    """The stems of a text's words, without the stopwords."""
    return frozenset(stem(word) for word in WORD.findall(text) if word.lower() not in STOPWORDS)


def flatten(text: str) -> str:
    """Lower-case runs of letters and of digits, one space apart, so that spelling variants of a name are equal."""
    return " ".join(ALPHANUMERIC.findall(text.casefold()))


def signs(name: str) -> list[str]:
    """What `flatten` drops, though `MBPP+` is not `MBPP`."""
    return SIGN.findall(name)


def has_phrase(text: str, phrase: str) -> bool:
    """Whatever its case, spacing and punctuation."""
    return bool(wanted := flatten(phrase)) and f" {wanted} " in f" {flatten(text)} "


def is_english(word: str) -> bool:
    word = word.lower()
    return any(form in dictionary() for form in (word, BRITISH.sub("iz", word), word.replace("our", "or")))


def dictionary() -> frozenset[str]:
    with _loading:  # or each reader's thread would load its own
        return _dictionary()


@cache
def _dictionary() -> frozenset[str]:
    from spellchecker import SpellChecker  # a fifth of a second, and most drafts never need it

    return frozenset(SpellChecker().word_frequency.dictionary)
