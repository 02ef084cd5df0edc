"""The sources' own sentences, for an evidence report and for a section whose prose could not be verified."""

import math
from itertools import groupby, pairwise

from assay.documents.model import Document
from assay.documents.sentences import split_sentences
from assay.evidence.dossier import Holding, table_text
from assay.evidence.model import Claim
from assay.evidence.report import Block, Notice, Quotation
from assay.evidence.scores import find_benchmarks
from assay.evidence.scores.conditions import METRIC
from assay.release.assembly.licence_row import states_terms
from assay.release.assembly.material import Material
from assay.release.relatives import is_on_a_relative, may_be_on_another, names_release
from assay.release.retrieval.briefs import Fact, Topic
from assay.release.retrieval.clusters import PRIOR_WORK
from assay.release.retrieval.excerpts import OPENING, SHORTEST, best_of, quotable
from assay.release.synthesis.notes import Technique

# For each part: its topics, and how many sentences it quotes.
QUOTED: dict[str, tuple[tuple[Topic, ...], int]] = {
    "architecture": (("architecture",), 14),
    "training": (("training",), 22),
    "benchmarks": (("benchmarks",), 8),
    "deployment": (("deployment",), 16),
    "lineage": (("lineage",), 4),
    "limitations": (("limitations",), 8),
}
QUOTES_A_TECHNIQUE = 3
LONGEST_SIGNPOST = 18  # words
INTRODUCTION = "the introduction"
FIRST_SENTENCES, SUMMARY_SENTENCES = 2, 6


