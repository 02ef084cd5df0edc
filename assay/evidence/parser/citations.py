"""An arXiv id, an author and year, or a title must be a fetched record's, and that record must be the work meant."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from assay.documents.bibtex import bibtex_entries, bibtex_reference
from assay.documents.model import Reference
from assay.documents.sentences import split_sentences
from assay.evidence.dossier import Dossier, Holding
from assay.evidence.model import Check
from assay.evidence.parser.lexicon import Lexicon
from assay.evidence.parser.reading import Reading, contradicted, excerpt, supported, unsupported
from assay.evidence.parser.words import find_terms, flatten, term_set

ARXIV_ID = re.compile(r"(?<![\d.])(\d\d(?:0[1-9]|1[0-2])\.\d{4,5})(?:v\d+)?(?!\d|\.\d)")
CAPITALS = "".join(filter(str.isupper, map(chr, range(0x2000))))  # Latin with every accent, Greek and Cyrillic
SURNAME = rf"[{CAPITALS}][\w'’-]+"
YEAR = r"(?:19|20)\d\d"
AUTHORS = re.compile(
    rf"(?<![\w-])(?P<name>{SURNAME})(?:(?: et\.? al\b\.?| and (?:colleagues|others)"
    rf"|\s?等人?)(?:['’]s)?(?:,? ?[(（\[]?(?:in )?(?P<year>{YEAR})(?![\d.]\d)[a-z]?)?"
    rf"|(?: (?:and|&) {SURNAME})?(?: \((?P<bracketed>{YEAR})[a-z]?(?=[);])|, (?P<listed>{YEAR})[a-z]?(?=[);])))"
)
TEAM_NAME = re.compile(rf"(?<=\s)({SURNAME}) $")
NUMBERED = re.compile(r"\[(\d{1,3}(?:, ?\d{1,3})*)\]")
TITLED = re.compile(
    r"(?:titled|entitled|paper|report|article),? [“\"]([^”\"]{12,})[”\"]"
    r"|[“\"]((?:[A-Z][\w:-]* (?:[a-z]{1,4} )*){3,}[A-Z]\w*)[,.]?[”\"]"
)
CALLED = re.compile(r"\b(?:en)?titled,? [“\"][^”\"]+[”\"]$")
NAME = re.compile(r"(?<![\w-])(?=[\w.-]*(?:[A-Za-z][\d]|[a-zA-Z][A-Z]|-[A-Z]?\d))[A-Za-z]\w*(?:[-.]\w+)*")
CITES = re.compile(r"\b(?:cites?|cited|citing|credits?|references|(?:refers|points) to) $")
CITING = term_set(
    "inspire introduce propose describe credit due follow design work technical arxiv cite base build adopt "
    "method technique approach original inherit idea come language large preprint abs https org"
)
FOLLOWING = re.compile(r", following $")
PREDICATE_END = re.compile(r"[;.]|, (?:and|while|but)")
ANCHOR_TERMS, ENOUGH = 6, 3.0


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


@dataclass(frozen=True)
class Cited:
    text: str
    start: int
    end: int
    works: list[Work]


class Citations:
    def __init__(self, dossier: Dossier, lexicon: Lexicon) -> None:
        self._dossier, self._lexicon = dossier, lexicon
        self._works: list[Work] = []
        self._by_surname: dict[str, list[Work]] = defaultdict(list)
        self._by_id: dict[str, list[Work]] = defaultdict(list)
        for holding in dossier.holdings:
            self._read(holding)

    def check(self, reading: Reading) -> Iterator[Check]:
        text = reading.text
        cited = []
        for match in ARXIV_ID.finditer(text):
            if works := self._by_id.get(match[1]):
                cited.append(Cited(f"arXiv:{match[1]}", *match.span(), works))
            elif "arxiv" in text.lower() or len(match[1]) == 10:
                yield unsupported(f"No fetched record or reference has the id arXiv:{match[1]}.")
        for match in AUTHORS.finditer(text):
            name, year = match["name"], int(match["year"] or match["bracketed"] or match["listed"] or 0)
            namesakes = self._by_surname.get(_fold(name), [])
            if name == "Team" and (team := TEAM_NAME.search(text, 0, match.start())):
                name = f"{team[1]} Team"
                namesakes = [work for work in namesakes if _fold(team[1]) in work.surnames]
            if works := [work for work in namesakes if not year or year in work.years]:
                cited.append(Cited(match[0] + ")" * ("(" in match[0]), *match.span(), works))
            elif match["bracketed"] and not namesakes and self._lexicon.has(name):
                continue  # a name and its year, as in `AIME (2024)`
            else:
                known = f" There is {namesakes[0]}." if namesakes else ""
                yield unsupported(f"No fetched record or reference is by {name}{f' in {year}' if year else ''}.{known}")
        cited.sort(key=lambda citation: citation.start)
        for index, citation in enumerate(cited):
            previous = cited[index - 1] if index else None
            if (
                previous
                and citation.start - previous.end <= 14
                and citation.text.startswith("arXiv") != previous.text.startswith("arXiv")
            ):
                by_id, by_author = (previous, citation) if previous.text.startswith("arXiv") else (citation, previous)
                yield _same_work(by_id, by_author)
                if reading.is_bare and (doubt := _namesake(by_id, by_author)):
                    yield doubt
            else:
                start = max((other.end for other in cited[:index] if citation.start - other.end > 4), default=0)
                yield self._is_meant(citation, text[start : citation.start], text[citation.end :], reading)
        for match in TITLED.finditer(text):
            if not self._lexicon.has(title := match[1] or match[2]):
                yield unsupported(f"No fetched record has the title {excerpt(title)}.")
            elif CALLED.search(text, 0, match.end()) and not cited:
                yield from self._titled(title)

    def _titled(self, title: str) -> Iterator[Check]:
        """Only the release's own papers: another work's title may be real and still not the one meant."""
        own = {holding.alias for holding in self._dossier.about(self._dossier.model_id, "card", "paper")}
        for work in self._works:
            if any(place.rpartition(".")[0] in own for place in work.evidence) and flatten(work.title) == flatten(
                title
            ):
                yield supported(f"That is the title of {work}.", work.evidence[0])
                return

    def _is_meant(self, citation: Cited, before: str, after: str, reading: Reading) -> Check:
        """Whether what the sentence credits to a work is what the sources credit to it."""
        is_said_before = term_set(before) - CITING and not (CITES.search(before) and term_set(after))
        credited = before if is_said_before else PREDICATE_END.split(after.lstrip(").,"))[0]
        held = [work for work in citation.works if any(place in reading.cited for _, place in work.anchors)]
        is_a_precedent = bool(held and FOLLOWING.search(before))
        if is_a_precedent or (held and (credited != before)):
            credited = PREDICATE_END.split(after.lstrip(").,"))[0].partition(", which")[0]
        terms = self._lexicon.read(credited, loosely=True).words - CITING
        own = max(held or citation.works, key=lambda work: self._tie(work, terms))
        name = _credited_name(credited, reading)
        if name and (place := self._credits_in_cited(citation, name, reading)):
            return supported(f"{citation.text} is {own}.", place)
        if name and not any(_is_cited_for(work, name) or _whole(name).search(work.title) for work in citation.works):
            rivals = sorted(self._works, key=lambda work: not _whole(name).match(work.title))
            rival = next((work for work in rivals if _whole(name).match(work.title) or _is_cited_for(work, name)), None)
            # The name may only be where the credited thing is used: `X's gating follows Lee et al.`
            rest = term_set(credited.rpartition(name)[2]) - CITING
            is_a_user = rival and is_a_precedent and self._is_uncredited(rival, term_set(name), reading)
            if rival and self._tie(own, rest) < ENOUGH and not is_a_user:
                return _misattributed(citation, own, rival, name)
        elif not name:
            rival = max(self._works, key=lambda work: self._tie(work, terms, closely=True))
            is_closer = self._tie(rival, terms, closely=True) >= max(ENOUGH + 1, 2.2 * self._tie(own, terms))
            shared = terms & frozenset[str]().union(*(_last_terms(anchor, 3) for anchor, _ in rival.anchors))
            if is_closer and not (is_a_precedent and self._is_uncredited(rival, shared, reading)):
                return _misattributed(citation, own, rival, "this")
        if reading.is_bare and (doubt := self._doubt(citation, own, terms)):
            return doubt
        places = [place for _, place in own.anchors]
        places = [place for place in places if place in reading.cited] or [
            *self._naming(citation, reading),
            *own.evidence,
            *places,
        ]
        return supported(f"{citation.text} is {own}.", *places[:1])

    def _is_uncredited(self, rival: Work, terms: frozenset[str], reading: Reading) -> bool:
        """The cited places use at least half of these words, and do not cite the rival."""
        told = term_set(" ".join(self._dossier.evidence[place].text for place in reading.cited))
        return 2 * len(terms & told) >= len(terms) and not any(place in reading.cited for _, place in rival.anchors)

    def _naming(self, citation: Cited, reading: Reading) -> list[str]:
        """The cited places that print the citation's surname or id."""
        name = re.compile(rf"\b{re.escape(citation.text.removeprefix('arXiv:').split()[0])}\b")
        return [place for place in reading.cited if name.search(self._dossier.evidence[place].text)]

    def _credits_in_cited(self, citation: Cited, name: str, reading: Reading) -> str | None:
        """A cited passage with a sentence that has the name, and cites this work and no other."""
        for place in reading.cited:
            for sentence in split_sentences(self._dossier.evidence[place].text):
                marks = [mark[0].rstrip(")") for mark in AUTHORS.finditer(sentence)]
                if marks == [citation.text.rstrip(")")] and _whole(name).search(sentence):
                    return place
        return None

    def _doubt(self, citation: Cited, own: Work, terms: frozenset[str]) -> Check | None:
        """With no place cited, the sources must tie the work to what it is credited with, as well as any other."""
        terms = frozenset(filter(self._lexicon.count, terms))
        tie = self._tie(own, terms)
        rival = max(self._works, key=lambda work: self._tie(work, terms))
        is_outdone = not rival.evidence and self._tie(rival, terms) >= max(tie + ENOUGH, 1.7 * tie)
        if (terms and not tie and own.anchors and not own.evidence) or is_outdone or self._is_beside_it(own, terms):
            return unsupported(
                f"{citation.text} is {own}, which the sources do not cite for this.",
                *(place for _, place in own.anchors[:1]),
            )
        return None

    def _is_beside_it(self, own: Work, terms: frozenset[str]) -> bool:
        """Whether a passage that cites the work cites another right after more of these words."""
        ours = [terms & term_set(anchor) for anchor, _ in own.anchors]
        places, best = {place for _, place in own.anchors}, max(map(self._lexicon.mass, ours), default=0)
        theirs = (
            terms & _last_terms(anchor, ANCHOR_TERMS)
            for work in self._works
            for anchor, place in work.anchors
            if place in places and not (work.evidence or own.evidence)
        )
        return any(len(each) > 1 and self._lexicon.mass(each) > best + 1 for each in theirs)

    def _tie(self, work: Work, terms: frozenset[str], *, closely: bool = False) -> float:
        """How much of the terms the sources tie to a work. `closely`: only in the words right before a citation."""
        if closely:
            heads = (_last_terms(anchor, 3) for anchor, _ in work.anchors)
            return max(
                (self._lexicon.mass(head & terms) for head in heads if len(head & terms) >= min(2, len(head))),
                default=0,
            )
        texts = [work.title or work.text, *(anchor for anchor, _ in work.anchors)]
        return self._lexicon.mass(terms & frozenset().union(*map(term_set, texts)))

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
                for work in self._by_id.get(arxiv_id) or [self._add(Reference(key="", text="", arxiv_id=arxiv_id))]:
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
        surnames = [_fold(word) for word in re.findall(r"[\w'’-]{2,}", author.partition(",")[0])][-4:]
        work = Work(surnames, years, reference.title, arxiv_id, reference.text)
        self._works.append(work)
        for surname in {*surnames[-1:], *surnames[:1]}:
            self._by_surname[surname].append(work)
        if arxiv_id:
            self._by_id[arxiv_id].append(work)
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
                anchor = " ".join(lead.split()[-2 * ANCHOR_TERMS :])
                if mark.re is AUTHORS and "(" in mark[0] and len(term_set(anchor) - CITING) < 2:
                    anchor = text[mark.end() :][:120].partition(". ")[0]  # `Lee et al. (2020) propose ...`
            position = mark.end()
            works = self._marked(mark, by_key, cites)
            # Namesakes of one year are told apart by the name that they are cited for.
            named = [work for work in works for name in NAME.findall(anchor)[-1:] if _whole(name).search(work.title)]
            for work in (named if mark.re is AUTHORS else []) or works:
                work.anchors.append((anchor, place))

    def _marked(self, mark: re.Match[str], by_key: dict[str, Work], cites: list[Work]) -> list[Work]:
        if mark.re is NUMBERED:
            return [by_key[key] for key in re.findall(r"\d+", mark[1]) if key in by_key]
        if mark.re is ARXIV_ID:
            return self._by_id.get(mark[1]) or [self._add(Reference(key="", text="", arxiv_id=mark[1]))]
        year = int(mark["year"] or mark["bracketed"] or mark["listed"] or 0)
        works = [work for work in self._by_surname.get(_fold(mark["name"]), ()) if not year or year in work.years]
        if not works and not mark["bracketed"]:
            works = [self._add(Reference(key="", text="", authors=[mark["name"]], year=year or None))]
        return [work for work in works if work in cites] or works


