"""The words of a dossier: which occur, how rare each is, and what its acronyms stand for."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from assay.evidence.dossier import Dossier
from assay.evidence.parser.benchmarks import Benchmarks
from assay.evidence.parser.models import Roster
from assay.evidence.parser.sentence import Sentence
from assay.evidence.parser.words import STOPWORDS, Term, find_terms, flatten, stem, term_set
from assay.evidence.quantities import Quantity, find_quantities
from assay.evidence.scores import benchmark_named

ACRONYM = r"[A-Z][A-Za-z]*[A-Z][A-Za-z]*"
ACRONYM_AFTER = re.compile(rf"[(（]({ACRONYM}?)s?(?:\s\d+)?[),;）]")
ACRONYM_BEFORE = re.compile(
    rf"\b({ACRONYM})(?: \(|,? (?:which )?(?:stands for"
    rf"|(?:is )?short for) )((?:[A-Za-z]+[- ]){{1,7}}[A-Za-z]+)(?=[),.;]|$)"
)
LEADING_WORDS = re.compile(r"(?:[A-Za-z']+[- ]+){1,9}(?:\d+ )?$")
NAME_BEFORE_VERSION = re.compile(r"\b([a-z]?[A-Z][A-Za-z]+) $")
PRONOUN = re.compile(r"\b(?:an?|the) [\w-]+ $")
UNKNOWN_RARITY = 1.5


class Lexicon:
    def __init__(self, dossier: Dossier) -> None:
        self.roster = Roster(dossier)
        texts = [item.text for item in dossier.evidence.values() if item.kind != "cell"]
        self._counts = Counter(term for text in texts for term in {term.text for term in find_terms(text)})
        self._size = max(len(texts), 200)
        self.raw = "\n".join([*texts, *_records(dossier)])
        self._flat = f" {flatten(self.raw)} "
        self._words = frozenset(self._flat.split())
        self.expansions: dict[str, set[str]] = defaultdict(set)
        for acronym, expansion in find_expansions(self.raw):
            self.expansions[acronym].add(expansion)
        self.expansions = dict(self.expansions)
        self._benchmarks = Benchmarks(dossier.scores, self.expansions)
        self._spelled_out = {key: term_set(min(sorted(texts), key=len)) for key, texts in self.expansions.items()}

    def rarity(self, term: str) -> float:
        """Inverse document frequency. A word that no source has is paraphrase, and says little either way."""
        if term.startswith("#"):
            return 3
        count = self._counts.get(term)
        return min(4.0, max(1.5, math.log(self._size / count))) if count else UNKNOWN_RARITY

    def count(self, term: str) -> int:
        """How many places have the word, in any of its forms."""
        return self._counts[term]

    def mass(self, terms: Iterable[str]) -> float:
        return sum(map(self.rarity, terms))

    def has(self, name: str) -> bool:
        """Whether a word or phrase occurs in a source, whatever its case, hyphens and plural."""
        flat = flatten(name)
        forms = {
            flat,
            flat.removesuffix("s").strip(),
            f"{flat}s",
            flat.replace(" ", ""),
            flatten(re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name)),
        }
        return any(f" {form} " in self._flat if " " in form else form in self._words for form in forms)

    def read_claim(self, text: str) -> Sentence:
        """A writer paraphrases benchmarks' names, and sets a version apart from its name where a source may not."""
        sentence = self.read(text, loosely=True)
        figures = [
            figure
            for figure in sentence.figures
            if not (self._is_version(sentence, figure) or _is_a_pronoun(text, figure))
        ]
        return replace(sentence, figures=figures)

    def _is_version(self, sentence: Sentence, figure: Quantity) -> bool:
        name = NAME_BEFORE_VERSION.search(sentence.text[: figure.start])
        if not name or figure.unit or figure.spelled or sentence.counted(figure) or figure.value >= 100:
            return False
        is_known = figure.start - 1 in [m.end for m in sentence.benchmarks] + [m.end for m in sentence.models]
        return not is_known and name[1].lower() not in STOPWORDS and self.has(f"{name[1]} {figure.text}")

    def read(self, text: str, *, loosely: bool = False) -> Sentence:
        named = self.roster.find(text)
        # A maker's name may open both a model's name and a benchmark's; the longer reading holds.
        benchmarks = [
            mention
            for mention in self._benchmarks.find(text, loosely=loosely)
            if not any(model.release and model.start == mention.start and model.end > mention.end for model in named)
        ]
        titles = [(mention.start, mention.end) for mention in benchmarks]
        models = [mention for mention in named if not _inside(mention.start, titles)]
        names = [(mention.start, mention.end) for mention in models if mention.release]
        figures = [figure for figure in find_quantities(text) if not _inside(figure.start, names + titles)]
        skipped = names + [(figure.start, figure.end) for figure in figures if figure.unit != "seconds"]
        terms = [term for term in find_terms(text) if not _inside(term.start, skipped)]
        last = {term.text: term for term in terms}
        for acronym, words in self._spelled_out.items():
            if words and words <= last.keys() and self._is_spelled_out(acronym, text):
                terms.append(last[min(words)]._replace(text=stem(acronym)))
        # In a claim an acronym counts once; in a source it also answers to its words.
        for term in [] if loosely else list(terms):
            spelled_out = self._spelled_out.get(text[term.start : term.end], ())
            terms += [Term(word, term.start, term.end) for word in sorted(spelled_out)]
        return Sentence(text, figures, terms, models, benchmarks)

    def _is_spelled_out(self, acronym: str, text: str) -> bool:
        return any(flatten(expansion) in flatten(text) for expansion in self.expansions[acronym])


