"""What to say of a technique: the sentences that introduce it, and whether the paper cites anyone for it."""

import re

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
    named = ((s, name) for s in sighting.mentions for name in sighting.term.pattern.finditer(s.text))
    return any(CITED.match(sentence.text, name.end()) for sentence, name in named)