class Quoter:
    """Quotes no sentence twice, except that a technique keeps its own though the summary has quoted it."""

    def __init__(self, material: Material) -> None:
        self._material = material
        self._said: list[str] = []
        self._taught: list[str] = []
        order = {name: position for position, name in enumerate(material.dossier.evidence)}
        facts = {f.claim.text: f for brief in material.briefs if brief.cluster != PRIOR_WORK for f in brief.excerpts}
        self._facts = sorted(filter(self._is_wanted, facts.values()), key=lambda fact: order[fact.claim.evidence[0]])

    def part(self, key: str) -> list[Block]:
        if key == "summary":
            return self._quoted(best_of(self._opening(), SUMMARY_SENTENCES))
        topics, most = QUOTED[key]
        facts = [fact for fact in self._facts if fact.topic in topics and not self._may_be_a_banner(fact)]
        if key == "lineage":  # a peer's praise of itself says nothing of this release
            subject = self._material.dossier.predecessor_id
            facts = [fact for fact in facts if subject and self._holding(fact).subject == subject]
        if key == "architecture" and self._material.measures.profile.is_copy:  # its card speaks of the quantiser
            facts = [fact for fact in facts if self._holding(fact).role != "card"]
        if key in ("architecture", "training"):  # an appendix often tells of small trial models, and names none
            facts = [fact for fact in facts if not self._is_an_aside(fact)]
        return self._quoted(best_of(facts, most, self._said))

    def technique(self, technique: Technique) -> list[Block]:
        """The sentence for which it is listed comes first."""
        evidence = self._material.dossier.evidence
        facts = [
            Fact(claim=Claim(text=sentence, evidence=[name]), topic="architecture")
            for name in technique.evidence
            for sentence in self._telling_of(technique, quotable(evidence[name]))
        ]
        chosen = best_of(facts, QUOTES_A_TECHNIQUE, self._taught)
        self._taught += [fact.claim.text for fact in chosen]
        return self._quoted(chosen)

    def _telling_of(self, technique: Technique, sentences: list[str]) -> list[str]:
        """The first sentence that names it, and the one after, unless that goes on to another technique."""
        first = next((n for n, sentence in enumerate(sentences) if technique.mention.search(sentence)), len(sentences))
        others = [other.mention for other in self._material.notes.new if other.name != technique.name]
        after = [text for text in sentences[first + 1 : first + 2] if not any(o.search(text) for o in others)]
        return [*sentences[first : first + 1], *after]

    def _quoted(self, facts: list[Fact]) -> list[Block]:
        blocks: list[Block] = []
        for origin, run in groupby(facts, key=self._origin):
            if blocks or not OPENING.search(origin.split(" > ")[-1]):
                blocks.append(Notice(text=f"Quoted from {origin if origin == INTRODUCTION else f'“{origin}”'}:"))
            for name, passage in groupby(run, key=lambda fact: fact.claim.evidence[0]):
                told = [text for fact in passage for text in (*self._lead(fact), fact.claim.text)]
                if states_terms(item := self._material.dossier.evidence[name]):
                    told = split_sentences(item.text)
                self._said += told
                blocks.append(Quotation(text=self._joined(name, list(dict.fromkeys(told))), evidence=name))
        return blocks

    def _origin(self, fact: Fact) -> str:
        """What a reader must be told of where words stand: that they are another's, or the heading over them."""
        dossier, holding = self._material.dossier, self._holding(fact)
        if holding.subject != dossier.model_id:
            return holding.source.title or holding.source.link
        context = dossier.evidence[fact.claim.evidence[0]].context
        title, _, headings = context.partition(" > ")
        if holding.role == "card" and names_release(title, self._material.name):
            context = headings
        return context or INTRODUCTION

    def _lead(self, fact: Fact) -> list[str]:
        """What gives a sentence its subject: the one before it, and on a card the one that opens its passage."""
        item, on_card = self._material.dossier.evidence[fact.claim.evidence[0]], self._holding(fact).role == "card"
        sentences, text = split_sentences(item.text), fact.claim.text
        stands_alone = names_release(" ".join(text.split()[:3]), self._material.name)
        if stands_alone or text not in sentences or (not on_card and OPENING.search(item.context)):
            return []
        before = sentences[: sentences.index(text)]
        return list(dict.fromkeys([*before[:on_card], *before[-1:]]))

    def _holding(self, fact: Fact) -> Holding:
        dossier = self._material.dossier
        holding = dossier.holding(dossier.evidence[fact.claim.evidence[0]].source)
        assert holding is not None  # an excerpt is cut from a source that is held
        return holding

    def _is_wanted(self, fact: Fact) -> bool:
        prose = quotable(self._material.dossier.evidence[fact.claim.evidence[0]])
        has_lead = all(text in prose or len(text.split()) < SHORTEST for text in self._lead(fact))
        return has_lead and not (self._is_navigation(fact) or self._may_be_anothers(fact))

    def _is_navigation(self, fact: Fact) -> bool:
        """A short sentence around a link is there for the link, unless the link is only the model's name."""
        text = fact.claim.text
        labels = (link.text for link in self._holding(fact).document.links if link.text not in self._material.name)
        return len(text.split()) <= LONGEST_SIGNPOST and any(len(label) > 3 and label in text for label in labels)

    def _may_be_anothers(self, fact: Fact) -> bool:
        dossier, name, text = self._material.dossier, self._material.name, fact.claim.text
        holding = self._holding(fact)
        if holding.subject != dossier.model_id:
            return False
        around = [text, *reversed(self._lead(fact))]
        # A family's cards are copied from one another, and a score with no subject may have been left unchanged.
        scored = holding.role == "card" and "." in text[:-1] and (METRIC.search(text) or find_benchmarks(text))
        if scored and not any(names_release(words, name) for words in around):
            return True
        headings = dossier.evidence[fact.claim.evidence[0]].context.split(" > ")[holding.role == "card" :]
        if is_on_a_relative([*around, *reversed(headings)], name, sized_only=holding.role == "paper"):
            return True
        item = dossier.evidence[fact.claim.evidence[0]]
        if holding.role == "card":
            headed = ". ".join([item.text, *headings])
            return may_be_on_another(around, headed, _section_of(holding.document, item.locator), name)
        # In a paper, a sentence that names no model goes on about the last one named, or the one its section opens on.
        before = split_sentences(item.text.partition(text)[0])
        openings = _openings_over(holding.document, item.locator)
        return is_on_a_relative([text, *reversed(before), *openings], name, sized_only=True)

    def _is_an_aside(self, fact: Fact) -> bool:
        """In an appendix, and in a passage that does not name the release."""
        document, item = self._holding(fact).document, self._material.dossier.evidence[fact.claim.evidence[0]]
        section = next((passage.section for passage in document.passages if passage.id == item.locator), None)
        in_appendix = any(over.appendix for over in document.trail(section))
        return in_appendix and not names_release(item.text, self._material.name)

    def _may_be_a_banner(self, fact: Fact) -> bool:
        """The top of a card also advertises its makers' services."""
        named = any(names_release(words, self._material.name) for words in (fact.claim.text, *self._lead(fact)))
        return self._holding(fact).role == "card" and self._origin(fact) == INTRODUCTION and not named

    def _opening(self) -> list[Fact]:
        """How the source begins; then the most telling sentences of its opening sections."""
        sentences = self._opening_sentences()
        passages = {fact.claim.evidence[0] for fact in sentences}
        first = [fact.model_copy(update={"weight": math.inf}) for fact in sentences[:FIRST_SENTENCES]]
        rest = [fact for fact in self._facts if fact.claim.evidence[0] in passages and fact.topic != "limitations"]
        return [*first, *rest[:8]]

    def _opening_sentences(self) -> list[Fact]:
        """The whole sentences of the opening sections of the paper, or else of the card."""
        dossier = self._material.dossier
        for holding in [*dossier.about(dossier.model_id, "paper"), *dossier.about(dossier.model_id, "card")]:
            items = (item for item in dossier.evidence.values() if item.source == holding.alias)
            facts = [
                (Fact(claim=Claim(text=sentence, evidence=[item.id]), topic="architecture"), item.context)
                for item in items
                for sentence in quotable(item)
                if sentence.endswith((".", "。"))
            ]
            if prose := [(fact, context) for fact, context in facts if self._is_wanted(fact)]:
                return [fact for fact, context in prose if context == prose[0][1] or OPENING.search(context)]
        return []

    def _joined(self, name: str, sentences: list[str]) -> str:
        passage, text = self._material.dossier.evidence[name].text, sentences[0]
        for before, sentence in pairwise(sentences):
            text += (
                f" {sentence}"
                if f"{before} {sentence}" in passage or before + sentence in passage
                else f" […] {sentence}"
            )
        return text


def _section_of(document: Document, locator: str) -> list[str]:
    """The prose and tables that stand under the same heading as a passage."""
    sections = {passage.section for passage in document.passages if passage.id == locator}
    prose = [passage.text for passage in document.passages if passage.section in sections and passage.kind != "code"]
    return [*prose, *(table_text(table) for table in document.tables if table.section in sections)]


def _openings_over(document: Document, locator: str) -> list[str]:
    """The first sentence of each section that a passage stands in, the nearest first."""
    section = next((passage.section for passage in document.passages if passage.id == locator), None)
    firsts = {passage.section: passage.text for passage in reversed(document.passages)}
    return [text for over in reversed(document.trail(section)) for text in split_sentences(firsts.get(over.id, ""))[:1]]
