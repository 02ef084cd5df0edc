"""Stage 1 with a model: which innovations the paper has, and what to search the code for."""

import re
from collections.abc import Sequence

from pydantic import BaseModel, Field

from assay.deepdive.grounding import borne_out
from assay.deepdive.innovations import DEEPEST, MOST_TERMS, by_rule, chosen, described, is_named
from assay.deepdive.model import Innovation, PaperClaims
from assay.deepdive.paper import Paper
from assay.deepdive.study import Study
from assay.deepdive.words import phrase, stems
from assay.evidence.model import Evidence
from assay.evidence.prose import Sentence
from assay.llm.messages import estimate_tokens
from assay.llm.prompts import Prompt

SURVEY = Prompt("assay.deepdive", "survey", "title", "focus", "sections", "passages")
MOST_TOKENS = 9_000
MOST_ENTRIES = 10
LONGEST_NAME = 80
FEWEST_TERMS = 3


class Entry(BaseModel):
    name: str
    aliases: list[str] = Field([], description="Other names that the paper uses for it.")
    is_innovation: bool = Field(True, description="False for an ingredient that the paper does not claim as its own.")
    benefit: Sentence | None = Field(None, description="What the paper claims for it. Innovations only.")
    sections: list[str] = Field(description="Ids of the sections that define it, such as s4.")
    terms: list[str] = Field(description="3 to 8 search terms.")


class Survey(BaseModel):
    entries: list[Entry]


def find_innovations(study: Study, focus: Sequence[str] = ()) -> PaperClaims:
    entries = _surveyed(study, focus) if study.has_model else []
    if not entries:
        return chosen(study.paper, by_rule(study.paper), focus)
    entries.sort(key=lambda entry: not entry[1])
    if study.paper.names and not any(is_named(name, found) for name in study.paper.names for found, _ in entries):
        entries.append((described(study.paper, study.paper.names[-1]), False))  # the reader needs the entry point
    claimed = sum(is_innovation for _, is_innovation in entries)
    return chosen(study.paper, [found for found, _ in entries], focus, min(DEEPEST, claimed or 1))


def _surveyed(study: Study, focus: Sequence[str]) -> list[tuple[Innovation, bool]]:
    paper = study.paper
    outline = "\n".join(f"{s.id}: {s.number} {s.title}" for s in paper.document.sections if s.level <= 3)
    passages = paper.shown(_telling(paper), study.room("strong", SURVEY, MOST_TOKENS) - estimate_tokens(outline))
    messages = SURVEY(title=paper.title, focus="; ".join(focus), sections=outline, passages=passages)
    survey = study.ask("strong", messages, Survey, "find the innovations")
    if survey is None:
        return []
    named = {
        e.name.strip(): e for e in survey.entries[:MOST_ENTRIES] if e.name in focus or _is_own_words(paper, e.name)
    }
    return [(_confirmed(study, entry), entry.is_innovation) for entry in named.values()]


def _telling(paper: Paper) -> list[Evidence]:
    """Where a paper announces what is new."""
    openings = [item for section in paper.methods for item in paper.within([section.id])[:1]]
    figures = [item for item in paper.parts if item.kind == "figure"][:3]
    method = paper.within(section.id for section in paper.methods)
    return [*paper.abstract, *reversed(paper.introduction), *openings, *figures, *paper.ablations[:2], *method]


def _is_own_words(paper: Paper, name: str) -> bool:
    """Whether a name is made of the paper's words and digits, and nothing else."""
    titles = {stem for section in paper.document.sections for stem in stems(section.title)}
    words = all(stem in paper.rarity or stem in titles for stem in stems(name))
    digits = all(paper.matching([re.escape(token)]) for token in re.findall(r"\w*\d[\w.]*", name))
    plain = re.fullmatch(rf"[\w ,'’()/+&.–-]{{2,{LONGEST_NAME}}}", name.strip())
    return bool(plain and stems(name)) and words and digits


def _confirmed(study: Study, entry: Entry) -> Innovation:
    paper = study.paper
    innovation = described(paper, entry.name.strip(), [name for name in entry.sections if paper.trail(name)])
    aliases = [alias for alias in entry.aliases if _is_own_words(paper, alias) and alias != innovation.name]
    innovation.aliases = list(dict.fromkeys([*innovation.aliases, *aliases]))
    terms = [term for term in entry.terms if re.fullmatch(r"[\w .-]{2,40}", term) and phrase(term)]
    terms = [term for term in terms if study.repository.matching(phrase(term)) or _is_own_words(paper, term)]
    filler = innovation.terms if len(terms) < FEWEST_TERMS else []
    innovation.terms = list(dict.fromkeys([*terms, *filler]))[:MOST_TERMS]
    innovation.benefit = next(iter(borne_out(study, [entry.benefit] if entry.benefit else [])), innovation.benefit)
    return innovation
