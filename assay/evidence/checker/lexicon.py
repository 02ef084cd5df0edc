"""The names in a dossier: which occur, which are models, and what its acronyms stand for."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from assay.evidence.checker.models import Roster
from assay.evidence.checker.words import SIGN, STOPWORDS, flatten, stem
from assay.evidence.dossier import Dossier
from assay.evidence.scores import Mention, benchmark_named, canonical_benchmark, find_benchmarks, is_proper_name

ACRONYM = r"[A-Z][A-Za-z]*[A-Z][A-Za-z]*"
ACRONYM_AFTER = re.compile(rf"[(（]({ACRONYM}?)s?(?:\s\d+)?[),;）]")
ACRONYM_BEFORE = re.compile(
    rf"\b({ACRONYM})(?: \(|,? (?:which )?(?:stands for"
    rf"|(?:is )?short for) )((?:[A-Za-z]+[- ]){{1,7}}[A-Za-z]+)(?=[),.;]|$)"
)
LEADING_WORDS = re.compile(r"(?:[A-Za-z']+[- ]+){1,9}(?:\d+ )?$")


class Lexicon:
    def __init__(self, dossier: Dossier) -> None:
        self.roster = Roster(dossier)
        texts = [item.text for item in dossier.evidence.values() if item.kind != "cell"]
        self.raw = "\n".join([*texts, *_records(dossier)])
        self._flat = f" {flatten(self.raw)} "
        self._words = frozenset(self._flat.split())
        expansions: dict[str, set[str]] = defaultdict(set)
        for acronym, expansion in find_expansions(self.raw):
            expansions[acronym].add(expansion)
        self.expansions = dict(expansions)
        self.makers = _makers(dossier.model_id or "")
        self._uncatalogued = {
            name: re.compile(rf"(?<![\w-]){_any_spacing(name)}(?![\w+#-])", re.IGNORECASE)
            for name in sorted({score.benchmark for score in dossier.scores})
            if is_proper_name(name) and not canonical_benchmark(name) and name.rstrip("+#")[-1].isalnum()
        }

    def benchmarks_in(self, text: str) -> list[Mention]:
        """Those of the catalogue and those that only these sources know, each by its longest name."""
        known = find_benchmarks(text)
        found = known + [
            Mention(name, *m.span()) for name, pattern in self._uncatalogued.items() for m in pattern.finditer(text)
        ]
        # With a sign after it, a name is another benchmark's.
        found += [Mention(m.name + sign[0], m.start, sign.end()) for m in known if (sign := SIGN.match(text, m.end))]
        mentions: list[Mention] = []
        for mention in sorted(found, key=lambda mention: (mention.start, -mention.end)):
            if not mentions or mention.start >= mentions[-1].end:
                mentions.append(mention)
        return mentions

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

    def has_stem(self, word: str) -> bool:
        return stem(word) in self._stems

    @cached_property
    def _stems(self) -> frozenset[str]:
        return frozenset(map(stem, self._words))


def _any_spacing(name: str) -> str:
    """A pattern for its letters, digits and signs."""
    parts = [part for piece in re.split(f"({SIGN.pattern})", name) for part in flatten(piece).split() or [piece]]
    return "[-_ ]?".join(re.escape(part) for part in parts if part)


def _makers(model_id: str) -> re.Pattern[str] | None:
    """The account's name with any spacing, or its first part: `Marsh AI` or `Marsh` for `MarshAI`."""
    account = model_id.rpartition("/")[0]
    first = re.split(r"-|(?<=[a-z]{4})(?=[A-Z]|ai$)", account)[0]
    names = [" ?".join(filter(str.isalnum, name)) for name in (account, first)]
    return re.compile(rf"(?<![\w-])(?=[A-Z])(?i:{'|'.join(names)})(?![\w-])") if all(names) else None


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
