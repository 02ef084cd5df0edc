"""What to say of a technique: the sentences that introduce it, and whom the paper credits."""

import re

from assay.documents.model import Reference
from assay.release.novelty.phrases import COINING, FIRST_PERSON
from assay.release.novelty.prose import Sentence
from assay.release.novelty.sightings import Sighting

# A citation that follows a name, perhaps after its acronym or a noun or two: "(Lee et al., 2024)", "[12, 30]".
CITED = re.compile(r"\)?\s*(?:\([\w-]+\)\s*)?(?:[a-z-]+\s+){0,3}(\([^()]*\b(?:19|20)\d\d[a-z]?\)|\[\d[\d, –-]*\])")
EXPLAINS = re.compile(r",\s+(?:an?|which)\s|\b(?:which|that|to|by|for)\s+\w+|:\s")
SIGNPOST = re.compile(
    r"\b(?:Section|Figure|Table|Appendix|Eq(?:uation|\.)|as follows|following sections?|remainder)\b|§|\$"
)
MOST_SENTENCES = 3
LONGEST_BARE_HEADING = 7


def best_sentences(sighting: Sighting) -> list[Sentence]:
    """From different passages, the best introduction first."""

    def merit(sentence: Sentence) -> float:
        match = sentence.find(sighting.term)
        explained = bool(match and EXPLAINS.search(sentence.text, match.end()))
        cued = sum(sentence is cue for kind, cue in sighting.cues.items() if kind != "heading")
        words = len(sentence.text.split()) if sentence.text.isascii() else len(sentence.text) / 5
        unreadable = bool(SIGNPOST.search(sentence.text)) + (not 8 <= words <= 50) + (sentence.text[-1] not in ".。")
        lateness = match.start() / 150 if match else 0
        told = bool(COINING.search(sentence.text[: match.start()] if match else ""))
        whole = any(sentence.find(part.term) for part in sighting.parts)
        return (
            3 * whole + 2 * explained + min(cued, 1) + told + (sentence.zone == "headline") - 3 * unreadable - lateness
        )

    best: dict[str, Sentence] = {}
    for sentence in sorted(sighting.mentions, key=merit, reverse=True):
        best.setdefault(sentence.evidence, sentence)
    return list(best.values())[:MOST_SENTENCES]


def introduction(best: Sentence, sentences: list[Sentence]) -> Sentence:
    """The sentence itself, or if it is a bare heading, the one after it that says what the authors did."""
    if len(best.text.split()) > LONGEST_BARE_HEADING or not (best.opens_passage and best.text.isascii()):
        return best
    at = next(index for index, sentence in enumerate(sentences) if sentence is best)
    after = [sentence for sentence in sentences[at + 1 : at + 6] if sentence.headings == best.headings]
    telling = (sentence for sentence in after if COINING.search(sentence.text))
    return next(telling, after[0]) if after and not FIRST_PERSON.search(best.text) else best


def is_cited(sighting: Sighting) -> bool:
    return any(_citation(sentence, sighting) for sentence in sighting.mentions)


def credits_of(sighting: Sighting) -> list[str]:
    keys = []
    for sentence in sighting.mentions:
        if citation := _citation(sentence, sighting):
            references = [r for r in sentence.holding.document.references if r.key in sentence.passage.cites]
            keys += [reference.key for reference in references if _is_meant(reference, citation)]
    return list(dict.fromkeys(keys))


def _citation(sentence: Sentence, sighting: Sighting) -> str:
    matches = (CITED.match(sentence.text, name.end()) for name in sighting.term.pattern.finditer(sentence.text))
    return next((match[1] for match in matches if match), "")


def _is_meant(reference: Reference, citation: str) -> bool:
    if citation.startswith("["):
        return reference.key in re.findall(r"\d+", citation)
    first_author = set(re.findall(r"[\w-]{2,}", (reference.authors or [reference.text.split(",")[0]])[0]))
    return any(
        first_author & set(re.findall(r"[\w-]+", work)) and (reference.year is None or str(reference.year) in work)
        for work in citation.split(";")
    )
