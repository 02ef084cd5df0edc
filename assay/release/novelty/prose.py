"""A release's card and papers as sentences, each knowing what kind of place it stands in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from assay.documents.model import Passage, Section
from assay.documents.sentences import split_sentences
from assay.evidence.dossier import Dossier, Holding
from assay.release.novelty.terms import Term

# `headline` is where authors say what matters; an `aside` speaks of other work, of tests or of usage.
Zone = Literal["headline", "method", "aside"]

HEADLINE = re.compile(
    r"abstract|introduc|contributions?$|highlight|key features|conclusion|^(?:model )?(?:overview|summary|description)"
    r"|what.s new|model (?:information|details)|介绍|简介|亮点|特性",
    re.IGNORECASE,
)
ASIDE = re.compile(
    r"related|background|preliminar|prior work|future|limitation|unsuccessful|discussion|suggestion|acknowledg|author"
    r"|evaluat|experiment|results|benchmark|ablation|baseline|analysis|usage|quick ?start|how to|\brun\b"
    r"|download|install|news|deploy\w* (?:with|guide)|serving|citation|licen[sc]e|contact"
    r"|best practice|ethic|评测|运行|引用|协议|下载",
    re.IGNORECASE,
)
FEATURE_LIST = re.compile(
    r"highlight|features?\b|upgrades?\b|innovations?\b|contributions?\b|enhancements?\b|improvements?\b|what.s new"
    r"|breakthroughs?\b|亮点|特性",
    re.IGNORECASE,
)
FORWARD_LOOKING = re.compile(r"\b(?:future|we (?:will|plan|hope|aim to explore))\b|未来", re.IGNORECASE)


@dataclass(frozen=True)
class Sentence:
    text: str
    lowered: str
    holding: Holding
    passage: Passage
    headings: tuple[str, ...]
    """Outermost first."""
    zone: Zone
    opens_passage: bool
    opens_section: bool
    lead_in: str
    """What introduces the list of features or contributions that the sentence is in; else blank."""

    @property
    def evidence(self) -> str:
        return f"{self.holding.alias}.{self.passage.id}"

    def find(self, term: Term) -> re.Match[str] | None:
        return term.pattern.search(self.text) if any(hint in self.lowered for hint in term.hints) else None


def sentences_about(dossier: Dossier, subject: str | None) -> list[Sentence]:
    """Papers first: they say more exactly what was done."""
    holdings = [*dossier.about(subject, "paper"), *dossier.about(subject, "card", "page")]
    return [sentence for holding in holdings for sentence in _sentences(holding)]


def _sentences(holding: Holding) -> Iterator[Sentence]:
    document = holding.document
    trails = {section.id: document.trail(section.id) for section in document.sections}
    previous: Passage | None = None
    lead_in = ""
    for passage in document.passages:
        if passage.kind == "code":
            continue
        trail = trails.get(passage.section or "", [])
        opens = previous is None or previous.section != passage.section
        heading = trail[-1].title if trail and FEATURE_LIST.search(trail[-1].title) else ""
        if opens or passage.kind != "item":
            lead_in = heading
        zone = _zone(holding, passage, trail)
        texts = split_sentences(passage.text)
        for index, text in enumerate(texts):
            yield Sentence(
                text=text,
                lowered=text.lower(),
                holding=holding,
                passage=passage,
                headings=tuple(section.title for section in trail),
                zone="aside" if FORWARD_LOOKING.search(text) else zone,
                opens_passage=index == 0,
                opens_section=opens and index == 0,
                lead_in=lead_in,
            )
        if passage.kind != "item" and texts and FEATURE_LIST.search(texts[-1]):
            lead_in = texts[-1]
        previous = passage


def _zone(holding: Holding, passage: Passage, trail: list[Section]) -> Zone:
    titles = [section.title for section in trail]
    # In Markdown and HTML the first heading is the title, whose words say nothing of what follows.
    has_title = holding.source.form in ("markdown", "html") and trail[:1] == holding.document.sections[:1]
    if has_title and titles and not HEADLINE.search(titles[0]):
        del titles[0]
    if passage.kind == "abstract" or not titles:
        return "headline"
    # "Key features" under "Quick start" are notes on usage.
    aside = any(ASIDE.search(title) and not HEADLINE.search(title) for title in titles)
    if aside or passage.kind == "footnote" or any(section.appendix for section in trail):
        return "aside"
    if holding.role != "paper" and HEADLINE.search(titles[-1]):
        return "headline"
    return "headline" if HEADLINE.search(titles[0]) else "method"
