"""The glossary: the terms that the report uses, each defined, with its original paper where one is confirmed."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from pydantic import BaseModel

from assay.errors import ReplyError
from assay.evidence.dossier import Dossier
from assay.evidence.editor import Editor
from assay.evidence.gates.acronyms import USES, acronyms_in
from assay.evidence.lookup import listing, selected
from assay.evidence.prose import Draft, Sentence, WrittenParagraph, subject_line
from assay.llm.prompts import Prompt
from assay.release.synthesis.notes import Notes

PROMPT = Prompt("assay.release", "glossary", "subject", "evidence", "terms")
EVIDENCE_TOKENS = 3_500
MOST_ASKED = 18


class CommonTerm(BaseModel):
    term: str
    definition: str
    full_name: str = ""
    also: list[str] = []
    method: bool = False

    @property
    def title(self) -> str:
        return f"{self.full_name} ({self.term})" if self.full_name else self.term

    def is_ambiguous_in(self, dossier: Dossier) -> bool:
        """Whether its name is a benchmark's there, or heads a table though no source spells the method out."""
        if any(self.term in (score.benchmark, score.printed_as) for score in dossier.scores):
            return True
        if not (self.method and self.full_name):
            return False
        own = dossier.about(dossier.model_id)
        cells = (cell for holding in own for table in holding.document.tables for cell in table.cells())
        headings = {heading for cell in cells for heading in (*cell.column_headers, *cell.row_headers)}
        if not any(self.term in heading.replace("↑", " ").replace("↓", " ").split() for heading in headings):
            return False
        spelled = self.full_name.casefold().replace("-", " ")
        return not any(spelled in item.text.casefold().replace("-", " ") for held in own for item in held.evidence())

    def uses(self, text: str) -> int:
        names = [self.term, self.full_name, *self.also]
        spelled = (
            re.escape(name) if name[1:] != name[1:].lower() else f"(?i:{re.escape(name)})" for name in names if name
        )
        return len(re.findall(rf"(?<![\w-])(?:{'|'.join(spelled)})s?(?!\w)", text))


class Definition(BaseModel):
    term: str
    full_name: str = ""
    definition: list[Sentence]


class Definitions(BaseModel):
    entries: list[Definition]


class Glossary(BaseModel):
    """The terms that a model defined. Each has the paragraph of `draft` in the same place."""

    terms: list[tuple[str, str]] = []
    """Each with its full name."""
    draft: Draft = Draft(key="glossary")


@cache
def common_terms() -> list[CommonTerm]:
    table = tomllib.loads((files("assay.release.writing") / "terms.toml").read_text("utf-8"))
    return [CommonTerm(term=term, **fields) for term, fields in table.items()]


def common_term(names: list[str]) -> CommonTerm | None:
    wanted = {name.casefold() for name in names}
    return next((t for t in common_terms() if wanted & {n.casefold() for n in (t.term, t.full_name, *t.also)}), None)


def write_glossary(editor: Editor, notes: Notes, prose: str) -> Glossary:
    """Defines what is particular to this release; the common terms are defined already. It comes reviewed."""
    asked = dict(list(_wanted(notes, prose))[:MOST_ASKED])
    if not asked:
        return Glossary()
    own = [holding.alias for holding in editor.dossier.about(editor.dossier.model_id)]
    leads = [
        ids[:1] + [item.id for item in editor.lookup.search(term, limit=1, within=own)] for term, ids in asked.items()
    ]
    room = min(EVIDENCE_TOKENS, editor.gateway.room("strong") - PROMPT.tokens - 400)
    evidence = selected(
        editor.dossier, [name for rank in (0, 1) for ids in leads for name in ids[rank : rank + 1]], room
    )
    messages = PROMPT(subject=subject_line(editor.dossier), evidence=listing(evidence), terms="\n".join(asked))
    try:
        entries = editor.gateway.ask("strong", messages, Definitions, purpose="write glossary").entries
    except ReplyError as error:
        return Glossary(draft=Draft(key="glossary", failure=str(error)))
    spelled = {term.casefold(): term for term in asked}
    kept = {spelled[key]: entry for entry in entries if (key := entry.term.strip().casefold()) in spelled}
    terms = [(term, _full_name(editor, term, entry.full_name)) for term, entry in kept.items()]
    draft = editor.draft("glossary", [WrittenParagraph(sentences=entry.definition) for entry in kept.values()])
    return Glossary(terms=terms, draft=editor.pruned(editor.review(draft)))


def _wanted(notes: Notes, prose: str) -> Iterator[tuple[str, list[str]]]:
    for technique in notes.techniques:
        if (technique.status != "inherited" or technique.mention.search(prose)) and not common_term(technique.names):
            yield technique.acronym or technique.name, technique.evidence
    covered = {name for technique in notes.techniques for name in technique.names}
    for acronym, count in Counter(acronyms_in(prose)).most_common():
        if count >= USES and acronym not in covered and not common_term([acronym]):
            yield acronym, []


def _full_name(editor: Editor, term: str, given: str) -> str:
    """Kept only if a source spells it out."""
    name = " ".join(given.split())
    found = name and any(name.casefold() in item.text.casefold() for item in editor.dossier.evidence.values())
    return name if found and name != term and editor.checker.check_label(f"{name} ({term})").publishable else ""