def _is_a_pronoun(text: str, figure: Quantity) -> bool:
    return figure.text == "one" and bool(PRONOUN.search(text[: figure.start])) and text[figure.end :][:1] in ".,;"


def find_expansions(text: str) -> Iterator[tuple[str, str]]:
    """Each `Long Form (LF)` or `LF (long form)` whose words could spell the acronym."""
    for match in ACRONYM_AFTER.finditer(text):
        if leading := LEADING_WORDS.search(text[max(0, match.start() - 100) : match.start()]):
            starts = [word.start() for word in re.finditer(r"[A-Za-z']+", leading[0])]
            candidates = (leading[0][start:].strip() for start in reversed(starts))
            if expansion := next((words for words in candidates if _spells(words, match[1])), None):
                yield match[1], expansion
    for match in ACRONYM_BEFORE.finditer(text):
        if _spells(match[2], match[1]):
            yield match[1], match[2]


def _spells(words: str, acronym: str) -> bool:
    """The acronym starts as the words do, its letters occur in order, and most of its capitals are initials."""
    parts = [part.lower() for part in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", words)]
    if len(parts) < 2 or parts[0][0] != acronym[0].lower() or parts[0] in STOPWORDS or acronym.lower() in parts:
        return False
    letters = iter(words.lower())
    capitals = Counter(letter.lower() for letter in acronym if letter.isupper())
    initials = capitals & Counter(part[0] for part in parts)
    return all(letter in letters for letter in acronym.lower()) and initials.total() >= max(2, capitals.total() - 1)


def _inside(position: int, spans: list[tuple[int, int]]) -> bool:
    return any(start <= position < end for start, end in spans)


def _records(dossier: Dossier) -> Iterator[str]:
    """What a dossier says outside its evidence: titles, authors, headings, references, links and metadata."""
    yield from filter(None, [dossier.model_id, dossier.predecessor_id])
    for name in sorted({score.benchmark for score in dossier.scores}):
        yield from [name, benchmark_named(name).long_name]
    for holding in dossier.holdings:
        source, document = holding.source, holding.document
        yield from [source.url, source.link, source.title, *source.authors, str(source.published or "")]
        yield from [document.title, *document.authors, holding.subject or ""]
        yield from (f"{key}: {value}" for key, value in document.front_matter.items())
        yield from (section.title for section in document.sections)
        yield from (f"{r.text} {r.title} {r.url or ''} {r.arxiv_id or ''}" for r in document.references)
        yield from (link.url for link in document.links)
        yield from {part.file for part in document.passages if part.file}
