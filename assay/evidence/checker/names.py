"""Names, acronyms, licences, links and markup: none may be published that the sources do not have."""

import re
from collections.abc import Iterator, Sequence

from assay.evidence.checker.lexicon import Lexicon, find_expansions
from assay.evidence.checker.models import OWN
from assay.evidence.checker.verdicts import contradicted, doubted, excerpt, supported, unsupported
from assay.evidence.checker.words import STOPWORDS, VOCABULARY, flatten, is_english, stem, stems, term_set
from assay.evidence.dossier import Dossier
from assay.evidence.model import Check, Evidence
from assay.evidence.scores import find_benchmarks

MATH = re.compile(r"\$\$.+?\$\$|(?<![\\\w])\$(?=\S)[^$\n]+(?<=\S)\$(?!\d)")
CODE = re.compile(r"`([^`\n]+)`")
URL = re.compile(r"\b(?:[a-z][a-z0-9+]*://|www\.|javascript:|data:\w+/)[^\s<>\"')\]`，。]+", re.IGNORECASE)
ARXIV_LINK = re.compile(r"arxiv\.org/(?:abs|pdf|html)/[\d.v]+(?:\.pdf)?")  # its id is checked as a citation
MARKUP = re.compile(r"</?[A-Za-z][\w-]*(?:\s+[\w-]+\s*=[^<>]*)?\s*/?>|!\[[^\]]*\]\([^)]*\)")
TOKEN = re.compile(r"(?<![A-Za-z0-9_])[A-Za-z][A-Za-z0-9_]*(?:\.\d+[A-Za-z0-9]*)*")
TITLE_CASE = re.compile(r"(?<![\w-])[A-Z][a-z]+(?:-[A-Za-z]+)*(?: [A-Z][a-z]+(?:-[A-Za-z]+)*)+(?![\w-])")
VERSIONED = re.compile(r"(?<![\w.-])[A-Z][A-Za-z]*[\d.]*(?:-[A-Z][A-Za-z]*)*-[A-Za-z]?\d(?:\w|\.\d)*")
VERSION = re.compile(r"(?<![\w.])v?\d+\.\d+\.\d+(?![\w]|\.\d)|(?<=[Vv]ersion )\d+\.\d+(?![\w]|\.\d)")
IDENTIFIER = re.compile(r"[A-Za-z]\w*_\w+|[a-z]+[A-Z]\w+|[A-Z][a-z]+[A-Z]\w+|(?<=--)[a-z][\w-]+")
INTRODUCED = re.compile(r"\b(?:called|named|dubbed|known as|introduces?|proposes?) (?:an? |the )?([a-z]{5,})")
ANALOGY = re.compile(r"\b(?:like an?|think of|imagine|picture|much as|as if|analog\w+)\b", re.IGNORECASE)
ABOUT_LICENCE = re.compile(r"licen[cs]|released under|许可|协议", re.IGNORECASE)
NEGATED = re.compile(r"\b(?:not|unlike|than|instead of|like|from)\b[^,;]{0,20}$", re.IGNORECASE)
PREFIXES = ("un", "non", "pre", "re", "sub")  # the dictionary lacks most words that are made with them
COMMON_NAMES = frozenset(VOCABULARY["common_names"].split())
TECHNIQUE_HEADS = stems(VOCABULARY["technique_heads"])
LICENCES = {name: re.compile(pattern) for name, pattern in VOCABULARY["licences"].items()}


