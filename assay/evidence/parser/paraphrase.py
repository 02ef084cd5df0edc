"""Whether a source's sentence says all that a claim with no figures says, or says it with another word in one place."""

import re
from itertools import pairwise

from assay.evidence.parser.directions import find_directions
from assay.evidence.parser.models import OWN
from assay.evidence.parser.polarity import negated
from assay.evidence.parser.scorebook import sole_setting
from assay.evidence.parser.sentence import Sentence
from assay.evidence.parser.words import PLAIN, flatten, term_set

# What a source says of other work, in order to set its own apart.
OF_OTHERS = re.compile(r"^[^.]{0,80}?\b(?:Unlike|In contrast to|Different from)\b.*?(?:, (?=we |our |for )|$)")
SHOTS = re.compile(r"(\w+)-shot")
LABEL = re.compile(r"(?<![\w.-])(?=[\w.-]*[A-Z])(?=[\w.-]*\d)[A-Za-z][\w.-]*\w|(?<=[a-z,] )[A-Z][a-z]{2,}(?![\w-])")


def asserted(text: str) -> str:
    return OF_OTHERS.sub("", text)


def has_every_name(claim: Sentence, names: frozenset[str], source: Sentence) -> bool:
    """Its techniques, benchmarks and models, versions and all. A source may leave the release's own name unsaid."""
    models = frozenset(key for mention in source.models for key in mention.models) | {OWN}
    titles = {mention.name for mention in source.benchmarks}
    spans = [(each.start, each.end) for each in claim.releases if OWN in each.models]
    spans += [(each.start, each.end) for each in claim.benchmarks]
    labels = (m[0] for m in LABEL.finditer(claim.text) if not any(low <= m.start() < high for low, high in spans))
    return (
        names <= source.words | term_set(source.text)
        and all(mention.models & models for mention in claim.releases)
        and all(titles & {mention.name, *mention.variants} for mention in claim.benchmarks)
        and all(f" {flatten(label)} " in f" {flatten(source.text)} " for label in labels)
    )


def has_another_modifier(claim: Sentence, source: Sentence) -> bool:
    """`a cosine schedule`, where the source has `a linear schedule` and nothing of cosines."""
    theirs = {noun for word, noun in _compounds(source) if word not in claim.words}
    return any(noun in theirs and word not in source.words for word, noun in _compounds(claim))


def is_on_other_terms(claim: Sentence, source: Sentence) -> bool:
    """The source states another setting, or denies something that the claim does not."""
    ours, theirs = sole_setting(claim.text), sole_setting(source.text)
    is_denied = (negated(source.text) & claim.words) - PLAIN and not negated(claim.text)
    shots, their_shots = (set(SHOTS.findall(part.text)) for part in (claim, source))
    return bool(is_denied or (shots and shots != their_shots)) or any(
        theirs.get(facet, tag) != tag for facet, tag in ours.items()
    )


def moves_alike(claim: Sentence, source: Sentence) -> bool:
    """If the claim gives a direction, the source gives that one and no other."""
    ours, theirs = ({direction.sign for direction in find_directions(part.text)} for part in (claim, source))
    return not ours or ours == theirs


def _compounds(sentence: Sentence) -> set[tuple[str, str]]:
    """Each two words side by side, unless the first is a verb."""
    written = sorted({term.start: term for term in reversed(sentence.terms)}.values(), key=lambda term: term.start)
    return {
        (first.text, second.text)
        for first, second in pairwise(written)
        if sentence.text[first.end : second.start] in (" ", "-")
        and not {first.text, second.text} & PLAIN
        and not re.search(r"(?:[^sui]s|ed|ly)$", sentence.text[first.start : first.end])
    }
