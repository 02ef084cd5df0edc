"""The glossary as it is published."""

from dataclasses import dataclass

from assay.evidence.dossier import Holding
from assay.evidence.exhibits import quotation
from assay.evidence.report import Entry, Grid
from assay.release.assembly.material import Material, opening_of, short_reference
from assay.release.synthesis.notes import Technique
from assay.release.writing.glossary import common_term, common_terms

MOST_PLAIN_TERMS = 12
WHICH_PAPER = "A paper is one that the sources cite for the term, or that presents it by name. It may not be the first."


@dataclass(frozen=True)
class Term:
    term: str
    full_name: str
    definition: Entry
    paper: Holding | None = None
    introduced_in: str | None = None


def glossary_terms(material: Material, text: str) -> list[Term]:
    """Those that `text`, the rest of the report, uses. Acronyms all count; of plain words, the most used.

    A writer explains plain words in the sense that they have here, which a stock definition may not give.
    """
    terms = {term.term.casefold(): term for term in _particular(material, text)}
    used = [term for term in common_terms() if term.uses(text) and not term.is_ambiguous_in(material.dossier)]
    used.sort(key=lambda term: -term.uses(text))
    plain = [term for term in used if term.term.islower()][: 0 if material.written else MOST_PLAIN_TERMS]
    for common in [*(term for term in used if not term.term.islower()), *plain] or (
        [] if terms else used[:2] or common_terms()[:2]
    ):
        technique = next((t for t in material.notes.techniques if common_term(t.names) == common), None)
        paper = material.origin_of(common.title, common.term, common.full_name) or (
            material.paper_of(technique) if technique else None
        )
        definition = Entry(text=common.definition)
        terms.setdefault(
            common.term.casefold(), Term(common.term, common.full_name, definition, paper, _since(material, technique))
        )
    return [terms[key] for key in sorted(terms)]


def glossary_grid(terms: list[Term]) -> Grid:
    rows = [
        [
            Entry(text=f"**{term.term}**" + (f" ({term.full_name})" if term.full_name else "")),
            term.definition,
            Entry(text=short_reference(term.paper), evidence=opening_of(term.paper)) if term.paper else Entry(text="–"),
        ]
        for term in terms
    ]
    notes = [WHICH_PAPER] * any(term.paper for term in terms)
    return Grid(header=["Term", "Definition", "Paper"], rows=rows, notes=notes)


def _particular(material: Material, text: str) -> list[Term]:
    """A model's definitions where they survived; for the other new techniques, the source's own sentence."""
    glossary, terms = material.glossary, {}
    paragraphs = [] if glossary.draft.key in material.barred else glossary.draft.paragraphs
    for (term, full_name), paragraph in zip(glossary.terms, paragraphs, strict=False):
        if paragraph.lines:
            technique = next((t for t in material.notes.techniques if term in t.names), None)
            evidence = list(dict.fromkeys(name for line in paragraph.lines for name in line.published().evidence))
            full_name = technique.name if technique and technique.acronym == term else full_name
            paper = material.paper_of(technique) if technique else material.origin_of(term, full_name)
            definition = Entry(text=paragraph.text, evidence=evidence)
            terms[term] = Term(term, full_name, definition, paper, _since(material, technique))
    for technique in material.notes.techniques:
        passages = [name for name in technique.evidence if material.dossier.evidence[name].kind == "passage"]
        undefined = technique.acronym and technique.acronym in text and technique.acronym not in terms
        if undefined and passages and not common_term(technique.names):
            quote = quotation(material.dossier, passages[0], technique.mention, words=40)
            definition = Entry(text=f"“{quote.text}”", evidence=[quote.evidence])
            paper, since = material.paper_of(technique), _since(material, technique)
            terms[technique.acronym] = Term(technique.acronym, technique.name, definition, paper, since)
    return list(terms.values())


def _since(material: Material, technique: Technique | None) -> str | None:
    if technique is None:
        return None
    if technique.status == "adopted":  # an earlier release, or other work, may have had it first
        return None
    return technique.introduced_in if technique.status == "inherited" else material.scope.release.id
