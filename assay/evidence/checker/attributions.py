"""An arXiv id, an author and year, or a title must be a fetched record's. Whether it is the work meant is doubted
unless the sources cite it for the sentence's own words."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from assay.evidence.checker.lexicon import Lexicon
from assay.evidence.checker.models import OWN
from assay.evidence.checker.verdicts import contradicted, doubted, excerpt, supported, unsupported
from assay.evidence.checker.words import term_set
from assay.evidence.checker.works import ARXIV_ID, AUTHORS, CITING, SURNAME, Work, Works, fold
from assay.evidence.dossier import Dossier
from assay.evidence.model import Check

TEAM_NAME = re.compile(rf"(?<=\s)({SURNAME}) $")
TITLED = re.compile(
    r"(?:titled|entitled|paper|report|article),? [“\"]([^”\"]{12,})[”\"]"
    r"|[“\"]((?:[A-Z][\w:-]* (?:[a-z]{1,4} )*){3,}[A-Z]\w*)[,.]?[”\"]"
)
SIDE_BY_SIDE = 14  # characters between an author and the id that is given for the same work
LAST_WORDS = 4  # before a source's citation: what it is cited for


@dataclass(frozen=True)
class Attribution:
    text: str
    start: int
    end: int
    works: list[Work]
    """Those that it may mean."""
    by_id: bool = False


class Attributions:
    def __init__(self, dossier: Dossier, lexicon: Lexicon) -> None:
        self._works, self._lexicon = Works(dossier), lexicon
        self._topics = {work: _topics(work) for work in self._works.all}
        self._spread = Counter(term for topics in self._topics.values() for term in frozenset().union(*topics))

    def check(self, text: str) -> Iterator[Check]:
        found = sorted([*self._ids(text), *self._authors(text)], key=lambda attribution: attribution.start)
        for attribution in found:
            if attribution.works:
                yield from self._is_meant(attribution, text)
            else:
                yield unsupported(f"No fetched record or reference is {attribution.text}.")
        for first, second in pairwise(found):
            if (
                first.by_id != second.by_id
                and first.works
                and second.works
                and second.start - first.end <= SIDE_BY_SIDE
            ):
                yield from _same_work(*((first, second) if first.by_id else (second, first)))
        for match in TITLED.finditer(text):
            if not self._lexicon.has(title := match[1] or match[2]):
                yield unsupported(f"No fetched record has the title {excerpt(title)}.")

    def _ids(self, text: str) -> Iterator[Attribution]:
        for match in ARXIV_ID.finditer(text):
            works = self._works.by_id.get(match[1], [])
            if works or "arxiv" in text.lower() or len(match[1]) == 10:
                yield Attribution(f"arXiv:{match[1]}", *match.span(), works, by_id=True)

    def _authors(self, text: str) -> Iterator[Attribution]:
        for match in AUTHORS.finditer(text):
            name, year = match["name"], int(match["year"] or match["bracketed"] or match["listed"] or 0)
            namesakes = self._works.by_surname.get(fold(name), [])
            if name == "Team" and (team := TEAM_NAME.search(text, 0, match.start())):
                namesakes = [work for work in namesakes if fold(team[1]) in work.surnames]
            if namesakes or not (match["bracketed"] and self._lexicon.has(name)):  # `AIME (2024)` is no author
                works = [work for work in namesakes if not year or year in work.years]
                yield Attribution(match[0] + ")" * ("(" in match[0]), *match.span(), works)

    def _is_meant(self, attribution: Attribution, text: str) -> Iterator[Check]:
        said = term_set(text[: attribution.start] + text[attribution.end :]) - CITING
        work = max(attribution.works, key=lambda work: self._tie(work, said))
        places = [*work.evidence, *(place for _, place in work.anchors)][:2]
        yield supported(f"{attribution.text} is {work}.", *places)
        tie = self._tie(work, said)
        # The release's own name ties every sentence to its own paper.
        own = term_set(" ".join(text[m.start : m.end] for m in self._lexicon.roster.find(text) if OWN in m.models))
        if not tie or any(self._tie(other, said - own) > tie for other in self._works.all):
            yield doubted(f"{attribution.text} is {work}. Code cannot tell that the sources cite it for this.")

    def _tie(self, work: Work, said: frozenset[str]) -> float:
        """How much the sentence shares with one of the work's topics. A word that many works have counts for little."""
        return max(math.fsum(1 / self._spread[term] for term in said & topic) for topic in self._topics[work])


def _topics(work: Work) -> list[frozenset[str]]:
    """Its title, and what the sources cite it for."""
    cited_for = (" ".join(anchor.split()[-LAST_WORDS:]) for anchor, _ in work.anchors)
    return [term_set(words) for words in [work.title, *cited_for]]


def _same_work(by_id: Attribution, by_author: Attribution) -> Iterator[Check]:
    ids = {work.arxiv_id for work in by_author.works}
    if by_id.works[0].arxiv_id in ids:
        return
    said = f"{by_id.text} is {by_id.works[0]}, but {by_author.text} is {by_author.works[0]}."
    authors = {surname for work in by_id.works for surname in work.surnames}
    if authors & {surname for work in by_author.works for surname in work.surnames} or not authors:
        if None not in ids:
            yield unsupported(said)
    else:
        yield contradicted(said, next((f"arXiv:{each}" for each in sorted(filter(None, ids))), str(by_author.works[0])))
