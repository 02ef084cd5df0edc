"""Stage 1: what the paper says is new, by rule. `survey` asks a model the same."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from assay.deepdive.model import Innovation, PaperClaims
from assay.deepdive.paper import COINED, Paper, sentences_of
from assay.deepdive.words import COINAGE, coverage, pattern, phrase, prose_stems, squeezed, stems
from assay.evidence.model import Claim

DEEPEST = 3
MOST_CANDIDATES = 8
MOST_TERMS = 8
CLAIMING = re.compile(
    r"\b(?:we (?:\w+ )?(?:propose|introduce|present|design|develop|pioneer)|novel|our (?:method|approach))", re.I
)
TERM = re.compile(
    r"^([A-Z][\w-]+(?: [\w-]+){1,3})[.:]$"
    r"|\b(?:propos|introduc|design|develop|employ|perform)(?:e|es|s|ed|ing)? (?:an? |the )?(?:novel )?(?=([\w -]+))"
)
"""A run-in heading, or the words after a verb that brings a thing in."""
BENEFIT = re.compile(
    r"\b(?:reduc|improv|allow|enabl|avoid|achiev|outperform|without|efficien|faster|better|simpl)", re.I
)
BRACKETED = re.compile(r"\s*\(([A-Z][\w-]{1,11})\)")
DEFINED = re.compile(r"(?:[A-Z][\w-]+\W{1,3}){2,}\(([A-Z]{3,8})\)")
VERSIONED = re.compile(r"[- ][A-Za-z]?\d")


def by_rule(paper: Paper) -> list[Innovation]:
    """The named method, then the method's sections and the terms in them, by how much the paper makes of each."""
    headline = {stem for item in paper.abstract for stem in paper.stems[item.id]}
    opening = sentences_of([*paper.abstract, *paper.introduction])
    claims = [set(prose_stems(sentence)) for sentence, _ in opening if CLAIMING.search(sentence)]
    shown = paper.drawn + paper.ablations

    def prominence(name: str, section: str) -> float:
        title, announced = dict.fromkeys(prose_stems(name), 1.0), _is_announced(paper, name)
        parts = paper.own_parts(Innovation(name=name, sections=[section]))
        own = [item for item in parts if announced or paper.section_of(item) == section]
        return (
            coverage(title, headline)
            + max((coverage(title, claim) for claim in claims), default=0)
            + max((coverage(title, paper.stems[item.id]) for item in shown), default=0)
            + min(2, math.log2(1 + sum(item.kind == "equation" for item in own)))
            + any(CLAIMING.search(item.text) for item in own)
            + announced
            - 2 * bool(pattern("sections", "routine").search(name))
            - 2 * (not own)
            - 1.5 * (len(title) < 2 and not announced)
        )

    titles = [(section.title.partition(": ")[0], section.id) for section in paper.methods]
    topics = [topic for topic in [*titles, *_terms(paper)] if not pattern("sections", "generic").match(topic[0])]
    found = [described(paper, paper.names[-1])] if paper.names and not _names_a_model(paper) else []
    for title, section in sorted(dict.fromkeys(topics), key=lambda topic: -prominence(*topic)):
        if len(found) < MOST_CANDIDATES and not any(_repeats(paper, title, section, known) for known in found):
            found.append(described(paper, title, [section]))
    return found or [described(paper, paper.names[-1] if paper.names else paper.title)]


def _terms(paper: Paper) -> Iterator[tuple[str, str]]:
    """What has an equation but no section: a run-in heading, or a term that the abstract or a diagram has too."""
    parts = paper.within(section.id for section in paper.methods)
    headlines = " ".join(item.text for item in [*paper.abstract, *paper.drawn]).lower()
    for sentence, item in sentences_of([*paper.abstract, *paper.introduction, *parts]):
        for heading, following in TERM.findall(sentence):
            name = " ".join(words := list(takewhile(stems, (heading or following).split())))
            is_term = item.text.startswith(heading) and name == heading if heading else name.lower() in headlines
            is_new = not any({*stems(name)} <= {*stems(section.title)} for section in paper.methods)
            if is_term and is_new and 2 <= len(words) <= 4 and not pattern("sections", "generic").match(words[-1]):
                leading = (use for use, after in pairwise(parts) if after.kind == "equation" and use.kind == "passage")
                if use := next((use for use in leading if name.lower() in use.text.lower()), None):
                    yield name[0].upper() + name[1:], paper.section_of(use)


def described(paper: Paper, title: str, sections: Sequence[str] = ()) -> Innovation:
    """An innovation from its name alone, as a user or a section's title gives it."""
    name = BRACKETED.sub("", title).strip() or title
    aliases = [*BRACKETED.findall(title), *(paper.names if paper.is_called(name) else [paper.other_name(name) or name])]
    innovation = Innovation(name=name, aliases=[alias for alias in dict.fromkeys(aliases) if alias != name])
    innovation.sections = list(sections) or _sections_for(paper, innovation)
    innovation.aliases += [word for word in _coined_for(paper, innovation) if not is_named(word, innovation)][:1]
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


def _repeats(paper: Paper, title: str, section: str, known: Innovation) -> bool:
    """Whether it is a known innovation, or stands above that one's section and adds nothing to its name."""
    is_above = any(above.id == section for own in known.sections for above in paper.trail(own))
    return is_named(title, known) or (is_above and set(stems(title)) <= set(stems(known.name)))


def _coined_for(paper: Paper, innovation: Innovation) -> list[str]:
    """As in "we design a gated mixer named Blend"."""
    sentences = (text for text, _ in sentences_of(paper.within(innovation.sections)))
    found = (match for text in sentences for match in COINED.finditer(text))
    return [m["name"] for m in found if speaks_of(m.string[: m.start()].rstrip()[-len(innovation.name) :], innovation)]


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
