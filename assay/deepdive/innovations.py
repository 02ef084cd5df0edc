"""Stage 1: what the paper says is new, by rule. `survey` asks a model the same."""

import math
import re
from collections.abc import Sequence

from assay.deepdive.model import Innovation, PaperClaims
from assay.deepdive.paper import Paper, sentences_of
from assay.deepdive.words import COINAGE, coverage, pattern, phrase, prose_stems, squeezed, stems
from assay.documents.model import Section
from assay.evidence.model import Claim

DEEPEST = 3
MOST_CANDIDATES = 8
MOST_TERMS = 8
CLAIMING = re.compile(
    r"\b(?:we (?:\w+ )?(?:propose|introduce|present|design|develop|pioneer)|novel|our (?:method|approach))", re.I
)
BENEFIT = re.compile(
    r"\b(?:reduc|improv|allow|enabl|avoid|achiev|outperform|without|efficien|faster|better|simpl)", re.I
)
BRACKETED = re.compile(r"\s*\(([A-Z][\w-]{1,11})\)")
DEFINED = re.compile(r"(?:[A-Z][\w-]+\W{1,3}){2,}\(([A-Z]{3,8})\)")
VERSIONED = re.compile(r"[- ][A-Za-z]?\d")


def by_rule(paper: Paper) -> list[Innovation]:
    """The named method, then the method's sections, by how much the paper makes of each."""
    headline = {stem for item in paper.abstract for stem in paper.stems[item.id]}
    claims = [
        set(prose_stems(s)) for s, _ in sentences_of([*paper.abstract, *paper.introduction]) if CLAIMING.search(s)
    ]
    shown = [item for item in paper.parts if item.kind == "figure"][:2]
    shown += [item for item in paper.parts if item.kind == "table" and re.search("ablat|variation", item.text, re.I)]

    def prominence(section: Section) -> float:
        title = dict.fromkeys(prose_stems(section.title), 1.0)
        announced = _is_announced(paper, section.title.partition(": ")[0])
        own = [item for item in paper.within([section.id]) if announced or paper.section_of(item) == section.id]
        equations = sum(item.kind == "equation" for item in own)
        return (
            coverage(title, headline)
            + max((coverage(title, claim) for claim in claims), default=0)
            + max((coverage(title, paper.stems[item.id]) for item in shown), default=0)
            + min(2, math.log2(1 + equations))
            + any(CLAIMING.search(item.text) for item in own)
            + announced
            - 2 * bool(pattern("sections", "routine").search(section.title))
            - 2 * (not own)
            - 1.5 * (len(title) < 2 and not announced)
        )

    titled = [section for section in paper.methods if not pattern("sections", "generic").match(section.title)]
    titles = [(s.title.partition(": ")[0], [s.id]) for s in sorted(titled, key=lambda section: -prominence(section))]
    found = [described(paper, paper.names[-1])] if paper.names and not _names_a_model(paper) else []
    for title, sections in titles:
        if not any(is_named(title, known) or _only_holds(paper, title, sections, known) for known in found):
            found.append(described(paper, title, sections))
    return found[:MOST_CANDIDATES] or [described(paper, paper.names[-1] if paper.names else paper.title)]


def described(paper: Paper, title: str, sections: Sequence[str] = ()) -> Innovation:
    """An innovation from its name alone, as a user or a section's title gives it."""
    name = BRACKETED.sub("", title).strip() or title
    aliases = [*BRACKETED.findall(title), *_other_names(paper, name)]
    innovation = Innovation(name=name, aliases=[alias for alias in dict.fromkeys(aliases) if alias != name])
    innovation.sections = list(sections) or _sections_for(paper, innovation)
    innovation.benefit = _benefit(paper, innovation)
    terms = [name, *innovation.aliases, *_acronyms(paper, innovation), *_keywords(paper, innovation)]
    innovation.terms = list(dict.fromkeys(terms))[:MOST_TERMS]
    return innovation


def completed(paper: Paper, innovation: Innovation) -> Innovation:
    """With whatever the user left empty filled in."""
    given = {name: value for name, value in innovation if value}
    return described(paper, innovation.name, innovation.sections).model_copy(update=given)


