"""Collects every name that might be a technique, with how the sources brought it up."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from assay.evidence.scores import find_benchmarks, parse_model
from assay.release.novelty.phrases import (
    CHANGE,
    coined_names,
    component_names,
    definitions,
    is_kind,
    is_proper_name,
    is_technique,
    label_of,
)
from assay.release.novelty.prose import Sentence
from assay.release.novelty.terms import Term, core_words, known_term, lexicon, name_key, term_for

Cue = Literal["coined", "component", "defined", "feature", "heading"]
LONGEST_HEADING = 5
SHORTEST_EXPLANATION = 40


@dataclass(eq=False)
class Sighting:
    term: Term
    cues: dict[Cue, Sentence] = field(default_factory=dict)
    """The first sentence of each kind."""
    mentions: list[Sentence] = field(default_factory=list)
    """Outside asides."""
    parts: list["Sighting"] = field(default_factory=list)
    config_evidence: list[str] = field(default_factory=list)


def sight(sentences: list[Sentence], model_id: str) -> list[Sighting]:
    relevant = [sentence for sentence in sentences if sentence.zone != "aside"]
    sightings: list[Sighting] = []
    # Definitions come first, so that a bare acronym later on finds its long name.
    named = sorted(((found, s) for s in relevant for found in _names(s)), key=lambda pair: pair[0][0] != "defined")
    for (cue, printed, acronym), sentence in named:
        name = printed.removeprefix("The ")
        if not _names_a_model(name, model_id) and not find_benchmarks(f"{name} {acronym}"):
            sighting_of(sightings, term_for(name[0].upper() + name[1:], acronym=acronym)).cues.setdefault(cue, sentence)
    for term in lexicon():
        sighting_of(sightings, term)
    for sighting in sightings:
        sighting.mentions = [sentence for sentence in relevant if sentence.find(sighting.term)]
    return _with_parts_folded(sightings)


def _with_parts_folded(sightings: list[Sighting]) -> list[Sighting]:
    """What a sentence calls a component of a technique that the release defines is part of that technique."""
    wholes = [sighting for sighting in sightings if "defined" in sighting.cues and sighting.term.area is None]
    kept: list[Sighting] = []
    for sighting in sightings:
        sentence = sighting.cues.get("component") if sighting.term.area is None and sighting not in wholes else None
        whole = next((whole for whole in wholes if sentence and sentence.find(whole.term)), None)
        (whole.parts if whole else kept).append(sighting)
    return kept


def sighting_of(sightings: list[Sighting], term: Term) -> Sighting:
    """The sighting that goes by one of the term's names, added if there is none."""
    for sighting in sightings:
        if name_key(term.name) in sighting.term.keys:
            return sighting
    sightings.append(Sighting(term))
    return sightings[-1]


def _names(sentence: Sentence) -> Iterator[tuple[Cue, str, str]]:
    for name, acronym in definitions(sentence.text):
        telling = is_technique(name) or (is_proper_name(name) and any(map(is_kind, name.split())))
        if (telling and " " in name) or known_term(name):
            yield "defined", name, acronym
    for name in coined_names(sentence.text):
        yield "coined", name, ""
    for name in component_names(sentence.text):
        yield "component", name, ""
    if sentence.opens_passage and (label := label_of(sentence.text)):
        listed = sentence.lead_in and (sentence.zone == "headline" or CHANGE.search(sentence.lead_in))
        # A bullet with only a figure or two after its colon is a line of specifications.
        explained = len(sentence.passage.text) - len(label) >= SHORTEST_EXPLANATION
        if listed and explained and (len(core_words(label)) > 1 or is_technique(label) or known_term(label)):
            yield "feature", label, ""
        elif sentence.zone == "method" and sentence.holding.role == "paper" and is_technique(label):
            yield "heading", label, ""
    if sentence.opens_section and sentence.zone == "method" and sentence.holding.role == "paper":
        title = re.split(r"[:(]", sentence.headings[-1])[0].strip().rstrip(".")
        if len(title.split()) <= LONGEST_HEADING and " and " not in title and is_technique(title):
            yield "heading", title, ""


def _names_a_model(name: str, model_id: str) -> bool:
    """The release, or another with its brand and a version, as against a technique that bears the brand."""
    words, own = parse_model(name).words, parse_model(model_id).words
    return bool(words) and words[:1] == own[:1] and (set(words) <= set(own) or any(map(str.isdigit, name)))
