"""Which earlier paper a release's own sources give for the name of a technique or a benchmark."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from assay.documents.model import Document, Reference
from assay.documents.references import cited_authors
from assay.sources.arxiv import arxiv_ids_in

_BRACKETED = re.compile(r"(.+?)\s*\(([^()]+)\)")
_WORD = re.compile(r"[^\W_]+\+*")
# Between a name and its citation there may stand an acronym and a word for what it is.
_FILLER = (
    r"(?:\s*\([^()\d]{1,30}\))?"
    r"(?: (?:benchmarks?|data ?sets?|algorithm|method|optimi[sz]er|architecture|mechanism|strategy|framework"
    r"|activation|objective))?"
)
_CITATION = r"\s*(?:\((?:[^();]{1,20}[;,] )??(?P<named>[^()]*\d{4}[^()]*)\)|\[(?P<numbered>\d[\d,–\s-]*)\])"
_PART_OF_A_LONGER_NAME = re.compile(r"[\w,] [A-Z][a-z]+ $")
_YEAR = re.compile(r"((?:19|20)\d\d)([a-z]?)\b")


@dataclass(frozen=True)
class Name:
    long: str
    """Empty when only a one-word name is known."""
    short: str

    @property
    def forms(self) -> list[str]:
        return [form for form in (self.long, self.short) if form]


def plain(text: str) -> str:
    """Lower-case words with single spaces, for comparing titles."""
    return " ".join(_WORD.findall(re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.lower()))))


def same_title(first: str, second: str) -> bool:
    """Titles change a little between versions, but their numbers do not."""
    a, b = plain(first), plain(second)
    return bool(a) and re.findall(r"\d+", a) == re.findall(r"\d+", b) and SequenceMatcher(None, a, b).ratio() >= 0.9


def mentions(text: str, form: str) -> bool:
    return bool(plain(form) and spaced(form).search(plain(text)))


def spaced(form: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S){' ?'.join(map(re.escape, plain(form).removesuffix('s').split()))}s?(?!\S)")


def titled_for(title: str, name: Name) -> bool:
    """Whether the title is the name, or starts `Name: ...`."""
    head = plain(re.split(r"[:：]| [-–—] ", title)[0])
    return any(spaced(form).fullmatch(head) for form in name.forms)


def read_name(given: str, documents: Sequence[Document]) -> Name:
    """`Grouped Attention (GA)` in its two forms. The missing one is looked for where the sources define it."""
    if both := _BRACKETED.fullmatch(given.strip()):
        short, long = sorted(both.groups(), key=len)
        return Name(long, short) if " " not in short else Name(both[1], "")
    texts = (passage.text for document in documents for passage in document.passages)
    if " " in given.strip():
        defined = re.compile(rf"{_loose(given)}\s*\(([A-Z][\w-]{{1,11}})\)", re.I)
        return Name(given, next((m[1] for text in texts if (m := defined.search(text)) and not m[1].islower()), ""))
    return Name(next(filter(None, (spelled_out(given, text) for text in texts)), ""), given)


def cited_for(name: Name, documents: Sequence[Document]) -> Reference | None:
    """A reference titled for the name, or else the one that is most often cited right after it."""
    cited = [reference for document in documents for reference in _cited_after(name, document)]
    references = [reference for document in documents for reference in document.references]
    for pool in (cited, references):
        titled = [reference for reference in pool if titled_for(reference.title, name)]
        if titled and (pool is cited or not cited) and all(same_title(titled[0].title, r.title) for r in titled):
            return max(titled, key=lambda reference: reference.arxiv_id is not None)
    if not cited:
        return _cited_nearby(name, documents)
    votes = Counter(plain(reference.title) or reference.arxiv_id for reference in cited)
    return max(cited, key=lambda reference: votes[plain(reference.title) or reference.arxiv_id])


def times_cited(name: Name, reference: Reference, documents: Sequence[Document]) -> int:
    cited = (other for document in documents for other in _cited_after(name, document))
    return sum(other == reference or same_title(other.title, reference.title) for other in cited)


def _cited_nearby(name: Name, documents: Sequence[Document]) -> Reference | None:
    """The only reference with the long name in its title that is cited in a passage about it."""
    found = {
        plain(reference.title): reference
        for document in documents
        for reference in document.references
        if mentions(reference.title, name.long)
        and any(reference.key in passage.cites and mentions(passage.text, name.long) for passage in document.passages)
    }
    return next(iter(found.values())) if len(found) == 1 else None


def _loose(form: str) -> str:
    return r"[\s-]?".join(map(re.escape, re.split(r"[\s-]+", form.strip())))


def spelled_out(acronym: str, text: str) -> str:
    """The fewest words before `(ACRONYM)` that hold its letters in order and start with its first."""
    defined = re.search(rf"(?:\(|, or ){re.escape(acronym)}s?[),;.]", text)
    words = text[: defined.start()].split() if defined else []
    letters = re.compile(".*".join(map(re.escape, filter(str.isalpha, acronym))), re.I)
    phrases = (" ".join(words[-count:]) for count in range(2, min(len(words), len(acronym) + 2) + 1))
    return next((phrase for phrase in phrases if letters.match(phrase)), "")


def _cited_after(name: Name, document: Document) -> Iterator[Reference]:
    forms = "|".join(f"(?i:{_loose(form)})" if form == name.long else _loose(form) for form in name.forms)
    pattern = re.compile(rf"(?<![\w-])(?:{forms})s?{_FILLER}{_CITATION}")
    for passage in document.passages:
        pool = [reference for reference in document.references if reference.key in passage.cites]
        for match in pattern.finditer(passage.text) if pool else ():
            if _PART_OF_A_LONGER_NAME.search(passage.text[max(0, match.start() - 40) : match.start()]):
                continue
            if match["numbered"]:
                numbers = [int(number) for number in re.findall(r"\d+", match["numbered"])]
                found = [document.references[n - 1] for n in numbers if 0 < n <= len(document.references)]
                group = [reference for reference in found if reference in pool]
            else:
                group = [r for citation in match["named"].split(";") if (r := _meant(citation, pool, name))]
            # Of several, one whose title has the name; a list of others may be its users, not its origin.
            about = [r for r in group if any(mentions(r.title, form) for form in name.forms)]
            yield from (about or sorted(group, key=lambda reference: reference.year or 9999))[:1]
    for link in document.links:
        if any(spaced(form).fullmatch(plain(link.text)) for form in name.forms):
            yield from (Reference(key=link.url, text=link.text, arxiv_id=found) for found in arxiv_ids_in(link.url))


def _meant(citation: str, pool: list[Reference], name: Name) -> Reference | None:
    year = _YEAR.search(citation)
    if year is None:
        return None
    fitting = [r for r in pool if r.year == int(year[1]) and mentions(citation, cited_authors(r).split()[0])]
    if len(fitting) > 1:
        lettered = [reference for reference in fitting if year[2] and year[0] in reference.text]
        fitting = lettered or [r for r in fitting if any(mentions(r.title, form) for form in name.forms)]
    return fitting[0] if len(fitting) == 1 else None