def chosen(paper: Paper, candidates: Sequence[Innovation], focus: Sequence[str], top: int = DEEPEST) -> PaperClaims:
    """Those named in `focus`, or else the first few."""
    picked = [next((c for c in candidates if is_named(name, c)), None) or described(paper, name) for name in focus]
    picked = list({found.name: found for found in picked}.values()) or list(candidates[:top])
    others = [candidate for candidate in candidates if not any(is_named(candidate.name, found) for found in picked)]
    return PaperClaims(innovations=picked, others=others, chosen_by="focus" if focus else "rank")


def is_named(name: str, innovation: Innovation) -> bool:
    return squeezed(BRACKETED.sub("", name)) in map(squeezed, [innovation.name, *innovation.aliases])


def _names_a_model(paper: Paper) -> bool:
    """The name on a technical report, or one with a version in it, is a model's, not a method's."""
    return "technical report" in paper.title.lower() or any(map(VERSIONED.search, paper.names))


def _only_holds(paper: Paper, title: str, sections: Sequence[str], known: Innovation) -> bool:
    """Whether a section stands above a known innovation's, and its title adds nothing to that one's name."""
    above = {section.id for own in known.sections for section in paper.trail(own)}
    return bool(above.intersection(sections)) and set(stems(title)) <= set(stems(known.name))


def _is_announced(paper: Paper, title: str) -> bool:
    """Whether the abstract gives a section's title an acronym, or uses a word that the title coins."""
    abstract = " ".join(item.text for item in paper.abstract)
    acronym = paper.other_name(title) or ""
    coined = (word for word in COINAGE.findall(f"{title} {acronym}") if word not in " ".join(paper.names))
    return any(re.search(rf"\b{word}\b", abstract) for word in coined)


def _acronyms(paper: Paper, innovation: Innovation) -> list[str]:
    """Those in its name or first spelled out in its opening: code goes by these, whatever the section is called."""
    opening = " ".join(item.text for item in paper.within(innovation.sections)[:1])
    found = COINAGE.findall(innovation.name) or ([] if innovation.aliases else DEFINED.findall(opening)[:1])
    return [word for word in found if word not in " ".join(paper.names)]


def _other_names(paper: Paper, name: str) -> list[str]:
    if paper.is_called(name):
        return paper.names
    return [other] if (other := paper.other_name(name)) else []


def _sections_for(paper: Paper, innovation: Innovation) -> list[str]:
    titles = [set(stems(title)) for title in [innovation.name, *innovation.aliases]]
    titled = [s for s in paper.methods if any(title and title <= set(stems(s.title)) for title in titles)]
    if paper.is_called(innovation.name):
        tops = [s for s in paper.methods if s.parent is None]
        return [s.id for s in ([s for s in titled if s in tops] or tops)[:2]]
    if titled:
        return [titled[0].id]
    methods = {section.id for section in paper.methods}
    found = paper.search(innovation.name, 12)
    hits = [paper.section_of(item) for item in found if any(t and t <= paper.stems[item.id].keys() for t in titles)]
    return [section for section in hits if section in methods][:1]


def speaks_of(text: str, innovation: Innovation) -> bool:
    names = map(phrase, [innovation.name, *innovation.aliases])
    return any(name and re.search(name, text, re.I) for name in names)


def _benefit(paper: Paper, innovation: Innovation) -> Claim | None:
    """The paper's own sentence."""
    sentences = sentences_of([*paper.abstract, *paper.within(innovation.sections), *paper.introduction])
    about = [(text, item) for text, item in sentences if speaks_of(text, innovation) and 40 < len(text) < 450]
    about.sort(key=lambda entry: -bool(BENEFIT.search(entry[0])) - bool(CLAIMING.search(entry[0])))
    return Claim(text=about[0][0], evidence=[about[0][1].id]) if about else None


def _keywords(paper: Paper, innovation: Innovation) -> list[str]:
    """The vocabulary's first stems, as the paper spells them."""
    words = re.findall(r"(?<![\\\w])[a-z]{4,}", " ".join(item.text for item in paper.defining(innovation)))
    spelled = {stem: word for word in reversed(words) for stem in stems(word)}
    return [spelled[stem] for stem in paper.vocabulary(innovation) if stem in spelled][:3]
