"""The gates of a release's report. To add one, add a row to `GATES`."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import Field

from assay.evidence.gates import SHARED_GATES, Draft, Fault, Finding, Gate, run_gates
from assay.evidence.gates.acronyms import USES, acronyms_in
from assay.evidence.gates.draft import blocks, paragraphs, statements
from assay.evidence.gates.framework import excerpt
from assay.evidence.inline import plain
from assay.evidence.report import Grid

SECTIONS = (
    "Executive Summary",
    GLOSSARY := "Glossary of Terms",
    WHATS_NEW := "What's New in This Release",
    "Architecture Deep Dive",
    BENCHMARKS := "Benchmark Analysis",
    "Deployment and Use Cases",
    "Lineage and Competitors",
    "Limitations & Caveats",
)
VERIFICATION = "How far this report is verified"
# The fields of metadata.json, by the object that holds them.
FIELDS = {
    "": "schema_version model_id organization model_family predecessor license modality architecture glossary novelty "
    "verification_notes sources papers parameters scores conflicts run",
    "novelty": "vs_predecessor genuinely_novel_this_release inherited_from_predecessor builds_on_prior_work",
    "novelty.vs_predecessor": "model config_diff architectural_changes training_changes benchmark_improvements "
    "new_capabilities",
    "verification_notes": "verified_via_config_diff vendor_claims_not_independently_reproduced estimates "
    "flagged_unverified",
    "sources": "tier_1 tier_2 tier_3 tier_4",
    "parameters": "total active basis",
    "run": "id state kind fallback_sections clusters claims calls tokens cost_usd",
}
NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
NAME_PARTS = re.compile(r"\s*[()]\s*|\s+[-–—]\s+|:\s+")
NOTES_COVERAGE, NOTES_RATIO = "notes-coverage", 2


class ReleaseDraft(Draft):
    """What the gates need to know of a release, beside its report."""

    metadata: dict[str, Any]
    notes: str = ""
    mode: str = "standard"
    inherited: dict[str, list[str]] = Field(default_factory=dict)
    """Each inherited technique, with its other names."""
    sections_read: list[str] = Field(default_factory=list)
    """`<alias>.<section id>` in the release's own papers. A section stands for those under it too."""
    sections_skipped: dict[str, str] = Field(default_factory=dict)
    """The same, with the reason for each."""

    @property
    def written(self) -> bool:
        return bool(self.field("run.kind") != "evidence")

    @property
    def attributions(self) -> list[str]:
        glossary = self.field("glossary")
        entries = glossary.values() if isinstance(glossary, dict) else []
        papers = [entry.get("original_paper") for entry in entries if isinstance(entry, dict)]
        return [*super().attributions, *(paper for paper in papers if isinstance(paper, str))]

    def field(self, path: str, default: Any = None) -> Any:
        """A dotted field of the metadata, which may have been edited into any shape."""
        value: Any = self.metadata
        for name in path.split("."):
            if not isinstance(value, dict) or name not in value:
                return default
            value = value[name]
        return value


def structure(draft: ReleaseDraft) -> Iterator[Fault]:
    report = draft.report
    present = {_key(section.title) for section in report.sections if section.level == 1}
    filled = {_key(title) for title, _ in blocks(report)}
    for title in SECTIONS:
        if _key(title) not in filled:
            yield Fault(f"The section is {'empty' if _key(title) in present else 'missing'}.", title)
    if not report.title:
        yield Fault("The report has no title.")
    if draft.edits and not draft.edits.bibliography:
        yield Fault("The section is missing.", "Bibliography")
    for path, names in FIELDS.items():
        holder = draft.field(path) if path else draft.metadata
        if isinstance(holder, dict):
            for name in (name for name in names.split() if name not in holder):
                yield Fault(f"metadata.json lacks the field {f'{path}.{name}'.lstrip('.')}.")
        elif holder is not None:
            yield Fault(f"In metadata.json, {path} is not an object.")


def novelty(draft: ReleaseDraft) -> Iterator[Fault]:
    titles, top = [], ""
    for section in draft.report.sections:
        top = section.title if section.level == 1 else top
        titles += [plain(section.title)] if section.level > 1 and _key(top) == _key(WHATS_NEW) else []
    titles += [str(entry).split(" - ")[0] for entry in _listed(draft.field("novelty.genuinely_novel_this_release"))]
    prose = plain(" ".join(p.text for p in paragraphs(draft.report) if _key(p.section) == _key(WHATS_NEW)))
    for technique, aliases in draft.inherited.items():
        names = _spellings([technique, *aliases])
        for title in titles:
            if names_one_of(title, [technique, *aliases]):
                yield Fault(f"{excerpt(title)} is listed as new, but is inherited ({technique}).", WHATS_NEW)
        spelled = "|".join(map(re.escape, sorted(names)))
        announced = (
            rf"\b(?:this (?:release|model|version)|it) (?:introduces|invents) (?:{spelled})(?=[.,;]| \(| to | for )"
        )
        if names and re.search(announced, prose, re.IGNORECASE):
            yield Fault(f"The text says that this release introduces {technique}, which is inherited.", WHATS_NEW)