def _fold(name: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFKD", name).casefold() if letter.isalnum())


def _last_terms(text: str, count: int) -> frozenset[str]:
    return frozenset(
        [term.text for term in find_terms(re.split(r"[;:]|, (?=\w)| and ", text)[-1]) if term.text not in CITING][
            -count:
        ]
    )


@lru_cache(maxsize=1024)
def _whole(name: str) -> re.Pattern[str]:
    """Matches a name, but not as the start of a later version's."""
    spelling = "[-. ]?".join(map(re.escape, flatten(name).split()))
    return re.compile(rf"(?<![\w-]){spelling}s?(?!\w|[-.]\w{{0,2}}\d|\. ?\d)", re.IGNORECASE)


def _is_cited_for(work: Work, name: str) -> bool:
    return any(_whole(name).search(text[-len(name) - 24 :]) for text, _ in work.anchors)


def _credited_name(credited: str, reading: Reading) -> str | None:
    """The name that stands last before a citation, unless that is only the sentence's subject."""
    names = [match for match in NAME.finditer(credited) if match[0].lower() != "arxiv"]
    if not names or len(term_set(credited[names[-1].end() :]) - CITING) > 2:
        return None
    is_subject = any(mention.start == 0 == names[-1].start() for mention in reading.sentence.releases)
    return None if is_subject and term_set(credited[names[-1].end() :]) - CITING else names[-1][0]


def _same_work(by_id: Cited, by_author: Cited) -> Check:
    if any(set(a.surnames) & set(b.surnames) or not a.surnames for a in by_id.works for b in by_author.works):
        others = [work for work in by_author.works if work.arxiv_id]
        if any(work.surnames for work in by_id.works) or not others:
            return supported(f"{by_id.text} is {by_id.works[0]}.")
    right = next((f"arXiv:{work.arxiv_id}" for work in by_author.works if work.arxiv_id), str(by_author.works[0]))
    return contradicted(f"{by_id.text} is {by_id.works[0]}, not {by_author.text}.", right)


def _namesake(by_id: Cited, by_author: Cited) -> Check | None:
    """The id is of a work by that author, but every work of the author and year given has another id."""
    ids = {work.arxiv_id for work in by_author.works}
    if None in ids or ids & {work.arxiv_id for work in by_id.works}:
        return None
    return unsupported(f"{by_id.text} is {by_id.works[0]}, but {by_author.text} is {by_author.works[0]}.")


def _misattributed(citation: Cited, own: Work, rival: Work, what: str) -> Check:
    places = [*(place for _, place in rival.anchors), *rival.evidence]
    return contradicted(f"{citation.text} is {own}; for {what} the sources cite {rival}.", str(rival), *places[:1])