class Names:
    def __init__(self, dossier: Dossier, lexicon: Lexicon) -> None:
        self._dossier, self._lexicon = dossier, lexicon
        self._licences = {
            subject: _licence_statements(dossier, subject) for subject in {h.subject for h in dossier.holdings}
        }

    def check(self, text: str, cited: Sequence[str], *, is_label: bool = False) -> Iterator[Check]:
        prose = URL.sub(" ", CODE.sub(" ", MATH.sub(" ", text)))
        yield from self._markup(text)
        scored = {text[each.start : each.end] for each in find_benchmarks(text) if self._lexicon.has(each.name)}
        for name in dict.fromkeys(name for name in self.unknown(text, is_label=is_label) if name not in scored):
            yield unsupported(f"No source mentions “{name}”; use the sources' name for it, or drop it.")
        yield from self._expansions(prose)
        for version in VERSION.findall(text):
            places = [name for name in cited if version in self._dossier.evidence[name].text]
            yield (
                supported(f"{version} is in [{places[0]}].", places[0])
                if places
                else doubted(f"Nothing that it cites has the version {version}.")
            )
        if ABOUT_LICENCE.search(prose):
            yield from self._licence(text, cited)

    def unknown(self, text: str, *, is_label: bool = False) -> Iterator[str]:
        """The names in a text that no source has."""
        has = self._lexicon.has
        for code in CODE.findall(text):
            yield from (name for name in IDENTIFIER.findall(code) if not has(name))
        prose = URL.sub(" ", CODE.sub(" ", MATH.sub(" ", text)))
        yield from (version for version in VERSION.findall(prose) if not has(version))
        for match in VERSIONED.finditer(prose):
            is_known = has(match[0]) or any(
                m.end - m.start == len(match[0]) for m in self._lexicon.roster.find(match[0])
            )
            if not is_known and not is_english(match[0].partition("-")[0]):
                yield match[0]
        named, is_analogy = set(INTRODUCED.findall(prose)), ANALOGY.search(prose)
        for word in TOKEN.findall(prose):
            could_be_name = not word.islower() or "_" in word or word in named or is_label
            if is_analogy and word.isalpha() and is_english(word):
                continue
            if could_be_name and len(word) > 2 and not self._is_ordinary(word) and not has(word):
                yield word
        for match in TITLE_CASE.finditer(prose):
            words = match[0].split()
            while words and words[0].lower() in STOPWORDS:
                words.pop(0)
            opens = match.start() == 0 and not is_label  # the first capital may be the sentence's
            is_technique = len(words) > 1 + opens and stem(words[-1].rpartition("-")[2]) in TECHNIQUE_HEADS
            if is_technique and not STOPWORDS & {w.lower() for w in words} and not self._has_technique(words, opens):
                yield " ".join(words)

    def _has_technique(self, words: list[str], opens: bool) -> bool:
        # A maker's name, or a heading's first word, may stand before the technique's own.
        droppable = opens or bool(re.search(r"ing$", words[0])) or bool(self._lexicon.roster.find(" ".join(words)))
        return self._lexicon.has(" ".join(words)) or (droppable and self._lexicon.has(" ".join(words[1:])))

    def _is_ordinary(self, word: str) -> bool:
        if {word.lower(), word.lower().removesuffix("s")} & COMMON_NAMES:
            return True
        is_plain = word.isalpha() and word[1:].islower()
        return is_plain and (
            word.lower() in STOPWORDS
            or self._lexicon.has(word)
            or is_english(word)
            or is_english(stem(word))
            or any(is_english(word.lower().removeprefix(prefix)) for prefix in PREFIXES)
            or self._lexicon.has_stem(word)
        )

    def _markup(self, text: str) -> Iterator[Check]:
        for url in URL.findall(text):
            address = re.sub(r"^https?://", "", url.rstrip(".,;:/"))
            if address not in self._lexicon.raw and not ARXIV_LINK.fullmatch(address):
                yield unsupported(f"No source links to {url}.")
        for markup in MARKUP.findall(MATH.sub(" ", text)):
            is_active = markup.lower().startswith(("<script", "![")) and markup in CODE.sub(" ", text)
            if is_active or markup not in self._lexicon.raw:
                yield unsupported(f"The markup {excerpt(markup)} is not from a source; write plain text.")

    def _expansions(self, prose: str) -> Iterator[Check]:
        for acronym, expansion in find_expansions(prose):
            known = self._lexicon.expansions.get(acronym, set())
            words = term_set(expansion)
            if any(_is_alike(words, term_set(other)) or flatten(other) == flatten(expansion) for other in known):
                yield supported(f"The sources spell out {acronym} so.")
                continue
            if known and not (self._lexicon.has(f"{expansion} {acronym}")):
                right = min(sorted(known), key=len)
                places = (item.id for item in self._dossier.evidence.values() if right in item.text)
                yield contradicted(f"The sources spell out {acronym} as “{right}”.", right, *list(places)[:1])
            elif not self._lexicon.has(expansion) and acronym.lower() not in COMMON_NAMES:
                yield unsupported(f"No source spells out {acronym} as “{expansion}”.")

    def _licence(self, text: str, cited: Sequence[str]) -> Iterator[Check]:
        roster = self._lexicon.roster
        subjects = {key for mention in roster.find(text) if mention.release for key in mention.models}
        statements = [
            statement
            for subject, found in self._licences.items()
            if (roster.key(subject or "") in subjects if subjects else subject == self._dossier.model_id)
            for statement in found
        ]
        statements += [(item.text, item) for name in cited if (item := self._dossier.evidence.get(name))]
        statements += [
            (item.text.upper(), item)
            for item in self._dossier.computed
            if item.id == "calc.hub-licence" and subjects <= {OWN}
        ]
        stated = {name: item for said, item in reversed(statements) for name, p in LICENCES.items() if p.search(said)}
        for name, pattern in LICENCES.items():
            if not (match := pattern.search(text)) or NEGATED.search(text[: match.start()]):
                continue
            if name in stated:
                item = stated[name]
                yield supported(f"The licence is given as {name}.", *([item.id] if item else []))
            elif stated:
                right, item = next(iter(stated.items()))
                place = f" in [{item.id}]" if item else ""
                yield contradicted(
                    f"The licence is given as {right}{place}, not {name}.", right, *([item.id] if item else [])
                )
            else:
                yield unsupported(f"No source gives the licence as {name}.")


def _is_alike(ours: frozenset[str], theirs: frozenset[str]) -> bool:
    return theirs <= ours or (len(ours) > 1 and ours <= theirs)


def _licence_statements(dossier: Dossier, subject: str | None) -> list[tuple[str, Evidence | None]]:
    found: list[tuple[str, Evidence | None]] = []
    for holding in dossier.holdings:
        if holding.subject == subject:
            items = (dossier.evidence[f"{holding.alias}.{passage.id}"] for passage in holding.document.passages)
            found += [(item.text, item) for item in items if ABOUT_LICENCE.search(item.text)]
            declared = (str(holding.document.front_matter.get(key, "")) for key in ("license", "license_name"))
            found.append((" ".join(declared).upper(), None))
    return found