def names_one_of(title: str, names: list[str]) -> bool:
    """Whether a title, or its acronym or subtitle, is one of a technique's names."""
    return bool({_key(part) for part in (title, *NAME_PARTS.split(title))} & (set(map(_key, _spellings(names))) - {""}))


def _spellings(names: list[str]) -> set[str]:
    return {part for name in names for part in (name, *NAME_PARTS.split(name)[:1]) if part}


def conflicts(draft: ReleaseDraft) -> Iterator[Fault]:
    texts = [plain(statement.text).casefold() for statement in statements(draft.report)]
    said = [(text, _numbers(text)) for text in texts]
    for conflict in _listed(draft.field("conflicts")):
        rows = _listed(conflict.get("values")) if isinstance(conflict, dict) else []
        values = [str(row.get("value")) for row in rows if isinstance(row, dict)]
        wanted = [(value.casefold(), _numbers(value)) for value in values]
        if values and not any(all(v in text if not n else n <= held for v, n in wanted) for text, held in said):
            both = " and ".join(dict.fromkeys(values))
            yield Fault(f"The sources give {both} for {conflict.get('what')}, and the report is silent.", BENCHMARKS)


def notes_coverage(draft: ReleaseDraft) -> Iterator[Fault]:
    if draft.mode == "quick" or not draft.written:
        return
    notes = sum(any(map(str.isalnum, word)) for word in draft.notes.split())
    prose = sum(len(paragraph.text.split()) for paragraph in paragraphs(draft.report))
    if notes < NOTES_RATIO * prose:
        message = f"The notes have {notes:,} words for {prose:,} of prose, and should have twice as many."
        yield Fault(f"{message} Add facts or cut prose.", level="error" if notes < prose else "warning")


def section_coverage(draft: ReleaseDraft) -> Iterator[Fault]:
    accounted = {*draft.sections_read, *draft.sections_skipped}
    for paper in draft.dossier.about(draft.dossier.model_id, "paper"):
        document = paper.document
        filled = {part.section for part in document.parts()}
        missed = [
            f"§{section.number} {section.title}".replace("§ ", "§")
            for section in document.sections
            if section.id in filled
            and not any(f"{paper.alias}.{s.id}" in accounted for s in document.trail(section.id))
        ]
        if missed:
            yield Fault(f"Of {paper.alias}, neither read nor listed as skipped: {'; '.join(missed)}.")


def glossary_acronyms(draft: ReleaseDraft) -> Iterator[Fault]:
    glossary = [block for title, block in blocks(draft.report) if _key(title) == _key(GLOSSARY)]
    terms = " ".join(row[0].text for grid in glossary if isinstance(grid, Grid) for row in grid.rows if row)
    known = set(re.findall(r"\w+", f"{plain(terms)} {draft.dossier.model_id} {draft.dossier.predecessor_id}".upper()))
    uses = Counter(name for paragraph in paragraphs(draft.report) for name in acronyms_in(paragraph.text))
    for name, count in uses.items():
        if count >= USES and not {name, f"{name}S"} & known:
            yield Fault(f"{name} is used {count} times and is not in the glossary.", GLOSSARY)


GATES: tuple[Gate[ReleaseDraft], ...] = (
    Gate("structure", "error", structure),
    *SHARED_GATES,
    Gate("novelty", "error", novelty),
    Gate("conflicts", "error", conflicts),
    Gate(NOTES_COVERAGE, "error", notes_coverage),
    Gate("section-coverage", "warning", section_coverage),
    Gate("glossary-acronyms", "warning", glossary_acronyms),
)


def validate(draft: ReleaseDraft, waivers: Mapping[str, str]) -> list[Finding]:
    return run_gates(GATES, draft, waivers)


def _key(title: str) -> str:
    return re.sub(r"[\W_]+", "", title.casefold().replace("&", "and"))


def _numbers(text: str) -> set[float]:
    return {float(digits.replace(",", "")) for digits in NUMBER.findall(text)}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
