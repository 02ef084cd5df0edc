"""The sources' own sentences, for an evidence report and for a section whose prose could not be verified."""

import math
from itertools import groupby, pairwise

from assay.evidence.dossier import Holding
from assay.evidence.model import Claim
from assay.evidence.report import Block, Notice, Quotation
from assay.release.assembly.material import Material
from assay.release.retrieval.briefs import Fact, Topic
from assay.release.retrieval.clusters import PRIOR_WORK
from assay.release.retrieval.excerpts import OPENING, best_of, quotable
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
FIRST_SENTENCES, SUMMARY_SENTENCES = 2, 6


class Quoter:
    """Quotes no sentence twice in one report."""

    def __init__(self, material: Material) -> None:
        self._material = material
        self._said: list[str] = []
        order = {name: position for position, name in enumerate(material.dossier.evidence)}
        facts = {f.claim.text: f for brief in material.briefs if brief.cluster != PRIOR_WORK for f in brief.excerpts}
        self._facts = sorted(facts.values(), key=lambda fact: order[fact.claim.evidence[0]])

    def part(self, key: str) -> list[Block]:
        if key == "summary":
            return self._quoted(best_of(self._opening(), SUMMARY_SENTENCES))
        topics, most = QUOTED[key]
        facts = [fact for fact in self._facts if fact.topic in topics]
        if key == "lineage":  # a peer's praise of itself says nothing of this release
            subject = self._material.dossier.predecessor_id
            facts = [fact for fact in facts if subject and self._holding(fact).subject == subject]
        return self._quoted(best_of(facts, most, self._said))

    def technique(self, technique: Technique) -> list[Block]:
        """The sentence for which it is listed comes first."""
        evidence = self._material.dossier.evidence
        facts = [
            Fact(claim=Claim(text=sentence, evidence=[name]), topic="architecture")
            for number, name in enumerate(technique.evidence)
            for sentence in self._telling_of(technique, quotable(evidence[name]), must_name=number > 0)
        ]
        return self._quoted(best_of(facts, QUOTES_A_TECHNIQUE))

    @staticmethod
    def _telling_of(technique: Technique, sentences: list[str], *, must_name: bool) -> list[str]:
        """The first sentence that names it, and the one after."""
        first = next((n for n, sentence in enumerate(sentences) if technique.mention.search(sentence)), None)
        if first is None:
            return [] if must_name else sentences[:2]
        return sentences[first : first + 2]

    def _quoted(self, facts: list[Fact]) -> list[Block]:
        """Words that are not the makers' on this release are introduced as another's."""
        self._said += [fact.claim.text for fact in facts]
        blocks: list[Block] = []
        for _, of_source in groupby(facts, key=lambda fact: self._holding(fact).alias):
            run = list(of_source)
            holding = self._holding(run[0])
            if holding.subject != self._material.dossier.model_id:
                blocks.append(Notice(text=f"Quoted from “{holding.source.title or holding.source.link}”:"))
            for name, passage in groupby(run, key=lambda fact: fact.claim.evidence[0]):
                blocks.append(Quotation(text=self._joined(name, [f.claim.text for f in passage]), evidence=name))
        return blocks

    def _holding(self, fact: Fact) -> Holding:
        dossier = self._material.dossier
        holding = dossier.holding(dossier.evidence[fact.claim.evidence[0]].source)
        assert holding is not None  # an excerpt is cut from a source that is held
        return holding

    def _opening(self) -> list[Fact]:
        """How the paper, or else the card, begins; then the most telling sentences of its opening sections."""
        dossier = self._material.dossier
        for holding in [*dossier.about(dossier.model_id, "paper"), *dossier.about(dossier.model_id, "card")]:
            items = [item for item in dossier.evidence.values() if item.source == holding.alias and quotable(item)]
            opening = {i.id: i for i in items if i.context == items[0].context or OPENING.search(i.context)}
            whole = [Claim(text=s, evidence=[n]) for n, i in opening.items() for s in quotable(i) if s[-1] in ".。"]
            first = [Fact(claim=claim, topic="architecture", weight=math.inf) for claim in whole[:FIRST_SENTENCES]]
            if first:
                return [*first, *[fact for fact in self._facts if fact.claim.evidence[0] in opening][:8]]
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
