"""The sources' own sentences, for an evidence report and for a section whose prose could not be verified."""

from itertools import groupby, pairwise

from assay.documents.sentences import split_sentences
from assay.evidence.exhibits import quotation
from assay.evidence.report import Block, Quotation
from assay.release.assembly.material import Material
from assay.release.retrieval.briefs import Fact, Topic
from assay.release.retrieval.clusters import PRIOR_WORK
from assay.release.retrieval.excerpts import best_of
from assay.release.synthesis.notes import Technique

# For each part: its topics, and how many sentences it quotes.
QUOTED: dict[str, tuple[tuple[Topic, ...], int]] = {
    "summary": (("architecture", "training", "benchmarks"), 5),
    "architecture": (("architecture",), 14),
    "training": (("training",), 22),
    "benchmarks": (("benchmarks",), 8),
    "deployment": (("deployment",), 16),
    "lineage": (("lineage",), 6),
    "limitations": (("limitations",), 8),
}
QUOTES_A_TECHNIQUE = 3


class Quoter:
    """Quotes no sentence twice in one report."""

    def __init__(self, material: Material) -> None:
        self._material = material
        self._said: list[str] = []
        order = {name: position for position, name in enumerate(material.dossier.evidence)}
        facts = {f.claim.text: f for brief in material.briefs if brief.cluster != PRIOR_WORK for f in brief.excerpts}
        self._facts = sorted(facts.values(), key=lambda fact: order[fact.claim.evidence[0]])

    def part(self, key: str) -> list[Block]:
        topics, most = QUOTED[key]
        facts = [fact for fact in self._facts if fact.topic in topics]
        if key == "summary":
            facts = self._opening() or facts
        chosen = best_of(facts, most, self._said)
        self._said += [fact.claim.text for fact in chosen]
        runs = groupby(chosen, key=lambda fact: fact.claim.evidence[0])
        return [Quotation(text=self._joined(name, [f.claim.text for f in run]), evidence=name) for name, run in runs]

    def technique(self, technique: Technique) -> list[Block]:
        dossier = self._material.dossier
        passages = [name for name in technique.evidence if dossier.evidence[name].kind == "passage"]
        naming = [name for name in passages if technique.mention.search(dossier.evidence[name].text)]
        quotes = [quotation(dossier, name, technique.mention) for name in naming or passages[:1]]
        facts = [Fact.model_validate({"claim": {"text": q.text}, "topic": "architecture"}) for q in quotes]
        kept = {fact.claim.text for fact in best_of(facts, QUOTES_A_TECHNIQUE)}
        chosen = list({quote.text: quote for quote in quotes if quote.text in kept}.values())
        self._said += [sentence for quote in chosen for sentence in split_sentences(quote.text)]
        return list(chosen)

    def _opening(self) -> list[Fact]:
        """From the first passages of the paper, or else of the card."""
        dossier = self._material.dossier
        for holding in [*dossier.about(dossier.model_id, "paper"), *dossier.about(dossier.model_id, "card")]:
            facts = [f for f in self._facts if dossier.evidence[f.claim.evidence[0]].source == holding.alias]
            if facts:
                return facts[:8]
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
