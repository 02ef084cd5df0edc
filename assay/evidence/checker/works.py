"""The papers that a dossier holds or refers to, and the words that its passages cite each one for."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field

from assay.documents.bibtex import bibtex_entries, bibtex_reference
from assay.documents.model import Reference
from assay.evidence.checker.verdicts import excerpt
from assay.evidence.checker.words import has_phrase, term_set
from assay.evidence.dossier import Dossier, Holding

ARXIV_ID = re.compile(r"(?<![\d.])(\d\d(?:0[1-9]|1[0-2])\.\d{4,5})(?:v\d+)?(?!\d|\.\d)")
CAPITALS = "".join(letter for letter in map(chr, range(0x2000)) if letter.isupper())
SURNAME = rf"[{CAPITALS}][\w'’-]+"
YEAR = r"(?:19|20)\d\d"
AUTHORS = re.compile(
    rf"(?<![\w-])(?P<name>{SURNAME})(?:(?: et\.? al\b\.?| and (?:colleagues|others)"
    rf"|\s?等人?)(?:['’]s)?(?:,? ?[(（\[]?(?:in )?(?P<year>{YEAR})(?![\d.]\d)[a-z]?)?"
    rf"|(?: (?:and|&) {SURNAME})?(?: \((?P<bracketed>{YEAR})[a-z]?(?=[);])|, (?P<listed>{YEAR})[a-z]?(?=[);])))"
)
NUMBERED = re.compile(r"\[(\d{1,3}(?:, ?\d{1,3})*)\]")
NAME = re.compile(r"(?<![\w-])(?=[\w.-]*(?:[A-Za-z][\d]|[a-zA-Z][A-Z]|-[A-Z]?\d))[A-Za-z]\w*(?:[-.]\w+)*")
CITING = term_set(
    "inspire introduce propose describe credit due follow design work technical arxiv cite base build adopt "
    "method technique approach original inherit idea come language large preprint abs https org"
)
ANCHOR_WORDS = 12


@dataclass(eq=False)
class Work:
    surnames: list[str]
    """The first author's."""
    years: set[int]
    title: str = ""
    arxiv_id: str | None = None
    text: str = ""
    evidence: list[str] = field(default_factory=list)
    anchors: list[tuple[str, str]] = field(default_factory=list)
    """The words that stand before each citation of it, and the passage's id."""

    def __str__(self) -> str:
        byline = f"{self.surnames[-1].title()} et al., {min(self.years)}" if self.surnames and self.years else ""
        details = ", ".join(filter(None, [byline, self.arxiv_id and f"arXiv:{self.arxiv_id}"]))
        return f"{excerpt(self.title)} ({details})" if self.title else details


class Works:
    def __init__(self, dossier: Dossier) -> None:
        self.all: list[Work] = []
        self.by_surname: dict[str, list[Work]] = defaultdict(list)
        self.by_id: dict[str, list[Work]] = defaultdict(list)
        for holding in dossier.holdings:
            self._read(holding)

    def _read(self, holding: Holding) -> None:
        source, document = holding.source, holding.document
        if holding.role in ("paper", "record"):
            first = [f"{holding.alias}.{passage.id}" for passage in document.passages[:1]]
            year = source.published.year if source.published else None
            record = Reference(
                key="",
                text="",
                title=source.title or document.title,
                authors=list(source.authors or document.authors),
                year=year,
                arxiv_id=source.arxiv_id,
            )
            work = self._add(record)
            work.evidence = first
            work.anchors += [
                (passage.text, first[0])
                for passage in document.passages[:2]
                if holding.role == "record" or passage.kind == "abstract"
            ]
            work.anchors = [(f"{text} {work.title}", place) for text, place in work.anchors]
        places = {f"{holding.alias}.{passage.id}": passage.text for passage in document.passages}
        by_key = {reference.key: self._add(reference) for reference in document.references}
        for place, text in places.items() if holding.role == "card" else ():
            for entry in bibtex_entries(text):
                self._add(bibtex_reference(entry)).evidence = [place]
        for link in document.links:
            for arxiv_id in ARXIV_ID.findall(link.url):
                for work in self.by_id.get(arxiv_id) or [self._add(Reference(key="", text="", arxiv_id=arxiv_id))]:
                    work.anchors += [(link.text, place) for place in places if link.text in places[place]][:1]
        for passage in document.passages:
            self._anchor(
                passage.text,
                f"{holding.alias}.{passage.id}",
                by_key,
                [by_key[key] for key in passage.cites if key in by_key],
            )

    def _add(self, reference: Reference) -> Work:
        author = (
            reference.authors[0] if reference.authors else re.split(r",| and | et al|(?<=\w\w)\. ", reference.text)[0]
        )
        years = (
            {reference.year}
            if reference.year
            else {int(year) for year in re.findall(rf"\b{YEAR}\b(?!\.\d)", reference.text)}
        )
        arxiv_id = reference.arxiv_id or next(iter(ARXIV_ID.findall(reference.text)), None)
        if arxiv_id and arxiv_id[:2].isdigit():
            years.add(2000 + int(arxiv_id[:2]))
        surnames = [fold(word) for word in re.findall(r"[\w'’-]{2,}", author.partition(",")[0])][-4:]
        work = Work(surnames, years, reference.title, arxiv_id, reference.text)
        self.all.append(work)
        for surname in {*surnames[-1:], *surnames[:1]}:
            self.by_surname[surname].append(work)
        if arxiv_id:
            self.by_id[arxiv_id].append(work)
        return work

    def _anchor(self, text: str, place: str, by_key: dict[str, Work], cites: list[Work]) -> None:
        """Ties each work that a passage cites to the words before the citation."""
        marks = sorted(
            [*AUTHORS.finditer(text), *NUMBERED.finditer(text), *ARXIV_ID.finditer(text)],
            key=lambda match: match.start(),
        )
        anchor, position = "", 0
        for mark in marks:
            if (
                term_set(lead := re.split(r"(?<=[a-z)])\. ", text[position : mark.start()])[-1]) - CITING
                or mark.start() - position > 25
            ):
                anchor = " ".join(lead.split()[-ANCHOR_WORDS:])
                if mark.re is AUTHORS and "(" in mark[0] and len(term_set(anchor) - CITING) < 2:
                    anchor = text[mark.end() :][:120].partition(". ")[0]  # `Lee et al. (2020) propose ...`
            position = mark.end()
            works = self._marked(mark, by_key, cites)
            # Namesakes of one year are told apart by the name that they are cited for.
            named = [work for work in works for name in NAME.findall(anchor)[-1:] if has_phrase(work.title, name)]
            for work in (named if mark.re is AUTHORS else []) or works:
                work.anchors.append((anchor, place))

    def _marked(self, mark: re.Match[str], by_key: dict[str, Work], cites: list[Work]) -> list[Work]:
        if mark.re is NUMBERED:
            return [by_key[key] for key in re.findall(r"\d+", mark[1]) if key in by_key]
        if mark.re is ARXIV_ID:
            return self.by_id.get(mark[1]) or [self._add(Reference(key="", text="", arxiv_id=mark[1]))]
        year = int(mark["year"] or mark["bracketed"] or mark["listed"] or 0)
        works = [work for work in self.by_surname.get(fold(mark["name"]), ()) if not year or year in work.years]
        if not works and not mark["bracketed"]:
            works = [self._add(Reference(key="", text="", authors=[mark["name"]], year=year or None))]
        return [work for work in works if work in cites] or works


def fold(name: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFKD", name).casefold() if letter.isalnum())
