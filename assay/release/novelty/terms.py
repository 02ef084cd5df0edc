"""A technique's names: finding them in text, and telling when two names are one technique."""

import re
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

import yaml

from assay.release.novelty.model import Area

WORD = re.compile(r"[^\W_]+")
SEPARATOR = r"[\s\-‐‑–]*"
# Short enough to stop before the letter in which British and American spellings differ.
HINT_LENGTH = 5
WITH_ACRONYM = re.compile(r"(.+?)\s*\(([\w-]{2,12})\)")


@dataclass(frozen=True)
class Term:
    name: str
    acronym: str = ""
    aliases: tuple[str, ...] = ()
    area: Area | None = None
    """Set for the terms of the lexicon."""
    standard: bool = False
    extra_pattern: str = ""
    shows_in_config: bool = False

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(filter(None, map(name_key, [self.name, self.acronym, *self.aliases])))

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        spellings = [_spelling(name) for name in sorted([self.name, *self.aliases], key=len, reverse=True)]
        spellings += [f"(?-i:{re.escape(self.acronym)})s?"] if self.acronym else []
        either = "|".join(filter(None, [*spellings, self.extra_pattern])) or "(?!)"
        return re.compile(
            rf"(?:(?<![a-z\d])|(?=[^\x00-\x7f]))(?:{either})(?:(?![a-z\d])|(?<=[^\x00-\x7f]))", re.IGNORECASE
        )

    @cached_property
    def hints(self) -> tuple[str, ...]:
        """Lower-case words, one of which is in any text that names the term: a test far cheaper than the pattern."""
        names = [self.name, self.acronym, *self.aliases]
        longest = [
            max(words, key=len).lower()[:HINT_LENGTH].removesuffix("s") for name in names if (words := core_words(name))
        ]
        return ("",) if self.extra_pattern else tuple(longest)


def core_words(name: str) -> list[str]:
    words = WORD.findall(name)
    while len(words) > 1 and words[-1].lower().removesuffix("s") in word_list("generic"):
        words.pop()
    return words


def is_coinage(word: str) -> bool:
    """A made-up word, with a capital inside: `DualStep`, `ACME`."""
    return len(word) > 2 and word.isalpha() and any(map(str.isupper, word[1:]))


def name_key(name: str) -> str:
    """What spellings of one name share, whatever their case, hyphens, plural and generic last noun."""
    return "".join(core_words(name)).lower().replace("isation", "ization").removesuffix("s")


def term_for(name: str, aliases: tuple[str, ...] = (), acronym: str = "") -> Term:
    """The term for a name, which may end in its acronym, with every spelling that the lexicon knows."""
    if not acronym and (match := WITH_ACRONYM.fullmatch(name)):
        name, acronym = match[1], match[2]
    known = known_term(name)
    if known is None:
        core = core_words(name)
        return Term(core[0] if len(core) == 1 and is_coinage(core[0]) else name, acronym, aliases)
    spellings = tuple(dict.fromkeys([*known.aliases, *(a for a in aliases if name_key(a) not in known.keys)]))
    return replace(known, acronym=known.acronym or acronym, aliases=spellings)


def known_term(name: str) -> Term | None:
    key = name_key(name)
    return next((term for term in lexicon() if key in term.keys), None)


@cache
def lexicon() -> tuple[Term, ...]:
    return tuple(
        Term(
            name,
            entry.get("acronym", ""),
            tuple(entry.get("aliases", [])),
            area,
            entry.get("standard", False),
            entry.get("pattern", ""),
            entry.get("config", False),
        )
        for area, entries in _data("lexicon.yaml").items()
        for name, entry in entries.items()
    )


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(_data("words.yaml")[name].split())


def _data(name: str) -> Any:
    text = files(__package__).joinpath(name).read_text("utf-8")
    return yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def _spelling(name: str) -> str:
    words = core_words(name)
    if len(words) == 1 and words[0].isupper():
        return f"(?-i:{re.escape(words[0])})s?"
    # One ordinary word is too little to stand for a name such as "routing strategy".
    if len(words) == 1 and words[0][1:].islower():
        words = WORD.findall(name)
    spelled = re.sub(r"i[sz](?=ation|er)", "i[sz]", SEPARATOR.join(map(re.escape, words)))
    return f"{spelled.removesuffix('s')}s?" if words else ""
