"""Text as terms: stemmed, without stopwords, and with this field's synonyms made one."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

import yaml

VOCABULARY: dict[str, Any] = yaml.safe_load(files(__package__).joinpath("vocabulary.yaml").read_text("utf-8"))
STOPWORDS = frozenset(VOCABULARY["stopwords"].split())
_HAN_WORDS = set(re.findall(r"[\u4e00-\u9fff]+", str(VOCABULARY)))
WORD = re.compile(rf"[A-Za-z][A-Za-z0-9]*|[α-ω]|{'|'.join(sorted(_HAN_WORDS, key=lambda word: (-len(word), word)))}")
ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|(?<![sui])s|(?<=\w{4})(?<![pi])ly)$")
BRITISH = re.compile(r"(?<=\w{3})is(?=(?:e|es|ed|er|ing|ation)$)")
DOUBLED = re.compile(r"([bdgmnpt])\1$")
ALPHANUMERIC = re.compile(r"[^\W\d_]+|\d+")


class Term(NamedTuple):
    text: str
    start: int
    end: int


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    word = re.sub(r"(?<=\w\w)ie[sd]$", "y", BRITISH.sub("iz", word.lower()))
    for _ in range(2):  # "embeddings"
        word = ENDING.sub("", word)
    word = DOUBLED.sub(r"\1", word)
    return word.removesuffix("e") if len(word) > 3 else word


def stems(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


SYNONYMS = {
    tuple(stem(word) for word in WORD.findall(phrase)): stem(group[0])
    for group in VOCABULARY["synonyms"]
    for phrase in group
}
PHRASE_STARTS = frozenset(phrase[0] for phrase in SYNONYMS if len(phrase) > 1)


def find_terms(text: str) -> Iterator[Term]:
    words = list(WORD.finditer(text))
    roots = [stem(word[0]) for word in words]
    index = 0
    while index < len(words):
        sizes = (3, 2, 1) if roots[index] in PHRASE_STARTS else (1,)
        phrase = next((key for size in sizes if (key := tuple(roots[index : index + size])) in SYNONYMS), None)
        if phrase and (len(phrase) > 1 or words[index][0].lower() not in STOPWORDS):
            yield Term(SYNONYMS[phrase], words[index].start(), words[index + len(phrase) - 1].end())
        elif words[index][0].lower() not in STOPWORDS:
            yield Term(roots[index], *words[index].span())
        index += len(phrase) if phrase else 1


@lru_cache(maxsize=20_000)
def term_set(text: str) -> frozenset[str]:
    return frozenset(term.text for term in find_terms(text))


def flatten(text: str) -> str:
    """Lower-case runs of letters and of digits, one space apart, so that spelling variants of a name are equal."""
    return " ".join(ALPHANUMERIC.findall(text.casefold()))


def is_english(word: str) -> bool:
    word = word.lower()
    return any(form in _dictionary() for form in (word, BRITISH.sub("iz", word), word.replace("our", "or")))


@cache
def _dictionary() -> frozenset[str]:
    from spellchecker import SpellChecker  # a fifth of a second, and most drafts never need it

    return frozenset(SpellChecker().word_frequency.dictionary)


COUNTED = term_set(VOCABULARY["counted"])
DIRECTIONS = {root: name for name, words in VOCABULARY["directions"].items() for root in stems(words)}
PLAIN = term_set(VOCABULARY["plain_words"]) | DIRECTIONS.keys()
CONFIG_MEANINGS = {key: words for keys, words in VOCABULARY["config_keys"].items() for key in keys.split()}
ALTERNATIVES = [term_set(words) for words in VOCABULARY["alternatives"]]
